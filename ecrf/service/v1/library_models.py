"""The requests and answers of the library's routes."""

from typing import Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, Field, StrictBool, StrictInt

from ecrf.api.serving.browsing import Query
from ecrf.api.serving.rendering import FORMATS
from ecrf.dict_types import CitedDict
from ecrf.service.v1.models import Answer, ObjectModel, make_choice

_Counts = dict[str, int]
_ONE_PER_LINE = "Whether each line of a text is one block."
_SOURCE = "A source as the answers name it, such as `upload:5d41402abc4b2a76/export.ris`."


class Reading(BaseModel, extra="forbid"):
    """How documents and texts are read."""

    kind: str = Field("citation", description="What to extract. Only `citation` takes exports too.")
    one_per_line: bool = Field(False, description=_ONE_PER_LINE)


class Files(Reading):
    """Files to add."""

    files: list[UploadFile] = Field(description="Exports such as RIS, BibTeX or Excel, documents, and reference lists.")
    encoding: str = Field("", description="The files' encoding, such as `cp1252`. By default it is detected.")


class Text(Reading):
    """A text to add."""

    text: str = Field(description="References as they are printed, or an export such as BibTeX.")
    one_per_line: StrictBool = Field(False, description=_ONE_PER_LINE)  # JSON has booleans, as a form has not.
    name: str = Field("pasted text", max_length=200, description="What its source is called.")


class Account(BaseModel):
    """What became of one file. Each of its `entries` is `new`, `joined` or `known`."""

    name: str
    source: str | None = Field(description="Under which its content is stored, or null if none is.")
    format: str | None = Field(description="Of an export. It is null for a document or a text.")
    entries: int = Field(description="Those that could be read.")
    new: int = Field(description="Each started an object.")
    joined: int = Field(description="Each joined the object of another entry.")
    known: int = Field(description="They had been stored before, from the same content.")
    failed: int = Field(description="The number of errors.")
    errors: list[str] = Field(description="The first 100, each with its line if it has one.")
    namesakes: list[str] = Field(description="Other sources with this name. If this replaces one, remove that source.")


class Stored(Answer):
    """An account of each file, in order."""

    files: list[Account]


class Search(BaseModel, extra="forbid"):
    """Words and filters, all of which an object must pass."""

    kind: str = Field(
        "", description="Such as `paper` or `person`. By default papers, or products if it has no others."
    )
    q: str = Field("", max_length=2000, description="Words of the record. The last may be unfinished.")
    years: str = Field("", description="Such as `1999`, `1990-1999`, `1990-` or `-1999`.")
    type: str = Field("", max_length=200, description="A paper's CSL type, such as `book`.")
    source: list[str] = Field([], max_length=100, description=f"{_SOURCE} Of several, one is enough.")
    only: Literal["", "imported"] = Field("", description="With `imported`, works that were only parsed are left out.")

    def to_query(self) -> Query:
        return Query(self.kind or None, self.q, self.years, self.type, tuple(self.source), bool(self.only))


class Listing(Search):
    """A search, and the page that is wanted."""

    after: str = Field("", description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=1000)


class Page(Answer):
    """Objects with a close title first, then those with the whole words, each group with the newest first."""

    objects: list[ObjectModel]
    next: str | None = Field(description="To give as `after`, if there are more.")
    total: int | None = Field(description="It is null after the first page, or if a large library lacks an index.")
    approximate: bool = Field(description="Whether nothing has all the words, so that these only have similar titles.")


class Export(Search):
    """What to export: the objects with the `ids`, or else all that the search finds."""

    format: Annotated[str, make_choice(FORMATS)] = "jsonl"
    ids: list[StrictInt] = []
    name_sources: StrictBool = Field(False, description="Name the files that each object came from.")


class Detail(Answer):
    """One object, with its mentions, provenance, edits and links."""

    object: ObjectModel


class Edit(BaseModel, extra="forbid"):
    """Values that outrank every mention."""

    fields: dict[str, Any] = Field(
        description="By a name such as `title`, `year` or `custom.NAME`: text, CSL-JSON, or null to clear the field.",
        examples=[{"year": 1984, "author": "Reed, Ann; Lind, Bo"}],
    )


class Removal(BaseModel, extra="forbid"):
    """What to remove."""

    ids: list[StrictInt] = Field([], description="Objects, which go with all their mentions.")
    sources: list[str] = Field([], description=f"{_SOURCE} An object that other sources mention too stays.")
    mentions: StrictInt | None = Field(None, description="If given, the objects of `ids` must hold just so many.")


class Removed(Answer):
    """The numbers that were removed."""

    objects: int
    mentions: int


class Overview(Answer):
    """The numbers of objects: of each kind, and of one `kind` by source, type and year."""

    kind: str
    kinds: _Counts
    columns: list[str] = Field(description="The kind's attributes. A paper, being a CSL item, has none.")
    formats: list[str] = Field(description="In which the kind can be exported.")
    needs_index: bool = Field(description="If so, a very large library leaves `sources`, `types` and `years` empty.")
    has_older_format: bool = Field(description="If so, any change migrates the library, and so does indexing it.")
    doubtful_pairs: int
    sources: _Counts
    types: _Counts
    years: _Counts


class SourceStats(BaseModel):
    """The mentions from one source."""

    source: str | None
    mentions: int


class Stats(Answer):
    """The counts of `ecrf db stats`."""

    kind: str
    objects: int
    mentions: int
    imported: int
    parsed: int
    merged: int
    doubtful_pairs: int
    split_pairs: int
    sources: list[SourceStats]


class MostCited(Answer):
    """Works, the most cited first."""

    works: list[CitedDict]
