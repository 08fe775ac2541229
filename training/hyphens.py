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
from training.shared.sources import read_shippable_citations, read_training_dblp

SHIPPED = Path(__file__).resolve().parents[1] / "ecrf" / "text" / "hyphens.txt"
MIN_COUNT = 5  # texts that must hold a word
MIN_PARTNERS = 3  # compounds that a first or last part must make
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"\w+-\s+\w+")


def build_word_list(texts: Iterable[str]) -> list[str]:
    """Return the sorted entries of the word list.

    They are common words, first parts of compounds ("self-"), last parts ("-based"), and the compounds that those parts
    alone would get wrong.
    """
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
    heads = _compound_parts(Counter(head for head, _ in compounds), Counter(_word_fragments(known, first=True)))
    tails = _compound_parts(Counter(tail for _, tail in compounds), Counter(_word_fragments(known, first=False)))
    exceptions = {
        f"{head}-{tail}"
        for (head, tail), count in compounds.items()
        if count >= 3 and (head + tail in known or not ({head, tail} <= known and (head in heads or tail in tails)))
    }
    return sorted(known | exceptions | {f"{head}-" for head in heads} | {f"-{tail}" for tail in tails})


def _word_fragments(words: set[str], *, first: bool) -> Iterable[str]:
    """Yield every prefix (if `first`) or suffix that a line break could cut from one of the words."""
    return (word[:cut] if first else word[cut:] for word in words for cut in range(2, len(word) - 2))


def _compound_parts(in_compounds: Counter[str], in_words: Counter[str]) -> set[str]:
    """Return the parts that are more often joined by a hyphen than written solid: "self", but not "con"."""
    return {part for part, count in in_compounds.items() if count >= MIN_PARTNERS and count > in_words[part]}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.hyphens", description="Make the word list that mends line-end hyphens."
    )
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    texts = [record["title"] for record in read_training_dblp(data)]
    for row in read_shippable_citations(data):
        texts += [row["text"][start:end] for start, end, label in row["spans"] if label in ("title", "container")]
    entries = build_word_list(texts)
    SHIPPED.write_text("\n".join(entries) + "\n", encoding="utf-8")
    print(f"{len(entries)} entries, {SHIPPED.stat().st_size} bytes")


if __name__ == "__main__":
    main()
