"""The two forms in which routes answer with records: JSON that lists the errors, or a file in an output format.

A file has no place for errors. So it is sent only if there are none, or if the client has asked for a partial one.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from fastapi import Response, UploadFile
from pydantic import BaseModel, Field

from ecrf.api.naming import name_apart
from ecrf.api.serving.rendering import MEDIA_TYPES, Rendered
from ecrf.errors import EcrfError
from ecrf.service.answers import encode_json
from ecrf.service.routing import open_upload
from ecrf.service.state import reword

PARTIAL_REMEDY = "to get the rest, add partial=true to the query"
_ERRORS_IN_MESSAGE = 5
_HEADER_CHARACTERS = 1500  # of each of the two; a proxy may allow all headers together only 4 kB
_MESSAGE_CHARACTERS = 500  # in a header
_HEADERS = {
    f"Ecrf-{name}": {
        "description": f"With `format`: the {name.lower()} as a JSON array, if any. A long one ends in `and N more`.",
        "schema": {"type": "string"},
    }
    for name in ("Errors", "Warnings")
}


class Output(BaseModel, extra="forbid"):  # A field of the body that is put in the query must not go unnoticed.
    """The base of a route's query, which says what to answer with."""

    partial: bool = Field(
        default=False,
        description="Send the `format` even if some input cannot be read. The errors are then in a header.",
    )


def describe_output(formats: Iterable[str]) -> dict[int | str, dict[str, Any]]:
    """Return the `responses` of a route that answers with JSON or in one of these formats."""
    content = {MEDIA_TYPES[name]: {"schema": {"type": "array" if name == "csl" else "string"}} for name in formats}
    return {200: {"description": "JSON, or else a file in the `format`.", "content": content, "headers": _HEADERS}}


def open_uploads(files: Sequence[UploadFile]) -> list[tuple[BinaryIO, str]]:
    """Return uploads as the library takes them, under names that all differ."""
    opened = list(map(open_upload, files))
    names = name_apart([name for _, name in opened])
    return [(stream, name) for (stream, _), name in zip(opened, names, strict=True)]


def join_errors(errors: Sequence[EcrfError], remark: str = "") -> EcrfError:
    """Make one error of several, with the class, and so the status, of the first."""
    messages = list(map(reword, errors[:_ERRORS_IN_MESSAGE]))
    if more := len(errors) - len(messages):
        messages.append(f"and {more:,} more")
    return type(errors[0])(" | ".join([*messages, remark] if remark else messages))


def answer_members(members: bytes, errors: Sequence[EcrfError], warnings: Sequence[str]) -> Response:
    """Answer with a JSON object: its first members, which are encoded already, and then the errors and warnings."""
    messages = encode_json({"errors": list(map(reword, errors)), "warnings": warnings})
    return Response(b"{%b, %b" % (members, messages[1:]), media_type="application/json")


def join_lines(key: str, lines: Rendered) -> bytes:
    """Turn JSON Lines into one member of an object, without decoding them. No line holds a raw line feed."""
    return b'"%b": [%b]' % (key.encode(), lines.content[:-1].replace(b"\n", b", "))


def answer_file(
    file: Rendered, stem: str, errors: Sequence[EcrfError], warnings: Sequence[str], *, partial: bool
) -> Response:
    """Answer with a file to save, unless there are errors that the client has not accepted."""
    if errors and not partial:
        raise join_errors(errors, PARTIAL_REMEDY)
    headers = {"Content-Disposition": f'attachment; filename="{stem}{file.extension}"'}
    for name, messages in ("Ecrf-Errors", errors), ("Ecrf-Warnings", warnings):
        if messages:
            headers[name] = _encode_header(messages)
    return Response(file.content, headers=headers, media_type=f"{file.media_type}; charset=utf-8")


def _encode_header(messages: Sequence[object]) -> str:
    """Write as many messages as a header has room for, as JSON in ASCII."""
    kept: list[str] = []
    for message in (reword(each)[:_MESSAGE_CHARACTERS] for each in messages):
        if len(json.dumps([*kept, message])) > _HEADER_CHARACTERS:
            return json.dumps([*kept, f"and {len(messages) - len(kept):,} more"])
        kept.append(message)
    return json.dumps(kept)
