"""Labelled sections of manuscripts, put together from real lists, real papers' paragraphs and invented text."""

import re
import textwrap
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from ecrf.kinds.citation.in_manuscript.lists import LISTED, OTHER
from ecrf.kinds.citation.in_manuscript.sections import Opening, Section
from training.lists.text import Filler
from training.shared.prose import LANGUAGES, Writer

_MARKERS = ("", "", "", "", "", "{}. ", "{}. ", "[{}] ", "[{}] ", "{}) ", "({}) ", "{}\t", "• ", "- ")
_OWN_MARKER = re.compile(r"\s*[\[(]?\d{1,3}\b")

Labelled = list[tuple[str, str]]  # the text and the label of each line


class Material(NamedTuple):
    """What sections are made of."""

    lists: Sequence[Sequence[str]]
    papers: Sequence[Sequence[str]]  # the paragraphs of each, up to its list
    filler: Filler


def invent_section(material: Material, random: Random) -> tuple[str, Labelled]:
    """Return a section's place and its lines."""
    maker = _Maker(material, random)
    opening = random.choice([*Opening, Opening.START, Opening.HEADING])
    is_expected = opening is Opening.LIST_HEADING or (opening in (Opening.HEADING, Opening.FLOAT) and maker.chance(0.3))
    lines: Labelled = []
    if maker.chance(
        0.9 if opening is Opening.LIST_HEADING else 0.5 if is_expected or opening is Opening.START else 0.25
    ):
        if maker.chance(0.1 if is_expected else 0.5):
            lines += maker.write_lead_in() if is_expected or maker.chance(0.3) else maker.write_body()
        lines += maker.write_list(long=bool(lines) and not is_expected)
        if maker.chance(0.4):
            lines += maker.write_back_matter()
    else:
        lines = maker.write_back_matter() if maker.chance(0.25) else maker.write_body()
    return Section(opening, is_expected).place, [(text, label) for text, label in lines if text.strip()]


class _Maker:
    """Draws the parts of one section."""

    def __init__(self, material: Material, random: Random) -> None:
        self._material, self._filler, self._random = material, material.filler, random

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def write_list(self, *, long: bool) -> Labelled:
        """Draw a list. It may be numbered, annotated, or pasted with a line break at the end of each printed line."""
        random, filler = self._random, self._filler
        entries = self._draw_stretch(
            self._material.lists, random.choice([2, 3, 5, 8, 15] if long else [1, 2, 3, 5, 15])
        )
        if self.chance(0.35):
            for _ in range(1 + len(entries) // 6):
                odd = random.choice([filler.short_reference, filler.short_reference, filler.web_page])
                entries.insert(random.choice([0, len(entries), random.randrange(len(entries))]), odd())
        marker = "" if _OWN_MARKER.match(entries[len(entries) // 2]) else random.choice(_MARKERS)
        width, is_annotated = random.randint(50, 110) if self.chance(0.12) else 0, self.chance(0.05)
        lines: Labelled = []
        for number, entry in enumerate(entries, 1):
            text = marker.format(number) + entry
            lines += [(line, LISTED) for line in (textwrap.wrap(text, width) if width else [text])]
            if is_annotated:
                lines.append((self._write_paragraph(), OTHER))
            elif self.chance(0.01):
                lines.append((filler.link(), LISTED))
        return lines

    def write_lead_in(self) -> Labelled:
        return self._write_others([self._filler.lead_in, self._filler.list_title, self._filler.sentence], 1)

    def write_body(self) -> Labelled:
        """Draw running text. It may be a numbered list, which cites nothing."""
        count = self._random.choice([1, 2, 4, 8, 12])
        if self.chance(0.6):
            texts = self._draw_stretch(self._material.papers, count)
        else:
            texts = [self._write_paragraph() for _ in range(count)]
        marker = self._random.choice(_MARKERS) if self.chance(0.15) else ""
        lines = [(marker.format(number) + text, OTHER) for number, text in enumerate(texts, 1)]
        return lines + self._write_findings() if self.chance(0.1) else lines

    def _write_findings(self) -> Labelled:
        """Draw the points of a review, each of which names a study and says what it found."""
        random, marker = self._random, self._random.choice(_MARKERS)
        form = random.choice(["{} ({}): {}", "{} ({}) {}", "{} ({}) – {}", "{2} ({0}, {1})"])
        lines = []
        for number in range(1, random.randint(2, 5)):
            first, second = random.choices(self._filler.families, k=2)
            names = random.choice([first, f"{first} et al.", f"{first} and {second}"])
            finding = " ".join(self._filler.sentence().lower().split()[: random.randint(3, 15)])
            lines.append((marker.format(number) + form.format(names, random.randint(1960, 2025), finding), OTHER))
        return lines

    def write_back_matter(self) -> Labelled:
        filler = self._filler
        writers = [filler.sign_off, filler.sign_off, filler.sentence, filler.section_heading, self._write_paragraph]
        return self._write_others(writers, self._random.randint(1, 4)) + self.write_body() * self.chance(0.3)

    def _write_others(self, writers: list[Callable[[], str]], count: int) -> Labelled:
        return [(self._random.choice(writers)(), OTHER) for _ in range(count)]

    def _write_paragraph(self) -> str:
        if self.chance(0.5):
            return self._filler.paragraph()
        writer = Writer(self._random, self._random.choice(LANGUAGES))
        return " ".join(writer.write_sentences().strip() for _ in range(self._random.randint(1, 3)))

    def _draw_stretch(self, groups: Sequence[Sequence[str]], count: int) -> list[str]:
        group = self._random.choice(groups)
        start = self._random.randint(0, max(len(group) - count, 0)) * self.chance(0.85)
        return list(group[start : start + count])
