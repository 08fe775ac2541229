"""The types of the dicts that `to_dict` returns. They are imported as seldom as `record_types`, which says why."""

from typing import Any, Generic, Literal, NotRequired

from ecrf.record_types import ProductRecord, RecordT, TypedDict

# Results


class SpanDict(TypedDict):
    """A labelled stretch of the text. Offsets count code points from 0, and exclude `end`."""

    label: str
    start: int
    end: int
    confidence: float


class RunDict(TypedDict):
    """A stretch of one line with one look. A key that has its default value is left out."""

    start: int
    end: int
    box: NotRequired[list[float]]
    font: NotRequired[str]
    raised: NotRequired[bool]
    link: NotRequired[str]
    size: NotRequired[float]
    bold: NotRequired[bool]
    italic: NotRequired[bool]
    colour: NotRequired[int]
    heading: NotRequired[int]
    hidden: NotRequired[bool]


class ResultDict(TypedDict, Generic[RecordT]):
    """One block of text, with its labels and its record."""

    source: str | None
    text: str
    spans: list[SpanDict]
    record: RecordT
    confidence: float
    repeats: NotRequired[int]
    stated: NotRequired[list[str] | Literal[True]]
    object: NotRequired[int | None]
    evidence: NotRequired[list[str]]
    page_size: NotRequired[list[float] | None]
    runs: NotRequired[list[RunDict]]


class LabelScoresDict(TypedDict):
    """One label's scores, from 0 to 1, and the numbers of words and fields that have it."""

    word_accuracy: float
    precision: float
    recall: float
    f1: float
    words: int
    field_f1: float
    fields: int


class FieldDict(TypedDict):
    """A labelled stretch of an example."""

    label: str
    start: int
    end: int


class MistakeDict(TypedDict):
    """An example whose fields a model got wrong."""

    text: str
    origin: str
    expected: list[FieldDict]
    found: list[FieldDict]
    wrong_words: int


class EvaluationDict(TypedDict):
    """A model's scores, from 0 to 1, and its worst mistakes."""

    examples: int
    word_accuracy: float
    instance_accuracy: float
    field_f1: float
    whole_records: float
    labels: dict[str, LabelScoresDict]
    errors: list[MistakeDict]
    wrong_examples: int


# The database


class OriginalDict(TypedDict):
    """An imported entry as its file gave it. Each field is a name and a value."""

    format: str
    type: str
    key: str
    fields: list[list[Any]]


class MentionDict(TypedDict):
    """One description of an object. Without details, it has only `source` and `id`."""

    record: NotRequired[dict[str, Any]]
    source: str | None
    id: str | int
    parsed: NotRequired[bool]
    text: NotRequired[str]
    confidence: NotRequired[float]
    original: NotRequired[OriginalDict | None]
    corrected: NotRequired[bool]


class LinkDict(TypedDict):
    """The object at the other end of a relation."""

    object: int
    kind: str
    record: dict[str, Any]


class ObjectDict(TypedDict):
    """One thing in the world, such as a paper or a person. `provenance`, `edits` and `links` are its details."""

    object: int
    kind: str
    record: dict[str, Any]
    mentions: list[MentionDict]
    provenance: NotRequired[dict[str, list[int]]]
    edits: NotRequired[dict[str, Any]]
    links: NotRequired[dict[str, list[LinkDict]]]


class ReasonDict(TypedDict):
    """One piece of evidence on whether two records describe one object. A positive weight speaks for a match."""

    field: str
    finding: str
    weight: float


class DoubtDict(TypedDict):
    """Two objects that may be one. `mentions` numbers the mention of each that the reasons speak of."""

    objects: list[int]
    probability: float
    records: list[dict[str, Any]]
    verdict: str
    mentions: list[int]
    reasons: list[ReasonDict]


class MembershipDict(TypedDict):
    """Why a mention is in its object: it matches another. Both go by their numbers, from 1."""

    mention: int
    matches: int
    probability: float
    reasons: list[ReasonDict]
    by_user: bool


class ExplanationDict(ObjectDict):
    """An object in detail, with the reasons for what it holds and for what it nearly holds."""

    memberships: list[MembershipDict]
    doubts: list[DoubtDict]


class CitationDict(TypedDict):
    """A link of the citation graph. `number` is the reference's place in the citing paper's list."""

    citing: int
    cited: int
    number: int | None
    citing_record: dict[str, Any]
    cited_record: dict[str, Any]


class CitedDict(TypedDict):
    """A work, with the number of papers and lists that cite it."""

    object: int
    citations: int
    record: dict[str, Any]


class ImportedDict(TypedDict):
    """The counts of one import."""

    entries: int
    new_mentions: int
    new_objects: int
    damaged: int
    updated: int


MergeDict = TypedDict("MergeDict", {"object": int, "from": list[int]})


class SplitDict(TypedDict):
    """A former object, and those that now hold its mentions."""

    object: int
    into: list[int]


class RematchDict(TypedDict):
    """The objects that deciding a database afresh has changed, or that a user should check."""

    merged: list[MergeDict]
    split: list[SplitDict]
    disputed: list[int]


class DecisionDict(TypedDict):
    """A user's `merge`, `keep apart`, `split` or `settle`.

    `objects` are those that it was about, and `regrouped` those that gained or lost mentions by it. `can_undo` is false
    while later changes stand in the way, and once it is undone.
    """

    number: int
    kind: str
    action: str
    objects: list[int]
    regrouped: list[int]
    can_undo: bool


class SourceTotalDict(TypedDict):
    """The records of one imported file, and the number of works that no other has."""

    source: str | None
    records: int
    only_here: int


class PrismaDict(TypedDict):
    """A library's imported records: those identified, those removed as duplicates, and those left to screen.

    `by_user` counts the duplicates that a person has merged. `doubts` and `versions` count pairs of the records that
    are left. `parsed` counts the references and first pages that the library also holds, which no other count includes.
    """

    sources: list[SourceTotalDict]
    records: int
    duplicates: int
    by_user: int
    left: int
    doubts: int
    versions: int
    parsed: int


class SourceCountDict(TypedDict):
    """What one file added to a search. `failure` is empty if the whole file could be read."""

    source: str
    records: int
    only_here: int
    damaged: int
    failure: str


class DeduplicatedDict(TypedDict):
    """The works of a search, with the counts that a PRISMA diagram needs. `versions` holds pairs of works' ids."""

    records: int
    duplicates: int
    answered: int
    sources: list[SourceCountDict]
    works: list[ObjectDict]
    doubts: list[DoubtDict]
    versions: list[list[int]]


# Products


class MinedTupleDict(TypedDict):
    """A (feature, value) pair that one page states, with the readable `name` of its attribute."""

    source: str
    feature: str | None
    value: str
    attribute: str
    confidence: float
    important: bool
    section: str | None
    role: str
    name: str | None


class FeatureDict(TypedDict):
    """The tuples of all pages that share an attribute."""

    attribute: str
    name: str | None
    values: dict[str, list[str]]
    important: bool
    importance: float
    reason: str | None
    disagreement: bool
    value: str
    number: float | None
    unit: str | None


class MinedDict(TypedDict):
    """The features of one product. `titles`, `failures` and `duplicates` go by source."""

    tuples: list[MinedTupleDict]
    features: list[FeatureDict]
    titles: dict[str, str]
    failures: dict[str, str]
    duplicates: dict[str, str]
    converged: bool


class OfferDict(TypedDict, total=False):
    """What one page offers."""

    source: str
    sku: str
    gtin: str
    price: str
    currency: str
    availability: str


class ProductFeatureDict(TypedDict, total=False):
    """One attribute of a product. `disagreements` maps a source to its contradicting value."""

    attribute: str
    name: str
    value: str
    number: float
    unit: str
    important: bool
    sources: list[str]
    disagreements: dict[str, str]


class ProductDict(TypedDict):
    """One product, as all of its pages describe it. Empty keys are left out."""

    product: int
    record: NotRequired[ProductRecord]
    offers: NotRequired[list[OfferDict]]
    features: NotRequired[list[ProductFeatureDict]]


class CatalogueDict(TypedDict):
    """The products of a crawl, the pages that show none, and by source the message for what could not be read."""

    products: list[ProductDict]
    skipped: list[str]
    failures: dict[str, str]
