"""Moves the values whose key depends on the record's type, once that is known."""

from ecrf.datatypes import Record
from ecrf.kinds.citation.record.draft import Draft
from ecrf.kinds.citation.record.law import LAW_TYPES, settle_law
from ecrf.kinds.citation.record.people import strip_assignee_word
from ecrf.text.patterns import lazy

_LETTERED_VOLUME = lazy(r"([A-E]) ?(\d{1,4}(?:-\d{1,4})?)")
_LETTERED_JOURNAL = lazy(r"\b[A-E]\.?$")


def settle_fields(draft: Draft) -> None:
    """Place the institutions, and give each value the key that it has in a work of the draft's type."""
    record = draft.record
    item_type = record["type"]
    if item_type in LAW_TYPES:
        settle_law(draft)
        return
    if draft.institutions:
        _place_institutions(draft)
    if item_type == "article-journal":
        if not record.get("volume", "0").isdecimal():
            _move_series_letter(record)
    elif item_type in ("report", "patent", "standard"):
        _move(record, "issue", "number")
        if draft.codes and draft.codes[0] in draft.notes and "number" not in record:
            record["number"] = draft.codes[0]
            draft.notes.remove(draft.codes[0])
    elif item_type in ("software", "dataset"):
        _move(record, "container-title", "publisher")  # a repository
        _move(record, "volume", "version")
    elif item_type == "motion_picture":
        _move(record, "editor", "director")  # "dir." is also the French for "edited by"
        draft.cut_roles = tuple(role for role in draft.cut_roles if role in record)


def _place_institutions(draft: Draft) -> None:
    """Make the institutions the publisher, or a note if there is one already. A thesis's university displaces it."""
    record, value = draft.record, ", ".join(draft.institutions)
    if "publisher" not in record:
        record["publisher"] = strip_assignee_word(value) if record["type"] == "patent" else value
    elif record["type"] == "thesis":
        draft.notes.append(record["publisher"])
        record["publisher"] = value
    else:
        draft.notes.append(value)


def _move_series_letter(record: Record) -> None:
    """Give the letter of "Phys. Lett. B716" to the journal, so that it matches "Phys. Lett. B 716"."""
    match = _LETTERED_VOLUME.fullmatch(record["volume"])
    if match and "container-title" in record and not _LETTERED_JOURNAL.search(record["container-title"][-3:]):
        record["container-title"] += f" {match[1]}"
        record["volume"] = match[2]


def _move(record: Record, key: str, new_key: str) -> None:
    if key in record and new_key not in record:
        record[new_key] = record.pop(key)
