"""Synthetic input for the line model: references laid out as lists, in the many ways that people paste them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from random import Random

from training.lists.text import Filler, is_link_line
from training.shared.sources import Row
from training.works.texts import Texts

MarkedLine = tuple[str, str]  # a line, and its role: begin, continue, blank, or a later label of the line model

_NUMBER_FORMATS = (
    ["[{}] "] * 8 + ["{}. "] * 8 + ["{} ", "{} ", "{}) ", "({}) ", "{}.\t", "[{}]\t", "{}\t", "[{}]", "{}.", "{}"]
)
_NUMBER_FORMATS += ["[{}]: ", "{}: ", "［{}］", "{}、", "[^{}]: ", "**{}.** ", "3.{} ", "[J{}] ", "{} - ", "{}\\. "]
_NUMBER_FORMATS += ["[{}]\n", "{}.\n", "{}.\n", "{}\n"]
_BULLETS = ["• ", "• ", "•\t", "- ", "- ", "* ", "– ", "· ", "\uf0b7 ", "o ", "+ ", "> ", "▪ ", "•\n"]
_WIKI_NOTES = ["^ ", "^ ", "↑ ", "{}. ^ ", "Jump up ^ "]
_BACK_LINKS = ["Jump up to: a b ", "Jump up to: a b c d ", "a b ", "a b c ", "Jump up to:\na b ", "Jump up to:a b "]
_REPEATED_AUTHOR_MARKS = ["———. ", "———, ", "—. ", "---. ", "______. ", "— ", "⸻. ", "——— ", "--. ", "Idem, "]
_PAGE_NUMBER_FORMATS = ["{}"] * 6 + [
    "- {} -",
    "Page {}",
    "Page {} of 40",
    "{} of 32",
    "{}/28",
    "– {} –",
    "p. {}",
    "Seite {}",
]
_PAGE_NUMBER_FORMATS += ["· {} ·", "[{}]", "{} | Page"]
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_YEAR_WITH_PUNCTUATION = re.compile(r",? \(?(?:19|20)\d\d\b\)?")
_TRAILERS = ["https://doi.org/10.{0}/j.{1}.{0}", "doi:10.{0}/{1}{0}", "Retrieved from http://www.{1}.org/{0}.pdf"]
_TRAILERS += ["[PubMed] [CrossRef]", "PMID: 2{0}731.", "Available at: https://{1}.edu/~{1}/{0} (Accessed: 3 May 2021)."]
_TRAILERS += ["Google Scholar", "URL https://arxiv.org/abs/{0}.0{0}."]
_ADDRESS = re.compile(r"http|www\.|doi:|10\.\d{3}")
# The pieces between which a line may be broken: four conventions for a URL or DOI, and two for other text.
_ADDRESS_PIECES = [re.compile(form) for form in (r".+?(?:[/.-]+ ?|$)", r".+?(?:/+ ?|$)", r".[^/.]*", r". ?")]
_PIECES = re.compile(r"[\u2e80-\ud7ff\uff00-\uffef] ?|[^\s\u2e80-\ud7ff\uff00-\uffef]+ ?")
_PIECES_AT_DASHES = re.compile(
    r"[\u2e80-\ud7ff\uff00-\uffef] ?|[^\s\u2e80-\ud7ff\uff00-\uffef]+?(?:[-–/]+(?=\w)| |$)|\S"
)


@dataclass(frozen=True, slots=True)
class Reference:
    """A reference to lay out, with what is needed to sort and restyle it."""

    text: str  # without any citation number
    author_end: int  # 0 unless the text starts with its authors
    family: str  # a guess at the first author's family name
    title: str


def build_reference(row: Row) -> Reference:
    """Build a reference from a labelled row of a citation corpus."""
    text, spans = row["text"], row["spans"]
    start = 0
    if len(spans) > 1 and spans[0][2] == "citation-number":
        start, spans = spans[1][0], spans[1:]
    author = text[start : spans[0][1]] if spans and spans[0][2] == "author" else ""
    names = re.findall(r"[^\W\d]{3,}", re.split(r",| and ", author)[0])
    title = next((text[first:last] for first, last, label in spans if label == "title"), "")
    return Reference(" ".join(text[start:].split()), len(author), names[-1] if names else "", title)


@cache
def _character_width(character: str) -> float:
    """Estimate a character's width in a proportional font whose mean width is 1."""
    if unicodedata.east_asian_width(character) in "WF":
        return 2.0
    return 0.6 if character in " .,:;iljtfrI()[]-'" else 1.6 if character.isupper() or character in "mw" else 1.1


@dataclass(slots=True)
class _Page:
    """The typography of one list, and the lines written so far."""

    random: Random
    width: int  # 0 for no wrapping
    proportional: bool
    hyphenate: bool
    first_indent: str
    indent: str
    spacing: int  # blank lines between the lines of a reference
    address_pieces: re.Pattern[str] | None  # where an address may be broken; None for no special rule
    lines: list[MarkedLine] = field(default_factory=list)

    def _split_pieces(self, text: str) -> Iterator[str]:
        for word in _PIECES.findall(text):
            if self.address_pieces and _ADDRESS.match(word):
                yield from self.address_pieces.findall(word)
            else:
                yield from _PIECES_AT_DASHES.findall(word) if self.hyphenate else [word]

    def wrap(self, text: str, *, indented: bool) -> list[str]:
        """Wrap a text to the page's width, perhaps hyphenating words."""
        line, indent = (self.first_indent, self.indent) if indented else ("", "")
        if not self.width or is_link_line(text):
            return [line + text]
        measure = (lambda piece: sum(map(_character_width, piece))) if self.proportional else len
        lines, used, is_first_piece = [], float(len(line)), True
        for piece in self._split_pieces(text):
            room = self.width - used
            if not is_first_piece and measure(piece.rstrip()) > room:
                cut = min(int(room) - 1, len(piece) - 5)
                if self.hyphenate and cut >= 3 and piece[: cut + 2].isalpha() and self.random.random() < 0.6:
                    line, piece = line + piece[:cut] + "-", piece[cut:]
                lines.append(line.rstrip())
                # Justified lines stretch and shrink.
                line, used = indent, len(indent) + self.proportional * self.random.uniform(-0.04, 0.04) * self.width
            line, used, is_first_piece = line + piece, used + measure(piece), False
        return [*lines, line]

    def add(self, text: str, role: str) -> None:
        """Wrap a text and append its lines. Only the first line of a reference gets the role "begin"."""
        if role == "heading":
            self.lines.append((text, role))
            return
        parts = [line for part in text.split("\n") for line in self.wrap(part, indented=role == "begin")]
        for index, line in enumerate(parts):
            self.add_blank_lines(self.spacing if index else 0)
            later_role = "furniture" if is_link_line(line) else "continue"
            self.lines.append((line, later_role if index and role == "begin" else role))

    def add_blank_lines(self, lines: int) -> None:
        self.lines += [("", "blank")] * lines


class Layouts:
    """A seeded generator of lists. It usually takes neighbouring references of a pool, which often share a style."""

    def __init__(self, pools: list[list[Reference]], texts: Texts, seed: int) -> None:
        self.random = Random(seed)
        self.pools, self.texts = pools, texts
        titles = [reference.title for reference in pools[0] if reference.title.strip()]
        self.filler = Filler(self.random, titles, [reference.family for reference in pools[0] if reference.family])

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def draw(self) -> tuple[str, list[MarkedLine]]:
        """Draw a list, perhaps with headings, prose and page furniture. Returns the layout's name, and its lines."""
        choice, chance = self.random.choice, self._chance
        wrapped = chance(0.62)
        # What shows where one reference ends and the next begins.
        separation = choice(
            ["plain"] * 4 + ["numbered"] * 3 + ["bulleted", "spaced", "spaced"] + ["indented"] * 2 * wrapped
        )
        indent = choice(["  ", "   ", "    ", "    ", "\t", " ", "        "])
        hangs = chance(0.75) if separation == "indented" else separation != "plain" and chance(0.3)
        page = _Page(
            self.random,
            width=wrapped * choice([self.random.randint(38, 70), self.random.randint(60, 125), 72, 80]),
            proportional=chance(0.6),
            hyphenate=chance(0.5),
            first_indent=indent * (separation == "indented" and not hangs),
            indent=indent * hangs,
            spacing=wrapped and chance(0.06),
            address_pieces=choice(_ADDRESS_PIECES) if chance(0.7) else None,
        )
        blank_lines = page.spacing * (separation != "spaced") + (
            separation == "spaced" or (separation != "plain" and chance(0.2))
        ) * (1 + page.spacing)
        layout = f"{'wrapped' if wrapped else 'one a line'}, {separation}"
        if chance(0.01):
            self._add_prose(page, blank_lines)
            return "no list", page.lines
        if chance(0.08):
            self._add_short_list(page, separation, blank_lines)
            return layout, page.lines
        if not wrapped and chance(0.1):
            self._add_list(page, separation, blank_lines, self._draw_with_terse_references())
            return layout, page.lines
        surrounded, is_message = chance(0.22), chance(0.1)
        if surrounded and chance(0.7):
            self._add_prose(page, choice([0, 1, 1]))
        elif is_message:
            for _ in range(choice([1, 1, 2])):
                page.add(self.filler.lead_in(), "prose")
                page.add_blank_lines(choice([0, 1]))
        if chance(0.85 if surrounded else 0.2):
            page.add(self.filler.list_heading(), "heading")
            if chance(0.05):
                page.add(choice("=-") * self.random.randint(6, 30), "heading")
            page.add_blank_lines(choice([0, 1]))
        elif page.lines:
            page.add_blank_lines(1)
        if wrapped and separation == "plain" and chance(0.2):
            layout = "wrapped, run together"
            self._add_paragraph(page)
        elif chance(0.09) and not (wrapped and separation == "plain"):
            layout = "notes"
            self._add_list(page, separation, blank_lines, self._draw_notes())
        else:
            self._add_list(page, separation, blank_lines, self._draw_items(page, separation))
        if surrounded and chance(0.7):
            page.add_blank_lines(choice([0, 1, 1]))
            page.add(self.filler.section_heading(), "heading")
            self._add_prose(page, choice([0, 1]))
        elif chance(0.75 if is_message else 0.05):
            page.add_blank_lines(1)
            ending = [choice([self.filler.sign_off] * 4 + [self.filler.paragraph])() for _ in range(choice([1, 1, 2]))]
            page.add(choice(" \n").join(ending), "prose")
        lines = self._paginate(page.lines) if chance(0.38 if wrapped else 0.08) else page.lines
        if wrapped and chance(0.02):  # a manuscript's line numbers
            numbers = count(self.random.randint(100, 900))
            lines = [
                (line if role in ("blank", "furniture") else f"{next(numbers)} {line}", role) for line, role in lines
            ]
        if chance(0.06):  # the whole paste is indented, except perhaps its first line
            lines = [(indent * bool(index or chance(0.5)) + line, role) for index, (line, role) in enumerate(lines)]
        return layout, lines

    def _add_short_list(self, page: _Page, separation: str, blank_lines: int) -> None:
        """Add a list of very few references, with a typed line above it or a stray line below."""
        choice, filler = self.random.choice, self.filler
        max_entries, has_line_above = choice([1, 1, 1, 2, 4]), self._chance(0.7)
        if has_line_above:
            makers = [filler.list_title, filler.list_title, filler.sentence] + [filler.stray] * (max_entries == 1)
            page.add(choice(makers)(), "prose")
            page.add_blank_lines(choice([0, 0, 0, 1]))
        self._add_list(page, separation, blank_lines, self._draw_items(page, separation)[:max_entries])
        if not has_line_above and not page.width:
            page.add(filler.stray(), "stray")

    def _add_paragraph(self, page: _Page) -> None:
        """Add references that run together in one wrapped paragraph."""
        entries: list[str] = []
        while len(entries) < 2:
            entries = [reference.text.rstrip(".,; ") for reference in self.draw_references()]
        separator = self.random.choice([". "] * 5 + ["; "])
        first, *rest = page.wrap(
            separator.join(entries[: self.random.choice([2, 3, 3, 4, 6, 15])]) + ".", indented=False
        )
        page.lines += [(first, "begin"), *((line, "run-on") for line in rest)]

    def _draw_notes(self) -> list[str]:
        """Draw the texts of some footnotes, each of which cites something."""
        return [self.texts.write("footnote") for _ in range(self.random.choice([2, 2, 3, 4, 6, 10, 16]))]

    def _draw_with_terse_references(self) -> list[str]:
        """Draw a few references, among which are some with no date and little else, as for a classic or a scripture."""
        entries = [reference.text for reference in self.draw_references()][: self.random.choice([1, 1, 2, 4, 8])]
        stop = self.random.choice([".", ".", ""])
        for _ in range(self.random.choice([1, 1, 1, 2, 4])):
            entries.insert(self.random.randint(0, len(entries)), self.texts.forms.draw("terse", "en").text + stop)
        return entries

    def _draw_items(self, page: _Page, separation: str) -> list[str]:
        """Draw the texts of a list's items, of which some may hold several references."""
        compound = 0.3 * ((separation != "plain" or not page.width) and self._chance(0.12))
        return self.draw_entries(wrapped=bool(page.width), compound=compound)

    def _add_prose(self, page: _Page, blank_lines: int) -> None:
        """Add some paragraphs of prose, perhaps with headings and tables."""
        for index in range(self.random.choice([1, 1, 2, 3, 6])):
            if index and self._chance(0.35):
                page.add(self.filler.section_heading(), "heading")
            text = self.filler.paragraph()
            if not index and self._chance(0.3):  # the selection began in mid-sentence
                text = text.split(" ", 3)[-1]
            page.add(self.random.choice([""] * 20 + [f"{index + 1}. ", "• ", "[3] "]) + text, "prose")
            if self._chance(0.06):  # a table
                for _ in range(self.random.randint(2, 5)):
                    cells = [f"{self.random.uniform(0, 99):.{self.random.randint(0, 2)}f}" for _ in range(3)]
                    page.add(" ".join([self.random.choice(self.filler.families), *cells]), "prose")
            page.add_blank_lines(blank_lines)

    def draw_references(self) -> list[Reference]:
        """Draw the references of one list, which may be sorted or have repeats."""
        size = self.random.choice([1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 14, 20, self.random.choice([25, 30, 70])])
        pool = self.random.choice(self.pools)
        if self._chance(0.25):
            references = [self.random.choice(self.random.choice(self.pools)) for _ in range(size)]
        else:
            start = self.random.randrange(len(pool))
            references = pool[start : start + size]
        if self._chance(0.06):  # pasted more than once
            references = references + self.random.choices(references, k=self.random.choice([1, 2, len(references)]))
        if self._chance(0.4):
            key = self.random.choice(
                [
                    lambda reference: reference.text.lower(),
                    lambda reference: (reference.family or reference.text).lower(),
                ]
            )
            references = sorted(references, key=key)
        return references

    def draw_entries(self, *, wrapped: bool, compound: float) -> list[str]:
        """Draw the texts of one list's entries, with quirks that hold throughout the list.

        `compound` is the probability that a reference is joined to the entry before it, as physics journals do.
        """
        choice, chance = self.random.choice, self._chance
        dash = choice(_REPEATED_AUTHOR_MARKS) if chance(0.1) else ""
        no_stop_rate, adds_stop = choice([0] * 6 + [0.3, 1]), chance(0.3)
        trailer = choice([" ", " ", "\n"]) + choice(_TRAILERS + _TRAILERS[:2] * 2) if chance(0.18) else ""
        short_rate, italic, case = (
            choice([0] * 12 + [0.15, 0.15, 0.9]),
            chance(0.05),
            choice([str] * 100 + [str.lower, str.upper]),
        )
        break_rate = 0.3 * (not wrapped and chance(0.06))  # someone pressed Enter inside a few
        link_rate = choice([0] * 60 + [0.1, 1])
        address_rate = choice([0.3, 0.6, 1]) * (not trailer and chance(0.18))
        labels, label_rate = self.filler.link_labels() if chance(0.07) else [], choice([1, 1, 1, 0.4])
        before_labels, between_labels = choice(
            [("\n", separator) for separator in ("\n", "\n", " ", " ", " | ", "")] + [(" ", " ")]
        )
        field_order = choice([""] * 50 + ["authors first", "authors first", "title first"])  # a field on each line
        entries = []
        for index, reference in enumerate(self.draw_references()):
            text = reference.text
            if dash and index and reference.author_end and chance(0.35):
                text = dash + text[reference.author_end :].lstrip(" .,:")
            elif field_order and reference.author_end and reference.title and reference.title in text:
                authors, _, rest = text.partition(reference.title)
                fields = [authors, reference.title][:: 1 if field_order == "authors first" else -1]
                text = "\n".join(filter(None, (part.strip(' ,.“”"') for part in [*fields, rest]))) or text
            if chance(0.03):
                text = _YEAR.sub(choice(["in press", "n.d.", "forthcoming", "no date"]), text, count=1)
            if italic and reference.title:
                text = text.replace(reference.title, f"*{reference.title}*")
            if chance(no_stop_rate):
                text = text.rstrip(". ")
            elif adds_stop and text[-1] not in ".。":
                text += "."
            if chance(break_rate) and (
                spaces := [match.start() for match in re.finditer(r" (?=[a-z])", text) if match.start() > 40]
            ):
                cut = choice(spaces)
                text = text[:cut] + "\n" + text[cut + 1 :]
            if trailer and chance(0.7):
                text += trailer.format(self.random.randint(1000, 9999), choice(self.filler.families).lower())
            if chance(address_rate):
                text += " " + choice([self.filler.doi, self.filler.doi, self.filler.url])() + "." * adds_stop
            if labels and chance(label_rate):
                text += before_labels + between_labels.join([label for label in labels if chance(0.7)] or labels)
            if chance(compound) and entries:
                entries[-1] = choice([entries[-1].rstrip(".") + ";", f"{entries[-1]} (b)", entries[-1]]) + " " + text
            elif chance(link_rate):
                entries.append(self.filler.link())
            else:
                entries.append(self.filler.short_reference() if chance(short_rate) else case(text))
        return entries

    def _add_list(self, page: _Page, separation: str, blank_lines: int, entries: list[str]) -> None:
        """Add a list's entries with their markers, and perhaps subheadings, stray lines and annotations among them."""
        choice, chance = self.random.choice, self._chance
        form = (
            choice(_NUMBER_FORMATS)
            if separation == "numbered"
            else choice(_BULLETS)
            if separation == "bulleted"
            else ""
        )
        if wiki := separation == "bulleted" and chance(0.25):
            form = choice(_WIKI_NOTES)
        # Entries that were picked from several pages may have page numbers among them.
        page_number = chance(0.08) * self.random.randint(2, choice([30, 400, 1500]))
        numbering = choice(["up"] * 24 + ["down", "gaps", "gaps", "same", "keys", "keys", "keys", "letters", "mixed"])
        number = (
            40 if numbering == "down" else choice([1, 1, 1, self.random.randint(2, 150), self.random.randint(2, 3000)])
        )
        aligned, divided, uneven = chance(0.1), chance(0.1), chance(0.12)
        stray_rate = 0.2 * (
            chance(0.25 if separation == "plain" else 0.15)
            and (not page.width or (separation != "plain" and chance(0.3)))
        )
        annotated, year = separation == "spaced" and chance(0.04), chance(0.4) * self.random.randint(2005, 2029)
        web_page_rate, undated = 0.3 * chance(0.1), divided and year and chance(0.6)  # a heading gives the year
        for index, text in enumerate(entries):
            if chance(web_page_rate):
                text = self.filler.web_page()
            elif undated:
                text = _YEAR_WITH_PUNCTUATION.sub("", text, count=1).strip() or text
            if divided and chance(0.25 if index else 0.8):
                page.add_blank_lines(choice([0, 1, 1]))
                heading = choice([self.filler.division_heading] * 5 + [self.filler.list_heading])()
                page.add(str(year - index) if year else heading, "heading")
                page.add_blank_lines(blank_lines)
                number = choice([1, number])
            if chance(stray_rate):
                page.add(self.filler.stray(), "stray" if len(entries) > 1 else "prose")
                page.add_blank_lines(blank_lines)
            marker = form.format(f"{number:3}" if aligned and form[:1] == "{" else number)
            if separation == "numbered" and numbering == "keys":
                letters = "".join(filter(str.isalpha, text))
                marker = choice(
                    [
                        f"[{letters[:3]}{number % 100:02}] ",
                        f"[{letters[:2].upper()}] ",
                        f"[{letters[:6]} et al., 1998] ",
                    ]
                )
            elif separation == "numbered" and numbering == "letters":
                marker = f"{chr(97 + index % 26)}) "
            elif separation == "numbered" and numbering == "mixed":
                marker = choice(["", "", choice(_NUMBER_FORMATS[:22]).format(self.random.randint(1, 90))])
            if wiki and chance(0.35):
                marker = marker.removeprefix("Jump up ") + choice(_BACK_LINKS)
            page.add(marker + text, "begin")
            if page_number and chance(1.5 / (len(entries) + 1)):
                page.add_blank_lines(blank_lines)
                page.add(str(page_number := page_number + 1), "furniture")
            if annotated:
                page.add_blank_lines(blank_lines)
                page.add(self.filler.paragraph(), "stray")
            number = max(number + {"down": -1, "same": 0, "gaps": choice([1, 1, 2, 7])}.get(numbering, 1), 1)
            page.add_blank_lines(choice([0, 1, 2]) if uneven and chance(0.25) else blank_lines)
        if chance(stray_rate):
            page.add(self.filler.stray(), "stray")

    def _paginate(self, lines: list[MarkedLine]) -> list[MarkedLine]:
        """Break the lines into pages, inserting page numbers, running heads and form feeds."""
        choice = self.random.choice
        form, number = choice(_PAGE_NUMBER_FORMATS), self.random.randint(2, choice([30, 30, 400, 2500]))
        heads = [self.filler.running_head() for _ in range(choice([1, 2]))]
        style = choice(["number"] * 5 + ["both"] * 4 + ["joined", "joined", "joined", "two", "two", "head", "feed"])
        padding, feed, margin = choice([0, 0, 1, 2]), choice(["", "", "\f"]), " " * choice([0, 0, 0, 30])
        height = self.random.randint(12, 60)
        paged: list[MarkedLine] = []
        first_break = self.random.randint(1, max(min(height, len(lines)), 1))
        for index, (line, role) in enumerate([*lines, ("", "blank")]):
            if index >= first_break and (index - first_break) % height == 0:
                number += 1
                head, number_line = heads[number % len(heads)], margin + form.format(number)
                joined = f"{head} {number}" if number % 2 else f"{number} {head}"
                furniture = {
                    "number": [number_line],
                    "both": choice([[number_line, feed + head], [feed + head, number_line]]),
                }
                furniture |= {"joined": [feed + joined], "head": ["\f" + head], "feed": []}
                furniture["two"] = [heads[0], feed + joined]
                for text in furniture[style]:
                    paged += [("", "blank")] * padding + [(text, "furniture")]
                paged += [("", "blank")] * padding
                line = {"number": feed, "feed": "\f"}.get(style, "") + line
            paged.append((line, role))
        return paged
