"""The labels of a reference, and the mapping of other corpora's tags and conventions onto them."""

from collections.abc import Sequence

from ecrf.extraction.states import Field
from ecrf.text.patterns import lazy

LABELS = (
    *("citation-number", "author", "title", "container", "editor", "translator", "date", "volume", "issue", "pages"),
    *("publisher", "location", "institution", "series", "edition", "genre", "identifier", "url", "note", "other"),
)

# Our label for each tag of Cora, ParsCit and AnyStyle.
ALIASES = {
    **dict.fromkeys(("journal", "booktitle", "container-title"), "container"),
    **dict.fromkeys(("doi", "isbn", "issn", "arxiv", "pubmed", "pmid"), "identifier"),
    **dict.fromkeys(("director", "producer", "medium", "source", "unknown", "archive", "authority"), "other"),
    **{"tech": "genre", "collection-title": "series", "year": "date", "page": "pages", "notes": "note"},
    **{"authors": "author", "editors": "editor", "number": "issue", "address": "location"},
}

# Words that announce or follow a field. Some corpora leave them untagged; here they belong to the field.
_CUES_BEFORE = {
    label: frozenset(words.split())
    for label, words in {
        "container": "in",
        "series": "in of",
        "editor": "in edited editedby by ed eds compiled",
        "volume": "vol vols volume v bd band t tome jg",
        "issue": "no nos n nr number issue numéro h heft pt",
        "pages": "p pp page pages s с",
        "url": "url available online at from retrieved doi disponível disponible em en",
        "identifier": "doi arxiv pubmed central pubmedcentral pmid pmcid pii isbn issn preprint",
    }.items()
}
_CUES_AFTER = {"editor": frozenset(("ed", "eds", "editor", "editors")), "author": frozenset(("et", "al"))}
# The words for a role, and for "in", of other languages. The corpora in those languages leave them outside the field.
_FOREIGN_ROLE = (
    r"(?:sous la )?dir(?:ection|s|igé)?|éd(?:s|ité|iteurs?|ition)?|a c(?:ura)?|cur|edd|coords?|orgs?|"
    r"(?:organiz|coorden)ador(?:es)?|editado|editor[ea]s|(?:hrsgg?|hgg?|herausgegeben)(?: v)?|herausgeber|red|"
    r"(?:под (?:общ )?|отв )?ред(?:акцией)?|"
    r"trad(?:uit|uction|ucción|ução|uzione|ucido|otto|uzido)?(?: fr| it)?|übers(?:etzt)?(?: v)?|пер"
)
_FOREIGN_BEFORE = {
    "container": lazy(r"(?:dans|en|em) "),
    **dict.fromkeys(
        ("editor", "translator"), lazy(rf"(?:(?:dans|en|em) )?(?:(?:{_FOREIGN_ROLE}) (?:(?:de|di|da|par|por|von) )?)?")
    ),
}
_FOREIGN_AFTER = dict.fromkeys(("editor", "translator"), lazy(rf" (?:{_FOREIGN_ROLE})(?: di| de)?$"))
_MAX_CUE_LENGTH = 6  # in words
# Labels whose adjacent fields stay separate, as a DOI and an ISBN do.
_REPEATABLE = frozenset(("identifier", "url", "note", "other"))


def normalise_fields(words: Sequence[str], gaps: Sequence[str], fields: list[Field]) -> list[Field]:
    """Bring a training example's fields to our convention. `gaps[i]` is the text before `words[i]`.

    The issue is split from the volume, an untagged leading number becomes the citation number, untagged cue words join
    their field, role words of other languages than English leave theirs, and adjacent fields of one label become one.
    """
    if all(field.label != "issue" for field in fields):
        fields = [part for field in fields for part in _split_volume_and_issue(words, gaps, field)]
    harmonised: list[Field] = []
    if fields and fields[0].first == 1 and words[0].isdigit():
        harmonised.append(Field("citation-number", 0, 1))
    for index, (label, first, end) in enumerate(fields):
        previous_end = harmonised[-1].end if harmonised else 0
        next_first = fields[index + 1].first if index + 1 < len(fields) else len(words)
        while first > previous_end and words[first - 1].lower() in _CUES_BEFORE.get(label, ()):
            first -= 1
        while end < next_first and words[end].lower() in _CUES_AFTER.get(label, ()):
            end += 1
        if harmonised and harmonised[-1].label == label and first == previous_end and label not in _REPEATABLE:
            first = harmonised.pop().first
        harmonised.append(Field(label, first, end))
    return [_strip_foreign_cues(words, field) for field in harmonised]


def _strip_foreign_cues(words: Sequence[str], field: Field) -> Field:
    """Take words such as "dans", "a cura di" and "Hrsg." off the ends of a field. Its last word always stays."""
    label, first, end = field
    if label in _FOREIGN_BEFORE and (
        cue := _FOREIGN_BEFORE[label].match(" ".join(words[first:end][:_MAX_CUE_LENGTH]).lower())
    ):
        first += cue[0].count(" ")
    if label in _FOREIGN_AFTER and (
        cue := _FOREIGN_AFTER[label].search(" ".join(words[first:end][-_MAX_CUE_LENGTH:]).lower())
    ):
        end -= cue[0].count(" ")
    return Field(label, first, end)


def _split_volume_and_issue(words: Sequence[str], gaps: Sequence[str], field: Field) -> list[Field]:
    """Split a volume field such as "12(3)" or "vol. 12, no. 3" in two. Cora and AnyStyle tag the whole as a volume."""
    if field.label == "volume":
        for index in range(field.first + 1, field.end):
            is_bracketed = "(" in gaps[index] and words[index].isdigit() and len(words[index]) < 4
            if words[index - 1].isdigit() and (is_bracketed or words[index].lower() in _CUES_BEFORE["issue"]):
                return [Field("volume", field.first, index), Field("issue", index, field.end)]
    return [field]
