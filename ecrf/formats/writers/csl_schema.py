"""What CSL-JSON's schema allows under each key of an item."""

from collections.abc import Mapping

from ecrf.formats.items import DATE_KEYS, NAME_KEYS, SCHEMA_NAMES, TEXT_KEYS
from ecrf.text.patterns import word_set

_NUMBER_KEYS = word_set(
    "chapter-number citation-number collection-number edition first-reference-note-number issue locator number "
    "number-of-pages number-of-volumes page page-first part printing supplement volume"
)
_STRING_KEYS = (TEXT_KEYS | {"event", "journalAbbreviation", "shortTitle"}) - {"license", *SCHEMA_NAMES}
_STRING, _NUMBER, _FLAG = (str,), (str, int, float), (str, int, float, bool)
NAME_PARTS = {
    **dict.fromkeys(("family", "given", "dropping-particle", "non-dropping-particle", "suffix", "literal"), _STRING),
    **dict.fromkeys(("comma-suffix", "static-ordering", "parse-names"), _FLAG),
}
_DATE_PARTS = {"date-parts": (list,), "season": _NUMBER, "circa": _FLAG, "literal": _STRING, "raw": _STRING}


def is_valid(key: str, value: object) -> bool:
    """Whether an item may hold this value under this key. Its `id`, `type` and `custom` are not judged here."""
    if key in _NUMBER_KEYS:
        return type(value) in _NUMBER
    if key in NAME_KEYS:
        return isinstance(value, list) and all(_has_only(name, NAME_PARTS) for name in value)
    if key in DATE_KEYS:
        return isinstance(value, dict) and _has_only(value, _DATE_PARTS) and _is_range(value.get("date-parts", [[1]]))
    if key == "categories":
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return key in _STRING_KEYS and isinstance(value, str)


def _has_only(value: object, types: Mapping[str, tuple[type, ...]]) -> bool:
    return isinstance(value, dict) and all(type(part) in types.get(name, ()) for name, part in value.items())


def _is_range(ends: list[object]) -> bool:
    return 1 <= len(ends) <= 2 and all(
        isinstance(end, list) and 1 <= len(end) <= 3 and all(type(part) in _NUMBER for part in end) for end in ends
    )
