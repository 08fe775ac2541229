"""What the models see of a short form, and of each work that it may mean."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ecrf.kinds.citation.ties.cues import EDITION_WORDS
from ecrf.kinds.citation.ties.forms import ShortForm, split_words
from ecrf.kinds.citation.ties.works import Work
from ecrf.text.patterns import lazy

_YEAR = lazy(r"(?:1[5-9]|20)\d\d[a-z]?")
ADDRESS = lazy(r"(?i)https?:|www\b|doi\b|isbn\b")
_IMPRINT = lazy(r"[^\W\d]{2} ?: [^\W\d]")  # "London: Verso"
_ABBREVIATION = lazy(r"\b[A-Z][a-z]{1,5}\.(?= [A-Z\d]|,)")  # as in a journal's name
_PAGES = lazy(r"(\d{1,6})(?:-(\d{1,6}))?")
_USUAL_LENGTH = 60  # pages, at most, of an article or case of which only the first is given
_MAX_WORDS = 16  # of a form that are compared


class Context(NamedTuple):
    """Where a short form stands."""

    position: int
    previous: Work | None  # the work of the citation just before it
    in_note: Sequence[Work]  # the works of the note that it refers to
    follows_several: bool  # whether it opens a note, and the note before cites several works


def describe_form(form: ShortForm, repeats: int) -> list[str]:
    """List the features of the text alone. `repeats` counts the source's recent ties."""
    cue, place = _sort_cue(form), _sort_pinpoint(form)
    size = _bucket(len(form.words), (0, 1, 2, 3, 5, 8, 12))
    date = "head" if form.year else "tail" if any(map(_YEAR.fullmatch, form.tail)) else "none"
    features = [
        f"cue={cue}",
        f"cue={cue} words={size}",
        f"cue={cue} year={date}",
        f"cued={bool(form.cue)} pinpoint={place} year={date}",
        f"cued={bool(form.cue)} tail={_bucket(len(form.tail), (0, 1, 3, 8))}",
        f"cued={bool(form.cue)} numbers={min(len(form.numbers), 2)}",
        f"cued={bool(form.cue)} repeats={_bucket(repeats, (0, 1, 3))}",
        f"words={size} year={date}",
        f"initials={min(len(form.initials), 3)}",
        f"commas={min(form.head.strip(' ,.').count(','), 4)}",
        f"stops={min(form.head.strip(' ,.').count('. ') - len(form.initials), 2) if not form.cue else 0}",
    ]
    flags = {
        "signal": form.has_signal,
        "no sign of a note": not (form.cue or form.pinpoint or form.has_signal),
        "no comma before pinpoint": form.pinpoint and not form.cue and form.head.rstrip()[-1:].isalpha(),
        "address": ADDRESS.search(form.head) or not {"http", "https", "www", "doi"}.isdisjoint(form.tail),
        "imprint": _IMPRINT.search(form.head),
        "edition": not EDITION_WORDS.isdisjoint((*form.words, *form.tail)),
        "volume": "volume" in form.pinpoint,
        "numbers in tail": any(word[0].isdigit() and not _YEAR.fullmatch(word) for word in form.tail[:6]),
        "several pages after year": form.year and "," in form.pinpoint.get("page", ""),
        "abbreviations": len(_ABBREVIATION.findall(form.head)) > 1,
    }
    return features + [name for name, is_set in flags.items() if is_set]


def describe_candidates(form: ShortForm, works: Sequence[Work], context: Context) -> list[list[str]]:
    """List the features of each work as the meaning of the form. The works come with the last cited first."""
    cue, described = _sort_cue(form), []
    matches_so_far = 0
    for work in works:
        match, features = _compare_words(form, work)
        features += _compare_numbers(form, work)
        recency = "previous" if work is context.previous else _bucket(context.position - work.cited, (2, 4, 10, 40))
        features += [
            f"cue={cue} {match}",
            f"{match} year={compare_year(form, work)}",
            f"{match} pinpoint={bool(form.pinpoint)} cued={bool(form.cue)}",
            f"cue={cue} worded={bool(form.words)} recency={recency}",
        ]
        if form.head.rstrip()[-1:].isalpha() and not form.cue:  # as in "Circular 12", whose number names the work
            numbers = split_words(" ".join(form.pinpoint.values()))
            left_out = _bucket(len(work.vocabulary) - len(form.words), (4, 7))
            features.append(f"attached number printed={work.vocabulary.issuperset(numbers)} left out={left_out}")
        if not work.title:
            features.append(f"untitled cued={bool(form.cue)}")
        if "missing=0" in match:
            features.append(f"cue={cue} later matches={min(matches_so_far, 2)}")
            matches_so_far += 1
        if form.has_idem:
            same = context.previous is not None and context.previous.families[:1] == work.families[:1]
            features.append(f"idem same author={same}")
        if form.note:
            place = "unknown" if not context.in_note else work in context.in_note
            features.append(f"in note={place} worded={bool(form.words)}")
        if context.follows_several and not form.words and work is context.previous:
            features.append("follows several")
        described.append(features)
    return described


def _compare_words(form: ShortForm, work: Work) -> tuple[str, list[str]]:
    """Return a summary of where the work has the form's words, and further features of them."""
    if not (words := form.words[:_MAX_WORDS]):
        return "no words", []
    # The tagger may have misread the full citation too, so its first words also pass for the first name.
    opening = [word for word in work.words[:8] if len(word) > 1 and not word.isdigit()][:3]
    first = work.families[0] if work.families else ()
    names = {word for family in work.families for word in family}
    found = [word if word in work.vocabulary else find_variant(word, work.words) for word in words]
    missing = found.count(None)
    if any(word in first for word in found):
        name = "first"
    elif found[0] in names:
        name = "later"
    elif found[0] in opening and found[0] not in work.title:
        name = "opening"
    else:
        name = "none" if names else "anonymous"
    rest = [word for word in found if word and word not in names]
    in_title = [word for word in rest if word in work.title]
    title = "none" if not in_title else "start" if in_title[0] == work.title[0] else "inside"
    places = [work.words.index(word) for word in rest]
    features = [
        f"title={title} words={min(len(in_title), 4)} named={name in ('first', 'opening')}",
        f"elsewhere={min(len(rest) - len(in_title), 3)}",
        f"missing={min(missing, 4)} found={min(len(words) - missing, 4)}",
        f"variants={min(sum(word not in (None, *words) for word in found), 2)}",
        f"in order={places == sorted(places)}",
        f"left out={_bucket(len(work.vocabulary) - len(words) - len(form.tail), (1, 3, 5))} cued={bool(form.cue)} "
        f"pinpoint={bool(form.pinpoint)}",
        f"whole title={bool(work.title) and set(found).issuperset(work.title)} pinpoint={bool(form.pinpoint)}",
    ]
    if missing:
        count = count_capitalised(form, [word for word, match in zip(words, found, strict=True) if match is None])
        features.append(f"capitalised missing={min(count, 3)} title={title != 'none'}")
    if any(word in EDITION_WORDS and word not in work.vocabulary for word in split_words(form.head)):
        features.append("edition missing")
    if found[0] is None:
        features.append("first word missing")
    if name != "none" and not rest:
        is_abridged = "et al" in form.head or "u. a" in form.head or "др" in form.head
        named = sum(not set(family).isdisjoint(found) for family in work.families)
        features.append(f"names={min(named, 3)} of {min(len(work.families), 3)} abridged={is_abridged}")
    if form.initials and work.initials:
        features.append(f"initials agree={form.initials[0] in work.initials}")
    if len(form.initials) > 1 and len(work.initials) > 1:
        features.append(f"all initials agree={work.initials.issuperset(form.initials)}")
    if len(words) > 1 and found[0] is None and found[1] in first and work.initials:
        features.append(f"given name fits initial={words[0][0] in work.initials}")
    if not (form.cue or form.pinpoint or form.has_signal):
        has_given = bool(form.initials) or (found[0] not in first and name == "first")
        features.append(f"no sign of a note given name={has_given} title={title}")
    return f"name={name} title={title} missing={min(missing, 2)}", features


def count_capitalised(form: ShortForm, words: Sequence[str]) -> int:
    """Count the long words that the form prints with a capital. A remark has few, and a name or a title has some."""
    capitalised = split_words(" ".join(word for word in form.head.split() if not word.islower()))
    return sum(len(word) > 2 and word in capitalised for word in words)


def find_variant(word: str, words: Sequence[str]) -> str | None:
    """Return the word of which this one is an abbreviation, or from which it differs only in its last letter."""
    stem = word[:-1] if len(word) > 5 else word
    return next((other for other in words if other.startswith(stem)), None) if len(word) > 3 else None


def compare_year(form: ShortForm, work: Work) -> str:
    if not form.year:
        return "none"
    if is_year_a_page(form, work):
        return "page"
    if form.year == work.year:
        return "same" if not form.year_suffix or form.year + form.year_suffix in work.vocabulary else "other letter"
    return "printed" if form.year + form.year_suffix in work.vocabulary else "other"


def _compare_numbers(form: ShortForm, work: Work) -> list[str]:
    record = work.result.record
    features = [f"year={compare_year(form, work)}"]
    if form.numbers:
        features.append(f"numbers printed={work.vocabulary.issuperset(form.numbers)} worded={bool(form.words)}")
    if years := [word for word in form.tail if _YEAR.fullmatch(word)]:
        features.append(f"later year printed={years[0] in work.vocabulary}")
    if volume := form.pinpoint.get("volume"):
        state = "none" if "volume" not in record else split_words(volume) == split_words(record["volume"])
        features.append(f"cued={bool(form.cue)} volume same={state} part={'container-title' in record}")
    if (page := _PAGES.match(form.pinpoint.get("page", ""))) and (extent := _read_extent(work)):
        features.append(f"page in range={int(page[1]) in extent} cued={bool(form.cue)}")
    return features


def is_year_a_page(form: ShortForm, work: Work) -> bool:
    """Whether the number that looks like a year is rather one of an article's pages, as in "Scott, 'Gender', 1960"."""
    return bool(form.year) and form.year != work.year and not form.pinpoint and int(form.year) in _read_extent(work)


def _read_extent(work: Work) -> range:
    """Return the pages that an article or chapter fills. The range is empty if they are not known."""
    record = work.result.record
    if "container-title" not in record or not (pages := _PAGES.fullmatch(record.get("page", ""))):
        return range(0)
    first, last = pages.groups()
    if not last:
        return range(int(first), int(first) + _USUAL_LENGTH)
    return range(int(first), int(first[: max(len(first) - len(last), 0)] + last) + 1)


def _sort_cue(form: ShortForm) -> str:
    return "opcit" if form.cue == "loccit" else form.cue or "none"


def _sort_pinpoint(form: ShortForm) -> str:
    if page := form.pinpoint.get("page"):
        return ("bare" if form.is_page_bare else "page") + (" range" if "-" in page else "")
    return "part" if form.pinpoint else "none"


def _bucket(count: int, limits: Sequence[int]) -> str:
    return str(limits[bisect_left(limits, count)]) if count <= limits[-1] else "more"
