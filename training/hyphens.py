"""Make ecrf/text/hyphens.txt, which tells a broken word ("configu- ration") from a compound ("self- hosted").

python -m training.hyphens DATA
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from ecrf.text.typography import mend_characters
from training.shared.sources import clean_dblp, shippable_rows

TARGET = Path(__file__).resolve().parents[1] / "ecrf" / "text" / "hyphens.txt"
MIN_COUNT = 5  # texts that must hold a word
MIN_PARTNERS = 3  # compounds that a first or last part must make
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"\w+-\s+\w+")


def word_list(texts: Iterable[str]) -> list[str]:
    """Words; first parts ("self-") and last parts ("-based"); and compounds that the parts alone would get wrong."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for text in set(texts):
        for token in set(_WORD.findall(_BROKEN.sub(" ", mend_characters(text)).lower())):
            parts = token.split("-")
            words.update(parts)
            pairs.update(pairwise(parts))
    known = {word for word, count in words.items() if count >= MIN_COUNT and len(word) > 1}
    # A pair that is more often written solid is a word, or a break whose space was lost.
    compounds = {pair: count for pair, count in pairs.items() if count > words["".join(pair)]}
    heads = _productive(Counter(head for head, _ in compounds), Counter(_splits(known, first=True)))
    tails = _productive(Counter(tail for _, tail in compounds), Counter(_splits(known, first=False)))
    exceptions = {
        f"{head}-{tail}"
        for (head, tail), count in compounds.items()
        if count >= 3 and (head + tail in known or not ({head, tail} <= known and (head in heads or tail in tails)))
    }
    return sorted(known | exceptions | {f"{head}-" for head in heads} | {f"-{tail}" for tail in tails})


def _splits(words: set[str], *, first: bool) -> Iterable[str]:
    """Every start, or every end, at which a line could break one of the words."""
    return (word[:cut] if first else word[cut:] for word in words for cut in range(2, len(word) - 2))


def _productive(in_compounds: Counter[str], in_words: Counter[str]) -> set[str]:
    """The parts that are more often joined by a hyphen than solid: "self", but not "con"."""
    return {part for part, count in in_compounds.items() if count >= MIN_PARTNERS and count > in_words[part]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the word list that mends line-end hyphens.")
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    texts = [record["title"] for record in clean_dblp(data)]
    for row in shippable_rows(data):
        texts += [row["text"][start:end] for start, end, label in row["spans"] if label in ("title", "container")]
    entries = word_list(texts)
    TARGET.write_text("\n".join(entries) + "\n", encoding="utf-8")
    print(f"{len(entries)} entries, {TARGET.stat().st_size} bytes")


if __name__ == "__main__":
    main()
