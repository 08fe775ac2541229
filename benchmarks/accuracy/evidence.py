"""What a database does to the parsing of citations: one of ecrf's own parses, and libraries of the cited works."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import ecrf
from benchmarks.accuracy.citations import UNSEEN_SET, Tally, first_values, rows_in_split, tally_results, tally_sets
from benchmarks.suite.setting import CITATIONS, DBLP, LISTS, Setting
from benchmarks.suite.tables import Plot, Table
from ecrf import Extractor
from ecrf.datatypes import Record, Span
from ecrf.extraction.evidence.parses import is_near_copy
from ecrf.extraction.examples import tokenise_examples
from ecrf.formats.readers.json_item import build_item_record
from ecrf.kinds.citation.kind import CITATION
from ecrf.kinds.citation.labels import ALIASES
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from training.citation.conventions import as_example
from training.citation.libraries import find_dblp_sources, find_independent_records, make_source, simulate_record
from training.shared.sources import Row, read_citations, read_dblp, read_lists

CORA_1879 = "linking/cora1879/citations.jsonl"
COVERAGES = (0, 25, 50, 75, 100)  # per cent
OTHER_WORKS = 2000  # of DBLP's, in every library
_CORA_LABELS = ALIASES | {"type": "genre", "month": "date", "booktile": "container", "Pages": "pages"}
_IN_DBLP = ("cora", "citeseerx", "flux-cim-cs", "umass")
_SAVED_AT_ONCE = 100


class Cited(NamedTuple):
    """Some citations, and the records of the works that they cite."""

    rows: Sequence[Row]
    records: Sequence[Record]


def read_cora_1879(data: Path) -> list[Row]:
    """Read Cora's clustered citations, with the labels and fields that the other corpora have."""
    rows = list(map(json.loads, (data / CORA_1879).read_text(encoding="utf-8").splitlines()))
    for row in rows:
        row |= {"set": "cora1879", "spans": [(a, b, _CORA_LABELS.get(label, label)) for a, b, label in row["spans"]]}
    elements, all_fields = tokenise_examples(CITATION, list(map(as_example, rows)))  # This parts "12(3)" in two.
    for row, fields, start in zip(rows, all_fields, elements.starts, strict=False):
        spans = [Span(f.label, elements.begin[start + f.first], elements.end[start + f.end - 1]) for f in fields]
        row["fields"] = first_values(row["text"], spans)[0]
    return rows


def tally_own_parses(parser: Extractor, rows: Sequence[Row]) -> dict[str, Tally]:
    """Parse the rows without a database, while saving them to one, and again once it holds them all."""
    texts = [row["text"] for row in rows]
    with ecrf.Database(":memory:") as database:
        attached, while_saving = ecrf.load(parser, database=database), []
        for start in range(0, len(texts), _SAVED_AT_ONCE):
            results = list(attached.extract_many(texts[start : start + _SAVED_AT_ONCE]))
            database.add_many(results)
            while_saving += results
        runs = {
            "no database": parser.extract_many(texts),
            "while saving": while_saving,
            "all saved": attached.extract_many(texts),
        }
        return {name: tally_results(results, rows)["all"] for name, results in runs.items()}


def count_wrong(
    parser: Extractor, cited: Cited, others: Sequence[Record] = (), coverages: Sequence[int] = COVERAGES
) -> list[int]:
    """Count the wrong citations without a database, and then with `others` and each share of the cited works."""
    records = list({json.dumps(record): record for record in cited.records}.values())
    Random(0).shuffle(records)
    mentions = [Mention(record, "library", str(number), False) for number, record in enumerate([*others, *records])]
    tallies, stored = [tally_sets(parser, cited.rows)["all"]], 0
    with ecrf.Database(":memory:") as database:
        for coverage in coverages:
            size = len(others) + len(records) * coverage // 100
            database._store.add(PAPER, mentions[stored:size])
            stored = size
            tallies.append(tally_sets(ecrf.load(parser, database=database), cited.rows)["all"])
    return [tally.citations - tally.whole for tally in tallies]


def cite_from_labels(rows: Sequence[Row], *, noisy: bool) -> Cited:
    """Give each citation a record that is made from its own labels."""
    random, examples = Random(0), map(as_example, rows)
    return Cited(rows, [simulate_record(each, random) if noisy else make_source(each).record for each in examples])


def cite_within_clusters(rows: Sequence[Row]) -> Cited:
    """Make each work's record from one of its citations, and keep the distinct others that are no near copy of that."""
    distinct = list({row["text"]: row for row in rows}.values())
    sources = {row["cluster"]: make_source(as_example(row)) for row in Random(0).sample(distinct, len(distinct))}
    kept = [row for row in distinct if not is_near_copy(row["text"], sources[row["cluster"]].text)]
    return Cited(kept, [sources[row["cluster"]].record for row in kept])


def _keep_found(rows: Sequence[Row], records: Sequence[Record | None]) -> Cited:
    return Cited([row for row, record in zip(rows, records, strict=True) if record], list(filter(None, records)))


def _list_libraries(data: Path, dblp: Sequence[Row], split: str) -> Iterator[tuple[str, Cited]]:
    citations, lists = read_citations(data), [row for row in read_lists(data) if row["set"] != UNSEEN_SET]
    cora = rows_in_split(read_cora_1879(data), split)
    tested = {"first corpora": rows_in_split(citations, split), "lists": rows_in_split(lists, split)}

    rows = [row for row in tested["first corpora"] if row["set"] in _IN_DBLP]
    texts = [row["text"] for row in rows]
    yield (
        "independent: DBLP's records",
        _keep_found(rows, find_independent_records(texts, find_dblp_sources(texts, dblp))),
    )
    rows = [row for some in tested.values() for row in some]
    elsewhere = [row for row in citations + lists if row["split"] not in (split, "test") and not row.get("exclude")]
    records = find_independent_records(
        [row["text"] for row in rows], [make_source(as_example(row)) for row in elsewhere]
    )
    yield "independent: other citations, in the training sets", _keep_found(rows, records)
    yield "independent: other citations, in cora1879", cite_within_clusters(cora)
    for name, rows in tested.items():
        yield f"own labels with noise: {name}", cite_from_labels(rows, noisy=True)
        yield f"own labels: {name}", cite_from_labels(rows, noisy=False)


def score_own_parses(setting: Setting) -> Iterator[Table]:
    rows = read_cora_1879(setting.need(CORA_1879))
    tallies = tally_own_parses(ecrf.load("citation"), rows if setting.split == "test" else rows_in_split(rows, "dev"))
    table = {name: {"citations": t.citations, "field F1": t.f1, "whole": t.whole_share} for name, t in tallies.items()}
    yield Table("Cora's citations with a database of their own parses", table, "In per cent.", 1)


def score_by_coverage(setting: Setting) -> Iterator[Table]:
    data, parser = setting.need(CITATIONS, LISTS, DBLP, CORA_1879), ecrf.load("citation")
    dblp = read_dblp(data)
    others = list(map(build_item_record, Random(0).sample(dblp, OTHER_WORKS)))
    columns, rows = [f"{coverage}%" for coverage in COVERAGES], {}
    for name, cited in _list_libraries(data, dblp, setting.split):
        alone, *attached = count_wrong(parser, cited, others)
        rows[name] = {"citations": len(cited.rows), "no database": alone, **dict(zip(columns, attached, strict=True))}
        rows[name]["fewer, %"] = round(100 * (alone - attached[-1]) / max(alone, 1))
    note = (
        f"By the share of the cited works that the library holds, beside {OTHER_WORKS:,} other works. "
        "Independent records owe nothing to the tested citation's labels, and only those that have one are tested."
    )
    yield Table(
        "Wrong citations with a library",
        rows,
        note,
        0,
        Plot("coverage", ("no database", "0%", "50%", "100%"), "wrong citations"),
    )
