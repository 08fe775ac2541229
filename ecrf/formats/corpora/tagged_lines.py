"""Reads Cora's format, which has one example on each line: `<author> A. Cau. </author> <title> ... </title>`."""

import re
import warnings
from collections.abc import Iterable

from ecrf.datatypes import Example
from ecrf.errors import EcrfWarning, InputError
from ecrf.formats.corpora.pieces import Piece, join_pieces

_TAG = re.compile(r"<(/?)([^\W\d][\w-]*)(?:>|\s*$)")  # a line may have lost its last ">"
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
# Published corpora leave a tag open on a few lines in a hundred. More than that is a malformed file.
_MAX_SHARE_LEFT_OPEN = 0.04


def read_tagged_lines(lines: Iterable[tuple[int, str]], name: str) -> list[Example]:
    """Read an example from each (number, line) of the file `name`. A few unclosed tags only give a warning."""
    examples: list[Example] = []
    left_open: list[tuple[int, str]] = []  # (line number, label)
    for number, line in lines:
        origin = f"{name}:{number}"
        pieces, unclosed = _split_at_tags(_LINE_BREAK.sub(" ", line), origin)
        if unclosed:
            left_open.append((number, unclosed))
        examples.append(join_pieces(pieces, origin))
    if left_open:
        number, label = left_open[0]
        fault = f"{name}:{number}: <{label}> is not closed"
        if len(left_open) > _MAX_SHARE_LEFT_OPEN * len(examples):
            raise InputError(f"{fault}; add </{label}>")
        others = ", ".join(str(number) for number, _ in left_open[1:11]) + (", ..." if len(left_open) > 11 else "")
        likewise = f" (likewise on line {others})" if others else ""
        warnings.warn(f"{fault}{likewise}; it was taken to end at the next tag", EcrfWarning, stacklevel=3)
    return examples


def _split_at_tags(line: str, origin: str) -> tuple[list[Piece], str | None]:
    """Split a line at its tags. Returns its pieces, and the first label that was not closed, if any."""
    pieces: list[Piece] = []
    label: str | None = None
    unclosed: str | None = None
    position = 0
    for tag in _TAG.finditer(line):
        pieces.append((label, line[position : tag.start()]))
        position = tag.end()
        if not tag[1]:
            unclosed = unclosed or label
            label = None if tag[2] == label else tag[2]  # "<date> 2000 <date>" lacks only the slash
        elif label is not None and tag[2].lower() == label.lower():
            label = None
        else:
            expected = f"write </{label}>" if label else f"add <{tag[2]}> before it"
            raise InputError(f"{origin}: </{tag[2]}> closes a tag that is not open; {expected}")
    if not pieces:
        raise InputError(
            f"{origin}: the line has no tags such as <title> ... </title>; "
            "a corpus is tagged XML, tagged lines or JSON Lines of spans"
        )
    pieces.append((label, line[position:]))
    return [(name, _ENTITY.sub(lambda match: _ENTITIES[match[1]], text)) for name, text in pieces], unclosed or label
