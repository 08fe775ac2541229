"""Splits a file of tagged lines into entries, for RIS, PubMed, EndNote, Web of Science and RefWorks alike.

A `Syntax` tells how one format writes a tag, and where its entries start and end. What the tags mean is left to the
format's own module.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.document.text import strip_terminal_codes
from ecrf.errors import EcrfWarning, InputError
from ecrf.formats.readers.source import Damage, Entry, Source, is_code_fence
from ecrf.formats.readers.values import clean_text
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.object_types import Original
from ecrf.text.patterns import lazy

_ENTRY_NUMBER = lazy(r"\s*+(?:[0-9]++\.|<[0-9]++>)\s*+")  # as search services put one above each entry


@dataclass(slots=True)
class Draft:
    """The lines of an entry that have been read so far."""

    line: int = 0  # the number of the first
    opening: str = ""  # the text of the line with the start tag, or until then of the first
    values: list[tuple[str, list[str]]] = field(default_factory=list)  # each tag, with the lines of its value
    tags: set[str] = field(default_factory=set)
    loose: list[str] = field(default_factory=list)  # the untagged and empty lines since the last tag
    length: int = 0
    is_dense: bool = False  # whether two of its tags have no empty line between them
    is_closed: bool = False  # by the end tag


class Syntax(NamedTuple):
    """How a format writes its entries."""

    format: str  # as `--from` names it
    name: str  # as messages name it
    split_tag: Callable[[str, str], tuple[str, str]]  # (line, the draft's opening) to (tag, value), or to ("", line)
    start_tag: str
    type_tag: str
    id_tag: str
    title_tags: frozenset[str]
    year_tags: frozenset[str]  # of which one must repeat too, for two titles to count as two works
    prose_tags: frozenset[str]  # whose values may have several paragraphs
    end_tag: str = ""
    needs_end: bool = False  # whether a last entry without the end tag counts as cut short
    leading_tags: frozenset[str] = frozenset()  # that belong to an entry even if they stand just above its start tag
    list_tags: frozenset[str] = frozenset()  # an untagged line after one of these is another value
    one_line_tags: frozenset[str] = frozenset()  # and after one of these it is a value of `note_tag`
    note_tag: str = ""
    seam: re.Pattern[str] | None = None  # ends where a start tag stands within a line, as it may in joined files
    starts_entry: Callable[[str, Draft], bool] | None = None  # whether another tag than `start_tag` starts one


def read_tagged(source: Source, syntax: Syntax, build: Callable[[Original], Record]) -> Iterator[Entry | Damage]:
    """Yield the entries of a file of tagged lines. `build` makes the record of each."""
    strays: list[int] = []
    yield from source.build_originals(build, _cut_originals(source, syntax, strays))
    if strays:
        message = f"{source.name}:{strays[0]}: skipped this tagged line, and any others outside a record"
        warnings.warn(message, EcrfWarning, stacklevel=1)


def _cut_originals(source: Source, syntax: Syntax, strays: list[int]) -> Iterator[tuple[int, int, Original] | Damage]:
    """Yield each entry's number, line and original. The first tagged line outside an entry is noted in `strays`."""
    number = 0
    for draft, is_last in _split_entries(source, syntax):
        if not _is_entry(draft, syntax):
            strays += [] if strays else [draft.line]
            continue
        number += 1
        original = _make_original(draft, syntax)
        if is_last and syntax.needs_end:
            yield source.make_damage(draft.line, f"the file ends before the record's {syntax.end_tag}; export it again")
        elif _holds_two_works(original, syntax):
            remedy = f"start each work with a {syntax.start_tag} line"
            yield source.make_damage(draft.line, f"the record has the titles of two works; {remedy}")
        else:
            yield number, draft.line, original
    if not number:
        raise InputError(
            f"{source.name}: there is no {syntax.name} record in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )


def is_indented(line: str, opening: str) -> bool:
    """Whether `line` stands further right than its entry's opening line, as the rest of a long value does."""
    if not (opening and line[:1].isspace()):
        return False
    return len(line) - len(line.lstrip()) > len(opening) - len(opening.lstrip()) + 1


def _split_entries(source: Source, syntax: Syntax) -> Iterator[tuple[Draft, bool]]:
    """Yield each run of tagged lines, and whether the file's end cut it off. Untagged text between runs is skipped."""
    draft, split_tag, start_tag, end_tag = Draft(), syntax.split_tag, syntax.start_tag, syntax.end_tag
    for number, text in _read_lines(source, syntax):
        tag, value = split_tag(text, draft.opening)
        if tag and tag == end_tag:
            draft.is_closed = True
            if draft.values:
                yield draft, False
            draft = Draft()
            continue
        if not (tag or draft.values):
            continue
        may_start = tag and draft.values and (tag == start_tag or syntax.starts_entry)
        if may_start and _starts_entry(tag, draft, syntax):
            yield draft, False
            draft = Draft()
        if not draft.values:
            draft.line, draft.opening = number, text
        draft.length += len(text) + 1
        if draft.length > MAX_ENTRY_CHARACTERS:
            source.check_length(draft.length, draft.line)
        if not tag:
            draft.loose.append(value.strip())
            continue
        if tag == start_tag:
            draft.opening = text
        if draft.values and "" not in draft.loose:
            draft.is_dense = True
        if draft.loose:
            _attach_loose_lines(draft, syntax)
        draft.values.append((tag, [value]))
        draft.tags.add(tag)
    if draft.values:
        yield draft, True


def _read_lines(source: Source, syntax: Syntax) -> Iterator[tuple[int, str]]:
    """Yield (number, text) for each line, and for each half of a line in which two files were joined."""
    for number, text in enumerate(source.lines(), 1):
        if "\x1b" in text:
            text = strip_terminal_codes(text)
        if syntax.start_tag in text and syntax.seam and (seam := syntax.seam.search(text)):
            yield number, text[: seam.end()]
            text = text[seam.end() :]
        if "`" not in text or not is_code_fence(text):
            yield number, text


def _starts_entry(tag: str, draft: Draft, syntax: Syntax) -> bool:
    if syntax.starts_entry:
        return syntax.starts_entry(tag, draft)
    return tag in draft.tags or bool(draft.loose) or draft.tags.isdisjoint(syntax.leading_tags)


def _is_entry(draft: Draft, syntax: Syntax) -> bool:
    """Whether a run of tagged lines is an entry, rather than a remark before, between or after the entries."""
    if syntax.start_tag in draft.tags:
        return True
    if draft.is_closed:
        return not draft.tags.isdisjoint(syntax.leading_tags)
    has_title = not draft.tags.isdisjoint(syntax.title_tags)
    return len(draft.tags & syntax.leading_tags) > 1 or (has_title and not syntax.end_tag)


def _attach_loose_lines(draft: Draft, syntax: Syntax) -> None:
    """Make the untagged lines part of the value above them, or further values."""
    for text in filter(None, draft.loose):
        tag, lines = draft.values[-1]
        if tag in syntax.list_tags:
            draft.values.append((tag, [text]))
        elif tag in syntax.one_line_tags:
            draft.values.append((syntax.note_tag, [text]))
        else:
            lines.append(text)
    draft.loose.clear()


def _make_original(draft: Draft, syntax: Syntax) -> Original:
    if not draft.is_closed:  # Its last untagged lines may be text between the entries.
        if "" in draft.loose and draft.values[-1][0] not in syntax.prose_tags:
            del draft.loose[draft.loose.index("") :]
        draft.loose = [text for text in draft.loose if not _ENTRY_NUMBER.fullmatch(text)]
    _attach_loose_lines(draft, syntax)
    values = [(tag, text) for tag, lines in draft.values if (text := clean_text(" ".join(lines)))]
    first = dict(reversed(values))
    fields = tuple([pair for pair in values if pair[0] != syntax.type_tag])
    return Original(syntax.format, first.get(syntax.type_tag, ""), first.get(syntax.id_tag, ""), fields)


def _holds_two_works(original: Original, syntax: Syntax) -> bool:
    tags = [tag for tag, _ in original.fields]
    return sum(map(tags.count, syntax.title_tags)) > 1 and max(map(tags.count, syntax.year_tags), default=2) > 1
