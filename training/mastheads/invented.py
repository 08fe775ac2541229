"""Real records set in invented first pages. forms.txt has the wording of each part of a page."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from ecrf.datatypes import Example, Run, Span
from ecrf.kinds.header.masthead.tagger import FIELDS
from training.shared.rendering.filters import abbreviate, shorten_title
from training.shared.rendering.grammar import Expansion, read_sections
from training.shared.rendering.pieces import Piece, build_example, mark_pieces, split_pieces
from training.shared.rendering.pools import dblp_pools, listed_pools, real_pools
from training.shared.sources import Row, read_shippable_citations, read_shippable_lists

PAGE_SIZE = (600.0, 800.0)
_TOP, _INSIDE, _BOTTOM = 40.0, 400.0, 760.0  # heights on the page
_SORTS = {"journal": 66, "proceedings": 15, "report": 5, "preprint": 14}  # sections of forms.txt, with their shares
_SPARSE_SHARE = 0.15  # of pages that have little but a title and one of these parts, as pasted text may
_SPARSE_PARTS = ("cite_this", "cite_this", "first_head", "signed_head", "note", "footnote", "data_note")
_MAX_GAP = 80  # characters
_SETS_WITHOUT_CUES = ("jats", "printed", "jats-aligned", "scielo")  # Their spans leave out "vol." and "pp.".
_OWN_LABELS = {"author": "title", "title": "title"} | {label: label for label in FIELDS}
_REPOSITORIES = ("10.5281/zenodo.", "10.5061/dryad.", "10.6084/m9.figshare.", "10.17605/OSF.IO/", "10.7910/DVN/")
_DOI = re.compile(r"10\.\d{4,5}/[\w./()-]+\d")


class PageText(NamedTuple):
    """Real text for the parts of a page that are no masthead."""

    affiliations: list[str]
    prose: list[str]


class Pages:
    """Draws invented first pages."""

    def __init__(self, data: Path, text: PageText, seed: int) -> None:
        self._random, self._text = Random(seed), text
        self._sections = read_sections([Path(__file__).with_name("forms.txt")])
        self._references = read_shippable_citations(data) + read_shippable_lists(data)
        self._articles = list(filter(_is_whole_article, self._references))
        self._dois = [doi for row in self._references for doi in _DOI.findall(row["text"])]
        self._pools = listed_pools() | dblp_pools(data) | real_pools(self._references)
        journals = self._pools["real_journal"] + self._pools["dblp_journal"] + self._pools["listed_journal"] * 3
        self._full_names = [name for name in journals if "." not in name and abbreviate(name) != name]
        self._full_names += [name for name, _ in Counter(journals).most_common() if name.isalpha()][:600]

    def draw(self) -> Example:
        """Invent one page, perhaps followed by what a later page, a cover sheet or the metadata adds."""
        random = self._random
        [sort] = random.choices(list(_SORTS), list(_SORTS.values()))
        article = random.choice(self._articles)
        state = Expansion(self._sections[sort], random, self._draw_values(article))

        def perhaps(share: float, rule: str, height: float | None) -> list[tuple[str, float | None]]:
            state.values["other_citation"] = random.choice(self._references)["text"]
            return [(state.expand(rule), height)] if random.random() < share else []

        top = perhaps(0.6, "first_head", _TOP) + perhaps(0.3, "banner", random.choice((_TOP, _TOP, _INSIDE)))
        top += perhaps(0.4, "heading", random.choice((_TOP, _INSIDE))) + perhaps(0.15, "own_doi", _TOP)
        random.shuffle(top)
        front = [state.values["title"], state.values["full_byline"], state.values["affiliation"]]
        front = front[: 1 if random.random() < 0.05 else 3]
        middle = [part for share in (0.8, 0.6, 0.4) for part in perhaps(share, "note", _INSIDE)]
        middle += perhaps(0.22, "cite_this", _INSIDE) + perhaps(0.2, "own_doi", _INSIDE)
        # An abstract may end with the paper's citation.
        closing = "".join(f". {text}" for text, _ in perhaps(0.12, "closing", _INSIDE))
        middle += [*perhaps(0.12, "closing", _INSIDE), (self._draw_prose() + closing, _INSIDE)]
        if sort == "journal" and random.random() < 0.1:
            middle.append((state.expand("cite_cue") * (random.random() < 0.8) + _mark_article(article), _INSIDE))
        random.shuffle(middle)
        bottom = perhaps(0.4, "first_head", _BOTTOM) + perhaps(0.3, "rights", _BOTTOM)
        bottom += perhaps(0.15, "note", _BOTTOM) + perhaps(0.05, "cite_this", _BOTTOM)
        bottom += perhaps(0.1, "closing_doi", random.choice((_INSIDE, _BOTTOM)))
        random.shuffle(bottom)
        later = perhaps(0.35, "head", random.choice((_TOP, _BOTTOM))) + perhaps(0.3, "running_title", _TOP)
        later += perhaps(0.12, "reference", random.choice((_TOP, _BOTTOM)))  # A list may reach into the margins.
        later += perhaps(0.04, "cover", _INSIDE) + perhaps(0.12, "subject", None)
        if random.random() < _SPARSE_SHARE:
            top, front, bottom, later = [], front[: random.choice((1, 2))], bottom[: random.choice((0, 1))], []
            middle = perhaps(1, random.choice(_SPARSE_PARTS), _INSIDE)
        return self._set_page([*top, *((text, _INSIDE) for text in front), *middle, *bottom, *later])

    def _draw_values(self, article: Row) -> dict[str, str]:
        """Return the values of a real article, with invented ones for what a reference does not give."""
        random, pools = self._random, self._pools
        fields = _read_fields(article)
        journal = random.choice(self._full_names)
        if random.random() < 0.01:
            journal = f"{random.randint(2, 9)}{random.choice((' ', 'D '))}{journal.split()[-1]}"
        elif random.random() < 0.03:
            journal = f"{random.choice(pools['listed_place'])}{random.choice(('', ' University'))} {journal}"
        short = abbreviate(journal) if random.random() < 0.6 else fields["container"]
        year = int(fields["date"]) if random.random() < 0.5 else random.randint(1995, 2030)
        first_page = random.choice((1, *[random.randint(2, 10**digits) for digits in (2, 2, 3, 3, 3, 4)]))
        letter = random.choice("SeERW") * (random.random() < 0.06)
        surnames = [*re.findall(r"[^\W\d_][^\W\dA-Z_]{2,}", fields["author"]), *random.sample(pools["dblp_surname"], 2)]
        names = [f"{random.choice(pools['dblp_given'])} {surname}" for surname in surnames[:-2] or surnames]
        acronym = random.choice(pools["dblp_acronym"])
        digits = str(random.randint(1, 10 ** random.choice((2, 3, 3, 4, 5, 6, 7))))
        title = " ".join(fields["title"].rstrip(".").split()[: random.choice((3, 4, *[None] * 10))])
        return {
            **{"title": title, "short_title": shorten_title(title) if random.random() < 0.6 else title[:70]},
            **{"byline": fields["author"], "full_byline": ", ".join(names[:8]), "author_name": names[0]},
            **{"surname": surnames[0], "second_surname": surnames[1], "initial": names[0][0]},
            **{"other_byline": _read_fields(random.choice(self._articles))["author"], "second_initial": names[-1][0]},
            **{"journal": "The " * (random.random() < 0.05) + journal, "other_journal": fields["container"]},
            "journal_acronym": "".join(filter(str.isupper, journal)).ljust(3, "J"),
            "short_journal": short.replace(".", "") if random.random() < 0.5 else short,
            **{"year": str(year), "last_year": str(year - 1), "event_year": str(year)[random.choice((0, 0, 2)) :]},
            "volume": random.choices((fields["volume"], str(random.randint(1, 60)), str(year)), (12, 12, 1))[0],
            "issue": str(random.randint(1, random.choice((4, 6, 12, 12, 50)))),
            **{"first_page": f"{letter}{first_page}", "last_page": f"{letter}{first_page + random.randint(1, 30)}"},
            "article_number": random.choice(("", "", "", "e", "e", "e0", "0", random.choice("ERLA"))) + digits,
            **{"doi": self._draw_doi(), "other_doi": self._draw_doi(), "acronym": acronym},
            "data_doi": random.choice(_REPOSITORIES) + str(random.randint(10**5, 10**7)),
            "other_name": f"{random.choice(pools['dblp_given'])} {surnames[-1]}",
            **{"other_surname": surnames[-1], "affiliation": random.choice(self._text.affiliations)},
            **{"publisher": random.choice(pools["listed_publisher"]), "series": random.choice(pools["dblp_series"])},
            **{"place": random.choice(pools["listed_full_place"]), "event": random.choice(pools["dblp_event"])},
            **{"topic": random.choice(pools["dblp_topic"]), "town": random.choice(pools["listed_place"])},
        }

    def _draw_doi(self) -> str:
        if self._random.random() < 0.03:  # Some journals keep their papers in a repository.
            return f"{_REPOSITORIES[0]}{self._random.randint(10**5, 10**7)}"
        return self._random.choice(self._dois)

    def _draw_prose(self) -> str:
        words = self._random.choice(self._text.prose).split()
        start = self._random.randrange(max(len(words) - 25, 1))
        return " ".join(words[start : start + self._random.randint(10, 35)])

    def _set_page(self, parts: list[tuple[str, float | None]]) -> Example:
        """Wrap the parts' lines and join them. A reader may run two parts together, and plain text has no positions."""
        random = self._random
        text, spans, runs = "", [], []
        joins = 0.9 if random.random() < 0.12 else 0.12
        for marked, height in parts:
            example = build_example(split_pieces(marked.replace("¶", "\n").strip()), "")
            text += ("\n" if random.random() < joins else "\n\n") * bool(text)
            spans += [Span(label, len(text) + start, len(text) + end) for label, start, end, _ in _fill_gaps(example)]
            if height is not None:
                height = _INSIDE if random.random() < 0.08 else height
                runs.append(Run(len(text), len(text) + len(example.text), box=(50.0, height, 500.0, height + 10)))
            text += _wrap(example.text, random.choice((36, 60, 100, 130) if height == _INSIDE else (70, 130, 200, 200)))
        if joins > 0.5 or random.random() < 0.1:
            return Example(text, tuple(spans), "invented")
        return Example(text, tuple(spans), "invented", tuple(runs), PAGE_SIZE)


def _fill_gaps(part: Example) -> Iterator[Span]:
    """Yield a part's spans, and label the words between two fields of the paper's own, such as "Vol." or a place."""
    for previous, span in pairwise((None, *part.spans)):
        gap = part.text[previous.end : span.start] if previous and "note" not in (previous.label, span.label) else ""
        if previous and len(gap) < _MAX_GAP and any(map(str.isalnum, gap)):
            yield Span("between", previous.end, span.start)
        yield span


def _wrap(text: str, width: int) -> str:
    """Turn spaces into line breaks, which keeps every offset."""
    characters, offset = list(text), 0
    for line in text.split("\n"):
        end = offset
        for row in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)[:-1]:
            if (start := text.find(row, end)) >= 0 and text[(end := start + len(row))] == " ":
                characters[end] = "\n"
        offset += len(line) + 1
    return "".join(characters)


def _read_fields(row: Row) -> dict[str, str]:
    """Return the first text of each label in a reference."""
    return {label: row["text"][start:end] for start, end, label in reversed(row["spans"])}


def _is_whole_article(row: Row) -> bool:
    fields = _read_fields(row)
    return (
        row["set"] in _SETS_WITHOUT_CUES
        and {"author", "title", "container", "volume", "pages", "date"} <= fields.keys()
        and fields["date"].isdecimal()
        and fields["volume"].isdecimal()
        and not fields.keys() & {"editor", "publisher", "identifier", "url"}
    )


def _mark_article(article: Row) -> str:
    """Return a real reference, without its number in its list, as the paper's own citation."""
    text, pieces = article["text"], []
    done = next(start for start, _, label in article["spans"] if label != "citation-number")
    for start, end, label in article["spans"]:
        if label in _OWN_LABELS and start >= done:
            pieces += Piece(text=text[done:start], label=""), Piece(text=text[start:end], label=_OWN_LABELS[label])
            done = end
    return mark_pieces([*pieces, Piece(text=text[done:], label="")])
