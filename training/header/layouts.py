"""Invented layouts for text headers, so that the model sees far more looks than the labelled pages have.

Each line has a role, such as title, author or body, and each role gets a random style.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from ecrf.datatypes import Example, Look, Run, Span
from ecrf.kinds.header.words import is_prose
from training.header.conventions import Header
from training.header.manuscripts import unwrap
from training.header.styles import Style, add_title_styles, draw_manuscript_styles, draw_styles
from training.shared.lexicon import read_word_list

Piece = tuple[str | None, str]  # a label and its text
Line = list[Piece]
Paragraph = tuple[str, list[Line]]  # a role and its lines

PAGE = (612.0, 792.0)
_MANUSCRIPT_SHARE = 0.15
_ROLES = {
    role: role for role in ("title", "subtitle", "translation", "author", "abstract", "keywords", "heading", "body")
}
_ROLES |= dict.fromkeys(("affiliation", "address", "email", "url", "phone", "fax"), "affiliation")
_HEADING = re.compile(r"(?i)\W*(abstract|summary|key ?words?|index terms|(\w\.? )?introduction)\W*")
_SUPERSCRIPT = re.compile("([⁰¹²³⁴⁵⁶⁷⁸⁹ᵐ]+)")
_MASTHEADS = (
    *("Research Article", "ORIGINAL ARTICLE", "Review", "Case Report", "Short Communication", "Open Access"),
    *("Original Research Paper", "Technical Report", "LETTER TO THE EDITOR", "Regular Paper", "BRIEF REPORT"),
)
_FOREIGN_MASTHEADS = ("Artigo Original", "Originalarbeit", "ARTÍCULO", "Araştırma Makalesi / Research Article")
_JOURNALS = sorted(name for name in read_word_list("journals") if "." not in name)
_RUNNING_HEADS = ("{0} {2} ({1}) {3}", "{0} {1}", "{0}, {1}; {2}: {3}", "Article / {0}", "Report | {0}", "{0} {2}/{1}")
_UNCASED = {ord("a") + step: 0x627 + step % 19 for step in range(26)}  # as in a translated abstract
_SECTIONS = ("1 Introduction", "1. Introduction", "I. INTRODUCTION", "INTRODUCTION", "Introduction", "Background", "")
_CITING = (
    "The data are available at https://doi.org/10.{0}/data.{1}",
    "See also {2} et al., doi:10.{0}/j.{1}",
    "An earlier version appeared as arXiv:1{3}.{1}",
    "[1] {2}, Phys. Lett. 12, {3} (2011), doi:10.{0}/pl.{1}",
    "This is a comment on {2} (doi:10.{0}/c{1})",
)


def find_body_paragraphs(pages: Sequence[Header]) -> list[str]:
    """Return the pages' paragraphs of running text that lie outside every field."""
    paragraphs = []
    for page in pages:
        taken = [*(span[1:3] for span in page.example.spans), *page.unknown]
        for match in re.finditer(r"(?:[^\n]+\n?){4,}", page.example.text):
            free = all(end <= match.start() or start >= match.end() for start, end in taken)
            if free and all(map(is_prose, match[0].splitlines()[1:3])):
                paragraphs.append(match[0].strip())
    return paragraphs


def set_in_layout(header: Header, bodies: Sequence[str], random: Random) -> Header:
    """Typeset the header's lines in their order, with a random style for each role and some body text from `bodies`."""
    head, foot = _arrange(header, bodies, random)
    return replace(header, example=_typeset(head, foot, draw_styles(random), random))


def set_in_varied_layout(header: Header, bodies: Sequence[str], random: Random) -> Header:
    """Typeset a header as `set_in_layout` does, but also as a manuscript, with names in rows or with running heads."""
    head, foot = _arrange(header, bodies, random)
    head[:0] = [("other", [[(None, text)]]) for text in _invent_running_heads(random)]
    if random.random() < _MANUSCRIPT_SHARE:
        example = _typeset(head, foot, draw_manuscript_styles(random), random)
        return replace(header, example=unwrap(example, random) if random.random() < 0.35 else example)
    styles, columns = add_title_styles(draw_styles(random), random), random.choice((1, 1, 2, 3, 4))
    return replace(header, example=_typeset(head, foot, styles, random, columns))


def _arrange(header: Header, bodies: Sequence[str], random: Random) -> tuple[list[Paragraph], list[Paragraph]]:
    """Return the paragraphs of the page's head, with some masthead and body text, and those of its foot."""
    paragraphs = _group_by_role(_split_lines(header.example))
    roles = [role for role, _ in paragraphs]
    if "abstract" in roles and random.random() < 0.12:
        paragraphs = [paragraph for paragraph in paragraphs if paragraph[0] != "heading"]
    ends = [number for number, (role, _) in enumerate(paragraphs, 1) if role in ("abstract", "keywords")]
    foot = max(ends, default=len(paragraphs))
    body = list(_invent_body(bodies, random)) if random.random() < 0.8 else []
    top = [("other", [[(None, random.choice(names))]]) for names in (_JOURNALS, _MASTHEADS) if random.random() < 0.2]
    return top + paragraphs[:foot] + body, paragraphs[foot:]


def _invent_running_heads(random: Random) -> Iterator[str]:
    """Yield further lines for the top of a page, which are no field."""
    if random.random() < 0.15:
        numbers = random.randint(1995, 2024), random.randint(1, 90), random.randint(100, 900)
        yield random.choice(_RUNNING_HEADS).format(random.choice(_JOURNALS).rpartition(" of ")[2], *numbers)
    if random.random() < 0.05:
        yield random.choice(_FOREIGN_MASTHEADS)
    if random.random() < 0.04:  # A PDF gives letter-spaced capitals with spaces in some places only.
        spaced = "".join(letter + " " * (random.random() < 0.6) for letter in random.choice(_MASTHEADS).upper())
        yield " ".join(spaced.split())


def _invent_body(bodies: Sequence[str], random: Random) -> Iterator[Paragraph]:
    if section := random.choice(_SECTIONS):
        yield "heading", [[(None, section)]]
    for paragraph in random.choices(bodies, k=random.randint(1, 4)):
        paragraph = paragraph.lower().translate(_UNCASED) if random.random() < 0.01 else paragraph
        yield "body", [[(None, line)] for line in paragraph.splitlines()]
    if random.random() < 0.12:
        numbers = random.randint(1000, 9999), random.randint(10000, 99999), "A. Oake", random.randint(101, 912)
        yield "other", [[(None, random.choice(_CITING).format(*numbers))]]


def _split_lines(example: Example) -> list[Line]:
    """Split an example into lines of (label, text) pieces. A label that starts with "+" continues a span."""
    pieces: list[Piece] = []
    reached = 0
    for label, start, end, _ in example.spans:
        pieces += (None, example.text[reached:start]), (label, example.text[start:end])
        reached = end
    lines: list[Line] = [[]]
    for label, text in [*pieces, (None, example.text[reached:])]:
        for number, part in enumerate(text.split("\n")):
            if number:
                lines.append([])
            if part:
                lines[-1].append((label and "+" * (number > 0) + label, part))  # "+" continues a span
    return list(filter(None, lines))


def _group_by_role(lines: list[Line]) -> list[Paragraph]:
    """Group the lines into paragraphs. A translation that starts on its title's line stays in that paragraph."""
    paragraphs: list[Paragraph] = []
    for line in lines:
        if paragraphs and (_role(line) == paragraphs[-1][0] or line[0][0] == "+translation"):
            paragraphs[-1][1].append(line)
        else:
            paragraphs.append((_role(line), [line]))
    return paragraphs


def _role(line: Line) -> str:
    roles = [_ROLES[name] for label, _ in line if label and (name := label.lstrip("+")) in _ROLES]
    return roles[0] if roles else "heading" if _HEADING.fullmatch("".join(text for _, text in line)) else "other"


def _typeset(
    head: list[Paragraph], foot: list[Paragraph], styles: dict[str, Style], random: Random, columns: int = 1
) -> Example:
    """Set the (role, lines) paragraphs of `head` from the top of a page, and those of `foot` at its bottom.

    Names that each stand above an affiliation are set in rows of `columns`.
    """
    page = _Typesetter(random, has_subtitle=any(role == "subtitle" for role, _ in head))
    bylines = [lines for role, lines in head if role == "author"]
    is_row = min(len(bylines), columns) > 1 and all(len(lines) == 1 for lines in bylines)
    columns, placed, row_top, row_bottom = min(len(bylines), columns), 0, 0.0, 0.0
    for role, lines in head:
        if is_row and role == "author":  # Each name heads a column, and its affiliation follows in that column.
            row_bottom = max(row_bottom, page.bottom)
            row_top = row_top if placed % columns else row_bottom
            page.bottom, page.column = row_top, (60 + placed % columns * 492 / columns, 492 / columns)
            placed += 1
        elif role != "affiliation":
            page.bottom, page.column = max(row_bottom, page.bottom), None
        if role != "other":
            page.set(lines, styles[role], role)
            continue
        # Other text has looks of its own, and a masthead may be larger than the title.
        for _, group in groupby(lines, lambda line: random.random() < 0.25):
            part = list(group)
            prominent = not page.spans and len(part) == 1 and sum(len(text) for _, text in part[0]) < 60
            size = styles["body"].look.size * random.choice(
                (0.8, 1, 1.2, 1.5, 2.2) if prominent else (0.7, 0.8, 0.9, 1)
            )
            look = Look(round(size, 1), random.random() < 0.1 + 0.4 * prominent, random.random() < 0.2)
            if prominent and random.random() < 0.1:
                look = styles["title"].look
            page.set(part, replace(styles["affiliation"], look=look, above=1.2), role)
    page.column = None
    page.bottom = max(page.bottom + 20, 730 - 11 * sum(len(lines) for _, lines in foot))
    for role, lines in foot:
        page.set(lines, styles[role if role in ("title", "author", "heading") else "foot"], role)
    return Example(page.text, tuple(page.spans), "", tuple(page.runs), PAGE)


def _ends_paragraph(line: Line, following: Line) -> bool:
    return line[-1][1].endswith(".") and len(line[-1][1]) < 0.9 * len(following[0][1])


class _Typesetter:
    """Builds the text, spans and runs of one page, from the top down."""

    def __init__(self, random: Random, *, has_subtitle: bool) -> None:
        self.text, self.bottom = "", random.uniform(30, 110)
        self.column: tuple[float, float] | None = None  # the left and width of the column that is being set, if any
        self.spans: list[Span] = []
        self.runs: list[Run] = []
        self._leading = random.choice((1.15, 1.2, 1.2, 1.35))
        self._paragraph_gap = random.choice((0, 0.7))
        # The size of a title's later lines relative to its first, if they are set as a subtitle.
        self._subtitle = 0 if has_subtitle else random.choice((0.7, 0.85, *[0] * 12))
        self._spread = random.random() < 0.6
        self._capitals = {role for role in ("title", "author") if random.random() < 0.1}
        self._typewriter, self._tight = random.random() < 0.3, random.random() < 0.7

    def set(self, lines: list[Line], style: Style, role: str) -> None:
        """Append a paragraph in the given style."""
        size = style.look.size
        self.bottom += style.above * size
        for number, line in enumerate(lines):
            self.text += ("\n\n" if number == 0 and style.above > 0.4 else "\n") * bool(self.text)
            if role == "title" and number == 1 and self._subtitle and line[0][1][0].isupper():
                size = round(self._subtitle * size, 1)
                style = replace(style, look=style.look._replace(size=size))
                self.bottom += self._paragraph_gap * size
            self.bottom += size * self._leading
            if role == "abstract" and number and _ends_paragraph(lines[number - 1], line):
                self.bottom += self._paragraph_gap * size
                self.text += "\n" * (self._paragraph_gap > 0)
            characters = sum(len(text) for _, text in line)
            advance = min(0.47 * size, (560 - style.left) / characters)
            left = (PAGE[0] - advance * characters) / 2 if style.centred else style.left
            if self.column:
                advance = min(advance, 0.9 * self.column[1] / characters)
                left = self.column[0] + (self.column[1] - advance * characters) / 2
            for index, (label, text) in enumerate(line):
                if (
                    self._tight
                    and text == " "
                    and index + 1 < len(line)
                    and "marker" in (line[index - 1][0], line[index + 1][0])
                ):
                    continue
                look, font, raised = style.look, style.font, label == "marker"
                if raised:
                    look = look._replace(size=round(0.7 * size, 1))
                elif label in ("email", "url") and self._typewriter:
                    font = "typewriter"
                elif label == "+title" and number == len(lines) - 1 and self._typewriter and len(text) < 25:
                    look, font = look._replace(italic=True), "italic"  # as a species' name is
                elif index == 0 and role != "heading" and _HEADING.fullmatch(text):
                    look = look._replace(bold=True)
                elif index and line[index - 1][0] == "author" and not label and text == " " and self._spread:
                    left += 3 * size  # names that only space keeps apart
                if label == "email" and index == len(line) - 1 and role == "author" and not self.column:
                    left = max(left, 560 - advance * len(text))
                text = text.upper() if label and label.lstrip("+") in self._capitals else text
                left = self._add_runs(label, text, Run(0, 0, look, None, font, raised), left, advance)

    def _add_runs(self, label: str | None, text: str, run: Run, left: float, advance: float) -> float:
        """Append a piece of a line in the look of `run`, with its superscripts raised, and return its right edge."""
        start = len(self.text)
        for index, part in enumerate(_SUPERSCRIPT.split(text)):
            if part:
                small = run._replace(look=run.look._replace(size=round(0.7 * run.look.size, 1)), raised=True)
                box = left, self.bottom - run.look.size, left + advance * len(part), self.bottom
                offsets = {"start": len(self.text), "end": len(self.text) + len(part)}
                self.runs.append((small if index % 2 else run)._replace(box=box, **offsets))
                self.text += unicodedata.normalize("NFKC", part) if index % 2 else part
                left = box[2]
        if label and label.startswith("+") and self.spans and self.spans[-1].label == label[1:]:
            self.spans[-1] = self.spans[-1]._replace(end=len(self.text))
        elif label:
            self.spans.append(Span(label.lstrip("+"), start, len(self.text)))
        return left
