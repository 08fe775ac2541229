"""Tokenisation of blocks into elements, and the flat arrays that hold the elements of a batch.

An element is a token, and takes one label. The punctuation and white space between two elements is a gap: it gives
features, but takes no label. A tokeniser returns the pieces [gap, element, gap, ..., gap], which add up to the text.

Decomposed Unicode is cut where its composed form is, and gives the same elements and gaps. Only the offsets differ.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction._partition import Partition
from ecrf.extraction._tokens import Pieces, Tokeniser, concatenate_pieces
from ecrf.forks import cached_property
from ecrf.text.composing import Composition, compose, cut_as_composed, is_composed
from ecrf.text.patterns import lazy

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]

UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"  # kana and Han, in which each character is an element
# A letter is anything but a digit, space, punctuation mark or symbol. Unlike \w, this keeps combining marks, Indic
# vowel signs and the loose accents of PDF text ("Sch¨olkopf") inside their word.
LETTER = (
    r"[^\s\d\x00-@\[-`{-\xa7\xa9-\xac\xae\xb0-\xb3\xb6\xb7\xb9-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"
    r"\u2000-\u2bff\u3000-\u30ff\u3400-\u9fff\ue000-\uf8ff\ufe30-\ufe6f\ufeff-\uff20\uff3b-\uff40\uff5b-\uff65\ufffd]"
)
LINK = r"(?:https?://|ftp://|www\.|10\.\d{4,5}/)[!-~]{0,2000}[\w/]"  # a URL or a DOI
_LINK, _LETTER, _UNSPACED = lazy(LINK), lazy(LETTER), lazy(f"[{UNSPACED}]")
# ASCII is classified without the patterns, so that most commands never spend time compiling them.
_TOKENISER = Tokeniser(
    letter=lambda char: char.isalpha() if char.isascii() else _LETTER.match(char),
    digit=str.isdecimal,
    single=lambda char: not char.isascii() and _UNSPACED.match(char),
    space=str.isspace,
    wordlike=lambda char: char.isalnum() or char == "_",
    apostrophe=lambda char: char in "'’",
    small=lambda char: "a" <= char <= "z" or "ß" <= char <= "ÿ",
)


@dataclass(frozen=True)
class WordTokeniser:
    """Tokenises a block into words, numbers and links. A word hyphenated at a line end ("grav- ity") is one element."""

    opening: re.Pattern[str] | None = None  # punctuation that is an element too, if the block starts with it

    def __call__(self, block: Block) -> list[str]:
        return cut_as_composed(block.text, self._list_pieces)

    def cut_batch(self, blocks: Sequence[Block]) -> Elements:
        """Do what `gather_elements` does with each block's pieces, without making a string of each piece."""
        composed = [compose(block.text) for block in blocks]
        texts, gaps, starts, begin, end = self._cut(composed)
        for index, block in enumerate(blocks):
            if block.text != composed[index]:
                to_given, own = Composition(block.text).to_given, slice(*starts[index : index + 2])
                begin[own], end[own] = list(map(to_given, begin[own])), list(map(to_given, end[own]))
        return Elements(blocks, texts, gaps, starts, begin, end)

    def _cut(self, texts: list[str]) -> tuple[Pieces, Pieces, Ints, Ints, Ints]:
        return _TOKENISER.cut(texts, _match_link, self.opening.match if self.opening else None)

    def _list_pieces(self, text: str) -> list[str]:
        texts, gaps, *_ = self._cut([text])
        pieces = [""] * (len(texts) + len(gaps))
        pieces[::2], pieces[1::2] = gaps, texts
        return pieces


tokenise_words = WordTokeniser()


def _match_link(text: str, start: int, end: int) -> re.Match[str] | None:
    return _LINK.match(text, start, end)  # The pattern is compiled only when a text may hold a link.


@dataclass(frozen=True)
class Elements:
    """The N elements of a batch of S blocks, concatenated. Elements are indexed across the whole batch."""

    blocks: Sequence[Block]
    texts: list[str] | Pieces  # [N], in composed Unicode, as the gaps are
    # [N + S]: the gap before each element, and after each block's last. Element i of block s follows gaps[i + s].
    gaps: list[str] | Pieces
    starts: Ints  # [S + 1]: block s has the elements starts[s]:starts[s + 1]
    begin: Ints  # [N]: the offset in its block's text at which each element begins
    end: Ints  # [N]: and at which it ends

    @cached_property
    def by_block(self) -> Partition:
        """The elements' division into blocks."""
        return Partition(self.starts)

    @cached_property
    def block(self) -> Ints:
        """[N]: the index of each element's block."""
        return self.by_block.ids()

    @cached_property
    def first(self) -> Ints:
        """[N]: the index of the first element of each element's block."""
        return self.starts[self.block]

    @cached_property
    def last(self) -> Ints:
        """[N]: the index of the last element of each element's block."""
        return (self.starts[1:] - 1)[self.block]

    @cached_property
    def index(self) -> Ints:
        """[N]: each element's own index."""
        return np.arange(len(self.texts))

    @cached_property
    def middle(self) -> Ints:
        """[N]: the offset of each element's middle character, which decides the span or run that it belongs to."""
        return (self.begin + self.end - 1) // 2


def find_elements(blocks: Sequence[Block], tokenise: Callable[[Block], list[str]]) -> Elements:
    """Tokenise a batch."""
    if isinstance(tokenise, WordTokeniser):
        return tokenise.cut_batch(blocks)
    return gather_elements(blocks, map(tokenise, blocks))


def gather_elements(blocks: Sequence[Block], pieces: Iterable[list[str]]) -> Elements:
    """Build the `Elements` of a batch from the pieces that a tokeniser returned for each block."""
    texts, gaps, starts, begin, end = concatenate_pieces(pieces)
    for index, block in enumerate(blocks):
        if not is_composed(block.text):
            first, stop = starts[index : index + 2].tolist()
            texts[first:stop] = map(compose, texts[first:stop])
            gaps[first + index : stop + index + 1] = map(compose, gaps[first + index : stop + index + 1])
    return Elements(blocks, texts, gaps, starts, begin, end)
