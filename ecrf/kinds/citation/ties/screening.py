"""Quick tests that spare an ordinary list the work of looking for short forms."""

from ecrf.datatypes import Result
from ecrf.kinds.citation.record.people import find_ditto
from ecrf.kinds.citation.ties.forms import MAX_CHARACTERS, find_cues
from ecrf.text.patterns import Substrings

_USUAL_LENGTH = 50  # characters; in a shorter text, fields that were misread may pass for a full citation's
_MAX_LENGTH = 160  # of the fields of a short form with no cue
_TERSE_LENGTH = 60  # of the fields of a short form with no cue that ends a long run of full citations
_COMMON_CUES = Substrings("Ibid", "ibid", "cit.", "supra ", "bd.", "Anm.")


def may_be_short(result: Result) -> bool:
    """Whether a result has one of the common cues, or lacks the fields by which a work can be found."""
    text, record = result.text, result.record
    if _COMMON_CUES.occur_in(text):
        return True
    if "issued" in record and "container-title" in record:
        if "title" in record and len(text) >= _USUAL_LENGTH:
            return False
        if "author" in record and "page" in record and ("volume" in record or len(text) >= _USUAL_LENGTH + 20):
            return False
        if "volume" in record and "-" in record.get("page", ""):
            return False
    if "URL" in record or "DOI" in record or "arxiv" in record.get("custom", ()):
        return False
    if "issued" in record and len(text) >= _USUAL_LENGTH and ("publisher" in record or "publisher-place" in record):
        return False
    spans = result.spans[result.spans[0].label == "citation-number" :] if result.spans else ()
    return not spans or spans[-1].end - spans[0].start <= _MAX_LENGTH


def is_terse_or_cued(result: Result) -> bool:
    """Whether a result that `may_be_short` passes also has few words in its fields, or a cue."""
    if not result.spans or sum(end - start for _, start, end, _ in result.spans) <= _TERSE_LENGTH:
        return True
    return bool(find_cues(result.text[:MAX_CHARACTERS]) or find_ditto(result.text))
