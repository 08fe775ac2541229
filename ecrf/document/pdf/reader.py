"""A PDF's pages as blocks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ecrf.document.block import Block
from ecrf.document.pdf.lines import WIDE_GAP, Line, find_lines
from ecrf.document.pdf.order import ASCENT, DESCENT, paragraphs_in_order
from ecrf.document.pdf.pdfium import Content, opened
from ecrf.runs import Run


def page_count(file: bytes | Path, source: str | None = None) -> int:
    with opened(file, source or "the input") as document:
        return document.page_count


def read_pages(file: bytes | Path, source: str | None, *, numbers: Iterable[int] | None = None) -> Iterator[Block]:
    with opened(file, source or "the input") as document:
        for number in range(1, document.page_count + 1) if numbers is None else numbers:
            if 1 <= number <= document.page_count:
                yield _block(document.content(number), source, number)


def _block(content: Content, source: str | None, number: int) -> Block:
    left, bottom, right, top = content.box
    parts, runs, at = [], [], 0
    for turn in sorted({piece.turn for piece in content.pieces}):
        for paragraph in paragraphs_in_order(find_lines([piece for piece in content.pieces if piece.turn == turn])):
            separator = "\n\n" if parts else ""
            for line in paragraph.lines:
                last = None
                for piece in line.pieces:
                    size = piece.look.size
                    if last:
                        separator = " " if piece.spaced or piece.left - last.right > 0.14 * size else ""
                    at += len(separator)
                    parts += [separator, piece.text]
                    y = piece.baseline + top
                    box = (piece.left - left, y - ASCENT * size, piece.right - left, y + DESCENT * size)
                    runs.append(Run(at, at + len(piece.text), piece.look, box, piece.font, line.baseline - piece.baseline > 0.2 * line.size))
                    at += len(piece.text)
                    last = piece
                separator = "\n"
    return Block("".join(parts), source, number, tuple(runs), (right - left, top - bottom))
