"""The record that is being built, and the test for the "In" before a container or its editors."""

from collections.abc import Callable

from ecrf.kinds.citation.record._draft import Draft as Draft
from ecrf.text.patterns import lazy

# The "In" that introduces a container or its editors, at the start of the span or just before it. Not "In vitro".
IN = lazy(r"(?:[Ii]n|IN|[Dd]ans|[Ee][nm](?= ?:)|В кн\.|В сб\.)(?: ?: ?| (?![Vv]i[tv]r?o\b|[Ss]itu\b|[Ss]ilico\b))")
_IN_BEFORE = lazy(r"(?:\b(?:[Ii]n|IN|[Dd]ans|[Ee][nm]|В кн\.|В сб\.) ?:? ?|// ?)(?:[“\"‘„]|« ?)?$")


def follows_in(text: str, start: int) -> bool:
    """Whether an unlabelled "In" stands just before `start`."""
    return bool(_IN_BEFORE.search(text, start - 9, start))


Reader = Callable[[Draft, str, int, int], str]
