"""Signs that examples label as values, such as "&" or "—".

A tokeniser leaves most signs in the gaps, where nothing takes a label. A model that was shown such a value keeps the
sign, and cuts it out of the gaps as an element. Other models tokenise as their kind does.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ecrf.datatypes import Block, Example, Span
from ecrf.extraction.kind import KindSpec

# A shipped kind's features find phrases by these marks, and corpora tag stray ones, so there they stay in the gaps.
_PHRASE_MARKS = ".,;:()[]\"'“”„‘’«»。、，；：（）"


class Sign(NamedTuple):
    """One or more characters that are no word, and yet an element."""

    text: str
    joins_words: bool  # Whether it is one with a word tight on both sides too, as the dash of "12-19" would be.


def find_signs(kind: KindSpec, examples: Iterable[Example]) -> set[Sign]:
    """Return the signs that are labelled as values of their own, and that the kind's tokeniser leaves in a gap."""
    signs: set[Sign] = set()
    for example in examples:
        spans = [span for span in example.spans if not any(map(str.isalnum, example.text[span.start : span.end]))]
        if spans:
            pieces = kind.tokenise(Block(example.text, runs=example.runs, page_size=example.page_size))
            signs.update(_find_in_gaps(pieces, spans, "" if kind.definition_json else _PHRASE_MARKS))
    # A shipped model has learnt "12-19" and "AT&T" with the sign in the gap, so only an example changes that.
    return {Sign(sign.text, True) for sign in signs} if kind.definition_json else signs


def _find_in_gaps(pieces: list[str], spans: list[Span], ignored_marks: str) -> Iterator[Sign]:
    """Yield the parts of the gaps that the spans cover, without white space and the ignored marks at their ends."""
    edges = list(accumulate(map(len, pieces), initial=0))
    for span in spans:
        for index in range(bisect_right(edges, span.start) // 2 * 2, bisect_left(edges, span.end), 2):
            covered = pieces[index][max(span.start - edges[index], 0) : span.end - edges[index]]
            for text in filter(None, (part.strip(ignored_marks) for part in covered.split())):
                yield Sign(text, text == pieces[index] and _is_inner(pieces, index))


def tokenise_with_signs(tokenise: Callable[[Block], list[str]], signs: tuple[Sign, ...], block: Block) -> list[str]:
    """Tokenise a block with `tokenise`, and then cut the signs out of its gaps."""
    pieces, pattern = tokenise(block), _compile_signs(signs)
    if not pattern.search(block.text):
        return pieces
    result: list[str] = []
    for index, piece in enumerate(pieces):
        is_whole = index % 2 or (pattern.fullmatch(piece) and _is_inner(pieces, index) and (piece, True) not in signs)
        result += [piece] if is_whole else pattern.split(piece)
    return result


def _is_inner(pieces: list[str], index: int) -> bool:
    """Whether the gap pieces[index] has an element on both sides."""
    return 0 < index < len(pieces) - 1


@cache
def _compile_signs(signs: tuple[Sign, ...]) -> re.Pattern[str]:
    longest_first = sorted((sign.text for sign in signs), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})")
