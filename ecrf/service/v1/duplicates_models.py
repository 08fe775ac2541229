"""The requests and answers of the routes for duplicates."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from ecrf.dict_types import DecisionDict, ExplanationDict, PrismaDict, ReasonDict
from ecrf.object_types import Verdict
from ecrf.service.v1.models import Answer, ObjectModel

_Id = Annotated[int, Field(ge=1, strict=True)]  # or `true` would stand for 1
_Seen = Annotated[str, Field(description="A hash of what is shown, to send with a decision.")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt `seen` or `decision` must not go unnoticed.


class _Guarded(_Request):
    seen: str | None = Field(None, description="From the pair or group. If that has changed since, the status is 409.")


class PairRequest(_Guarded):
    """Two objects, by their ids."""

    first: _Id
    second: _Id


class SplitRequest(_Guarded):
    """Some of an object's mentions, but not all."""

    mentions: list[_Id] = Field(min_length=1, description="Their numbers, from 1.")


class UndoRequest(_Request):
    """The decision to take back."""

    decision: _Id | None = Field(None, description="Its number. The default is the latest.")


class Stretch(BaseModel):
    """A piece of a value. It differs if the other value lacks its words in that place."""

    text: str
    differs: bool


class Row(BaseModel):
    """One field of two records, with the reasons that concern it."""

    key: str = Field(description="A record's key, `custom.NAME`, or a reason's field that no key stands for.")
    values: tuple[list[Stretch], list[Stretch]] = Field(description="A record that lacks the field has no stretches.")
    reasons: list[ReasonDict]
    is_main: bool = Field(description="Whether it helps to decide, as keywords and notes seldom do.")


class Pair(BaseModel):
    """Two objects that may be one, with their records side by side."""

    objects: tuple[ObjectModel, ObjectModel]
    probability: float
    verdict: Verdict
    mentions: tuple[int, int] = Field(description="The number of the mention of each that the reasons speak of.")
    reasons: list[ReasonDict]
    rows: list[Row]
    seen: _Seen


class Group(BaseModel):
    """An object that matching has merged, with the two mentions of its least likely match side by side."""

    object: ObjectModel
    probability: float
    mentions: tuple[int, int] = Field(description="The numbers of those two, from 1.")
    parts: tuple[list[int], list[int]] = Field(description="The mentions that go with each, to give to `split`.")
    reasons: list[ReasonDict]
    rows: list[Row]
    seen: _Seen


class _Page(Answer):
    offset: int = Field(description="The place of the first entry in the whole list, from 0.")
    total: int


class PairPage(_Page):
    """Some pairs in doubt, likeliest first."""

    entries: list[Pair]


class GroupPage(_Page):
    """Some automatic merges, the least sure first."""

    entries: list[Group]


class Comparison(Pair, Answer):
    """Any two objects side by side."""


class Explained(ExplanationDict):
    """An object in detail, with the reasons for what it holds and for what it nearly holds."""

    warnings: list[str]


class Decision(DecisionDict):
    """A decision of a user's, with the title or name of its first object. That is empty if the object is gone."""

    title: str


class Decided(Answer):
    """A decision that has been made or undone."""

    decision: Decision


class Changed(Decided):
    """A decision, and the objects as they now are."""

    objects: list[ObjectModel]


class Decisions(Answer):
    """The decisions that have not been undone, the latest first."""

    decisions: list[Decision]


class Prisma(PrismaDict):
    """The counts of the imported records, as `ecrf dedupe` gives them for files.

    `records` were identified, `duplicates` removed, `by_user` of those by a person, and `left` go on to screening.
    `doubts` and `versions` count pairs of those. No other count includes the `parsed` references and first pages.
    """

    warnings: list[str]
