"""The record that is being built, and the test for the "In" before a container or its editors."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from ecrf.datatypes import Record, Span
from ecrf.text.patterns import lazy

_LABEL = itemgetter(0)  # of a span

# The "In" that introduces a container or its editors, at the start of the span or just before it. Not "In vitro".
IN = lazy(r"(?:[Ii]n|IN|[Dd]ans|[Ee][nm](?= ?:)|В кн\.|В сб\.)(?: ?: ?| (?![Vv]i[tv]r?o\b|[Ss]itu\b|[Ss]ilico\b))")
_IN_BEFORE = lazy(r"(?:\b(?:[Ii]n|IN|[Dd]ans|[Ee][nm]|В кн\.|В сб\.) ?:? ?|// ?)(?:[“\"‘„]|« ?)?$")


class Draft:
    """A record that is being built, with what the readers of its fields need to share."""

    __slots__ = (
        "codes",
        "confidence",
        "cut_roles",
        "date_text",
        "fields",
        "has_in_cue",
        "has_patent_roles",
        "institutions",
        "labels",
        "n_read",
        "notes",
        "record",
        "spans",
        "surplus",
        "text",
        "unclaimed",
    )

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = text
        self.spans = spans
        self.fields = spans  # to be read: the spans, of which some neighbours may be joined
        self.n_read = 0
        self.unclaimed = ""  # the text with its identifiers and the like blanked, if it has any
        self.labels = set(map(_LABEL, spans))
        self.record: Record = {"type": ""}  # the type is chosen last, but is the first key
        self.confidence = 1.0  # that the fields were read rightly; a reader that is unsure lowers it
        self.notes: list[str] = []
        self.surplus: tuple[str, ...] = ()  # the labels of the fields that had no place of their own
        self.cut_roles: tuple[str, ...] = ()  # those whose names end in "et al."
        self.institutions: tuple[str, ...] = ()  # placed once the type is known
        self.codes: tuple[str, ...] = ()  # the notes that were labelled as identifiers, such as a docket number
        self.date_text = ""  # the first date as printed, which a later span may complete
        self.has_in_cue = False  # whether "In" stands before the container or its editors
        self.has_patent_roles = False

    def follows_in(self, start: int) -> bool:
        """Whether an unlabelled "In" stands just before `start`."""
        return bool(_IN_BEFORE.search(self.text, start - 9, start))


Reader = Callable[[Draft, str, int, int], str]
