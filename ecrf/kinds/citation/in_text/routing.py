"""Tells a plain list from LaTeX while the lines stream past, and hands each to its finder."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ecrf.datatypes import Block
from ecrf.document.latex import DOCUMENT_SIGN, LATEX_EXTENSIONS, LIST_SIGN
from ecrf.kinds.citation.in_text.find import split_list

_HEAD_CHARACTERS = 100_000  # less than a batch, so that no result waits for them


def find_in_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Yield a block for each reference of a text.

    It is LaTeX if its name says so or its head shows it. Otherwise it is a plain list, up to any later sign of LaTeX.
    """
    lines = iter(lines)
    latex: list[str] = []  # what has been read of the LaTeX
    first_line, count = 1, 0

    def take_plain_lines() -> Iterator[str]:
        nonlocal first_line
        head: list[str] = []
        size = 0
        for number, line in enumerate(lines, 1):
            if ("\\" in line or line.startswith("%")) and _is_latex(line):
                latex.extend((*head, line))
                first_line = number - len(head)
                return
            if size > _HEAD_CHARACTERS:
                yield line
                continue
            head.append(line)
            if (size := size + len(line) + 1) > _HEAD_CHARACTERS:
                yield from head
                head.clear()
        yield from head

    if not (is_named := (source or "").lower().endswith(LATEX_EXTENSIONS)):
        for count, block in enumerate(split_list(take_plain_lines(), source), 1):  # noqa: B007
            yield block
    if is_named or latex:
        from ecrf.kinds.citation.in_latex.find import find_in_latex

        for block in find_in_latex(chain(latex, lines), source, first_line):
            yield replace(block, number=count + block.number)


def _is_latex(line: str) -> bool:
    return bool(DOCUMENT_SIGN.match(line) or (LIST_SIGN.search(line) and not line.lstrip().startswith("%")))
