"""Invented layouts for text headers, so that the model sees far more looks than the labelled pages have.

Each line has a role, such as title, author or body, and each role gets a random style.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from ecrf.datatypes import Example, Look, Run, Span
from ecrf.kinds.header.words import is_prose
from training.header.conventions import Header
from training.shared.lexicon import read_word_list

Piece = tuple[str | None, str]  # a label and its text
Line = list[Piece]

PAGE = (612.0, 792.0)
_ROLES = {"title": "title", "author": "author", "abstract": "abstract", "keywords": "keywords"}
_ROLES |= dict.fromkeys(("affiliation", "address", "email", "url", "phone", "fax"), "affiliation")
_HEADING = re.compile(r"(?i)\W*(abstract|summary|key ?words?|index terms|(\w\.? )?introduction)\W*")
_MASTHEADS = (
    *("Research Article", "ORIGINAL ARTICLE", "Review", "Case Report", "Short Communication", "Open Access"),
    *("Original Research Paper", "Technical Report", "LETTER TO THE EDITOR", "Regular Paper", "BRIEF REPORT"),
)
_JOURNALS = sorted(name for name in read_word_list("journals") if "." not in name)
_UNCASED = {ord("a") + step: 0x627 + step % 19 for step in range(26)}  # as in a translated abstract
_SECTIONS = ("1 Introduction", "1. Introduction", "I. INTRODUCTION", "INTRODUCTION", "Introduction", "Background", "")
_CITING = (
    "The data are available at https://doi.org/10.{0}/data.{1}",
    "See also {2} et al., doi:10.{0}/j.{1}",
    "An earlier version appeared as arXiv:1{3}.{1}",
    "[1] {2}, Phys. Lett. 12, {3} (2011), doi:10.{0}/pl.{1}",
    "This is a comment on {2} (doi:10.{0}/c{1})",
)


@dataclass(frozen=True)
class _Style:
    """How the lines of one role are set."""

    look: Look
    centred: bool = False
    above: float = 1.0  # the extra space before a paragraph, in font sizes
    left: float = 60.0
    font: str = "text"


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
    lines = _split_lines(header.example)
    paragraphs = [(role, list(group)) for role, group in groupby(lines, _role)]
    roles = [role for role, _ in paragraphs]
    if "abstract" in roles and random.random() < 0.12:
        paragraphs = [paragraph for paragraph in paragraphs if paragraph[0] != "heading"]
    ends = [number for number, (role, _) in enumerate(paragraphs, 1) if role in ("abstract", "keywords")]
    foot = max(ends, default=len(paragraphs))
    body = list(_invent_body(bodies, random)) if random.random() < 0.8 else []
    top = [("other", [[(None, random.choice(names))]]) for names in (_JOURNALS, _MASTHEADS) if random.random() < 0.2]
    return replace(header, example=_typeset(top + paragraphs[:foot] + body, paragraphs[foot:], random))


def _invent_body(bodies: Sequence[str], random: Random) -> Iterator[tuple[str, list[Line]]]:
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


def _role(line: Line) -> str:
    roles = [_ROLES[name] for label, _ in line if label and (name := label.lstrip("+")) in _ROLES]
    return roles[0] if roles else "heading" if _HEADING.fullmatch("".join(text for _, text in line)) else "other"


def _draw_styles(random: Random) -> dict[str, _Style]:
    body, centred, left = (
        random.choice((9, 9.5, 10, 10, 11, 12)),
        random.random() < 0.5,
        random.choice((50, 72, 72, 190)),
    )

    def style(sizes: Sequence[float], bold: float, italic: float, centred: bool, above: Sequence[float]) -> _Style:
        colour = 0x204080 * (random.random() < bold / 4)
        look = Look(round(body * random.choice(sizes), 1), random.random() < bold, random.random() < italic, colour)
        return _Style(look, centred, random.choice(above), left, random.choice(("text", "text", "display")))

    title = style((1.15, 1.3, 1.4, 1.5, 1.7, 2, 2.4), 0.65, 0.04, centred, (1, 2, 3))
    return {
        "title": title,
        "author": style((0.95, 1, 1, 1.1, 1.2), 0.4, 0.08, centred, (0.8, 1.2, 2, 3)),
        "affiliation": style((0.75, 0.8, 0.9, 1, 1), 0.02, 0.4, centred, (0, 0, 0.4, 1, 1.5)),
        "heading": style((1, 1.1, 1.2), 0.85, 0.05, centred and random.random() < 0.6, (1, 2)),
        "abstract": style((0.9, 0.9, 1, 1), 0.15, 0.1, False, (0.5, 1, 2)),
        "keywords": style((0.85, 0.9, 1), 0.1, 0.2, False, (0, 0.6, 1)),
        "body": _Style(Look(body), False, random.choice((0.5, 1, 2)), left),
        "foot": style((0.75, 0.8, 0.9), 0, 0.1, False, (0, 0, 0.6)),
    }


def _typeset(head: list[tuple[str, list[Line]]], foot: list[tuple[str, list[Line]]], random: Random) -> Example:
    """Set the (role, lines) paragraphs of `head` from the top of a page, and those of `foot` at its bottom."""
    styles, page = _draw_styles(random), _Typesetter(random)
    for role, lines in head:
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
    page.bottom = max(page.bottom + 20, 730 - 11 * sum(len(lines) for _, lines in foot))
    for role, lines in foot:
        page.set(lines, styles[role if role in ("title", "author", "heading") else "foot"], role)
    return Example(page.text, tuple(page.spans), "", tuple(page.runs), PAGE)


def _ends_paragraph(line: Line, following: Line) -> bool:
    return line[-1][1].endswith(".") and len(line[-1][1]) < 0.9 * len(following[0][1])


class _Typesetter:
    """Builds the text, spans and runs of one page, from the top down."""

    def __init__(self, random: Random) -> None:
        self.text, self.bottom = "", random.uniform(30, 110)
        self.spans: list[Span] = []
        self.runs: list[Run] = []
        self._leading = random.choice((1.15, 1.2, 1.2, 1.35))
        self._paragraph_gap = random.choice((0, 0.7))
        self._subtitle = random.choice((0.7, 0.85, *[0] * 12))  # its size relative to the title's; 0 is none
        self._spread = random.random() < 0.6
        self._capitals = {role for role in ("title", "author") if random.random() < 0.1}
        self._typewriter, self._tight = random.random() < 0.3, random.random() < 0.7

    def set(self, lines: list[Line], style: _Style, role: str) -> None:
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
                if label == "email" and index == len(line) - 1 and role == "author":
                    left = max(left, 560 - advance * len(text))
                box = left, self.bottom - size, left + advance * len(text), self.bottom
                self._write(label, text.upper() if label and label.lstrip("+") in self._capitals else text)
                self.runs.append(Run(self._start, len(self.text), look, box, font, raised))
                left = box[2]

    def _write(self, label: str | None, text: str) -> None:
        self._start = len(self.text)
        self.text += text
        if label and label.startswith("+") and self.spans and self.spans[-1].label == label[1:]:
            self.spans[-1] = self.spans[-1]._replace(end=len(self.text))
        elif label:
            self.spans.append(Span(label.lstrip("+"), self._start, len(self.text)))
