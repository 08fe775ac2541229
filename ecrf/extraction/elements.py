"""Blocks cut into elements: the units that take one label each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction._elements import Cutter, lay_out
from ecrf.forks import cached_property
from ecrf.text.patterns import lazy

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]

UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"  # kana and Han: each character is an element
# A letter is whatever is no digit, space, punctuation or symbol. Unlike \w, this keeps combining marks, Indic vowel
# signs and the loose accents of PDF text ("Sch¨olkopf") inside their word.
LETTER = (
    r"[^\s\d\x00-@\[-`{-\xa7\xa9-\xac\xae\xb0-\xb3\xb6\xb7\xb9-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"
    r"\u2000-\u2bff\u3000-\u30ff\u3400-\u9fff\ue000-\uf8ff\ufe30-\ufe6f\ufeff-\uff20\uff3b-\uff40\uff5b-\uff65\ufffd]"
)
LINK = r"(?:https?://|ftp://|www\.|10\.\d{4,5}/)[!-~]{0,2000}[\w/]"
_LINK, _LETTER, _UNSPACED = lazy(LINK), lazy(LETTER), lazy(f"[{UNSPACED}]")
_CUTTER = Cutter(
    letter=lambda char: char.isalpha() if char.isascii() else _LETTER.match(char),
    digit=str.isdecimal,
    single=lambda char: not char.isascii() and _UNSPACED.match(char),
    space=str.isspace,
    wordlike=lambda char: char.isalnum() or char == "_",
    apostrophe=lambda char: char in "'’",
    small=lambda char: "a" <= char <= "z" or "ß" <= char <= "ÿ",
)


def cut_words(block: Block) -> list[str]:
    """Cut into words, numbers and links. A word that a line end broke ("grav- ity") stays one element."""
    text = block.text
    return _CUTTER.cut(text, _LINK.search if "/" in text or "www." in text else None)


@dataclass(frozen=True)
class Elements:
    """The N elements of S blocks, end to end."""

    blocks: Sequence[Block]
    texts: list[str]  # [N]
    gaps: list[str]  # [N + S]: what stands before each element, and after each block's last
    starts: Ints  # [S + 1]: block s owns the elements starts[s]:starts[s + 1]
    begin: Ints  # [N]: offsets into the block's text
    end: Ints  # [N]

    @cached_property
    def block(self) -> Ints:
        """[N]: the index of each element's block."""
        return np.repeat(np.arange(len(self.blocks)), np.diff(self.starts))

    @cached_property
    def first(self) -> Ints:
        """[N]: the first element of the same block."""
        return self.starts[self.block]

    @cached_property
    def last(self) -> Ints:
        """[N]: the last element of the same block."""
        return self.starts[self.block + 1] - 1

    @cached_property
    def index(self) -> Ints:
        return np.arange(len(self.texts))


def gather_elements(blocks: Sequence[Block], cuts: Iterable[list[str]]) -> Elements:
    """Lay out blocks that are cut as [gap, element, gap, ..., gap], the pieces adding up to the block's text."""
    return Elements(blocks, *lay_out(cuts))
