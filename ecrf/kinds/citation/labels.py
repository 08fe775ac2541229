"""The labels of a reference, and one convention for corpora that tag differently."""

from collections.abc import Sequence

from ecrf.extraction.states import Field

LABELS = (
    *("citation-number", "author", "title", "container", "editor", "translator", "date", "volume", "issue", "pages"),
    *("publisher", "location", "institution", "series", "edition", "genre", "identifier", "url", "note", "other"),
)

# The tags of Cora, ParsCit and AnyStyle.
ALIASES = {
    **dict.fromkeys(("journal", "booktitle", "container-title"), "container"),
    **dict.fromkeys(("doi", "isbn", "issn", "arxiv", "pubmed", "pmid"), "identifier"),
    **dict.fromkeys(("director", "producer", "medium", "source", "unknown", "archive", "authority"), "other"),
    **{"tech": "genre", "collection-title": "series", "year": "date", "page": "pages", "notes": "note"},
    **{"authors": "author", "editors": "editor", "number": "issue", "address": "location"},
}

# Words that announce or follow a field. Some corpora leave them untagged; here they belong to the field.
_BEFORE = {
    label: frozenset(words.split())
    for label, words in {
        "container": "in dans en",
        "series": "in of",
        "editor": "in dans en edited editedby by ed eds compiled",
        "volume": "vol vols volume v bd band t tome jg",
        "issue": "no nos n nr number issue numéro h heft pt",
        "pages": "p pp page pages s с",
        "url": "url available online at from retrieved",
        "identifier": "doi arxiv pubmed central pubmedcentral pmid pmcid pii isbn issn preprint",
    }.items()
}
_AFTER = {"editor": frozenset(("ed", "eds", "editor", "editors", "hrsg")), "author": frozenset(("et", "al"))}
_REPEATABLE = frozenset(("identifier", "url", "note", "other"))


def harmonise(words: Sequence[str], gaps: Sequence[str], fields: list[Field]) -> list[Field]:
    """Part the issue from the volume, take untagged cue words into their field, and join a field's touching parts."""
    if all(field.label != "issue" for field in fields):
        fields = [part for field in fields for part in _volume_and_issue(words, gaps, field)]
    evened: list[Field] = []
    if fields and fields[0].first == 1 and words[0].isdigit():
        evened.append(Field("citation-number", 0, 1))
    for index, (label, first, end) in enumerate(fields):
        floor = evened[-1].end if evened else 0
        ceiling = fields[index + 1].first if index + 1 < len(fields) else len(words)
        while first > floor and words[first - 1].lower() in _BEFORE.get(label, ()):
            first -= 1
        while end < ceiling and words[end].lower() in _AFTER.get(label, ()):
            end += 1
        if evened and evened[-1].label == label and first == floor and label not in _REPEATABLE:
            first = evened.pop().first
        evened.append(Field(label, first, end))
    return evened


def _volume_and_issue(words: Sequence[str], gaps: Sequence[str], field: Field) -> list[Field]:
    """Cora and AnyStyle tag "12(3)" and "vol. 12, no. 3" as a volume."""
    if field.label == "volume":
        for at in range(field.first + 1, field.end):
            bracketed = "(" in gaps[at] and words[at].isdigit() and len(words[at]) < 4
            if words[at - 1].isdigit() and (bracketed or words[at].lower() in _BEFORE["issue"]):
                return [Field("volume", field.first, at), Field("issue", at, field.end)]
    return [field]
