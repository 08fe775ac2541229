"""The whole `extract citation` command, start-up and JSON Lines included."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.generated import papers
from benchmarks.speed import inputs
from benchmarks.speed.timing import above_floor, beside_peer, command, race
from benchmarks.suite.setting import CITATIONS, Setting
from benchmarks.suite.tables import Table
from training.shared.sources import shippable_rows

EXTRACT = ("-m", "ecrf", "extract", "citation")
ONE = ("--text", "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984.")


def parsing(setting: Setting) -> Iterator[Table]:
    data, references = inputs.references(setting)
    file = inputs.write_lines(setting.scratch / "references.txt", references)
    ours = {
        "extract citation --one-per-line": command(*EXTRACT, file, "--one-per-line"),
        "extract citation, splitting the list too": command(*EXTRACT, file),
    }
    peer = None
    if setting.has_peer("pycrfsuite"):
        peer = command("-m", "benchmarks.speed.peer_parser", _peer_model(setting), file)
    yield beside_peer(race(ours, peer, setting.size(7)), data, "python-crfsuite, labels only", dict.fromkeys(ours, 3))


def _peer_model(setting: Setting) -> Path:
    from benchmarks.speed import peer_parser

    if setting.has(CITATIONS):
        rows = shippable_rows(setting.data)[::4]
    else:
        examples = papers.references(setting.size(1000, 10))
        rows = [{"text": one.text, "spans": [(s.start, s.end, s.label) for s in one.spans]} for one in examples]
    peer_parser.train(rows, str(path := setting.scratch / "peer.crfsuite"))
    return path


def start(setting: Setting) -> Iterator[Table]:
    ours = {"one citation from a cold start": command(*EXTRACT, *ONE)}
    yield above_floor(race(ours, command("-c", "import numpy"), setting.size(15)), "one reference", "import numpy")


def with_database(setting: Setting) -> Iterator[Table]:
    data, references = inputs.references(setting)
    path, file = setting.dblp_database(), inputs.write_lines(setting.scratch / "references.txt", references)
    for name, given, rounds in ("a list", (file, "--one-per-line"), 2), ("one citation", ONE, 7):
        ours = {f"{name} with all of DBLP attached": command(*EXTRACT, *given, "--db", path)}
        times = race(ours, command(*EXTRACT, *given), rounds)
        yield above_floor(times, "one reference" if given is ONE else data, "the same with no database")
