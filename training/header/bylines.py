"""Invented headers: the corpora's names, affiliations, titles and abstracts, arranged in the usual styles of byline.

A header is first written as marked text, in which a field is "⟦label value⟧".
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ecrf.datatypes import Block, Span
from training.header.conventions import Header, Labelling, complete_labels

_FIELD = re.compile(r"(?s)⟦(\w+) (.*?)⟧")
_MARKS = ("123456", "123456", "abcdef", "*†‡§¶#")
_DEGREES = ("MD", "PhD", "Ph.D", "MSc", "BDS", "MPH", "DDS", "MBBS", "M.D", "RN", "BSc", "MDS", "DVM")
_HEADINGS = ("Abstract\n", "ABSTRACT\n", "Abstract. ", "Abstract—", "Abstract: ", "Abstract ", "Summary\n", "", "")
_EDITORS = ("Editor:", "Edited by", "Communicated by", "Academic Editor:")
_FIRMS = ("", "", " AI", " Research", " Labs", " Inc", " Consulting", " Systems", " GmbH")


def invent_headers(corpora: Sequence[Header], count: int, random: Random) -> list[Header]:
    """Invent `count` headers, without looks, from the field values of the corpora."""
    pools = collect_values(corpora)
    return [HeaderWriter(pools, random).write() for _ in range(count)]


def collect_values(corpora: Sequence[Header]) -> dict[str, list]:
    """Return the corpora's values by label, and under "place" their affiliations with their addresses."""
    pools = defaultdict(list)
    for header in corpora:
        text, spans = header.example.text, header.example.spans
        for span, following in zip(spans, [*spans[1:], None], strict=False):
            value = " ".join(text[span.start : span.end].replace("-\n", "").split())
            if span.label == "affiliation" and following and following.label == "address" and len(value) < 130:
                pools["place"].append((value, " ".join(text[following.start : following.end].split())))
            elif span.label != "author" or 1 <= value.count(" ") <= 2:
                pools[span.label].append(value)
    return pools


def parse_marked_text(marked: str) -> Header:
    """Return the invented header that a marked text stands for."""
    text, spans = "", []
    pieces = _FIELD.split(marked)
    for gap, label, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += gap + value
        spans.append(Span(label, len(text) - len(value), len(text)))
    return Header(complete_labels(Labelling(Block(text + pieces[-1]), spans)), "invented")


def wrap(marked: str, width: int) -> str:
    """Wrap marked text at spaces, but never at the space after a label."""
    return (
        textwrap.fill(
            re.sub(r"(⟦\w+) ", "\\1\0", marked), width, break_long_words=False, break_on_hyphens=False
        ).replace("\0", " ")
        + "\n"
    )


class HeaderWriter:
    """Writes one header as marked text. `foot` collects the text for the foot of the page."""

    def __init__(self, pools: dict[str, list], random: Random) -> None:
        self.pools, self.random = pools, random
        self.names = random.sample(pools["author"], random.choice((1, 2, 2, 3, 3, 4, 5, 7)))
        self.places = [self._place() for _ in range(random.randint(1, min(len(self.names), 4)))]
        self.marks = random.choice(_MARKS)
        self.degrees, self.inverted = random.random() < 0.12, random.random() < 0.07
        self.separators: Sequence[str] = (", ", ", ", ", ", " · ", " ", " | ")
        self.conjunctions: Sequence[str] = (" and ", ", and ", " & ", ", ")
        self.stacks_emails = True
        self.foot = ""

    def write(self) -> Header:
        return parse_marked_text("".join(self._header()))

    def _header(self) -> Iterator[str]:
        choice = self.random.choice
        title = " ".join(choice(self.pools["title"]).split()[: choice((2, 3, 4, *[99] * 12))])
        yield f"⟦title {textwrap.fill(title, self.random.randint(38, 80))}⟧\n"
        yield from choice((self._stacked, self._stacked, self._marked, self._marked, self._shared, self._footnoted))()
        yield from self._matter()

    def _matter(self) -> Iterator[str]:
        """Write what follows the byline."""
        choice = self.random.choice
        if self.random.random() < 0.25:
            yield f"{choice(_EDITORS)} {choice(self.pools['author'])}\n"
        abstract = textwrap.fill(choice(self.pools["abstract"]), self.random.randint(48, 125))
        matter = [f"{choice(_HEADINGS)}⟦abstract {abstract}⟧.\n"]
        if self.random.random() < 0.6:
            heading = choice(("Keywords: ", "Index Terms—", "Key words: ", "KEYWORDS\n", "Keywords "))
            matter.append(f"{heading}⟦keywords {textwrap.fill(choice(self.pools['keywords']), 80)}⟧\n")
        yield from matter[:: choice((1, 1, 1, -1))]
        yield self.foot

    def _place(self) -> tuple[str, str]:
        organisation, address = self.random.choice(self.pools["place"])
        if self.random.random() < 0.12:
            organisation = self.random.choice(self.pools["author"]).split()[-1] + self.random.choice(_FIRMS)
        elif self.random.random() < 0.2:
            organisation = organisation.split(", ")[-1]
        return organisation, self.random.choice((address, address, ", ".join(address.split(", ")[-2:]), ""))

    def _affiliation(self, number: int, between: str = ", ") -> str:
        organisation, address = self.places[number % len(self.places)]
        return f"⟦affiliation {organisation.replace(', ', between)}⟧" + f"{between}⟦address {address}⟧" * bool(address)

    def _author(self, name: str) -> str:
        *given, family = name.split()
        printed = f"{family} {''.join(part[0] for part in given)}" if self.inverted else name
        return f"⟦author {printed}⟧" + f", ⟦degree {self.random.choice(_DEGREES)}⟧" * self.degrees

    def _email(self, *names: str) -> str:
        local = ", ".join(re.sub("[^a-z]", "", name.split()[-1].lower()) or "me" for name in names)
        host = self.random.choice(self.pools["email"]).rpartition("@")[2].replace(" ", "")
        return f"⟦email {local if len(names) == 1 else '{' + local + '}'}@{host}⟧"

    def _listed(self, names: Sequence[str]) -> str:
        between = ", " if self.degrees or self.inverted else self.random.choice(self.separators)
        last = self.random.choice(self.conjunctions) if between == ", " else between
        return wrap(last.join(filter(None, (between.join(names[:-1]), names[-1]))), self.random.randint(110, 220))

    def _stacked(self) -> Iterator[str]:
        """Write each author above an affiliation, with an e-mail address beside the name or at the end."""
        beside, between = self.random.random() < 0.5, self.random.choice(("\n", "\n", ", "))
        beside, below = beside and self.stacks_emails, not beside and self.stacks_emails
        for number, name in enumerate(self.names):
            yield self._author(name) + f" {self._email(name)}" * beside + "\n"
            if number + 1 == len(self.names) or not beside or self.random.random() < 0.75:
                yield self._affiliation(number, between) + f"\n{self._email(name)}" * below + "\n"

    def _marked(self) -> Iterator[str]:
        """Write a list of authors whose footnote marks point to their affiliations."""
        marks = [f"⟦marker {mark}⟧" for mark in self.marks[: len(self.places)]]
        yield self._listed([self._author(name) + marks[index % len(marks)] for index, name in enumerate(self.names)])
        space, between = self.random.choice(("", " ")), self.random.choice(("\n", "\n", " ", ", ", "; ", ". "))
        places = [mark + space + self._affiliation(index) for index, mark in enumerate(marks)]
        text = "".join(wrap(line, 140) for line in between.join(places).split("\n"))
        if self.random.random() < 0.25:
            self.foot = text
        else:
            yield text
        if self.random.random() < 0.5:
            yield self._email(*self.names) + "\n"
        else:
            # An affiliation that a note repeats is no field.
            repeated = ", ".join(filter(None, self.places[0])) + ". " if self.random.random() < 0.7 else ""
            heading = self.random.choice(("Correspondence:", "Corresponding author:", "Address for correspondence:"))
            self.foot += wrap(f"{heading} {self.names[0]}, {repeated}E-mail: {self._email(self.names[0])}", 90)

    def _shared(self) -> Iterator[str]:
        """Write a list of authors above one affiliation that they share."""
        yield self._listed(list(map(self._author, self.names)))
        yield self._affiliation(0, self.random.choice(("\n", ", "))) + "\n"
        yield self.random.choice(("", "Email: ")) + self._email(*self.names) + "\n"

    def _footnoted(self) -> Iterator[str]:
        """Write a list of authors, with "A. Oake is with ..." at the foot of the page."""
        yield self._listed(list(map(self._author, self.names)))
        for number, name in enumerate(self.names[:3]):
            opening = f"{name[0]}. {name.split()[-1]} is with {self.random.choice(('the ', ''))}"
            self.foot += wrap(f"{opening}{self._affiliation(number)} (e-mail: {self._email(name)}).", 85)
