"""The facts by which two judgments, or two acts, are different works however alike their names are."""

from ecrf.database.matching.base import fold_value
from ecrf.datatypes import Record
from ecrf.text.patterns import lazy

_ACT_TYPES = ("legislation", "bill", "regulation", "treaty")
_MAX_CHARACTERS = 300  # that are read of a value
_DIGITS = lazy(r"[1-9][0-9]*+")
_YEAR = lazy(r"\b(?:1[2-9]|20)[0-9]{2}\b")
_ORDINAL = lazy(r"[0-9]++[a-z]*+")
_SPELT_OUT = lazy(r"[^\W\d_]{7}|\b(?:court?|corte|house|lords|bench|code)\b")


def are_different_law(a: Record, b: Record) -> bool:
    """Return whether two records are both cases or both acts, and state that they are not the same one."""
    if a.get("type") == "legal_case":
        return b.get("type") == "legal_case" and _are_different_cases(a, b)
    return a.get("type") in _ACT_TYPES and b.get("type") in _ACT_TYPES and _are_different_acts(a, b)


def _are_different_cases(a: Record, b: Record) -> bool:
    """One name may stand for a trial and each appeal. One judgment may be in several reporters."""
    if _share_container(a, b):
        pages = [_list_numbers(record, "page")[:1] for record in (a, b)]
        if _differ_in_number(a, b, "volume") or (all(pages) and pages[0] != pages[1]):
            return True
        if all(pages):
            return False
    docket = _list_numbers(a, "number")
    if len(docket) > 1 and docket == _list_numbers(b, "number"):  # Each language has its own name for a court.
        return False
    return _differ_in_number(a, b, "number") or _differ_in_name(a, b, "authority")


def _are_different_acts(a: Record, b: Record) -> bool:
    """A code's title is its volume. An act with a name may be printed both in a gazette and in a code."""
    years = [set(_YEAR.findall(_read(record, "title"))) for record in (a, b)]
    return (
        (all(years) and years[0].isdisjoint(years[1]))
        or _differ_in_number(a, b, "number")
        or (_share_container(a, b) and _differ_in_number(a, b, "volume"))
        or ("title" not in a and "title" not in b and _differ_in_name(a, b, "container-title"))
    )


def _share_container(a: Record, b: Record) -> bool:
    return _read(a, "container-title").replace(" ", "") == _read(b, "container-title").replace(" ", "") != ""


def _differ_in_number(a: Record, b: Record, key: str) -> bool:
    """Whether two numbers of one form differ. A docket number says nothing of a neutral one, nor "04" of "2004"."""
    first, second = _list_numbers(a, key), _list_numbers(b, key)
    return len(first) == len(second) and any(
        x != y and not ({len(x), len(y)} in ({1, 4}, {2, 4}) and x[-2:].zfill(2) == y[-2:].zfill(2) and first[1:])
        for x, y in zip(first, second, strict=True)
    )


def _differ_in_name(a: Record, b: Record, key: str) -> bool:
    """Whether two courts or codes differ. An abbreviation is not compared with a name that is spelt out."""
    first, second = _read(a, key), _read(b, key)
    if _differ_in_number(a, b, key):  # "2d Cir." and "9th Cir."
        return True
    if bool(_SPELT_OUT.search(first)) != bool(_SPELT_OUT.search(second)):
        return False
    if _SPELT_OUT.search(first):
        stems = [{word[:4] for word in name.split() if len(word) > 3} for name in (first, second)]
        return not (stems[0] <= stems[1] or stems[1] <= stems[0])
    short, long = sorted((_ORDINAL.sub("", name).replace(" ", "") for name in (first, second)), key=len)
    letters = iter(long)
    return not all(letter in letters for letter in short)  # "HL" is short for "UKHL"


def _list_numbers(record: Record, key: str) -> list[str]:
    return _DIGITS.findall(str(record.get(key, ""))[:_MAX_CHARACTERS])


def _read(record: Record, key: str) -> str:
    return fold_value(record.get(key, ""))[:_MAX_CHARACTERS]
