"""Turns each place in which the tagger found a masthead into CSL values and a type, by the citation parser's readers.

The parser's own tagger is not asked, because it has learnt the order of a reference and misreads that of a masthead.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ecrf.datatypes import Record, Span
from ecrf.kinds.citation.record.build import build_rated_records
from ecrf.text.patterns import lazy

_MAX_STATEMENTS = 30
_MAX_GAP = 200  # characters between two fields of one statement
_UNTAGGED_WEIGHT = 0.5  # of a value that the parser took out of another field, such as the issue of "12(3)"
_PLACEHOLDER = lazy(r"0++|[Xx]{2,4}")
_PAGE_OF_ARTICLE = lazy(r"^(0\d{4,}+)-\d\d?$")  # as in "024030-3"
_MISREAD_DASH = lazy(r"(?<=\d)[±ϪeY{](?=\d)")  # what some fonts give for the dash of a range
# A masthead is a citation that lacks its start. This stands in for that, as the parser expects it.
_LEAD = "A. Reed, “On Mills,” "
_LEAD_SPANS = (Span("author", 0, 7), Span("title", 10, 18))
_KEYS = {
    **{"container-title": "container", "collection-title": "series", "genre": "genre", "volume": "volume"},
    **{"issue": "issue", "number": "issue", "page": "pages", "issued": "date"},
}


class Statement(NamedTuple):
    """What one place says of a paper: part of a CSL item, and the weight of each of its keys."""

    record: Record
    weights: dict[str, float]


def read_statements(text: str, spans: Sequence[Span]) -> list[Statement]:
    """Read each group of the tagger's spans as a citation."""
    groups = list(_group_spans(text, [span for span in spans if span.label != "identifier"]))[:_MAX_STATEMENTS]
    parsed = build_rated_records(_make_citation(text, group) for group in groups)
    statements = []
    for group, (record, _) in zip(groups, parsed, strict=True):
        confidences = {span.label: span.confidence for span in group}
        if _PLACEHOLDER.fullmatch(record.get("volume", "")):  # The paper awaits its issue.
            record = {key: value for key, value in record.items() if key not in ("volume", "issue", "page")}
        if "page" in record:
            record["page"] = _PAGE_OF_ARTICLE.sub(r"\1", _MISREAD_DASH.sub("-", record["page"]))
        weights = {key: confidences.get(label, _UNTAGGED_WEIGHT) for key, label in _KEYS.items() if key in record}
        statements.append(Statement({key: record[key] for key in (*weights, "type")}, weights))
    return statements


def _group_spans(text: str, spans: Sequence[Span]) -> Iterator[list[Span]]:
    """Group the spans of one paragraph. A label that comes again starts a new group."""
    group: list[Span] = []
    for span in spans:
        gap = text[group[-1].end : span.start] if group else ""
        if "\n\n" in gap or len(gap) > _MAX_GAP or any(span.label == other.label for other in group):
            yield group
            group = []
        group.append(span)
    if group:
        yield group


def _make_citation(text: str, group: Sequence[Span]) -> tuple[str, list[Span]]:
    start, end = group[0].start, group[-1].end
    end += text.startswith((".", ")"), end)
    shift = len(_LEAD) - start
    spans = (span._replace(start=span.start + shift, end=span.end + shift) for span in group)
    return _LEAD + text[start:end], [*_LEAD_SPANS, *spans]
