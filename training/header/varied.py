"""More varied invented headers: in many languages, with subtitles, translations, honorifics and manuscripts' remarks.

Three labels only guide the layout, and `settle_labels` removes them afterwards: "subtitle", which is part of the title,
and "heading" and "body", which are no fields.
"""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ecrf.datatypes import Span
from training.header.bylines import HeaderWriter, collect_values, parse_marked_text
from training.header.conventions import Header
from training.header.languages import Language
from training.header.titles import recase, write_title

_BRAND_ENDINGS = ("", "", "", " AI", "AI", "Tech", "Soft", " Research", " Consulting")
# What a journal may print between the title and the byline.
_BESIDE_TITLE = (
    *("Open Access\n", "Check for updates\n", "Research Paper\n", "Technical Report TR-{1}\n", "Draft version\n"),
    *("Received: 3 May 2019\nAccepted: 9 July 2019\n", "Working Paper No. {1}\n", "View Article Online\n"),
)
# What a manuscript prints before its title, and after its title or byline.
_BEFORE_TITLE = ("Title page\n", "Title: ", "Title\n", "TITLE PAGE\nTitle: ", "Running head: {0}\n", "Type: Review\n")
_AFTER_TITLE = ("Running title: {0}\n", "Short title: {0}\n", "Running head: {0}\n", "Word count: {1}\n")


def invent_varied_headers(
    corpora: Sequence[Header], languages: Sequence[Language], count: int, random: Random
) -> list[Header]:
    """Invent `count` headers, without looks, from the field values of the corpora and the languages."""
    pools = collect_values(corpora)
    return [_VariedWriter(pools, languages, random).write() for _ in range(count)]


def invent_inner_pages(
    bodies: Sequence[str], languages: Sequence[Language], count: int, random: Random
) -> list[Header]:
    """Invent pages that have no header: sections of running text, or a table of contents."""
    pages = []
    for language in random.choices(languages, [language.share for language in languages], k=count):
        heading = random.choice(("", "", "1 ", "2. ")) + language.choose("section", random)
        if random.random() < 0.25:
            entries = (language.write_title(random)[:70] for _ in range(random.randint(5, 12)))
            text = "\n".join(f"{entry.ljust(90, '.')} {3 + 7 * number}" for number, entry in enumerate(entries))
        else:
            text = random.choice(bodies) if language.code == "en" else _write_paragraph(language, random)
        pages.append(parse_marked_text(f"⟦heading {heading}⟧\n" * (random.random() < 0.7) + f"⟦body {text}⟧"))
    return pages


def settle_labels(header: Header) -> Header:
    """Join each subtitle to its title, and take the labels off headings and body text."""
    spans: list[Span] = []
    for span in header.example.spans:
        if span.label == "subtitle":
            spans[-1] = spans[-1]._replace(end=span.end)
        elif span.label not in ("heading", "body"):
            spans.append(span)
    return replace(header, example=replace(header.example, spans=tuple(spans)))


def _write_paragraph(language: Language, random: Random) -> str:
    """Write running text, which is only titles one after another."""
    clauses = [language.write_title(random) for _ in range(random.randint(4, 8))]
    text = clauses[0]
    for clause in clauses[1:]:
        text += f". {clause}" if random.random() < 0.4 else f", {clause[0].lower()}{clause[1:]}"
    return textwrap.fill(text, random.randint(48, 110))


class _VariedWriter(HeaderWriter):
    """Writes one header in a language drawn by its share."""

    def __init__(self, pools: dict[str, list], languages: Sequence[Language], random: Random) -> None:
        self.languages = languages
        self.language, other = random.choices(languages, [language.share for language in languages], k=2)
        self.is_english = self.language.code == "en"
        # English papers have authors from everywhere.
        self.home = other if self.is_english and other.code not in ("ru", "ko", "zh") else self.language
        super().__init__(pools, random)
        if self.home.code != "en":
            self.names = [self.home.write_name(random) for _ in self.names]
            self.separators, self.inverted = (", ",), False
        self.conjunctions = (self.language.choose("and", random),)
        self.marks = ("I", "II", "III", "IV") if random.random() < 0.1 else self.marks
        self.honorifics = random.random() < (0.05 if self.is_english else 0.2)
        self.stacks_emails = random.random() < 0.5

    def _header(self) -> Iterator[str]:
        choice, chance = self.random.choice, self.random.random
        title, is_manuscript = self._title(), self.is_english and chance() < 0.12
        remarks = " ".join(title.split()[: choice((3, 4, 6))]), self.random.randint(900, 7000)
        yield choice(("", *_BEFORE_TITLE)).format(*remarks) * is_manuscript
        yield write_title(title, self.language, self.languages, self.random)
        yield choice(("", "", *_AFTER_TITLE)).format(*remarks) * is_manuscript
        if chance() < 0.1:
            yield choice(_BESIDE_TITLE).format(*remarks)
        if (opening := self.language.choose("by", self.random)) and chance() < (0.1 if self.is_english else 0.4):
            yield opening + choice("   \n")
        styles = [self._stacked, self._stacked, self._marked, self._marked, self._shared, self._bare]
        yield from choice([*styles, self._footnoted if self.is_english else self._bare])()
        yield choice(("", *_AFTER_TITLE)).format(*remarks) * is_manuscript
        if chance() > 0.08:
            yield from self._matter() if self.is_english else self._foreign_matter()

    def _foreign_matter(self) -> Iterator[str]:
        language, random = self.language, self.random
        if random.random() < 0.6:
            heading = random.choice(("⟦heading {}⟧\n", "⟦heading {}⟧\n", "{}: ")).format(
                language.choose("abstract", random)
            )
            yield f"{heading}⟦abstract {_write_paragraph(language, random)}⟧.\n"
            if random.random() < 0.5:
                words = (max(language.write_title(random).split(), key=len).strip(".,:") for _ in range(4))
                keywords = random.choice((", ", "; ", ". ")).join(words)
                yield f"{language.choose('keywords', random)}: ⟦keywords {keywords}⟧\n"
        elif random.random() < 0.9:
            yield f"⟦heading {language.choose('section', random)}⟧\n" * (random.random() < 0.4)
            yield f"⟦body {_write_paragraph(language, random)}⟧.\n"
        yield self.foot

    def _title(self) -> str:
        if not self.is_english:
            return self.language.write_title(self.random)
        if self.random.random() < 0.5:
            return recase(self.language.write_title(self.random), self.random)
        return " ".join(self.random.choice(self.pools["title"]).split()[: self.random.choice((2, 3, 4, *[99] * 12))])

    def _place(self) -> tuple[str, str]:
        if self.home.code != "en" and (not self.is_english or self.random.random() < 0.4):
            return self.home.write_place(self.random)
        if self.random.random() < 0.2:
            first, second = (name.split()[-1] for name in self.random.sample(self.pools["author"], 2))
            return first[:4] + second[-3:].lower() + self.random.choice(_BRAND_ENDINGS), ""
        return super()._place()

    def _author(self, name: str) -> str:
        honorific = self.language.choose("honorifics", self.random) if self.honorifics else ""
        return f"{honorific} {super()._author(name)}".lstrip()

    def _bare(self) -> Iterator[str]:
        """Write only the authors, in a list or one on each line, and perhaps an affiliation."""
        names = list(map(self._author, self.names))
        yield "\n".join(names) + "\n" if self.random.random() < 0.2 else self._listed(names)
        if self.random.random() < 0.4:
            yield self._affiliation(0) + "\n"
