"""A tagger written for sklearn-crfsuite, moved to ecrf. Only the import has changed.

python examples/from_sklearn_crfsuite.py
"""

import tempfile
from pathlib import Path

from ecrf import sklearn_crfsuite  # was: import sklearn_crfsuite

TAGGED = """\
Ada/name lives/- in/- Paris/place
Alan/name works/- in/- Leeds/place
Paris/name likes/- Ada/name
we/- met/- Grace/name in/- Rome/place"""


def features(words: list[str]) -> list[dict[str, object]]:
    before = ["", *words]
    return [
        {"bias": 1.0, "word": word.lower(), "capital": word.istitle(), "before": before[place].lower()}
        for place, word in enumerate(words)
    ]


sentences = [[pair.split("/") for pair in line.split()] for line in TAGGED.splitlines()]
X = [features([word for word, _ in sentence]) for sentence in sentences]
y = [[label for _, label in sentence] for sentence in sentences]

crf = sklearn_crfsuite.CRF(algorithm="lbfgs", c1=0.01, c2=0.1, max_iterations=100, all_possible_transitions=True)
crf.fit(X, y)

new = features(["Edsger", "lives", "in", "Austin"])
labels = crf.predict_single(new)
marginals = crf.predict_marginals_single(new)
print(*(f"{label} {token[label]:.2f}" for label, token in zip(labels, marginals, strict=True)), sep=", ")
print("likeliest transition:", *max(crf.transition_features_.items(), key=lambda item: item[1])[0])

with tempfile.TemporaryDirectory() as folder:
    path = str(Path(folder, "tagger.crfsuite"))  # Either library opens the other's file.
    sklearn_crfsuite.CRF(algorithm="ap", model_filename=path).fit(X, y)
    print("the perceptron's accuracy:", sklearn_crfsuite.CRF(model_filename=path).score(X, y))
