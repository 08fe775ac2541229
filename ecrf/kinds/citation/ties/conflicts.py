"""The facts that rule a work out as the meaning of a short form, however well the rest of it matches.

A false tie takes a work out of a bibliography, while a missed one only leaves a spare entry.
"""

from itertools import chain, dropwhile, pairwise

from ecrf.kinds.citation.ties.cues import EDITION_WORDS, FILLERS, UNPUBLISHED
from ecrf.kinds.citation.ties.features import ADDRESS, compare_year, count_capitalised, find_variant
from ecrf.kinds.citation.ties.forms import MAX_CHARACTERS, ShortForm, split_words
from ecrf.kinds.citation.ties.works import Work
from ecrf.text.patterns import lazy

_ENDS_WITH_VOLUME = lazy(r"(?<!\d)\d{1,3}[ ,]{0,3}$")
_WORDS_AFTER_YEAR = lazy(r"\d{4}[a-z]?\W{1,4}[^\W\d]")
_CLAUSE_END = lazy(r"[,;()\[\]”»]|\. ")
_NUMERAL = lazy(r"\b[IVX]{1,5}\b")
_LEADING_INITIAL = lazy(r"(?:[^\W\d_]{2,30},? )?[^\W\d_]\.")  # "E. Bloch" or "Bloch, E."
# "Marx, Karl. Capital", "Marx K. Capital" or "Karl Marx. Capital"
_NAME_AND_STOP = lazy(r"[^\W\d_][^\s,]{0,30},?(?: [^\s,]{1,30}){1,3}\. ")


def is_ruled_out(form: ShortForm, work: Work) -> bool:
    """Whether a form states what the work does not or, having no cue, is a citation in its own right."""
    missing = [word for word in form.words if word not in work.vocabulary and not find_variant(word, work.words)]
    if form.cue and not (form.cue == "idem" and form.words):
        return bool(_LEADING_INITIAL.match(form.head) and _has_other_initials(form, work)) or (
            form.cue in ("opcit", "loccit") and _has_other_title(form, work, missing)
        )
    return (
        _names_another_work(form, work, missing)
        or _has_other_initials(form, work)
        or _has_other_title(form, work, missing)
        or _has_other_numbers(form, work)
        or _is_another_in_series(form, work)
        or _is_elsewhere_in_container(form, work)
        or _is_unpublished(form, work, missing)
        or _is_bibliography_entry(form, work)
    )


def _names_another_work(form: ShortForm, work: Work, missing: list[str]) -> bool:
    """Whether the form names neither the work's author nor its title, or has another name, edition or address."""
    naming = {*work.words[:6], *work.title, *chain.from_iterable(work.families)}
    return bool(
        (form.words and naming.isdisjoint(form.words) and (missing or not form.numbers))
        or (missing and 3 * count_capitalised(form, missing) > len(form.words) - len(missing))
        or not EDITION_WORDS.isdisjoint(missing)
        or ADDRESS.search(form.head)
    )


def _has_other_initials(form: ShortForm, work: Work) -> bool:
    return bool(form.initials and work.initials and work.initials.union(work.words).isdisjoint(form.initials))


def _has_other_title(form: ShortForm, work: Work, missing: list[str]) -> bool:
    """Whether the form's title has a word or numeral that the work lacks. A remark is a clause of its own."""
    if missing and work.title and set(form.words).isdisjoint(work.title):
        after_name = dropwhile(missing.__contains__, form.words)
        if count_capitalised(form, [word for word in after_name if word in missing]):
            return True
    for clause in _CLAUSE_END.split(form.head) if missing else ():
        words = [word for word in split_words(clause) if word not in FILLERS]
        start = next((index for index, word in enumerate(words) if word in work.title), len(words))
        if any(word in missing for word in words[start:]):
            return True
    return bool(form.numerals and set(form.numerals).difference(_NUMERAL.findall(work.result.text[:MAX_CHARACTERS])))


def _has_other_numbers(form: ShortForm, work: Work) -> bool:
    record, volume = work.result.record, form.pinpoint.get("volume")
    return bool(
        (work.year and compare_year(form, work) in ("other", "other letter"))
        or not work.vocabulary.issuperset((*form.numbers, *filter(str.isdecimal, form.tail[:1])))
        or (volume and "container-title" in record and record.get("volume", volume) != volume)
    )


def _is_another_in_series(form: ShortForm, work: Work) -> bool:
    """Whether the form's last word has a number that differs from the work's, as in "Circular 12" and "Circular 9"."""
    if not (form.words and form.is_page_bare) or form.head.rstrip().endswith((",", ":")):
        return False
    numbers = [after for word, after in pairwise(work.words) if word == form.words[-1] and after.isdecimal()]
    return bool(numbers) and numbers[0] not in (work.year, form.year, *split_words(form.pinpoint["page"]))


def _is_elsewhere_in_container(form: ShortForm, work: Work) -> bool:
    """Whether the form is a whole citation of a journal's article or a code's section, as "42 U.S.C. § 12101" is."""
    page = form.pinpoint.get("page", "")
    if form.year and form.is_page_bare:
        has_journal = _WORDS_AFTER_YEAR.search(form.head) and ", " in page  # "Oake 1975, Nature, 47, 281"
        if has_journal or _ENDS_WITH_VOLUME.search(form.head):
            return True
    if page and not form.is_page_bare and not form.year:  # "347 U.S. at 491"
        return False
    container = split_words(work.result.record.get("container-title", ""))
    words = set(form.words).difference(*work.families)
    # A dated form that leaves out none of the work's words is as full as the work, whatever their labels.
    is_full = form.year and all(word in form.words for word in work.words if len(word) > 2 and word.isalpha())
    if form.words and not is_full and (words.isdisjoint(container) or not words.isdisjoint(work.title)):
        return False
    printed = split_words(work.result.text[:MAX_CHARACTERS])
    return not set(printed).issuperset((*form.initials, *split_words(" ".join(form.pinpoint.values()))))


def _is_unpublished(form: ShortForm, work: Work, missing: list[str]) -> bool:
    """Whether the form has a status such as "in preparation" where a title would be."""
    if status := UNPUBLISHED.search(" ".join(split_words(form.head))):
        word = status[0].split()[-1]
        return not any(other.startswith(word) for other in (work.words if form.pinpoint else work.title))
    # Any other word after the names may be a status too.
    is_bare = not (form.pinpoint or form.has_signal) and set(form.words).isdisjoint(work.title)
    return is_bare and bool(missing) and form.words[-1] in missing


def _is_bibliography_entry(form: ShortForm, work: Work) -> bool:
    """Whether the form has no pinpoint, and has initials, or a given name that is inverted or ends in a full stop."""
    if form.pinpoint or form.has_signal or form.cue:
        return False
    if form.initials:
        return True
    family = work.families[0] if work.families else work.words[:1]
    words = split_words(form.head)
    end = max((index + 1 for index, word in enumerate(words[:5]) if word in family), default=0)
    if not end:
        return False
    if words[0] not in family and words[0] not in FILLERS:
        name = _NAME_AND_STOP.match(form.head)
        return bool(name and len(words) > end == len(split_words(name[0])))
    given = "".join(words[end : end + 1])
    is_given = given[:1] in work.initials and given not in work.title and (len(given) <= 2 or given in work.vocabulary)
    return is_given and not any(given in other for other in (FILLERS, *work.families))
