"""Lists laid out from single references, in the many ways that people paste them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from random import Random

from training.lists.text import Filler, is_link_line
from training.shared.sources import Row

Marked = tuple[str, str]  # a line, and its role: begin, continue, stray, heading, prose, furniture or blank

_NUMBERS = (
    ["[{}] "] * 8 + ["{}. "] * 8 + ["{} ", "{} ", "{}) ", "({}) ", "{}.\t", "[{}]\t", "{}\t", "[{}]", "{}.", "{}"]
)
_NUMBERS += ["[{}]: ", "{}: ", "［{}］", "{}、", "[^{}]: ", "**{}.** ", "3.{} ", "[J{}] ", "{} - ", "{}\\. "]
_NUMBERS += ["[{}]\n", "{}.\n", "{}.\n", "{}\n"]
_BULLETS = ["• ", "• ", "•\t", "- ", "- ", "* ", "– ", "· ", "\uf0b7 ", "o ", "+ ", "> ", "▪ ", "•\n"]
_WIKI_NOTES = ["^ ", "^ ", "↑ ", "{}. ^ ", "Jump up ^ "]
_BACK_LINKS = ["Jump up to: a b ", "Jump up to: a b c d ", "a b ", "a b c ", "Jump up to:\na b ", "Jump up to:a b "]
_DASHES = ["———. ", "———, ", "—. ", "---. ", "______. ", "— ", "⸻. ", "——— ", "--. ", "Idem, "]
_PAGES = ["{}"] * 6 + ["- {} -", "Page {}", "Page {} of 40", "{} of 32", "{}/28", "– {} –", "p. {}", "Seite {}"]
_PAGES += ["· {} ·", "[{}]", "{} | Page"]
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_YEAR_IN_PLACE = re.compile(r",? \(?(?:19|20)\d\d\b\)?")
_TRAILERS = ["https://doi.org/10.{0}/j.{1}.{0}", "doi:10.{0}/{1}{0}", "Retrieved from http://www.{1}.org/{0}.pdf"]
_TRAILERS += ["[PubMed] [CrossRef]", "PMID: 2{0}731.", "Available at: https://{1}.edu/~{1}/{0} (Accessed: 3 May 2021)."]
_TRAILERS += ["Google Scholar", "URL https://arxiv.org/abs/{0}.0{0}."]
_ADDRESS = re.compile(r"http|www\.|doi:|10\.\d{3}")
_ADDRESS_PIECES = [re.compile(form) for form in (r".+?(?:[/.-]+ ?|$)", r".+?(?:/+ ?|$)", r".[^/.]*", r". ?")]
_PIECES = re.compile(r"[\u2e80-\ud7ff\uff00-\uffef] ?|[^\s\u2e80-\ud7ff\uff00-\uffef]+ ?")
_PIECES_AT_DASHES = re.compile(
    r"[\u2e80-\ud7ff\uff00-\uffef] ?|[^\s\u2e80-\ud7ff\uff00-\uffef]+?(?:[-–/]+(?=\w)| |$)|\S"
)


@dataclass(frozen=True, slots=True)
class Reference:
    text: str  # less any citation number
    author_end: int  # 0 unless the text starts with its authors
    family: str  # a guess at the first author's family name
    title: str


def reference_of(row: Row) -> Reference:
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
    """Roughly, in a proportional font whose mean is 1."""
    if unicodedata.east_asian_width(character) in "WF":
        return 2.0
    return 0.6 if character in " .,:;iljtfrI()[]-'" else 1.6 if character.isupper() or character in "mw" else 1.1


@dataclass(slots=True)
class _Page:
    """One list's typography, and its lines so far."""

    random: Random
    width: int  # 0 for no wrapping
    proportional: bool
    hyphenate: bool
    first_indent: str
    indent: str
    spacing: int  # blank lines between the lines of a reference
    address_pieces: re.Pattern[str] | None  # between which an address may be broken
    lines: list[Marked] = field(default_factory=list)

    def _pieces(self, text: str) -> Iterator[str]:
        for word in _PIECES.findall(text):
            if self.address_pieces and _ADDRESS.match(word):
                yield from self.address_pieces.findall(word)
            else:
                yield from _PIECES_AT_DASHES.findall(word) if self.hyphenate else [word]

    def wrap(self, text: str, *, indented: bool) -> list[str]:
        line, indent = (self.first_indent, self.indent) if indented else ("", "")
        if not self.width or is_link_line(text):
            return [line + text]
        size = (lambda piece: sum(map(_character_width, piece))) if self.proportional else len
        lines, used, fresh = [], float(len(line)), True
        for piece in self._pieces(text):
            room = self.width - used
            if not fresh and size(piece.rstrip()) > room:
                cut = min(int(room) - 1, len(piece) - 5)
                if self.hyphenate and cut >= 3 and piece[: cut + 2].isalpha() and self.random.random() < 0.6:
                    line, piece = line + piece[:cut] + "-", piece[cut:]
                lines.append(line.rstrip())
                # Justified lines stretch and shrink.
                line, used = indent, len(indent) + self.proportional * self.random.uniform(-0.04, 0.04) * self.width
            line, used, fresh = line + piece, used + size(piece), False
        return [*lines, line]

    def add(self, text: str, role: str) -> None:
        if role == "heading":
            self.lines.append((text, role))
            return
        parts = [line for part in text.split("\n") for line in self.wrap(part, indented=role == "begin")]
        for place, line in enumerate(parts):
            self.blank(self.spacing if place else 0)
            later = "furniture" if is_link_line(line) else "continue"
            self.lines.append((line, later if place and role == "begin" else role))

    def blank(self, lines: int) -> None:
        self.lines += [("", "blank")] * lines


class Layouts:
    """Draws lists. References that are neighbours in a pool often share a style."""

    def __init__(self, pools: list[list[Reference]], seed: int) -> None:
        self.random = Random(seed)
        self.pools = pools
        titles = [reference.title for reference in pools[0] if reference.title.strip()]
        self.filler = Filler(self.random, titles, [reference.family for reference in pools[0] if reference.family])

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def draw(self) -> tuple[str, list[Marked]]:
        """The kind of layout, and its lines."""
        choice, chance = self.random.choice, self._chance
        wrapped = chance(0.62)
        cue = choice(["plain"] * 4 + ["numbered"] * 3 + ["bulleted", "spaced", "spaced"] + ["indented"] * 2 * wrapped)
        indent = choice(["  ", "   ", "    ", "    ", "\t", " ", "        "])
        hangs = chance(0.75) if cue == "indented" else cue != "plain" and chance(0.3)
        page = _Page(
            self.random,
            width=wrapped * choice([self.random.randint(38, 70), self.random.randint(60, 125), 72, 80]),
            proportional=chance(0.6),
            hyphenate=chance(0.5),
            first_indent=indent * (cue == "indented" and not hangs),
            indent=indent * hangs,
            spacing=wrapped and chance(0.06),
            address_pieces=choice(_ADDRESS_PIECES) if chance(0.7) else None,
        )
        between = page.spacing * (cue != "spaced") + (cue == "spaced" or (cue != "plain" and chance(0.2))) * (
            1 + page.spacing
        )
        kind = f"{'wrapped' if wrapped else 'one a line'}, {cue}"
        if chance(0.01):
            self._prose(page, between)
            return "no list", page.lines
        if chance(0.08):
            self._short_list(page, cue, between)
            return kind, page.lines
        surrounded, message = chance(0.22), chance(0.1)
        if surrounded and chance(0.7):
            self._prose(page, choice([0, 1, 1]))
        elif message:
            for _ in range(choice([1, 1, 2])):
                page.add(self.filler.lead_in(), "prose")
                page.blank(choice([0, 1]))
        if chance(0.85 if surrounded else 0.2):
            page.add(self.filler.list_heading(), "heading")
            if chance(0.05):
                page.add(choice("=-") * self.random.randint(6, 30), "heading")
            page.blank(choice([0, 1]))
        elif page.lines:
            page.blank(1)
        self._list(page, cue, between)
        if surrounded and chance(0.7):
            page.blank(choice([0, 1, 1]))
            page.add(self.filler.section_heading(), "heading")
            self._prose(page, choice([0, 1]))
        elif chance(0.75 if message else 0.05):
            page.blank(1)
            ending = [choice([self.filler.sign_off] * 4 + [self.filler.paragraph])() for _ in range(choice([1, 1, 2]))]
            page.add(choice(" \n").join(ending), "prose")
        lines = self._paginated(page.lines) if chance(0.38 if wrapped else 0.08) else page.lines
        if wrapped and chance(0.02):  # a manuscript's line numbers
            numbers = count(self.random.randint(100, 900))
            lines = [
                (line if role in ("blank", "furniture") else f"{next(numbers)} {line}", role) for line, role in lines
            ]
        if chance(0.06):  # the whole paste is indented, but perhaps for its first line
            lines = [(indent * bool(place or chance(0.5)) + line, role) for place, (line, role) in enumerate(lines)]
        return kind, lines

    def _short_list(self, page: _Page, cue: str, between: int) -> None:
        """Very few references, with a typed line above them or a stray below."""
        choice, filler = self.random.choice, self.filler
        most, above = choice([1, 1, 1, 2, 4]), self._chance(0.7)
        if above:
            makers = [filler.list_title, filler.list_title, filler.sentence] + [filler.stray] * (most == 1)
            page.add(choice(makers)(), "prose")
            page.blank(choice([0, 0, 0, 1]))
        self._list(page, cue, between, most)
        if not above and not page.width:
            page.add(filler.stray(), "stray")

    def _prose(self, page: _Page, between: int) -> None:
        for place in range(self.random.choice([1, 1, 2, 3, 6])):
            if place and self._chance(0.35):
                page.add(self.filler.section_heading(), "heading")
            text = self.filler.paragraph()
            if not place and self._chance(0.3):  # the selection began in mid-sentence
                text = text.split(" ", 3)[-1]
            page.add(self.random.choice([""] * 20 + [f"{place + 1}. ", "• ", "[3] "]) + text, "prose")
            if self._chance(0.06):  # a table
                for _ in range(self.random.randint(2, 5)):
                    cells = [f"{self.random.uniform(0, 99):.{self.random.randint(0, 2)}f}" for _ in range(3)]
                    page.add(" ".join([self.random.choice(self.filler.families), *cells]), "prose")
            page.blank(between)

    def references(self) -> list[Reference]:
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
            key = self.random.choice([lambda one: one.text.lower(), lambda one: (one.family or one.text).lower()])
            references = sorted(references, key=key)
        return references

    def entries(self, *, wrapped: bool, compound: float) -> list[str]:
        """The references' texts, with one list's quirks. A share of them, `compound`, joins the entry before."""
        choice, chance = self.random.choice, self._chance
        dash = choice(_DASHES) if chance(0.1) else ""
        unstopped, stopped = choice([0] * 6 + [0.3, 1]), chance(0.3)
        trailer = choice([" ", " ", "\n"]) + choice(_TRAILERS + _TRAILERS[:2] * 2) if chance(0.18) else ""
        short, italic, case = (
            choice([0] * 12 + [0.15, 0.15, 0.9]),
            chance(0.05),
            choice([str] * 100 + [str.lower, str.upper]),
        )
        broken = 0.3 * (not wrapped and chance(0.06))  # someone pressed Enter inside a few
        links = choice([0] * 60 + [0.1, 1])
        addressed = choice([0.3, 0.6, 1]) * (not trailer and chance(0.18))
        labels, labelled = self.filler.link_labels() if chance(0.07) else [], choice([1, 1, 1, 0.4])
        before_labels, between_labels = choice(
            [("\n", joint) for joint in ("\n", "\n", " ", " ", " | ", "")] + [(" ", " ")]
        )
        fielded = choice([""] * 50 + ["authors first", "authors first", "title first"])  # a field on each line
        entries = []
        for place, reference in enumerate(self.references()):
            text = reference.text
            if dash and place and reference.author_end and chance(0.35):
                text = dash + text[reference.author_end :].lstrip(" .,:")
            elif fielded and reference.author_end and reference.title and reference.title in text:
                authors, _, rest = text.partition(reference.title)
                fields = [authors, reference.title][:: 1 if fielded == "authors first" else -1]
                text = "\n".join(filter(None, (part.strip(' ,.“”"') for part in [*fields, rest]))) or text
            if chance(0.03):
                text = _YEAR.sub(choice(["in press", "n.d.", "forthcoming", "no date"]), text, count=1)
            if italic and reference.title:
                text = text.replace(reference.title, f"*{reference.title}*")
            if chance(unstopped):
                text = text.rstrip(". ")
            elif stopped and text[-1] not in ".。":
                text += "."
            if chance(broken) and (
                spaces := [match.start() for match in re.finditer(r" (?=[a-z])", text) if match.start() > 40]
            ):
                cut = choice(spaces)
                text = text[:cut] + "\n" + text[cut + 1 :]
            if trailer and chance(0.7):
                text += trailer.format(self.random.randint(1000, 9999), choice(self.filler.families).lower())
            if chance(addressed):
                text += " " + choice([self.filler.doi, self.filler.doi, self.filler.url])() + "." * stopped
            if labels and chance(labelled):
                text += before_labels + between_labels.join([one for one in labels if chance(0.7)] or labels)
            if chance(compound) and entries:
                entries[-1] = choice([f"{entries[-1].rstrip('.')}; {text}", f"{entries[-1]} ({choice('bc')}) {text}"])
            elif chance(links):
                entries.append(self.filler.link())
            else:
                entries.append(self.filler.short_reference() if chance(short) else case(text))
        return entries

    def _list(self, page: _Page, cue: str, between: int, most: int | None = None) -> None:
        choice, chance = self.random.choice, self._chance
        form = choice(_NUMBERS) if cue == "numbered" else choice(_BULLETS) if cue == "bulleted" else ""
        if wiki := cue == "bulleted" and chance(0.25):
            form = choice(_WIKI_NOTES)
        folio = chance(0.08) * self.random.randint(2, choice([30, 400, 1500]))  # of entries picked from several pages
        counting = choice(["up"] * 24 + ["down", "gaps", "gaps", "same", "keys", "keys", "keys", "letters", "mixed"])
        number = (
            40 if counting == "down" else choice([1, 1, 1, self.random.randint(2, 150), self.random.randint(2, 3000)])
        )
        aligned, divided, uneven = chance(0.1), chance(0.1), chance(0.12)
        strays = 0.2 * (
            chance(0.25 if cue == "plain" else 0.15) and (not page.width or (cue != "plain" and chance(0.3)))
        )
        annotated, year = cue == "spaced" and chance(0.04), chance(0.4) * self.random.randint(2005, 2029)
        entries = self.entries(wrapped=bool(page.width), compound=0.3 * (cue != "plain" and chance(0.12)))[:most]
        web, undated = 0.3 * chance(0.1), divided and year and chance(0.6)  # a heading gives the year
        for place, text in enumerate(entries):
            if chance(web):
                text = self.filler.web_page()
            elif undated:
                text = _YEAR_IN_PLACE.sub("", text, count=1).strip() or text
            if divided and chance(0.25 if place else 0.8):
                page.blank(choice([0, 1, 1]))
                heading = choice([self.filler.division_heading] * 5 + [self.filler.list_heading])()
                page.add(str(year - place) if year else heading, "heading")
                page.blank(between)
                number = choice([1, number])
            if chance(strays):
                page.add(self.filler.stray(), "stray" if len(entries) > 1 else "prose")
                page.blank(between)
            marker = form.format(f"{number:3}" if aligned and form[:1] == "{" else number)
            if cue == "numbered" and counting == "keys":
                letters = "".join(filter(str.isalpha, text))
                marker = choice(
                    [
                        f"[{letters[:3]}{number % 100:02}] ",
                        f"[{letters[:2].upper()}] ",
                        f"[{letters[:6]} et al., 1998] ",
                    ]
                )
            elif cue == "numbered" and counting == "letters":
                marker = f"{chr(97 + place % 26)}) "
            elif cue == "numbered" and counting == "mixed":
                marker = choice(["", "", choice(_NUMBERS[:22]).format(self.random.randint(1, 90))])
            if wiki and chance(0.35):
                marker = marker.removeprefix("Jump up ") + choice(_BACK_LINKS)
            page.add(marker + text, "begin")
            if folio and chance(1.5 / (len(entries) + 1)):
                page.blank(between)
                page.add(str(folio := folio + 1), "furniture")
            if annotated:
                page.blank(between)
                page.add(self.filler.paragraph(), "stray")
            number = max(number + {"down": -1, "same": 0, "gaps": choice([1, 1, 2, 7])}.get(counting, 1), 1)
            page.blank(choice([0, 1, 2]) if uneven and chance(0.25) else between)
        if chance(strays):
            page.add(self.filler.stray(), "stray")

    def _paginated(self, lines: list[Marked]) -> list[Marked]:
        choice = self.random.choice
        form, number = choice(_PAGES), self.random.randint(2, choice([30, 30, 400, 2500]))
        heads = [self.filler.running_head() for _ in range(choice([1, 2]))]
        style = choice(["number"] * 5 + ["both"] * 4 + ["joined", "joined", "joined", "two", "two", "head", "feed"])
        padding, feed, margin = choice([0, 0, 1, 2]), choice(["", "", "\f"]), " " * choice([0, 0, 0, 30])
        height = self.random.randint(12, 60)
        paged: list[Marked] = []
        first = self.random.randint(1, max(min(height, len(lines)), 1))
        for place, (line, role) in enumerate([*lines, ("", "blank")]):
            if place >= first and (place - first) % height == 0:
                number += 1
                head, folio = heads[number % len(heads)], margin + form.format(number)
                joined = f"{head} {number}" if number % 2 else f"{number} {head}"
                printed = {"number": [folio], "both": choice([[folio, feed + head], [feed + head, folio]])}
                printed |= {"joined": [feed + joined], "head": ["\f" + head], "feed": []}
                printed["two"] = [heads[0], feed + joined]
                for text in printed[style]:
                    paged += [("", "blank")] * padding + [(text, "furniture")]
                paged += [("", "blank")] * padding
                line = {"number": feed, "feed": "\f"}.get(style, "") + line
            paged.append((line, role))
        return paged
