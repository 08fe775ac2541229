"""Remake the model of names: python -m training.names DATA

It takes about two minutes. It needs the packages Faker, mimesis, pyspellchecker, python-crfsuite and scikit-learn, and
the word lists of Debian's wamerican-large and wbritish-large. Each stage is fitted on what the stages before it give.
"""

import argparse
import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import pycrfsuite
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ecrf.text.names import Name, judgements, organisations
from ecrf.text.names._words import is_initial
from ecrf.text.names.lists import read_list
from ecrf.text.names.model import PATH, NameModel, use_model
from ecrf.text.names.words import PARTICLES
from training.names.evaluation import key_of, report
from training.names.lexicon import build_lexicon, fit_letters, pack_model, thin_lexicon
from training.names.lists import Printed, Printer
from training.names.sources import Sources, gather_sources, is_held_out
from training.shared.sources import read_dblp, read_shippable_citations, read_shippable_lists

ROUNDS = 6  # each with a lexicon that is thinned anew
LISTS_A_ROUND = 12_000
REAL_LISTS_A_ROUND = 2500
_PLAIN_LIST = re.compile(r"(?:[A-Z][a-z]++,? [A-Z. ]{1,5}+[,;]? ?){2,}+")  # which would teach little
_LABELS = "PSI"  # as `organisations.LABELS`

Examples = Counter[tuple[tuple[str, ...], bool]]  # how often each set of features has each answer


class Recipe:
    """Fits the stages in turn, and gathers their weights."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.lexicon = build_lexicon(sources)
        self.letters = fit_letters(sources, self.lexicon)
        self.weights: dict[str, Any] = {}
        self.hard_lists = [text for text in sources.lists if not _PLAIN_LIST.fullmatch(text)]

    def fit(self) -> bytes:
        """Return the model's file."""
        self._fit_middle_names()
        self._fit_organisations()
        self._fit_readings()
        return pack_model(self.lexicon, self.letters, self.weights)

    def _iter_rounds(self, seed: int) -> Iterator[Printer]:
        for number in range(seed, seed + ROUNDS):
            use_model(NameModel(pack_model(thin_lexicon(self.lexicon, Random(number)), self.letters, self.weights)))
            yield Printer(self.sources, number)

    def _fit_middle_names(self) -> None:
        examples: Examples = Counter()
        for printer in self._iter_rounds(100):
            for _ in range(2 * LISTS_A_ROUND):
                given, family = (part.split() for part in printer.draw_person())
                if printer.random.random() < 0.4 and not is_initial(given[0]):
                    given = [f"{word[0]}." for word in given]
                words = given + family
                for i in range(1, min(len(given) + 1, len(words) - 1)):
                    if not is_initial(words[i]) and words[i].lower() not in PARTICLES:
                        examples[
                            tuple(judgements.describe_middle(judgements.find_middle(words, i))), i < len(given)
                        ] += 1
        self.weights["middle"] = _fit_regression(examples, 0.3)

    def _fit_organisations(self) -> None:
        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params({"c1": 0.6, "c2": 1.0, "max_iterations": 120, "feature.possible_transitions": True})
        for printer in self._iter_rounds(200):
            real = [Printed(text, [], []) for text in printer.random.sample(self.hard_lists, REAL_LISTS_A_ROUND)]
            # Among lone names, people far outnumber the firms that nothing but a strange word gives away.
            real += [Printed(" ".join(printer.draw_person()), [], []) for _ in range(LISTS_A_ROUND // 2)]
            for printed in real + [printer.print_list(organisations=0.25, damage=0.03) for _ in range(LISTS_A_ROUND)]:
                if parts := organisations.cut_into_parts(printed.text):
                    features = [
                        organisations.describe_part(part.classes) + organisations.describe_context(context)
                        for part, context in zip(parts, organisations.find_contexts(parts), strict=True)
                    ]
                    trainer.append(features, _label_parts(parts, printed))
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "crf")))
            tagger = pycrfsuite.Tagger()
            tagger.open(path)
            fitted = tagger.info()
            tagger.close()
        states = fitted.state_features
        for judgement, label in (("start", "S"), ("inside", "I")):
            self.weights[judgement] = _round_weights(
                {feature: states.get((feature, label), 0) - states.get((feature, "P"), 0) for feature, _ in states}
            )
        moves = [[round(math.exp(fitted.transitions.get((a, b), 0)), 5) for b in _LABELS] for a in _LABELS]
        moves[organisations.PEOPLE][organisations.INSIDE] = 0.0
        self.weights["moves"] = moves

    def _fit_readings(self) -> None:
        """Learn which of the names that the product itself finds are right."""
        examples: Examples = Counter()
        for printer in self._iter_rounds(300):
            for printed in (printer.print_list(organisations=0, damage=0.05) for _ in range(2 * LISTS_A_ROUND)):
                right = set(map(key_of, printed.names))
                for name, form in read_list(printed.text)[0]:
                    if form:
                        features = judgements.describe_reading(judgements.find_reading(name, form))
                        examples[tuple(features), key_of(name) in right] += 1
            for text in printer.random.sample(self.hard_lists, REAL_LISTS_A_ROUND):
                found = read_list(text)[0]
                # A real field has no stray words, so it was split rightly if every name got initials and no more.
                if all(form and _has_only_initials(name) for name, form in found):
                    readings = (judgements.find_reading(name, form) for name, form in found)
                    examples.update((tuple(judgements.describe_reading(reading)), True) for reading in readings)
        self.weights["reading"] = _fit_regression(examples, 0.5)


def _has_only_initials(name: Name) -> bool:
    return "".join(word for word in name.get("given", "").split() if word not in PARTICLES).isupper()


def _label_parts(parts: list[organisations.Part], printed: Printed) -> list[str]:
    owners = [next((each for each in printed.organisations if each[0] <= part.start < each[1]), None) for part in parts]
    return ["P" if not owner else "I" if i and owner == owners[i - 1] else "S" for i, owner in enumerate(owners)]


def _fit_regression(examples: Examples, strength: float) -> dict[str, float]:
    """Fit a sparse logistic regression, and return its weights."""
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([Counter(features) for features, _ in examples])
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    regression = LogisticRegression(C=strength, l1_ratio=1, solver="liblinear", fit_intercept=False, random_state=0)
    regression.fit(matrix, [answer for _, answer in examples], sample_weight=list(examples.values()))
    return _round_weights(dict(zip(vectoriser.feature_names_, regression.coef_[0].tolist(), strict=True)))


def _round_weights(weights: dict[str, float]) -> dict[str, float]:
    return {feature: round(weight, 2) for feature, weight in sorted(weights.items()) if abs(weight) >= 0.03}


def split_sources(sources: Sources) -> tuple[Sources, Sources]:
    """Return the sources to learn from, and those with the people and organisations that are held out."""
    training, held_out = (
        replace(
            sources,
            people=[person for person in sources.people if is_held_out(" ".join(person)) == held],
            inverted=[person for person in sources.inverted if is_held_out(" ".join(person)) == held],
            organisations=[name for name in sources.organisations if is_held_out(name) == held],
        )
        for held in (False, True)
    )
    return training, held_out


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.names", description="Remake the model of names.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/, lists/ and references/")
    parser.add_argument("--measure", action="store_true", help="only measure the shipped model")
    arguments = parser.parse_args()
    citations = read_shippable_citations(arguments.data) + read_shippable_lists(arguments.data)
    training, held_out = split_sources(gather_sources(read_dblp(arguments.data), citations))
    if not arguments.measure:
        PATH.write_bytes(Recipe(training).fit())
        print(f"{PATH}: {PATH.stat().st_size:,} bytes")
    use_model(NameModel(PATH.read_bytes()))
    report(held_out)
