"""Texts that cite no work, one or several, joined as people join them, with the role of each piece."""

import re
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from ecrf import Example
from training.lists.text import Filler
from training.shared.prose import LANGUAGES, Writer
from training.works.citing import Citation, Forms, Piece, read_citation

# How often each layout is drawn. Each is the name of a method of `Texts`.
LAYOUTS = {"single": 31, "lookalike": 13, "item": 12, "paragraph": 10, "footnote": 29, "prose": 5}
_NUMBERS = ["[{}] "] * 4 + ["{}. "] * 4 + ["{} ", "{} ", "({}) ", "{}) ", "{}\t", "[{}]", "{}"]
_DITTO_MARKS = ["———. ", "———, ", "—. ", "---. ", "______. ", "Idem, ", "Id., ", "Ders., "]
_LINKS = [" [CrossRef]", " [PubMed] [CrossRef]", " Google Scholar", " [Google Scholar]", " Crossref, Medline"]
_PAGE_LINKS = ["", "", "", "[pdf] [bib]", "PDF | Slides | Code", "(Best Paper Award)", "Abstract BibTeX", "paper, talk"]


class Text(NamedTuple):
    """A drawn text, as its citations and the prose, numbers and signs between them."""

    layout: str
    parts: list[Citation | str]

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    def list_pieces(self) -> list[tuple[int, Piece]]:
        """List the pieces, each with the index of its part."""
        return [
            (index, piece)
            for index, part in enumerate(self.parts)
            for piece in ([(part, "")] if isinstance(part, str) else part.pieces)
        ]

    def list_extents(self) -> list[tuple[int, int]]:
        """List the offsets at which each citation starts and ends."""
        extents, end = [], 0
        for part in self.parts:
            start, end = end, end + len(part if isinstance(part, str) else part.text)
            if isinstance(part, Citation):
                extents.append((start, end))
        return extents


class Texts:
    """A seeded generator of texts. Pools are drawn from equally often, and neighbours in one often share a style."""

    def __init__(
        self,
        pools: Sequence[Sequence[Example]],
        notes: Sequence[Example] = (),
        short_forms: Sequence[Example] = (),
        *,
        seed: int,
    ) -> None:
        self.random = random = Random(seed)
        self.pools = [list(filter(None, map(read_citation, pool))) for pool in pools]
        self.notes = list(filter(None, map(read_citation, notes)))
        self.short_forms = [citation.text for citation in filter(None, map(read_citation, short_forms))]
        self.forms = Forms((example for pool in pools for example in pool), random)
        titles = [self.forms.write("title", "en") for _ in range(5000)]
        self.filler = Filler(random, titles, [self.forms.write("surname", "en") for _ in range(5000)])

    def draw(self, layout: str | None = None) -> Text:
        """Draw a text in one of `LAYOUTS`."""
        layout = layout or self.random.choices(list(LAYOUTS), list(LAYOUTS.values()))[0]
        parts: list[Citation | str] = getattr(self, f"write_{layout}")()
        if self._chance({"item": 0.7, "paragraph": 0.03}.get(layout, 0.3)):
            parts.insert(0, self.random.choice(_NUMBERS).format(self.random.randint(1, self.random.choice([20, 200]))))
        elif layout in ("single", "lookalike") and self._chance(0.07):
            parts.insert(0, self.forms.write("key", "en") + " ")
        return Text(layout, tidy_parts(parts))

    def write(self, layout: str) -> str:
        """Write a text in one of `LAYOUTS`, without a number."""
        return Text(layout, tidy_parts(getattr(self, f"write_{layout}")())).text

    def write_single(self) -> list[Citation | str]:
        """Write one reference as a list prints it."""
        if self._chance(0.08):
            return [self.forms.draw(self.random.choice(["terse", "terse", "paper", "law", "standard"]), "en"), "."]
        if self._chance(0.06):
            return [self.forms.draw("chapter", self._draw_language()), "."]
        return [self._add_links(self._draw_run(1)[0], 0.05)]

    def write_lookalike(self) -> list[Citation | str]:
        """Write one reference that goes on to tell of a reprint, a translation, an erratum or the like."""
        if self._chance(0.15):
            return [self.forms.draw(self.random.choice(["rambling", "inverted"]), "en"), "."]
        if self._chance(0.22):
            return [self._draw_card()]
        citation = self._draw_run(1)[0] if self._chance(0.75) else self._draw_form(self._draw_language())
        return [self.forms.extend(citation, "addendum"), "."]

    def write_item(self) -> list[Citation | str]:
        """Write several references as one item of a list: parted by semicolons, or lettered."""
        choice, size = self.random.choice, self.random.choice([2, 2, 2, 3, 3, 4, 6])
        form = choice(["", "", "", "", "paper", "paper", "exported"])
        citations = [self.forms.draw(form, "en") for _ in range(size)] if form else self._draw_run(size)
        letter = choice([""] * 7 + ["({}) ", "({}) ", "{}) ", "[{}] "])
        letters = choice(["abcdef"] * 8 + [["i", "ii", "iii", "iv", "v", "vi"]])
        separator = choice(["; ", ". "] if letter else ["; "] * 12 + [". ", ". ", ";", " ; ", ", ", " | ", ";\n"])
        if separator == ";" and self._chance(0.5):
            separator = "；"
        writer = Writer(self.random, "en")
        parts: list[Citation | str] = [writer.write_opening()] if self._chance(0.1) else []
        for index, citation in enumerate(citations):
            if index:
                parts.append(writer.write_link() if self._chance(0.08) else separator)
                if form == "paper" and self._chance(0.2):
                    citation = self.forms.draw("same_journal", "en")
            if letter and (index or self._chance(0.9)):
                parts.append(letter.format(letters[index]))
            parts.append(self._add_addendum(citation).without_stop())
        return [*parts, choice([".", ".", "", ", and references therein."] if form == "paper" else [".", ".", ""])]

    def write_paragraph(self) -> list[Citation | str]:
        """Write a list that has lost its line breaks."""
        choice, filler = self.random.choice, self.filler
        bullet, adds_stop = choice([""] * 20 + ["• ", "• ", "- ", "* "]), self._chance(0.7)
        ditto, link_rate = choice(_DITTO_MARKS) * self._chance(0.15), choice([0, 0, 0, 0.7])
        parts: list[Citation | str] = []
        if self._chance(0.12):
            parts.append(choice([filler.paragraph, filler.lead_in, filler.list_heading, filler.list_heading])() + " ")
        for index, citation in enumerate(self._draw_run(choice([2, 2, 3, 3, 4, 6]))):
            if index and ditto and citation.pieces[1:] and citation.pieces[0][1] == "names" and self._chance(0.5):
                citation = Citation(((ditto, "names"), *citation.pieces[1:]), citation.language)
            citation = self._add_addendum(citation)
            if adds_stop and not citation.text.endswith((".", "。", "．")):
                citation = Citation((*citation.without_stop().pieces, (".", "source")), citation.language)
            is_unspaced = citation.text.endswith("。") and self._chance(0.5)
            parts += [bullet, self._add_links(citation, link_rate), "" if is_unspaced else " "]
        return [*parts, filler.paragraph()] if self._chance(0.06) else parts

    def write_footnote(self, language: str = "") -> list[Citation | str]:
        """Write a note: full citations and short forms, with signal words and prose around them."""
        language, size = language or self._draw_language(), self.random.choice([1, 1, 1, 2, 2, 2, 2, 3, 3, 4])
        writer = Writer(self.random, language)
        run = self._draw_run(size, self.notes if self._chance(0.55) else ()) if self._chance(0.55) else []
        short_rate, link_rate = self.random.choice([0, 0.2, 0.5, 0.9]), self.random.choice([0.1, 0.6, 1])
        parts: list[Citation | str] = [writer.write_opening()] if self._chance(0.6) else []
        for index in range(size):
            if index:
                plain = self.random.choice([" ; " if language == "fr" else "; "] * 4 + [". "])
                parts.append(writer.write_link() if self._chance(link_rate) else plain)
            if self._chance(short_rate):
                citation = self._draw_short_form(language)
            else:
                citation = Citation(run[index].pieces, language) if run else self._draw_form(language)
                if index and citation.pieces[1:] and citation.pieces[0][1] == "names" and self._chance(0.1):
                    idem = self.forms.write("idem", language) + (", " if run else "")
                    citation = Citation(((idem, "names"), *citation.pieces[1:]), language)
                if self._chance(0.2 if run else 0.45):
                    citation = self.forms.extend(citation, "locator")
                citation = self._add_addendum(citation)
            parts.append(citation.without_stop())
        ending = f". {self.filler.paragraph()}" if language == "en" and self._chance(0.2) else writer.write_closing()
        return [*parts, ending if self._chance(0.3) else "."]

    def write_prose(self) -> list[Citation | str]:
        """Write a note that cites nothing."""
        if self._chance(0.25):
            return [self.filler.paragraph()]
        return [Writer(self.random, self._draw_language()).write_sentences()]

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _draw_language(self) -> str:
        return self.random.choices(LANGUAGES, (9, 3, 4, 2, 1, 1))[0]

    def _draw_run(self, size: int, pool: Sequence[Citation] = ()) -> list[Citation]:
        """Draw neighbouring citations of a pool, by default of any. Now and then they are a mixture instead."""
        if not pool and self._chance(0.15):
            return [self.random.choice(self.random.choice(self.pools)) for _ in range(size)]
        pool = pool or self.random.choice(self.pools)
        start = self.random.randrange(len(pool))
        return [pool[(start + index) % len(pool)] for index in range(size)]

    def _draw_card(self) -> Citation:
        """Draw a reference as a web page may list it: its title, then its names, source and summary on a line each."""
        citation = self._draw_run(1)[0]
        lines = {role: "".join(text for text, each in citation.pieces if each == role) for role in ("title", "names")}
        lines["source"] = "".join(text for text, role in citation.pieces if role not in lines)
        lines["addendum"] = self.filler.sentence() if self._chance(0.35) else ""
        roles = ["names", "source", "addendum"]
        if self._chance(0.45):
            self.random.shuffle(roles)
        stop = self.random.choice(["", "", ".", ","])
        bare = ((lines[role].strip(' .,;:"“”'), role) for role in ["title", *roles])
        pieces = [(line + ("." if role == "addendum" else stop) + "\n", role) for line, role in bare if line]
        if not pieces or pieces[0][1] == "addendum":
            return citation
        return Citation((*pieces, (self.random.choice(_PAGE_LINKS), "source")), citation.language)

    def _draw_short_form(self, language: str) -> Citation:
        if self.short_forms and self._chance(0.3):
            return Citation(((self.random.choice(self.short_forms), "short"),), language)
        return self.forms.draw("short", language)

    def _draw_form(self, language: str) -> Citation:
        form = self.random.choices(
            ("note", "chapter", "address", "law", "paper"), (20, 2, 1, 3 * (language == "en"), 1)
        )[0]
        return self.forms.draw(form, language)

    def _add_addendum(self, citation: Citation) -> Citation:
        return self.forms.extend(citation, "addendum") if self._chance(0.04) else citation

    def _add_links(self, citation: Citation, probability: float) -> Citation:
        """Perhaps add an address or a publisher's links, as a reference that was copied from a web page has."""
        if not self._chance(probability):
            return citation
        links = self.random.choice([" " + self.filler.doi(), " " + self.filler.url(), self.random.choice(_LINKS)])
        return Citation((*citation.pieces, (links, "source")), citation.language)


def tidy_parts(parts: list[Citation | str]) -> list[Citation | str]:
    """Join neighbouring strings, and drop a full stop that follows a citation's own."""
    tidied: list[Citation | str] = []
    for is_prose, group in groupby(filter(None, parts), lambda part: isinstance(part, str)):
        if not is_prose:
            tidied += group
            continue
        prose = "".join(map(str, group))
        follows_stop = tidied and isinstance(tidied[-1], Citation) and re.search(r"[.?。]$", tidied[-1].text)
        tidied.append(prose.removeprefix(".") if follows_stop else prose)
    return tidied
