"""Reads a user's kind from a TOML file."""

import os
import re
import tomllib
from collections.abc import Sequence

from ecrf.document.text import read_lines
from ecrf.errors import InputError, LimitError
from ecrf.kinds.custom.definition import Kind, KindFault, build_kind
from ecrf.limits import MAX_KEY_PARTS, MAX_KIND_CHARACTERS

_ERROR_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
# Where a given key stands in a line: at its start, in a table's heading, in an inline table or after a dot.
_KEY = r"""(?:^|[\[{,.])\s*["']?%s["']?\s*[=.\]]"""
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+){{{MAX_KEY_PARTS}}}""")


def read_kind(path: str | os.PathLike[str]) -> Kind:
    """Read a kind's file. Each error names the file, the line and a remedy."""
    name, lines, size = os.fspath(path), [], 0
    for line in read_lines(path):
        lines.append(line)
        if _LONG_KEY.search(line):
            raise LimitError(f"{name}:{len(lines)}: a key has over {MAX_KEY_PARTS} parts; write it with fewer dots")
        if (size := size + len(line) + 1) > MAX_KIND_CHARACTERS:
            raise LimitError(f"{name}: it has more than {MAX_KIND_CHARACTERS:,} characters; shorten its word lists")
    try:
        return build_kind(tomllib.loads("\n".join(lines)))
    except KindFault as error:
        raise type(error)(f"{name}:{_find_line(error.keys, lines)}: {error}") from None
    except (ValueError, RecursionError) as error:
        position = _ERROR_POSITION.search(str(error))
        number = int(position[1]) if position and position[1] else len(lines)
        cause = _ERROR_POSITION.sub("", str(error))
        raise InputError(
            f"{name}:{number}: malformed TOML ({cause}); {_suggest_remedy(cause, lines[number - 1])}"
        ) from None


def _suggest_remedy(cause: str, line: str) -> str:
    """Guess how to mend a line that the TOML parser refused."""
    if "\\" in line:
        return "put a pattern in single quotes, which keep its backslashes"
    if line.startswith("```"):
        return "remove the lines of backticks"
    if "overwrite" in cause or "twice" in cause:
        return "give each name once"
    return 'write name = "value" with straight quotes and plain spaces, and close every quote and bracket'


def _find_line(keys: Sequence[str], lines: Sequence[str]) -> int:
    """Return the line number of a nested entry. tomllib keeps no positions, so each key is sought below its parent."""
    index = 0
    for key in keys:
        key_pattern = re.compile(_KEY % re.escape(key))
        index = next((n for n in range(index, len(lines)) if key_pattern.search(lines[n].partition("#")[0])), index)
    return index + 1
