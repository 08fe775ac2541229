"""The readers of authors, editors and translators. A role word may stand inside a field, or unlabelled beside it."""

from bisect import bisect_left
from operator import attrgetter

from ecrf.kinds.citation.record.draft import IN, Draft, Reader, follows_in
from ecrf.kinds.citation.record.people import (
    find_ditto,
    find_leading_role,
    find_trailing_role,
    read_people,
    split_off_assignee,
)
from ecrf.text.patterns import lazy

_START = attrgetter("start")  # of a span
_MAX_CUE_LENGTH = 40  # characters
# The beginnings of the role words that count even when they are unlabelled, as "editors" may be after an author span.
_UNLABELLED_ROLE = lazy(
    r"[ .,(\[]{0,4}+(?:[eEÉé]d|[Hh](?:[rg]|era)|[Dd]ir|[Oo]rg|[Cc]o[om]|[Tt]r|a c|cur|[Rr]ed|[Üü]b|[Рр]ед)"
)
_UNLABELLED_ET_AL = lazy(r"[ .,;(\[]{0,4}+et\.? al\b")


def make_people_reader(label: str) -> Reader:
    """Return the reader of an author, editor or translator field. Role words in or after it overrule the label."""

    def read(draft: Draft, value: str, start: int, end: int) -> str:
        text, record = draft.text, draft.record
        if label != "author":
            cue = IN.match(value)
            draft.has_in_cue = draft.has_in_cue or bool(cue) or follows_in(draft.text, start)
            value = (cue and value[cue.end() :]) or value
        assignee = ""
        if draft.has_patent_roles:
            value, assignee = split_off_assignee(value, text[end : end + 16], "author" in record)
        if ditto := find_ditto(value):
            value = value[ditto[0] :]
        if value[-1:].isupper() and "." in value[-5:] and text.startswith(".", end):  # the last stop of "Oake, A. B."
            value += "."
        roles, names, confidence, is_cut = read_people(value, label)
        draft.confidence *= confidence
        if ditto and label == "editor" and "author" in record and "editor" not in record:  # "In: Ders. (Hrsg.)"
            names = record["author"] + names
            draft.cut_roles += roles if "author" in draft.cut_roles else ()
        if roles == (label,):
            role = _find_role_before(draft, start) if start > 3 else None
            if role or (_UNLABELLED_ROLE.match(text, end) and (role := _find_role_after(draft, end))):
                roles = (role,)
        if names and (is_cut or _UNLABELLED_ET_AL.match(text, end)):
            draft.cut_roles += roles
        for role in roles if names else ():
            if role not in record:  # two roles must not share their names' dicts
                record[role] = names if len(roles) == 1 and not ditto else [dict(name) for name in names]
            elif record[role][0] == names[0]:  # GOST repeats the first author after the title
                record[role] = max(record[role], names, key=len)
            else:
                record[role] += names
                if role == "author" and ("title" in record or "container-title" in record):
                    draft.surplus += (role,)
        return assignee

    return read


def _find_role_after(draft: Draft, end: int) -> str | None:
    """Return the role that the unlabelled text after `end` names, unless it introduces the next span's people."""
    index = bisect_left(draft.spans, end, key=_START)
    if index == len(draft.spans):
        return find_leading_role(draft.text[end : end + 20])
    next_span = draft.spans[index]
    gap = draft.text[end : next_span.start]
    return None if next_span.label in ("editor", "translator") and ")" not in gap else find_leading_role(gap)


def _find_role_before(draft: Draft, start: int) -> str | None:
    """Return the role that the unlabelled text before `start` names, as "trad. de" does."""
    index = bisect_left(draft.spans, start, key=_START)
    gap = draft.text[max(draft.spans[index - 1].end if index else 0, start - _MAX_CUE_LENGTH) : start]
    return find_trailing_role(gap) if len(gap) > 3 else None
