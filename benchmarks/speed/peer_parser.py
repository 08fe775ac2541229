"""The peer of `extract citation`: a labeller built as in python-crfsuite's tutorials. It takes a model and a file."""

import re
import sys
from collections.abc import Iterable, Mapping

import pycrfsuite

_TOKEN = re.compile(r"\w+|[^\w\s]")
_WINDOW = range(-2, 3)


def features(words: list[str]) -> list[list[str]]:
    """Return six features of each word, over a window of five words."""
    by_word = [
        (f"w={w.lower()}", f"p={w[:3]}", f"s={w[-3:]}", f"t={w.istitle()}", f"u={w.isupper()}", f"d={w.isdigit()}")
        for w in words
    ]
    return [
        [
            f"{offset}{feature}"
            for offset in _WINDOW
            if 0 <= index + offset < len(by_word)
            for feature in by_word[index + offset]
        ]
        for index in range(len(by_word))
    ]


def train(rows: Iterable[Mapping], path: str) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.1, "c2": 0.1, "max_iterations": 30}, False)
    for row in rows:
        tokens = list(_TOKEN.finditer(row["text"]))
        labels = [next((name for start, end, name in row["spans"] if start <= t.start() < end), "O") for t in tokens]
        trainer.append(features([token[0] for token in tokens]), labels)
    trainer.train(path)


def main() -> None:
    tagger = pycrfsuite.Tagger()
    with tagger.open(sys.argv[1]), open(sys.argv[2], encoding="utf-8") as lines:
        for line in lines:
            print(*tagger.tag(features(_TOKEN.findall(line))))


if __name__ == "__main__":
    main()
