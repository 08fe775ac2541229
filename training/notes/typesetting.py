"""A typesetter that flows paragraphs and their footnotes through columns, and remembers the label of each line."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from ecrf.datatypes import Look
from ecrf.document.pdf.page import PageLayout, lay_out_page
from ecrf.document.pdf.pieces import PageContent, Piece
from ecrf.kinds.citation.in_pdf.notes import model
from training.notes.design import Design, Style

_GUTTER, _MARGIN_WIDTH = 16, 95  # in points
_SMUDGES = ["'", '"', "°", "l", "I", "S", "*", "^", "1'", "'3", "!", "?", "®", "™", "5", "8"]


@dataclass(slots=True)
class Line:
    """A line that is yet to be placed. Tabs part the cells of a table."""

    text: str
    style: Style
    label: int
    is_first: bool
    is_last: bool
    mark: str = ""
    call: str = ""

    @property
    def height(self) -> float:
        return self.style.size * (self.style.leading + self.style.space * self.is_first)


@dataclass(slots=True)
class Typesetter:
    """The pages of one paper. `write_note` gives the text of each note that the main text calls."""

    design: Design
    random: Random
    write_note: Callable[[], str]
    number: int = 0  # of the last note
    pages: list[list[Piece]] = field(default_factory=lambda: [[]])
    labels: dict[tuple[int, float], int] = field(default_factory=dict)  # by page and baseline, which no two lines share
    endnotes: list[tuple[str, str]] = field(default_factory=list)  # the marks and texts of those not yet printed
    _column: int = 0
    _used: float = 0  # the height of the column's text
    _footnotes: list[Line] = field(default_factory=list)  # waiting for the foot of the column

    @property
    def width(self) -> float:
        design = self.design
        return (design.right - design.left - _GUTTER * (design.columns - 1)) / design.columns

    def add(self, text: str, style: Style, *, mark: str = "", label: int = model.TEXT, calls: bool = False) -> None:
        """Set a paragraph, whose lines may call notes."""
        design = self.design
        for line in self._wrap(text, style, self.width, mark, label):
            if self._used + line.height + self._measure_footnotes() > design.bottom - design.top:
                self.end_column()
            if calls and design.placement != "none" and self.random.random() < design.note_rate:
                self.number += 1
                line.call = design.write_mark(self.number)
                self.add_note(line.call, self.write_note())
            self._used += line.height
            self._place(line, design.left + self._column * (self.width + _GUTTER), design.top + self._used, self.width)

    def add_note(self, mark: str, text: str) -> None:
        if self.design.placement == "end":
            self.endnotes.append((mark, text))
        else:
            width = _MARGIN_WIDTH if self.design.placement == "margin" else self.width
            self._footnotes += self._wrap(text, self.design.note, width, mark, model.FOOTNOTE)

    def put(self, page: int, text: str, style: Style, left: float, baseline: float) -> None:
        """Set a line outside the columns of a page, which is numbered from 1."""
        self._place(Line(text, style, model.TEXT, True, True), left, baseline, self.design.right - left, page)

    def skip(self, height: float) -> None:
        self._used += height

    def end_column(self) -> None:
        """Print the footnotes that fit, and go on to the next column."""
        design, lines = self.design, self._footnotes
        in_margin = design.placement == "margin"
        room = design.bottom - design.top - (0 if in_margin else self._used + design.rule_space)
        count, height = 0, 0.0
        while count < len(lines) and (height + lines[count].height <= room or count < 2):
            count, height = count + 1, height + lines[count].height
        baseline = design.bottom - height
        if in_margin:
            baseline -= self.random.random() * (room - height)
        else:
            baseline = max(baseline, design.top + self._used + design.rule_space)
        left = design.left + (-_MARGIN_WIDTH - _GUTTER if in_margin else self._column * (self.width + _GUTTER))
        is_carried = True
        for line in lines[:count]:
            if is_carried := is_carried and line.label == model.FOOTNOTE_REST:
                line.label = model.CARRIED
            baseline += line.height
            self._place(line, left, baseline, _MARGIN_WIDTH if in_margin else self.width)
        self._footnotes, self._used, self._column = lines[count:], 0, (self._column + 1) % design.columns
        if not self._column:
            self.pages.append([])
            self.number *= not design.restarts

    def end_page(self) -> None:
        self.end_column()
        while self._column:
            self.end_column()

    def lay_out(self) -> Iterator[PageLayout]:
        """Lay the pages out as those of a PDF are."""
        for number, pieces in enumerate(self.pages, 1):
            yield lay_out_page(PageContent(pieces, (0, -self.design.height, self.design.width, 0), 0, 0), number)

    def _measure_footnotes(self) -> float:
        if not self._footnotes or self.design.placement == "margin":
            return 0
        height = self.design.rule_space + sum(line.height for line in self._footnotes)
        return min(height, 0.85 * (self.design.bottom - self.design.top))

    def _wrap(self, text: str, style: Style, width: float, mark: str, label: int) -> list[Line]:
        letters = max(int((width / style.size - max(style.first, style.hang)) / self.design.pitch), 12)
        texts = [text] if "\t" in text else textwrap.wrap(text, letters, initial_indent=" " * len(mark)) or ["."]
        rest = {model.FOOTNOTE: model.FOOTNOTE_REST, model.ENDNOTE: model.ENDNOTE_REST}.get(label, label)
        return [
            Line(
                each.strip(" "), style, rest if index else label, not index, index == len(texts) - 1, mark * (not index)
            )
            for index, each in enumerate(texts)
        ]

    def _place(self, line: Line, left: float, baseline: float, width: float, page: int = 0) -> None:
        design, style, random = self.design, line.style, self.random
        page, pitch, right = page or len(self.pages), design.pitch * style.size * random.gauss(1, 0.02), left + width
        size = round(style.size * max(random.gauss(1, design.noise), 0.6), design.size_digits)
        baseline += random.gauss(0, 0.001 + 4 * design.noise)
        x = left + style.size * (style.first if line.is_first else style.hang) + random.gauss(0, 8 * design.noise)

        def draw(text: str, *, is_raised: bool = False) -> None:
            nonlocal x
            scale, y = (0.68, baseline - 0.35 * size) if is_raised else (1, baseline)
            end = x + len(text) * pitch * scale
            look = Look(round(size * scale, 1), style.bold and not design.is_scanned)
            self.pages[page - 1].append(Piece(text, x, end, y, look, "", 0, False))
            self.labels[page, y], x = line.label, end

        if line.mark:
            mark = design.pattern.format(line.mark) if line.mark.isalnum() else line.mark
            if random.random() >= design.smudge_rate:
                draw(mark, is_raised=design.is_raised)
            elif random.random() < 0.8:
                draw(random.choice(_SMUDGES))
            x = max(x + design.mark_gap * size, left + style.hang * style.size)
        if design.is_justified and not line.is_last:
            pitch = min((right - x) / (len(line.text) + len(line.call)), 1.25 * pitch)
        if "\t" in line.text:
            cells = line.text.split("\t")
            for index, cell in enumerate(cells):
                x = max(x + size, left + width * index / len(cells))
                draw(cell)
        elif line.call and design.calls != "lost":
            before, _, after = line.text.partition(random.choice([". ", ", ", " "]))
            draw(before)
            draw(line.call, is_raised=design.calls == "raised")
            x += pitch / 2
            if after:
                draw(after)
        else:
            draw(line.text)
