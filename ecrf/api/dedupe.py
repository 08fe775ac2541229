"""`ecrf.dedupe`: the exports of a literature search go in, and each work comes out once. No database is made."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import TYPE_CHECKING

from ecrf.api.comparing import SharedComparer
from ecrf.api.folders import list_libraries
from ecrf.api.searches import Search, list_files, list_prepared, read_searches
from ecrf.api.writing import Destination, write_objects, write_rendered
from ecrf.database.clustering import cluster_records
from ecrf.database.lookahead import Lookahead
from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.database.voting import vote
from ecrf.datatypes import Shape
from ecrf.errors import EcrfError, InputError
from ecrf.formats import pair_table
from ecrf.formats.items import name_parts, year_of
from ecrf.formats.pair_table import Pair, PairRow
from ecrf.formats.readers import FORMATS, LibraryFile
from ecrf.formats.writers._json import encode_compact
from ecrf.formats.writers.sources import SourceCount
from ecrf.formats.writers.table import check_format, choose_format
from ecrf.log import Log
from ecrf.object_types import Doubt, Link, Mention, Object, Verdict
from ecrf.parallel.runner import TaskRunner
from ecrf.plain import copy_plain
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.dict_types import DeduplicatedDict

_log = Log(__name__)
_Positions = list[tuple[int, int]]


def dedupe(
    files: Iterable[LibraryFile] | LibraryFile,
    *,
    answers: Iterable[LibraryFile] | LibraryFile | None = None,
    format: str | None = None,
    encoding: str | None = None,
    executor: Executor | int | None = None,
    on_error: Callable[[EcrfError], object] | None = None,
) -> Deduplicated:
    """Read libraries, such as RIS, BibTeX or CSV files, and merge the records that describe one work.

    A file is a path, or a binary stream and its name. A folder stands for the libraries in it. The result does not
    depend on the order of the files or of their records. `answers` is one table from `write_pairs` or several, filled
    in. `format` and `encoding` are those of the files, and are detected by default. `executor`, or a number of
    processes, reads and compares the records.

    With `on_error`, it is given the error of each entry or file that cannot be read, and the rest are used. Without
    it, such an entry gives a warning, and such a file raises `EcrfError`.
    """
    check_formats(format)
    if not (listed := list_libraries(list_files(files, "libraries"), encoding)):
        raise InputError("there are no files to read: give the path of at least one library")
    rows = pair_table.read_pair_table(*list_files([] if answers is None else answers, "tables of pairs"))
    with TaskRunner(executor, None) as runner:
        searches = read_searches(listed, format, encoding, runner, on_error)
        comparer = SharedComparer(runner) if runner.is_parallel else None
        return Deduplicated(searches, rows, Lookahead(list_prepared(searches), comparer))


def check_formats(read: str | None, written: str | None = None) -> None:
    """Refuse a format that has no reader, or one that cannot hold works."""
    if read is not None and read not in FORMATS:
        raise InputError(f"there is no library format {read!r}: use one of {', '.join(FORMATS)}")
    if written is not None:
        check_format(written, Shape.CSL_ITEM, objects=True)


def refuse_pair_table(file: Destination) -> None:
    """Raise `EcrfError` if a file that is to be replaced is a table of pairs, which may hold hours of answers."""
    if isinstance(file, str | os.PathLike) and pair_table.is_pair_table(file):
        raise InputError(f"{os.fspath(file)} is a table of pairs, which would be lost; write to another file")


class Deduplicated:
    """The works of a search, with the counts that a PRISMA diagram needs. `ecrf.dedupe` makes it.

    `works` has an `Object` for each work. `records`, `duplicates` and `answered` count the records read, the records
    removed and the answers followed. `sources` has each file's `source`, `records`, `only_here`, `damaged` and
    `failure`. `doubts` and `versions` are pairs of works.
    """

    works: tuple[Object, ...]  # by first author, year and title; each one's first mention is the record that is kept
    sources: tuple[SourceCount, ...]  # in the order in which the files were given
    records: int  # that could be read
    duplicates: int  # the records that were removed
    doubts: tuple[Doubt, ...]  # pairs of works that may be one, likeliest first
    versions: tuple[tuple[Object, Object], ...]  # pairs such as a preprint and its article
    answered: int  # the pairs whose answers were followed

    def __init__(self, searches: Sequence[Search], rows: Sequence[PairRow], lookahead: Lookahead) -> None:
        named = _sort_mentions((mention for search in searches for mention in search.mentions), lookahead)
        mentions = [mention for _, mention in named]
        positions: dict[str, list[int]] = {}
        for position, (name, _) in enumerate(named):
            positions.setdefault(name, []).append(position)
        usable = pair_table.warn_of_unknown(rows, positions)
        together, apart = _list_constraints(usable, positions)
        clusters = cluster_records(
            PAPER, [(each.record, False) for each in mentions], together=together, apart=apart, lookahead=lookahead
        )

        work_at = _build_works(mentions, clusters.groups, clusters.versions)
        self.works = tuple({work.id: work for work in work_at.values()}.values())
        self.sources = _count_sources(searches, self.works)
        self.records, self.duplicates = len(mentions), len(mentions) - len(self.works)
        self._doubts = [_explain_pair(mentions[a], mentions[b], chance) for a, b, chance in clusters.doubts]
        ends = ((work_at[a], work_at[b]) for a, b, _ in clusters.doubts)
        self.doubts = tuple(_make_doubt(*works, pair) for works, pair in zip(ends, self._doubts, strict=True))
        self.versions = tuple((work_at[a], work_at[b]) for a, b in clusters.versions)
        self.answered = len({row.names for row in usable})
        _log.info("found %d works in %d records, with %d doubts", len(self.works), self.records, len(self.doubts))
        self._rows = rows
        self._versions = [Pair(mentions[a], mentions[b], 0.0) for a, b in clusters.versions]

    def __repr__(self) -> str:
        return (
            f"<ecrf.Deduplicated: records {self.records}, duplicates {self.duplicates}, "
            f"works {len(self.works)}, doubts {len(self.doubts)}>"
        )

    def to_dict(self, *, details: bool = False) -> DeduplicatedDict:
        """Return its attributes as plain JSON data. `details` is that of `Object.to_dict`, and versions go by id."""
        return {
            "records": self.records,
            "duplicates": self.duplicates,
            "answered": self.answered,
            "sources": copy_plain(self.sources),
            "works": [work.to_dict(details=details) for work in self.works],
            "doubts": [doubt.to_dict() for doubt in self.doubts],
            "versions": [[first.id, second.id] for first, second in self.versions],
        }

    def write(self, file: Destination, *, format: str | None = None, sources: bool = False) -> int:
        """Write the works as `ecrf.write` would, and return their number. With `sources`, each names its files."""
        format = choose_format(file, format)
        self._refuse_input(file)
        refuse_pair_table(file)
        paths = [each.source for each in self.sources] if sources else None
        return write_objects(self.works, file, format, (), sources=paths)

    def write_report(self, file: Destination) -> None:
        """Write an HTML page with the counts, and with the removed, doubtful and related records side by side."""
        from ecrf.formats.writers.duplicates import render_report

        choose_format(file, "html")
        self._refuse_input(file)
        refuse_pair_table(file)
        removed = sorted(self._compare_removed(), key=lambda pair: pair.probability)
        page = render_report(self.sources, removed, self._doubts, self._versions)
        write_rendered([], lambda _: page, file, "html")

    def write_pairs(self, file: Destination) -> int:
        """Write the doubts as a CSV table to fill in, and return their number. The answers given so far follow them.

        A table that holds other answers is not replaced.
        """
        choose_format(file, "csv")
        self._refuse_input(file)
        return pair_table.write_pair_table(self._doubts, file, earlier=self._rows)

    def _compare_removed(self) -> Iterator[Pair]:
        for kept, *removed in (work.mentions for work in self.works if len(work.mentions) > 1):
            profile = PAPER.profile(kept.record, parsed=False)
            for each in removed:
                yield Pair(kept, each, PAPER.probability(profile, PAPER.profile(each.record, parsed=False)))

    def _refuse_input(self, file: Destination) -> None:
        if isinstance(file, str | os.PathLike) and os.path.isfile(file):
            for path in (each.source for each in self.sources):
                if os.path.exists(path) and os.path.samefile(file, path):
                    raise InputError(f"{path} is both an input and the output; write to another file")


def _sort_mentions(mentions: Iterable[Mention], lookahead: Lookahead) -> list[tuple[str, Mention]]:
    """Name the mentions, and put them in an order that depends on their content alone, the fullest first.

    That order decides which entry of a work is kept, and how its keywords and notes are joined.
    """
    named = [(lookahead.names[id(each.record)], each) for each in mentions]
    copies = Counter(name for name, _ in named)

    def rank(pair: tuple[str, Mention]) -> tuple[int, str, str, str]:
        name, mention = pair
        size = len(mention.record) - ("custom" in mention.record)
        return -size, name, encode_compact(mention.original) if copies[name] > 1 else "", mention.source or ""

    return sorted(named, key=rank)


def _list_constraints(rows: Sequence[PairRow], positions: dict[str, list[int]]) -> tuple[_Positions, _Positions]:
    """Turn answers into pairs of positions to join and to keep apart. An answer holds for every copy of a record."""
    parted = {row.first for row in rows if row.first == row.second and not row.is_same}
    together: _Positions = []
    apart: _Positions = []
    for first, second, is_same in sorted({(min(row.names), max(row.names), row.is_same) for row in rows}):
        if is_same:  # If the copies of a record are said to be different works, only one of them can join another.
            copies = (positions[name][: 1 if name in parted else None] for name in dict.fromkeys((first, second)))
            together += pairwise(position for each in copies for position in each)
        else:
            apart += (
                combinations(positions[first], 2) if first == second else product(positions[first], positions[second])
            )
    return together, apart


def _build_works(mentions: Sequence[Mention], groups: Iterable[list[int]], versions: _Positions) -> dict[int, Object]:
    """Vote on each group's record, and map the position of each mention to its work, in the order of the works."""
    voted = []
    for group in map(sorted, groups):
        members = tuple(mentions[position] for position in group)
        record, provenance = vote(PAPER, members)
        names = record.get("author") or record.get("editor")
        title = fold(str(record.get("title", ""))[:100])
        order = fold(name_parts(names[0])[0]) if names else title, year_of(record.get("issued")), title, group[0]
        voted.append((order, group, members, record, provenance))
    voted.sort(key=lambda row: row[0])
    id_at = {position: id_ for id_, row in enumerate(voted, 1) for position in row[1]}
    linked: dict[int, list[Link]] = {}
    for a, b in versions:
        for id_, other in ((id_at[a], id_at[b]), (id_at[b], id_at[a])):
            linked.setdefault(id_, []).append(Link(other, PAPER.name, voted[other - 1][3]))
    work_at: dict[int, Object] = {}
    for id_, (_, group, members, record, provenance) in enumerate(voted, 1):
        links = {"version": tuple(linked[id_])} if id_ in linked else {}
        work = Object(id=id_, kind=PAPER.name, record=record, mentions=members, provenance=provenance, links=links)
        for position in group:
            work_at[position] = work
    return work_at


def _count_sources(searches: Sequence[Search], works: Iterable[Object]) -> tuple[SourceCount, ...]:
    sources = ({mention.source for mention in work.mentions} for work in works)
    only_here = Counter(paths.pop() for paths in sources if len(paths) == 1)
    return tuple(
        SourceCount(path, len(mentions), only_here[path], len(damages), str(failure or ""))
        for path, mentions, damages, _, failure in searches
    )


def _explain_pair(first: Mention, second: Mention, probability: float) -> Pair:
    reasons = PAPER.explain(*(PAPER.profile(each.record, parsed=False) for each in (first, second)))
    return Pair(first, second, probability, reasons, is_overruled=probability >= MATCH_PROBABILITY)


def _make_doubt(first: Object, second: Object, pair: Pair) -> Doubt:
    doubt = Doubt(first, second, round(pair.probability, 4))
    doubt.verdict = Verdict.OVERRULED if pair.is_overruled else Verdict.DOUBTFUL
    doubt.mentions = first.mentions.index(pair.first) + 1, second.mentions.index(pair.second) + 1
    doubt.reasons = tuple(pair.reasons)
    return doubt
