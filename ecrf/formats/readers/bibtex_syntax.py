"""BibTeX's syntax: a file as a stream of entries whose values are still LaTeX and macro names.

The text is cut wherever a line starts an entry, and each block is parsed alone. So an unclosed brace costs one entry,
and no stretch of text is read more than a fixed number of times.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ecrf.formats.readers.source import Source
from ecrf.formats.readers.vocabulary import type_of
from ecrf.text.patterns import lazy

_MOST_QUOTED_ENTRIES = 8  # inside another entry's value, each at the start of a line
_GAP = r"(?:\s++|%[^\n]*+)*+"
_NAME = r"""[^\s"#%'(),={}@]++"""
_OPENING = r"@[ \t]{0,9}([A-Za-z]{1,40}+)\s{0,9}([{(])"
_BLOCK_START = lazy(rf"(?m)^[ \t]{{0,99}}{_OPENING}")
_ANY_START = lazy(_OPENING)
_OUTSIDE = lazy(rf"(?m)%[^\n]*+|{_OPENING}|^[ \t]*+@([A-Za-z]++)")
_KEY = lazy(rf"{_GAP}([^,={{}}\n]{{0,999}}+)(?:,|\s*+(?=[,}}]))")
_KEY_IN_PARENTHESES = lazy(rf"{_GAP}([^\s,={{}}@]{{0,999}}+)\s*+,")
_FIELD = lazy(rf"({_NAME}(?: {_NAME}){{0,3}}+)\s*+={_GAP}")
_PIECE = lazy(rf"""\{{([^{{}}]*+)\}}|"([^{{}}"\\]*+)"|({_NAME})""")
_SKIP = lazy(_GAP)
_BETWEEN_FIELDS = lazy(r"(?:[\s,]++|%[^\n]*+)*+")
_BRACE = lazy(r'[{}"]')
_UNESCAPED_BRACE = lazy(r'\\[\\{}]|[{}"]')
_STRAY_FIELD = lazy(rf"""[\s,]*+{_NAME}\s*+=\s*+[{{"0-9]""")


class Piece(NamedTuple):
    text: str
    is_macro: bool


class RawEntry(NamedTuple):
    type: str  # in lower case; "string" for macros
    key: str
    fields: list[tuple[str, list[Piece]]]  # names in lower case
    line: int


class Fault(NamedTuple):
    problem: str
    line: int


class _Malformed(Exception):
    """(what is wrong, where)"""


def raw_entries(source: Source) -> Iterator[RawEntry | Fault]:
    blocks = source.blocks(_BLOCK_START)
    ahead: deque[tuple[int, str]] = deque()
    may_join = True
    while block := ahead.popleft() if ahead else next(blocks, None):
        line, text = block
        found = list(_parse(text, line))
        if found and isinstance(found[-1], RawEntry) and found[-1].type == "comment":  # open: it holds whole entries
            if may_join:
                may_join = _skip_comment(text, ahead, blocks)
        elif any(isinstance(item, Fault) for item in found) and not text.rstrip().endswith(("}", ")")):
            # The entry does not even look finished, so what cut it short may be a part of one of its values.
            ahead.extend(islice(blocks, max(0, _MOST_QUOTED_ENTRIES - len(ahead))))
            for count, (_, more) in enumerate(islice(ahead, _MOST_QUOTED_ENTRIES), 1):
                text += more
                joined = list(_parse(text, line))
                if not any(isinstance(item, Fault) for item in joined):
                    found = joined
                    for _ in range(count):
                        ahead.popleft()
                    break
        yield from (item for item in found if isinstance(item, Fault) or item.type != "comment")


def _skip_comment(text: str, ahead: deque[tuple[int, str]], blocks: Iterator[tuple[int, str]]) -> bool:
    """Pass the blocks inside an open @comment. If it never closes, they are all left in `ahead`, and False is given."""
    depth, passed = text.count("{") - text.count("}"), []
    while depth > 0 and (block := ahead.popleft() if ahead else next(blocks, None)):
        passed.append(block)
        depth += block[1].count("{") - block[1].count("}")
    if depth > 0:
        ahead.extend(passed)
    return depth <= 0


def _parse(text: str, line: int) -> Iterator[RawEntry | Fault]:
    """The entries of a block. A @comment is yielded only if it is left open."""
    at = counted = 0
    careful = False  # after a fault, an entry must end before the next one starts, even within a line
    while start := _OUTSIDE.search(text, at):
        at = start.end()
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        if start[3] and type_of(start[3]):
            yield Fault(f"no brace follows @{start[3]}; add one before the entry's key", line)
        if not start[1]:
            continue
        entry_type, closer = start[1].lower(), "}" if start[2] == "{" else ")"
        following = _ANY_START.search(text, at)
        next_start = following.start() if following else len(text)
        limit = next_start if careful else len(text)
        if entry_type in ("comment", "preamble"):
            try:
                at = _closing(text, at, limit, "}") + 1 if closer == "}" else at
            except _Malformed:
                careful = True
                if entry_type == "comment" and not following:
                    yield RawEntry(entry_type, "", [], line)
            continue
        if not type_of(entry_type) and text[start.start() - 1 : start.start()].isalnum():
            continue  # a remark such as "ask ann@example (she has it)"
        try:
            try:
                key, fields, at = _entry(text, at, limit, closer, entry_type != "string")
            except _Malformed:  # BibTeX counts every brace, but some programs write a lone "\{"
                key, fields, at = _entry(text, at, next_start, closer, entry_type != "string", escapes=True)
                careful = True
            yield RawEntry(entry_type, key, fields, line)
        except _Malformed as fault:
            problem, where = fault.args
            fault_line = line + text.count("\n", counted, where)
            place = f" (line {fault_line})" if fault_line > line else ""
            yield Fault(f"{problem}{place}; mend the entry or remove it", line)
            at, careful = next_start, True


def _entry(
    text: str, at: int, limit: int, closer: str, has_key: bool, escapes: bool = False
) -> tuple[str, list[tuple[str, list[Piece]]], int]:
    """The key, the fields and the end of the entry whose opening brace is just before `at`."""
    start, key, fields = at, "", []
    if has_key and (match := (_KEY if closer == "}" else _KEY_IN_PARENTHESES).match(text, at, limit)):
        key, at = match[1].strip(), match.end()
    while (at := _skipped(text, at, limit, _BETWEEN_FIELDS)) < limit and text[at] != closer:
        if not (field := _FIELD.match(text, at, limit)):
            raise _Malformed("a field's name and = are missing", at)
        pieces, at = _value(text, field.end(), limit, escapes)
        if at < limit and text[at] not in (",", closer):
            raise _Malformed(f"{field[1][:40]!r} lacks its comma, or has an unmatched brace or quote", field.end())
        fields.append((field[1].lower(), pieces))
    if at >= limit:
        raise _Malformed(f"a closing {'brace' if closer == '}' else 'parenthesis'} is missing", start)
    if _STRAY_FIELD.match(text, at + 1, limit):
        raise _Malformed("a brace closes the entry before its last field", at)
    return key, fields, at + 1


def _value(text: str, at: int, limit: int, escapes: bool) -> tuple[list[Piece], int]:
    """The pieces that # joins, and where the white space after them ends."""
    pieces: list[Piece] = []
    while True:
        if (match := _PIECE.match(text, at, limit)) and not (escapes and match[1]):
            piece = Piece(match[match.lastindex or 0], match[3] is not None and not match[3].isdecimal())
            at = match.end()
        elif text.startswith(("{", '"'), at, limit):
            end = _closing(text, at + 1, limit, "}" if text[at] == "{" else '"', escapes)
            piece, at = Piece(text[at + 1 : end], False), end + 1
        else:
            return pieces, at  # "volume = ," has no value
        pieces.append(piece)
        if not text.startswith("#", at := _skipped(text, at, limit), limit):
            return pieces, at
        at = _skipped(text, at + 1, limit)


def _skipped(text: str, at: int, limit: int, gap: re.Pattern[str] = _SKIP) -> int:
    return gap.match(text, at, limit).end()  # type: ignore[union-attr]  # it matches nothing too


def _closing(text: str, at: int, limit: int, closer: str, escapes: bool = False) -> int:
    """The position of the brace or quote that ends a value. With `escapes`, a brace after a backslash is text."""
    depth = 0
    for mark in (_UNESCAPED_BRACE if escapes else _BRACE).finditer(text, at, limit):
        if depth == 0 and mark[0] == closer and not (closer == '"' and text[mark.start() - 1] == "\\"):
            return mark.start()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth < 0:
            break
    raise _Malformed("a brace or quote is not closed", at)
