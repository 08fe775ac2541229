"""Copies of a record, spoilt as databases, authors and parsers spoil them. Each is the same work as its original."""

from collections.abc import Sequence
from random import Random

from ecrf.datatypes import Record
from training.shared.rendering.filters import abbreviate, page_range

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# The chance that a copy lacks each key: in a database's export, and in a reference or a hand-kept library.
_DROP_CHANCES = {
    **{"title": (0.003, 0.03), "author": (0.02, 0.04), "issued": (0.02, 0.08), "container-title": (0.04, 0.2)},
    **{"volume": (0.05, 0.25), "issue": (0.15, 0.45), "page": (0.08, 0.3), "DOI": (0.35, 0.7), "PMID": (0.6, 0.95)},
    **{"publisher": (0.3, 0.4), "type": (0.3, 0.3), "URL": (0.4, 0.5), "ISBN": (0.3, 0.7), "abstract": (0.5, 0.95)},
    **{"number": (0.1, 0.2), "edition": (0.05, 0.08), "collection-title": (0.7, 0.7)},
}
_TYPES = ("article-journal", "paper-conference", "chapter", "report", "book", "webpage", "article")
_NOTES = (
    *(". [German]", ". [Chinese]", " [Spanish]", " [Article in French]", " [Japanese, English]", " (in Russian)"),
    *(
        ". [Review] [45 refs]",
        " [abstract]",
        " (Structured abstract)",
        " (Extended Abstract)",
        " [3]",
        " (NCT00123456)",
    ),
    *(".[Erratum appears in Ann Surg. 2004 May;12(3):311]", " (Retracted article. See vol. 3, pg. 7, 2010)", "1", " 1"),
    *(" [with consumer summary]", " (author's transl)", " [Dissertation]", " [serial online]"),
)
_HEADINGS = (
    "ORIGINAL ARTICLE ",
    "Research commentary: ",
    "Images in medicine. ",
    "RETRACTED: ",
    "P123 ",
    "Case report: ",
)
_BODIES = ("Study Group", "Trial Investigators", "Collaborative Network", "Working Party")


def make_copy(record: Record, random: Random, others: Sequence[Record], *, cited: bool) -> Record:
    """Return a copy in which some fields are missing, abbreviated, misplaced or wrong.

    More are if it is `cited`, which is to say typed or parsed. Wrong values are taken from the `others`.
    """
    error, other = 0.04 if cited else 0.012, random.choice(others)
    copy = {key: value for key, value in record.items() if random.random() >= _DROP_CHANCES.get(key, (0, 0))[cited]}
    if random.random() < 3 * error:  # a bare list
        kept = ("title", "author", "issued", *random.choice(((), ("container-title",), ("container-title", "DOI"))))
        copy = {key: copy[key] for key in kept if key in copy}
    if "title" in copy:
        copy["title"] = _spoil_title(copy["title"], random, other["title"], is_placed="-" in copy.get("page", ""))
    if copy.get("author"):
        copy["author"] = _spoil_names(copy["author"], random, other.get("author", []), error)
    if "container-title" in copy:
        copy["container-title"] = _spoil_venue(record, random, other, error)
    if "issued" in copy:
        copy["issued"] = _spoil_date(record, random, error)
    # A source that lists a work twice seldom gives it two places.
    is_restyled = any(copy.get(key) != record.get(key) for key in ("author", "container-title"))
    _spoil_place(copy, random, error if is_restyled else error / 5)
    _spoil_identifiers(copy, random, other)
    if "type" in copy and random.random() < (2.5 if cited else 1.5) * error:
        copy["type"] = random.choices(_TYPES, (8, 8, 6, 2, 2, 1, 1) if cited else (40, 40, 15, 1, 1, 1, 1))[0]
    if cited and "title" in copy and random.random() < 0.1:
        _misplace(copy, random)
    return copy


def make_translation(
    record: Record, random: Random, others: Sequence[Record], foreign: Sequence[str]
) -> tuple[Record, Record]:
    """Return a work under a translated title, and under its original one or another translator's."""
    marked = record | {"title": random.choice(("[{}]", "[{}].", "{}. [Chinese]")).format(record["title"])}
    if random.random() < 0.6:
        return random.choice((marked, record)), record | {"title": random.choice(foreign)}
    spare = random.choice(others)["title"].split()
    words = [random.choice(spare) if random.random() < 0.25 else word for word in record["title"].split()]
    place = random.choice((0, random.randrange(len(words))))
    return marked, record | {"title": " ".join(words[place:] + words[:place])}


def invent_doi(random: Random, like: str = "10.5555") -> str:
    """Return a random DOI with the prefix of `like`."""
    return f"{like.partition('/')[0]}/{random.getrandbits(32):010}"


def shift_year(record: Record, shift: int) -> Record:
    """Return a date that is some years from the record's."""
    return {"date-parts": [[record["issued"]["date-parts"][0][0] + shift]]}


def mistype(text: str, random: Random) -> str:
    """Replace, add, drop or swap a letter."""
    index, letter = random.randrange(len(text)), random.choice(_LETTERS)
    swapped = text[index + 1 : index + 2] + text[index]
    piece, width = random.choice(((letter, 1), (letter, 0), ("", 1), (swapped, 2)))
    return text[:index] + piece + text[index + width :] or text


def _spoil_title(title: str, random: Random, other: str, *, is_placed: bool) -> str:
    words = title.split()
    place = random.randrange(len(words))
    changes = {
        **{"none": 62, "typos": 9, "cut": 3, "main title": 10, "subtitle": 2, "note": 6, "heading": 1.5, "glued": 1.5},
        **{"plural": 1.5, "article": 2, "acronym": 1, "sign": 1, "original": 1},
        # These are rare, and can be told from another work only by a range of pages.
        **dict.fromkeys(("word lost", "word changed"), 2.6 if is_placed else 0.1),
        "notice": 0.25 if is_placed else 0,
    }
    match random.choices(list(changes), list(changes.values()))[0]:
        case "typos":
            for _ in range(random.choice((1, 1, 1, 2, 3))):
                title = mistype(title, random)
        case "cut" if len(title) > 45:
            title = title[: random.randint(30, len(title) - 5)] + random.choice(("", "..."))
        case "main title":
            title = title.partition(": ")[0]
        case "subtitle":
            title += f": {other}"
        case "note":
            title += random.choice(_NOTES)
        case "heading":
            title = random.choice(_HEADINGS) + title
        case "glued":
            title = "".join(word + random.choice(("", " ", " ")) for word in words)
        case "plural":
            words[place] = words[place].removesuffix("s") if words[place].endswith("s") else f"{words[place]}s"
            title = " ".join(words)
        case "article":
            title = " ".join(word for word in words if word.lower() not in ("a", "an", "the"))
        case "acronym":
            words[place] += f" ({''.join(word[0] for word in words[max(place - 2, 0) : place + 1]).upper()})"
            title = " ".join(words)
        case "sign":  # a lost or garbled symbol
            words[place] += random.choice((" alpha", "(R)", " Â²", " sup 2", "[beta]")) if is_placed else "(R)"
            title = " ".join(words)
        case "original":
            title += f" [{other}]"
        case "word lost" if len(words) > 4:
            title = " ".join(words[:place] + words[place + 1 :])
        case "word changed" if len(words) > 4:
            if random.random() < 0.4:
                words[random.randrange(len(words))] = random.choice(other.split())
            title = " ".join([*words[:place], random.choice(other.split()), *words[place + 1 :]])
        case "notice":
            title += random.choice((f": Commentary on {other}", ": Comment", ". Discussion", ": study protocol"))
    return title.strip() or other


def _spoil_names(names: list[Record], random: Random, strangers: list[Record], error: float) -> list[Record]:
    if random.random() < 0.12:
        names = names[: random.choice((1, 1, 3, 6))]
    if random.random() < 0.5:
        names = [{**name, "given": f"{name['given'][0]}."} if name.get("given") else name for name in names]
    names = [
        {**name, "family": mistype(name["family"], random)} if name.get("family") and random.random() < error else name
        for name in names
    ]
    changes = {"none": 1, "swapped": error, "glued": error, "lost": error, "shuffled": error, "body": 0.02}
    body = {"literal": random.choice(_BODIES)}
    match random.choices([*changes, "only a body", "strangers"], [*changes.values(), 0.005, error / 8])[0]:
        case "swapped":
            return [{"family": name.get("given", ""), "given": name.get("family", "")} for name in names]
        case "glued":
            return [{"literal": "".join(f"{name.get('family', '')}{name.get('given', '')[:1]}." for name in names)}]
        case "lost" if len(names) > 1:
            return [name for name in names if name is not names[0]]
        case "shuffled":
            return random.sample(names, len(names))
        case "body":
            return random.choice(([*names, body], [body, *names]))
        case "only a body":
            return [body]
        case "strangers":
            return strangers or names
    return names


def _spoil_venue(record: Record, random: Random, other: Record, error: float) -> str:
    venue = record["container-title"]
    forms = {
        venue: 50,
        record.get("event-title", venue) + " ": 20,  # the proceedings' whole title
        abbreviate(venue) + "  ": 25,
        "".join(word[0] for word in venue.split() if len(word) > 3).upper() + "   ": 2,
        f"{venue} : official journal of the {other['title'][:25]} Society": 3,
        f"{venue}. Conference: Annual Meeting on {other['title'][:25]}": 2,
        other.get("container-title", venue) + "    ": (100 if "volume" in record else 15)
        * error,  # renamed, translated, or the series
    }
    return random.choices(list(forms), list(forms.values()))[0].strip() or venue


def _spoil_date(record: Record, random: Random, error: float) -> Record:
    parts = record["issued"]["date-parts"][0]
    if "-" in record.get("page", "") and random.random() < 0.015:  # mistyped
        return shift_year(record, random.choice((-10, -3, 2, 10)))
    if random.random() < 0.02 + error:  # online in one year, and in print the next
        return shift_year(record, random.choices((-1, 1, -2, 3), (12, 12, 1, 0.5))[0])
    if "volume" in record and len(parts) > 1 and random.random() < 0.2:  # the day on which it came online
        return {"date-parts": [[parts[0], random.randint(1, 12), random.randint(1, 28)]]}
    return {"date-parts": [parts[: random.choice((1, 2, 3, 3))]]}


def _spoil_place(copy: Record, random: Random, error: float) -> None:
    """Spoil the volume, issue and pages."""
    first, _, last = copy.get("page", "").partition("-")
    if first.isdecimal() and last.isdecimal():
        forms = {
            **{copy["page"]: 70, page_range(copy["page"], short=True) + " ": 10, first: 10, f"Suppl-{last}": 0.7},
            **{
                f"{first}-{int(last) + 1}": 4,
                f"{int(first) + 1}-{last}": 1,
                f"1-{random.randint(6, 30)}": 0.2 if "issue" in copy else 4,
            },
            f"e{random.randint(1000, 99999)}": 0.7,
        }
        copy["page"] = random.choices(list(forms), list(forms.values()))[0]
    elif first and random.random() < 0.1:
        copy["page"] = f"1-{random.randint(6, 30)}"  # the length of an article that has a number
    for key in ("volume", "issue", "page", "number"):
        if (
            key in copy
            and "page" in copy
            and random.random() < error * {"volume": 2, "issue": 2, "page": 0.7}.get(key, 1)
        ):
            copy[key] = random.choice((str(random.randint(2, 400)), copy.get("issue", "2"), "Suppl 1"))
    if "volume" in copy and "issued" in copy and random.random() < 0.08:  # as it was online, before its issue
        for key in ("volume", "issue", "page"):
            copy.pop(key, None)
        copy["issued"] = shift_year(copy, random.choices((0, -1, -2), (4, 5, 2))[0])
        if random.random() < 0.5:
            copy["page"] = random.choice((f"1-{random.randint(6, 30)}",) * 3 + (str(random.getrandbits(36)),))
        elif "DOI" in copy and random.random() < 0.6:  # Some databases give the day instead.
            copy["volume"] = copy["page"] = str(random.randint(2, 28))


def _spoil_identifiers(copy: Record, random: Random, other: Record) -> None:
    if "DOI" in copy and random.random() < 0.02:  # an archive's own, cut short, or wrong
        forms = (invent_doi(random, "10.4444"), copy["DOI"] + ".x", invent_doi(random, copy["DOI"]))
        copy["DOI"] = random.choices(forms, (10, 8, 1))[0]
    if "URL" in copy and copy.get("type") != "webpage" and random.random() < 0.4:  # a catalogue's page about it
        copy["URL"] = f"https://catalogue{random.randrange(30)}.example/{random.getrandbits(32)}"
    if "ISBN" in copy and random.random() < 0.1:  # the paperback's
        copy["ISBN"] = f"978{random.randrange(10**10):010}"
    if "abstract" in copy and random.random() < 0.12:  # a database's own summary
        copy["abstract"] = other["title"] * 9
    if "publisher" in copy and random.random() < 0.1:
        copy["publisher"] = other.get("publisher", "The University Press")


def _misplace(copy: Record, random: Random) -> None:
    """Move the boundary between the title and the field before or after it, as a parser may."""
    words = copy["title"].split()
    if random.random() < 0.4 and len(copy.get("author", ())) > 1:
        *copy["author"], last = copy["author"]
        copy["title"] = f"{' '.join(map(str, last.values()))}. {copy['title']}"
    elif "container-title" in copy and (random.random() < 0.6 or len(words) < 4):
        copy["title"] += f", {copy.pop('container-title')}"
    elif len(words) > 3:
        place = random.randrange(len(words) // 2, len(words))
        copy["title"], copy["container-title"] = " ".join(words[:place]), " ".join(words[place:])
