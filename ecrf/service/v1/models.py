"""The types that several routes share, for the OpenAPI description.

Results, objects and products are described by the library's own types, in `ecrf.dict_types`. An answer is not checked
against its model when it is sent, since that would take longer than making it. The tests do so.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, Field, GetPydanticSchema, with_config
from pydantic_core import core_schema
from typing_extensions import TypedDict

from ecrf.dict_types import ObjectDict, ResultDict
from ecrf.record_types import CslItem, HeaderRecord, OfferRecord, PersonRecord

ObjectModel = ObjectDict
_Record = CslItem | HeaderRecord | PersonRecord | OfferRecord | dict[str, list[str]]
_Warnings = Annotated[list[str], Field(description="A line for each input that was set aside or is doubtful.")]
_RESULT: dict[str, Any] = {
    "source": "list.txt",
    "text": "Jones, A. (1999). Sugar.",
    "spans": [
        {"label": "author", "start": 0, "end": 9, "confidence": 0.99},
        {"label": "date", "start": 11, "end": 15, "confidence": 0.99},
        {"label": "title", "start": 18, "end": 23, "confidence": 0.97},
    ],
    "record": {
        "type": "book",
        "author": [{"family": "Jones", "given": "A."}],
        "issued": {"date-parts": [[1999]]},
        "title": "Sugar",
    },
    "confidence": 0.97,
}


@with_config(json_schema_extra={"examples": [_RESULT]})
class ResultModel(ResultDict[_Record]):
    """One block of text, with its labels and its record: a line of `ecrf extract -f jsonl`.

    The record is a `CslItem` for a citation, a `HeaderRecord` for a header, a `PersonRecord` for a homepage and an
    `OfferRecord` for a product. A kind of your own has a list of strings for each attribute.
    """

    record: _Record  # Pydantic does not fill in the type variable of a base.


class Answer(BaseModel):
    """The base of a JSON answer."""

    warnings: _Warnings


class Messages(TypedDict):
    """The last keys of an answer that is given even if some of the input cannot be read."""

    errors: Annotated[list[str], Field(description="A line for each file, text or entry that could not be read.")]
    warnings: _Warnings


def make_choice(names: Iterable[str]) -> GetPydanticSchema:
    """Return what limits an annotated string to names that only a table of the library knows."""
    literal = core_schema.literal_schema(list(names))
    return GetPydanticSchema(lambda annotation, handler: literal)
