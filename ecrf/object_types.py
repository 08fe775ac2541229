"""The plain data of a database: objects and their mentions, the reasons for matching, and the counts of changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.datatypes import Record
from ecrf.plain import copy_plain

if TYPE_CHECKING:
    from ecrf import dict_types as dicts


class Original(NamedTuple):
    """An imported entry as its file gave it, so that an export to the same format can give it back."""

    format: str  # as `ecrf db import --from` names it
    type: str  # in the format's own words, such as "inbook" or "JOUR"; "" if there is none
    key: str  # its citation key or id; "" if there is none
    fields: tuple[tuple[str, Any], ...]  # (name, value) in order, with repeats; a value is text, or JSON from JSON
    declarations: tuple[str, ...] = ()  # the text of what goes with it but is no entry, such as a BibTeX @preamble

    def to_dict(self) -> "dicts.OriginalDict":
        """Return it as plain JSON data. The declarations are left out, since a whole file shares them."""
        fields = [[name, value if type(value) is str else copy_plain(value)] for name, value in self.fields]
        return {"format": self.format, "type": self.type, "key": self.key, "fields": fields}


@dataclass(frozen=True, slots=True)
class Mention:
    """One description of an object: an imported record, or a block that was parsed."""

    record: Record
    source: str | None  # the path as it was given
    id: str | int  # an imported record's own id, or a block's number in its source
    parsed: bool
    text: str = ""  # the block
    confidence: float = 1.0
    original: Original | None = field(default=None, repr=False)  # None if it was parsed, or stored in format 1
    corrected: bool = field(default=False, repr=False)  # whether a user gave the labels of the block

    def to_dict(self) -> "dicts.MentionDict":
        """Return its fields as plain JSON data."""
        return {
            "record": copy_plain(self.record),
            "source": self.source,
            "id": self.id,
            "parsed": self.parsed,
            "text": self.text,
            "confidence": self.confidence,
            "original": self.original.to_dict() if self.original else None,
            "corrected": self.corrected,
        }


class Link(NamedTuple):
    """The object at the other end of a relation."""

    id: int
    kind: str
    record: Record


@dataclass(frozen=True, slots=True, kw_only=True)
class Object:
    """One thing in the world, such as a paper or a person, with the record that its mentions agree on."""

    id: int
    kind: str
    record: Record
    mentions: tuple[Mention, ...]  # in order of arrival
    provenance: Mapping[str, tuple[int, ...]]  # for each key, the numbers, from 1, of the mentions that give its value
    # By the relation's name as seen from here, such as "cites" or "cited by".
    links: Mapping[str, tuple[Link, ...]] = field(default_factory=dict)
    # The keys of its kind, if each holds a list of strings. There are none for a CSL item.
    columns: tuple[str, ...] = ()
    # What a user has set, by key as in `provenance`. A key that was cleared has None.
    edits: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self, *, details: bool = False) -> "dicts.ObjectDict":
        """Return its line of JSON Lines as plain data. `details` adds whole mentions, provenance, edits and links."""
        row: dicts.ObjectDict = {
            "object": self.id,
            "kind": self.kind,
            "record": copy_plain(self.record),
            "mentions": [
                each.to_dict() if details else {"source": each.source, "id": each.id} for each in self.mentions
            ],
        }
        if details:
            row["provenance"] = {key: list(numbers) for key, numbers in self.provenance.items()}
            row["edits"] = copy_plain(self.edits)
            row["links"] = {
                name: [{"object": link.id, "kind": link.kind, "record": copy_plain(link.record)} for link in links]
                for name, links in self.links.items()
            }
        return row


class Reason(NamedTuple):
    """One piece of evidence on whether two records describe one object."""

    field: str  # what was compared, such as "title" or "pages"
    finding: str  # what was found, in a few words
    weight: float  # what it adds to the log-odds: positive for a match, and negative against


class Verdict(StrEnum):
    """Why two objects are not one."""

    DOUBTFUL = "doubtful"  # They were nearly merged.
    OVERRULED = "overruled"  # Two of their mentions match, but other mentions or a rival object stand in the way.
    DIFFERENT = "different"
    UNRELATED = "unrelated"  # They have too little in common to be compared.
    VERSIONS = "versions"  # of one work
    CITES = "cites"  # They are alike, but one cites the other.
    KEPT_APART = "kept apart"  # by a user


class _ObjectPair(NamedTuple):
    first: Object
    second: Object
    probability: float


class Doubt(_ObjectPair):
    """Two objects that may be one, for a person to review. It is a tuple of the two and that probability."""

    verdict = Verdict.DOUBTFUL
    mentions = (1, 1)  # the number, from 1, of the mention of each object that the reasons speak of
    reasons: tuple[Reason, ...] = ()  # the weightiest first

    def to_dict(self) -> "dicts.DoubtDict":
        """Return its line of `ecrf db review -f jsonl` as plain data."""
        return {
            "objects": [self.first.id, self.second.id],
            "probability": self.probability,
            "records": copy_plain([self.first.record, self.second.record]),
            "verdict": str(self.verdict),
            "mentions": list(self.mentions),
            "reasons": copy_plain(self.reasons),
        }


class Membership(NamedTuple):
    """Why a mention is in its object: it matches another. Both go by their numbers, from 1."""

    mention: int
    matches: int
    probability: float
    reasons: tuple[Reason, ...]  # none if the two records are equal
    by_user: bool = False  # whether a user's merge holds the two together


class Explanation(NamedTuple):
    """An object, with the reasons for what it holds and for what it nearly holds."""

    object: Object
    memberships: tuple[Membership, ...]  # for each mention but the first, in order
    doubts: tuple[Doubt, ...]  # likeliest first; `object` is the first of each

    def to_dict(self) -> "dicts.ExplanationDict":
        """Return its line of `ecrf db show -f jsonl` as plain data."""
        doubts = [doubt.to_dict() for doubt in self.doubts]
        return {**self.object.to_dict(details=True), "memberships": copy_plain(self.memberships), "doubts": doubts}


class Citation(NamedTuple):
    """A link of the citation graph, between the ids of two papers."""

    citing: int
    cited: int
    number: int | None  # of the reference in the citing paper's list
    citing_record: Record
    cited_record: Record

    def to_dict(self) -> "dicts.CitationDict":
        """Return its line of JSON Lines as plain data."""
        row: dicts.CitationDict = copy_plain(self)
        return row


class Cited(NamedTuple):
    """A work, with the number of papers and lists that cite it."""

    work: Object
    citations: int

    def to_dict(self) -> "dicts.CitedDict":
        """Return its line of JSON Lines as plain data."""
        return {"object": self.work.id, "citations": self.citations, "record": copy_plain(self.work.record)}


class _ImportCounts(NamedTuple):
    entries: int  # that could be read
    new_mentions: int  # the entries that were not there already, in any form
    new_objects: int  # the new mentions that joined no other
    damaged: int


class Imported(_ImportCounts):
    """The counts of one import. It is a tuple of the first four."""

    updated = 0  # the entries that replaced their earlier selves

    def to_dict(self) -> "dicts.ImportedDict":
        """Return all five counts by name."""
        row: dicts.ImportedDict = copy_plain(self._asdict() | {"updated": self.updated})
        return row


class Change(NamedTuple):
    """What an edit did to one key of a record. A value that is absent is None."""

    key: str
    old: Any
    new: Any


class Action(StrEnum):
    """What a user has done about duplicates."""

    MERGE = "merge"
    KEEP_APART = "keep apart"
    SPLIT = "split"
    SETTLE = "settle"  # all the answers of a table


class Decision(NamedTuple):
    """A user's merge, split or keeping apart, which can be undone."""

    number: int  # rising, and never used again
    kind: str
    action: Action
    objects: tuple[int, ...]  # those that it was about, by the ids that they had then
    regrouped: tuple[int, ...]  # those that gained or lost mentions by it, which may include others
    can_undo: bool  # false while later changes stand in the way

    def to_dict(self) -> "dicts.DecisionDict":
        """Return its fields as plain JSON data."""
        row: dicts.DecisionDict = copy_plain(self._asdict() | {"action": str(self.action)})
        return row


class SourceTotal(NamedTuple):
    """What one imported file has added to a library."""

    source: str | None
    records: int  # repeated ones included
    only_here: int  # the works that no other imported file has


class PrismaCounts(NamedTuple):
    """The counts of a library's imported entries that a PRISMA flow diagram needs."""

    sources: tuple[SourceTotal, ...]
    records: int  # identified
    duplicates: int  # removed
    by_user: int  # those of the duplicates that a user has merged
    left: int  # to screen
    doubts: int  # the pairs of those that are still in doubt
    versions: int  # the pairs of those that are versions of one work
    parsed: int  # the references and first pages that the library also holds, and that count nowhere else here

    def to_dict(self) -> "dicts.PrismaDict":
        """Return the counts by name."""
        row: dicts.PrismaDict = copy_plain(self)
        return row


class Settled(NamedTuple):
    """The rows of a table of pairs, counted by what became of them."""

    merged: int
    kept_apart: int
    split: int  # Their records had been in one object.
    unchanged: int  # The database agreed already.
    blank: int
    unused: int  # They name a record that the database lacks, or that several objects have.


class Removed(NamedTuple):
    """The counts of one removal."""

    objects: int  # of all kinds
    mentions: int  # those of the objects, and those taken from objects that have others too


class Rematched(NamedTuple):
    """The outcome of deciding a database afresh."""

    merged: int  # the objects that were merged into others
    split: int  # the objects whose mentions no longer all belong together
    # The objects that hold records which differ, and were left whole because a user may have merged them with 0.1.0.
    disputed: tuple[int, ...] = ()


class RematchReport(NamedTuple):
    """The objects that deciding a database afresh has changed, or that a user should check."""

    merged: dict[int, tuple[int, ...]]  # for an object, the former ones whose mentions it now holds
    split: dict[int, tuple[int, ...]]  # for a former object, those that now hold its mentions
    disputed: list[int]  # as in `Rematched`

    def to_dict(self) -> "dicts.RematchDict":
        """Return the line of `ecrf db rematch -f jsonl` as plain data."""
        return {
            "merged": [{"object": id_, "from": list(former)} for id_, former in self.merged.items()],
            "split": [{"object": id_, "into": list(parts)} for id_, parts in self.split.items()],
            "disputed": list(self.disputed),
        }
