"""Makes documents whose citations have known works: runs of notes, and lists in which every entry is a new work."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ecrf.text.names import split_names
from training.shared.sources import Row
from training.ties.short_forms import Cited, Style

_SERIES_LAYOUTS = (
    *("{i} {f}, {j} {v}, {p} ({y}).", "{f}, {i} {y}, {j}, {v}, {p}", "{f} {i}, {j} {y}, {v}, {p}–{q}."),
    *("{f} et al. {y} {j} {v} {p}", "{j} {v}: {p}–{q}", "{j} ({y}), {v}, pp. {p}-{q}", "{j}, vol. {v}, p. {p}"),
    *("{i} {f}, {j} {y}, {p}–{q}.", "{b} {v}.{p}: {t}", "{b} Report No. {p}, {t}", "{b} {p}, “{t}”"),
    *("{b} Circular {p}.", "{f}, {i}, Patent No. {p},{v}", "{f}, {i}, preprint {b}-{v}-{p}"),
    *("{b}, Resolution {p} ({y}).", "{f}, {i}, personal communication.", "{i} {f} ({y}), unpublished."),
    *("{v} U.S.C. § {p}.", "{b} Code § {p}", "{v} C.F.R. § {p}.{q} ({y})", "{v} Stat. {p}"),
)
_STATUSES = (
    *("in preparation", "unpublished results", "submitted", "to be published", "private communication", "in press"),
    *("work in progress", "manuscript", "this volume", "in Vorbereitung", "à paraître", "datos no publicados"),
)


class Citation(NamedTuple):
    """One citation of a document. It repeats the first citation that has the same work."""

    text: str
    work: object
    is_short: bool = False


class Reference(NamedTuple):
    """A real reference, with the text of its authors."""

    work: Cited
    authors: str
    container: str = ""


def read_references(rows: Iterable[Row]) -> list[Reference]:
    """Turn the rows that have a title into works. Their numbers are cut off."""
    references = []
    for row in rows:
        text = row["text"]
        values = {label: text[start:end] for start, end, label in reversed(row["spans"])}
        start = next((start for start, _, label in row["spans"] if label != "citation-number"), 0)
        title, year = values.get("title", "").strip(" .,\"“”'‘’«»"), re.search(r"\d{4}", values.get("date", ""))
        if not (year and len(title) > 3 and len(text) < 400):
            continue
        authors = values.get("author") or values.get("editor", "")
        names = split_names(authors) if authors else []
        families = tuple(name.get("family") or name["literal"] for name in names)
        initials = " ".join(f"{letter}." for letter in re.findall(r"[A-Z]", names[0].get("given", ""))) if names else ""
        first, last = map(int, [*re.findall(r"\d{1,4}", values.get("pages", "")), 0, 0][:2])
        pages = range(first, max(last, first) + 1) if first and "container" in values else range(1, 400)
        given = re.match(r"[^\W\d_][a-zà-ÿ]{2,}", names[0].get("given", "")) if names else None
        work = Cited(text[start:], families, initials, title, year[0], pages, given=given[0] if given else "")
        references.append(Reference(work, authors, values.get("container", "")))
    return references


def list_real_documents(rows: Iterable[Row]) -> list[list[Citation]]:
    """Return the real lists in order, with each entry as a work of its own."""
    documents = defaultdict(list)
    for index, row in enumerate(rows):  # Citations that come from no list are taken in runs.
        documents[row.get("document", index // 40)].append(Citation(row["text"], row["id"]))
    return list(documents.values())


def write_notes(references: Sequence[Reference], random: Random) -> list[Citation]:
    """Write a run of notes. A few of its short forms are of works that it never cites in full."""
    style, citations = Style(random), []
    new_share, ibid_share = random.uniform(0.25, 0.7), random.choice((0, 0.3, 0.4, 0.5))
    marker, law_share = random.choice(("{}. ", "{} ", "[{}] ", "")), random.choice((0, 0, 0, 0, 0.5))
    cited: list[Reference] = []  # for each citation
    first_notes: dict[Cited, int] = {}
    note, opens_note = random.choice((0, 0, 0, 0, random.randint(1, 90))), True  # Some are an excerpt.
    for _ in range(random.choice((3, 6, 12, 25, 60))):
        opened_last, opens_note, is_ibid = opens_note, not cited or not marker or random.random() < 0.85, False
        note += opens_note
        is_new = not cited or random.random() < new_share
        is_short = not is_new or random.random() < 0.1
        if is_new:
            reference = (
                _invent_case(references, random)
                if random.random() < law_share
                else _draw(references, cited, random, 0.45 if is_short else 0.25)
            )
        elif random.random() < ibid_share:
            # After a note with several works, "ibid." need not mean the last.
            is_ibid, reference = True, cited[-2 if opens_note and not opened_last and random.random() < 0.2 else -1]
        else:
            reference = random.choice(cited[-random.choice((3, 10, 100)) :])
        work = reference.work
        same_author = bool(cited and work.families) and cited[-1].work.families == work.families
        if not is_short:
            text = _write_full(reference, style, random).rstrip(".")
            if same_author and text.startswith(reference.authors) and random.random() < 0.5:
                text = style.words.idem + text.removeprefix(reference.authors)
            text += style.write_pinpoint(work) if random.random() < 0.5 and not work.reporter else ""
        elif is_ibid or (cited and reference is cited[-1] and ibid_share and random.random() < 0.5):
            text = style.write_ibid(work)
        else:
            has_namesake = any(other is not work and other.families == work.families for other in first_notes)
            first_note = first_notes.get(work) or random.randint(note, note + 200)
            text = style.write_short_form(work, first_note, after_same_author=same_author, has_namesake=has_namesake)
        text = (marker.format(note) if opens_note else "") + style.frame(text).rstrip(".") + "."
        citations.append(Citation(text, work, is_short))
        first_notes.setdefault(work, note)
        cited.append(reference)
    return citations


def _write_full(reference: Reference, style: Style, random: Random) -> str:
    """Write a first citation. Some are terse, and in some "ibid." stands for the book or journal alone."""
    work, authors, _ = reference
    if not authors or random.random() < 0.85:
        return work.text
    ibid = style.words.ibid.lower()
    layouts = (
        f"{authors}, “{work.title},” in {ibid}",
        f"{authors}, {work.title}, {ibid}",
        f"{authors}, {ibid} 12 ({work.year})",
    )
    return random.choice(layouts) if random.random() < 0.25 else _abridge(work, authors, random)


def write_terse_list(references: Sequence[Reference], random: Random) -> list[Citation]:
    """Write a bibliography in which authors have several works, editions and volumes, and many entries lack fields."""
    cited: list[Reference] = []
    for _ in range(random.choice((4, 10, 25))):
        cited.append(_draw(references, cited[-2:], random, kin_share=0.5))
    citations = []
    for work, authors, _ in cited:
        citations.append(Citation(_abridge(work, authors, random), work))
        if authors and random.random() < 0.12:
            citations.append(Citation(_write_sequel(work, authors, random), object()))
    return citations


def _write_sequel(work: Cited, authors: str, random: Random) -> str:
    """Write a bare entry for another work of the same authors: one not in print, or with a part of the title."""
    if random.random() < 0.4:
        return f"{authors}, {random.choice(_STATUSES)}."
    words = work.title.split()
    start = random.choice((0, random.randrange(len(words))))
    return f"{authors.rstrip('.')}{random.choice('..,')} {' '.join(words[start : start + 3]).capitalize()}."


def write_series(references: Sequence[Reference], random: Random) -> list[Citation]:
    """Write a list whose entries are much alike: articles without titles, or one body's numbered papers."""
    works = [work for work, _, _ in random.sample(references, 12)]
    journals = [each.container for each in random.sample(references, 30) if each.container][:3] or ["Nature"]
    layout = random.choice(_SERIES_LAYOUTS)
    body, year, volume = "".join(random.sample("ABCEINST", 3)), random.randint(1950, 2020), random.randint(1, 300)
    texts = []
    for work in works:
        author, page = random.choice(works[:3]), random.randint(1, 1400)
        step = random.choice((0, 0, 1, 2))
        family = (author.families or (body,))[0]
        values = {"j": random.choice(journals), "y": year + step, "v": volume + step, "p": page, "q": page + 9}
        texts.append(layout.format(f=family, i=author.initials, b=body, t=work.title, **values))
    return [Citation(text, number) for number, text in enumerate(texts)]


def _abridge(work: Cited, authors: str, random: Random) -> str:
    layouts = ("{a}, {t}.", "{a}. {t}. {y}.", "{a} ({y}) {t}.", "{t}, {y}.", "{a}, {t}, {y}, {p} p.", "{a} ({y}).")
    layout = random.choices(layouts, (2, 4, 4, 2, 1, 0.3))[0]
    if random.random() < 0.5 or not authors:
        return work.text
    return layout.format(a=authors, t=work.title + work.edition, y=work.year, p=random.randint(20, 600))


def _draw(references: Sequence[Reference], cited: Sequence[Reference], random: Random, kin_share: float) -> Reference:
    """Draw a new work. Some are akin to another: by its authors or a namesake, of its title, or a later edition."""
    drawn = random.choice(references)
    kin = random.choice(cited) if cited and random.random() < kin_share else None
    if not (kin and kin.authors and drawn.authors) or kin.work.reporter:
        return Reference(replace(drawn.work), drawn.authors)
    work, chance = kin.work, random.random()
    if chance < 0.15:
        text = drawn.work.text.replace(drawn.work.title, work.title, 1)
        return Reference(replace(drawn.work, text=text, title=work.title), drawn.authors)
    if chance < 0.3 and work.families and drawn.work.families:
        old, families = drawn.work.families[0], (work.families[0], *drawn.work.families[1:])
        namesake = replace(drawn.work, text=drawn.work.text.replace(old, families[0], 1), families=families)
        return Reference(namesake, drawn.authors.replace(old, families[0], 1))
    if chance < 0.8:
        text = drawn.work.text.replace(drawn.authors, kin.authors, 1)
        other = replace(drawn.work, text=text, families=work.families, initials=work.initials, given=work.given)
        return Reference(other, kin.authors)
    year = str(int(work.year) + random.randint(1, 12))
    addition = random.choice((", 2nd ed.", ", rev. ed.", ", vol. 2", " II", " revisited", f" {year}", ""))
    text = work.text.replace(work.year, year).replace(work.title, work.title + addition, 1)
    title, edition = (work.title, addition) if "ed." in addition else (work.title + addition, "")
    return Reference(replace(work, text=text, title=title, year=year, edition=edition), kin.authors)


def _invent_case(references: Sequence[Reference], random: Random) -> Reference:
    first, second = ((random.choice(references).work.families or ("State",))[0] for _ in range(2))
    title = f"{first} {random.choice(('v.', 'v'))} {second}{random.choice(('', '', ' Corp.', ' County Council'))}"
    reporter = f"{random.randint(1, 600)} {random.choice(('U.S.', 'F.2d', 'F.3d', 'S. Ct.', 'N.E.2d', 'F. Supp.'))}"
    page, year = random.randint(1, 1200), str(random.randint(1900, 2024))
    text = f"{title}, {reporter} {page} ({year})"
    return Reference(Cited(text, (first, second), "", title, year, range(page, page + 30), reporter), "")
