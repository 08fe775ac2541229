"""A kind's TOML file."""

import os
import re
import tomllib
from collections.abc import Sequence

from ecrf.document.text import read_lines
from ecrf.errors import EcrfError
from ecrf.kinds.custom.definition import Kind, KindError, kind_of
from ecrf.limits import MAX_KEY_PARTS, MAX_KIND_CHARACTERS

_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_KEY = r"""(?:^|[\[{,.])\s*["']?%s["']?\s*[=.\]]"""
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+){{{MAX_KEY_PARTS}}}""")


def read_kind(path: str | os.PathLike[str]) -> Kind:
    name, lines, size = os.fspath(path), [], 0
    for line in read_lines(path):
        lines.append(line)
        if _LONG_KEY.search(line):
            raise EcrfError(f"{name}:{len(lines)}: a key has over {MAX_KEY_PARTS} parts; write it with fewer dots")
        if (size := size + len(line) + 1) > MAX_KIND_CHARACTERS:
            raise EcrfError(f"{name}: it has more than {MAX_KIND_CHARACTERS:,} characters; shorten its word lists")
    try:
        return kind_of(tomllib.loads("\n".join(lines)))
    except KindError as error:
        raise EcrfError(f"{name}:{_line_of(error.keys, lines)}: {error}") from None
    except (ValueError, RecursionError) as error:
        place = _PLACE.search(str(error))
        number = int(place[1]) if place and place[1] else len(lines)
        cause = _PLACE.sub("", str(error))
        raise EcrfError(f"{name}:{number}: malformed TOML ({cause}); {_remedy(cause, lines[number - 1])}") from None


def _remedy(cause: str, line: str) -> str:
    if "\\" in line:
        return "put a pattern in single quotes, which keep its backslashes"
    if line.startswith("```"):
        return "remove the lines of backticks"
    if "overwrite" in cause or "twice" in cause:
        return "give each name once"
    return 'write name = "value" with straight quotes and plain spaces, and close every quote and bracket'


def _line_of(keys: Sequence[str], lines: Sequence[str]) -> int:
    """The parser keeps no places, so each key is sought from the line of the one that holds it."""
    at = 0
    for key in keys:
        named = re.compile(_KEY % re.escape(key))
        at = next((n for n in range(at, len(lines)) if named.search(lines[n].partition("#")[0])), at)
    return at + 1
