"""Reads a request's form under ecrf's limits, and refuses one of which a part would be lost unnoticed."""

from collections.abc import Mapping
from typing import get_args, get_origin

from fastapi import Request
from pydantic.fields import FieldInfo
from python_multipart.multipart import parse_options_header
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.types import Message

from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_REQUEST_BYTES, MAX_REQUEST_FIELDS, MAX_REQUEST_FILES

_LIMITS = {  # by how the parser's message starts
    "Too many files": f"the request has more than {MAX_REQUEST_FILES:,} files",
    "Too many fields": f"the form has more than {MAX_REQUEST_FIELDS:,} fields",
    "Part exceeded": f"a field has more than {MAX_REQUEST_BYTES >> 20:,} MB",
}
_REMEDY = "let the client write the form and its Content-Type, as `curl -F` does"


class FormRequest(Request):
    """A request that notices whether its multipart form reaches the closing boundary, which the parser does not."""

    def __init__(self, request: Request) -> None:
        super().__init__(request.scope, self._receive_and_search)
        self._receive_plainly, self._tail = request.receive, b""
        media_type, options = parse_options_header(request.headers.get("content-type"))
        is_multipart = media_type.lower() == b"multipart/form-data"
        self._awaited = b"--%b--" % options.get(b"boundary", b"") if is_multipart else b""

    async def read_form(self, fields: Mapping[str, FieldInfo]) -> FormData:
        """Parse the form, whose route takes these fields. The request keeps it, for FastAPI to find."""
        try:
            form = await self.form(
                max_files=MAX_REQUEST_FILES, max_fields=MAX_REQUEST_FIELDS, max_part_size=MAX_REQUEST_BYTES
            )
        except HTTPException as error:
            if error.status_code != 400:
                raise
            if limit := next((_LIMITS[start] for start in _LIMITS if error.detail.startswith(start)), None):
                raise LimitError(f"{limit}: send less at a time") from None
            raise InputError(f"the form cannot be read ({error.detail.rstrip('.'):.200}): {_REMEDY}") from None
        except OSError as error:
            raise EcrfError(f"the server cannot hold the upload ({error.strerror}): send less at a time") from None
        if self._awaited:
            await form.close()
            raise InputError(f"the form ends before its closing boundary: {_REMEDY}")
        if name := _find_repeat(form, fields):
            await form.close()
            raise InputError(f"the field `{name}` comes more than once: send one with each request")
        return form

    async def _receive_and_search(self) -> Message:
        message = await self._receive_plainly()
        if self._awaited:
            data = self._tail + message.get("body", b"")
            self._awaited, self._tail = b"" if self._awaited in data else self._awaited, data[-len(self._awaited) :]
        return message


def _find_repeat(form: FormData, fields: Mapping[str, FieldInfo]) -> str | None:
    """Name a field that takes one value and has several. FastAPI would keep the last."""
    single = (field.alias or name for name, field in fields.items() if not _takes_list(field.annotation))
    return next((name for name in single if len(set(form.getlist(name))) > 1), None)


def _takes_list(annotation: object) -> bool:
    """Whether a type is a list, or a union or an annotated type that holds one."""
    return get_origin(annotation) is list or any(map(_takes_list, get_args(annotation)))
