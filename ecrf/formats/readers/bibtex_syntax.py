"""Parses BibTeX's syntax into a stream of entries whose values are still LaTeX and macro names, and writes it.

The text is cut into sections wherever a line starts an entry, and each section is parsed alone. So an unclosed brace
costs only one entry, and no text is read more than a fixed number of times.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ecrf.document.text import strip_terminal_codes
from ecrf.formats.readers.source import Source
from ecrf.formats.readers.values import clean_text
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.text.patterns import lazy

# A field's LaTeX. If it uses a month or an undefined macro, it is a list in which LaTeX and macros' names alternate.
Value = str | list[str]

_MAX_QUOTED_ENTRIES = 8  # lines inside a value that look like the start of an entry
_GAP = r"(?:\s++|%[^\n]*+)*+"
_NAME = r"""[^\s"#%'(),={}@]++"""
_OPENING = r"@[ \t]{0,9}([A-Za-z]{1,40}+)\s{0,9}([{(])"
_SECTION_START = lazy(rf"(?m)^[ \t]{{0,99}}{_OPENING}")
_ANY_START = lazy(_OPENING)
_LOST_AT = r"^[ \t]*+([A-Za-z]++)[ \t]*+\{(?=[^\s,{}]*+\s*+,\s*+[\w-]++\s*+=)"
_BETWEEN_ENTRIES = lazy(rf"(?m)%[^\n]*+|{_OPENING}|^[ \t]*+@([A-Za-z]++)(?!\s{{0,9}}[{{(])|{_LOST_AT}")
_KEY = lazy(rf"{_GAP}([^,={{}}\n]{{0,999}}+)(?:,|\s*+(?=[,}}]))")
_KEY_IN_PARENTHESES = lazy(rf"{_GAP}([^\s,={{}}@]{{0,999}}+)\s*+,")
_FIELD = lazy(rf"({_NAME}(?:[^\S\n]{_NAME}){{0,3}}+)\s*+={_GAP}")
_PIECE = lazy(rf"""\{{([^{{}}]*+)\}}|"([^{{}}"\\]*+)"|({_NAME})""")
_SKIP = lazy(_GAP)
_BETWEEN_FIELDS = lazy(r"(?:[\s,]++|%[^\n]*+)*+")
_BRACE = lazy(r'[{}"]')
_UNESCAPED_BRACE = lazy(r'\\[\\{}]|[{}"]')
_CONTROL_CHARACTER = lazy(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_NOT_IN_NAME = lazy(r"[\s\x00-\x1f\x7f-\x9f]")
_ESCAPED_BRACE = lazy(r"\\\\|\\([{}])")
_STRAY_FIELD = lazy(rf"""[\s,]*+{_NAME}\s*+=\s*+[{{"0-9]""")


class Piece(NamedTuple):
    """One operand of `#` in a value: literal text, or the name of a macro."""

    text: str
    is_macro: bool


class RawEntry(NamedTuple):
    """An entry as it is written, before macros are expanded."""

    type: str  # in lower case; "string" for macros, and "preamble", whose one field has no name
    key: str
    fields: list[tuple[str, list[Piece]]]  # names in lower case
    line: int


class SyntaxFault(NamedTuple):
    """An entry that could not be parsed."""

    problem: str
    line: int


class _Malformed(Exception):
    """Abandons an entry. The arguments are the problem and its position in the section."""


def parse_entries(source: Source) -> Iterator[RawEntry | SyntaxFault]:
    """Yield each entry of a file, or its fault. Comments are left out."""
    sections = source.split(_SECTION_START)
    ahead: deque[tuple[int, str]] = deque()
    may_skip_comments = True
    while section := ahead.popleft() if ahead else next(sections, None):
        line, text = section
        items = list(parse_section(text, line))
        if items and isinstance(items[-1], RawEntry) and items[-1].type == "comment":  # it contains whole entries
            if may_skip_comments:
                may_skip_comments = _skip_comment(text, ahead, sections)
        elif any(isinstance(item, SyntaxFault) for item in items) and not text.rstrip().endswith(("}", ")")):
            # The entry looks unfinished, so the next section may be part of one of its values. Try joining them.
            ahead.extend(islice(sections, max(0, _MAX_QUOTED_ENTRIES - len(ahead))))
            for count, (_, next_text) in enumerate(islice(ahead, _MAX_QUOTED_ENTRIES), 1):
                text += next_text
                joined = list(parse_section(text, line))
                if not any(isinstance(item, SyntaxFault) for item in joined):
                    items = joined
                    for _ in range(count):
                        ahead.popleft()
                    break
        yield from (item for item in items if isinstance(item, SyntaxFault) or item.type != "comment")


def _skip_comment(text: str, ahead: deque[tuple[int, str]], sections: Iterator[tuple[int, str]]) -> bool:
    """Consume the sections inside an open @comment. If it never closes, put them back in `ahead` and return False."""
    depth, skipped = text.count("{") - text.count("}"), []
    while depth > 0 and (section := ahead.popleft() if ahead else next(sections, None)):
        skipped.append(section)
        depth += section[1].count("{") - section[1].count("}")
    if depth > 0:
        ahead.extend(skipped)
    return depth <= 0


def parse_section(text: str, line: int) -> Iterator[RawEntry | SyntaxFault]:
    """Yield the entries of a section that starts on `line`. A @comment is yielded only if it is left open."""
    position = counted_to = 0
    after_fault = False  # if so, an entry must end before the next one starts, even within a line
    while start := _BETWEEN_ENTRIES.search(text, position):
        position = start.end()
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        if start[3] and csl_type(start[3]):
            yield SyntaxFault(f"no brace follows @{start[3]}; add one before the entry's key", line)
        if start[4] and csl_type(start[4]):
            yield SyntaxFault(f"no @ stands before {start[4]}; add one, or put the entry in a @comment", line)
        if not start[1]:
            continue
        entry_type, closer = start[1].lower(), "}" if start[2] == "{" else ")"
        following = _ANY_START.search(text, position)
        next_start = following.start() if following else len(text)
        limit = next_start if after_fault else len(text)
        if entry_type == "comment":
            try:
                position = _find_closer(text, position, limit, "}") + 1 if closer == "}" else position
            except _Malformed:
                after_fault = True
                if not following:
                    yield RawEntry(entry_type, "", [], line)
            continue
        if not csl_type(entry_type) and entry_type != "preamble" and text[start.start() - 1 : start.start()].isalnum():
            continue  # a remark such as "ask ann@example (she has it)"
        try:
            if entry_type == "preamble":
                pieces, position = _parse_preamble(text, position, limit, closer)
                yield RawEntry(entry_type, "", [("", pieces)], line)
                continue
            try:
                key, fields, position = _parse_entry(text, position, limit, closer, entry_type != "string")
            except _Malformed:  # BibTeX counts every brace, but some programs write a lone "\{"
                key, fields, position = _parse_entry(
                    text, position, next_start, closer, entry_type != "string", escapes=True
                )
                after_fault = True
            yield RawEntry(entry_type, key, fields, line)
        except _Malformed as fault:
            problem, fault_position = fault.args
            fault_line = line + text.count("\n", counted_to, fault_position)
            place = f" (line {fault_line})" if fault_line > line else ""
            yield SyntaxFault(f"{problem}{place}; mend the entry or remove it", line)
            position, after_fault = next_start, True


def _parse_preamble(text: str, position: int, limit: int, closer: str) -> tuple[list[Piece], int]:
    """Parse the value of a @preamble, whose quotes may have been forgotten. Returns its pieces and its end."""
    start = _skip_gap(text, position, limit)
    if closer == "}" and text.startswith("\\", start):
        end = _find_closer(text, start, limit, "}")
        return [Piece(text[start:end], False)], end + 1
    pieces, end = _parse_value(text, start, limit, False)
    if not text.startswith(closer, end, limit):
        raise _Malformed("the preamble has an unmatched brace or quote", position)
    return pieces, end + 1


def _parse_entry(
    text: str, position: int, limit: int, closer: str, has_key: bool, escapes: bool = False
) -> tuple[str, list[tuple[str, list[Piece]]], int]:
    """Parse the entry whose opening brace is just before `position`. Returns its key, its fields and its end."""
    start, key, fields = position, "", []
    if has_key and (match := (_KEY if closer == "}" else _KEY_IN_PARENTHESES).match(text, position, limit)):
        key, position = match[1].strip(), match.end()
    while (position := _skip_gap(text, position, limit, _BETWEEN_FIELDS)) < limit and text[position] != closer:
        if not (field := _FIELD.match(text, position, limit)):
            raise _Malformed("a field's name and = are missing", position)
        pieces, position = _parse_value(text, field.end(), limit, escapes)
        if position < limit and text[position] not in (",", closer):
            raise _Malformed(f"{field[1][:40]!r} lacks its comma, or has an unmatched brace or quote", field.end())
        fields.append((field[1].lower(), pieces))
    if position >= limit:
        raise _Malformed(f"a closing {'brace' if closer == '}' else 'parenthesis'} is missing", start)
    if _STRAY_FIELD.match(text, position + 1, limit):
        raise _Malformed("a brace closes the entry before its last field", position)
    return key, fields, position + 1


def _parse_value(text: str, position: int, limit: int, escapes: bool) -> tuple[list[Piece], int]:
    """Parse a value. Returns the pieces that `#` joins, and the position after the white space that follows them."""
    pieces: list[Piece] = []
    while True:
        if (match := _PIECE.match(text, position, limit)) and not (escapes and match[1]):
            piece = Piece(match[match.lastindex or 0], match[3] is not None and not match[3].isdecimal())
            position = match.end()
        elif text.startswith(("{", '"'), position, limit):
            end = _find_closer(text, position + 1, limit, "}" if text[position] == "{" else '"', escapes)
            piece, position = Piece(text[position + 1 : end], False), end + 1
        else:
            return pieces, position  # "volume = ," has no value
        pieces.append(piece)
        if not text.startswith("#", position := _skip_gap(text, position, limit), limit):
            return pieces, position
        position = _skip_gap(text, position + 1, limit)


def _skip_gap(text: str, position: int, limit: int, gap: re.Pattern[str] = _SKIP) -> int:
    """Return the position after the white space and comments at `position`."""
    return gap.match(text, position, limit).end()  # type: ignore[union-attr]  # it always matches


def _find_closer(text: str, position: int, limit: int, closer: str, escapes: bool = False) -> int:
    """Find the brace or quote that ends a value. With `escapes`, a brace after a backslash is text."""
    depth = 0
    for mark in (_UNESCAPED_BRACE if escapes else _BRACE).finditer(text, position, limit):
        if depth == 0 and mark[0] == closer and not (closer == '"' and text[mark.start() - 1] == "\\"):
            return mark.start()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth < 0:
            break
    raise _Malformed("a brace or quote is not closed", position)


def to_value(pieces: list[Piece]) -> Value:
    """Return expanded pieces as an `Original` holds them. Only control characters are removed."""
    value = [""]
    for text, is_macro in pieces:
        if is_macro:
            value += [clean_text(text), ""]
        else:
            value[-1] = text if text.isprintable() else _CONTROL_CHARACTER.sub("", strip_terminal_codes(text))
    return value if len(value) > 1 else value[0]


def format_entry(entry_type: str, key: str, fields: Iterable[tuple[str, Value]]) -> str:
    """Write an entry. White space in a field's name, at which BibTeX programs stop, becomes an underscore."""
    lines = "".join(f"  {format_field_name(name)} = {format_value(value)},\n" for name, value in fields)
    return f"@{entry_type}{{{key},\n{lines}}}"


def format_field_name(name: str) -> str:
    return name if name.isalpha() else _NOT_IN_NAME.sub("_", name)


def format_value(value: Value) -> str:
    """Write a value: its LaTeX in braces, and its macros bare."""
    if isinstance(value, str):
        return f"{{{_balance_braces(value)}}}"
    return " # ".join(piece if index % 2 else format_value(piece) for index, piece in enumerate(value) if piece)


def _balance_braces(latex: str) -> str:
    """Spell out "\\{" and "\\}" if one stands alone, because BibTeX counts it even after its backslash."""
    if "\\{" not in latex and "\\}" not in latex:
        return latex
    with suppress(_Malformed):
        if _find_closer(latex + "}", 0, len(latex) + 1, "}") == len(latex):
            return latex
    spelled = {"{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    return _ESCAPED_BRACE.sub(lambda match: spelled.get(match[1], match[0]), latex)
