"""Speed of the whole `extract citation` command, including start-up and writing JSON Lines."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.generated import papers
from benchmarks.speed import inputs
from benchmarks.speed.timing import command_timer, floor_table, peer_table, race
from benchmarks.suite.setting import CITATIONS, Setting
from benchmarks.suite.tables import Table
from training.shared.sources import read_shippable_citations

EXTRACT = ("-m", "ecrf", "extract", "citation")
ONE_CITATION = ("--text", "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984.")
ONE_PER_LINE, SPLITTING = "extract citation --one-per-line", "extract citation, splitting the list too"
TARGETS = {ONE_PER_LINE: 5, SPLITTING: 4}  # times as fast as the peer


def time_parsing(setting: Setting) -> Iterator[Table]:
    data, references = inputs.load_references(setting)
    file = inputs.write_lines(setting.scratch / "references.txt", references)
    ours = {
        ONE_PER_LINE: command_timer(*EXTRACT, file, "--one-per-line"),
        SPLITTING: command_timer(*EXTRACT, file),
    }
    peer = None
    if setting.has_peer("pycrfsuite"):
        peer = command_timer("-m", "benchmarks.speed.peer_parser", _train_peer(setting), file)
    yield peer_table(race(ours, peer, setting.size(7)), data, "python-crfsuite, labels only", TARGETS)


def _train_peer(setting: Setting) -> Path:
    from benchmarks.speed import peer_parser

    if setting.has(CITATIONS):
        rows = read_shippable_citations(setting.data)[::4]
    else:
        examples = papers.invent_references(setting.size(1000, 10))
        rows = [
            {"text": example.text, "spans": [(s.start, s.end, s.label) for s in example.spans]} for example in examples
        ]
    peer_parser.train(rows, str(path := setting.scratch / "peer.crfsuite"))
    return path


def time_cold_start(setting: Setting) -> Iterator[Table]:
    ours = {"one citation from a cold start": command_timer(*EXTRACT, *ONE_CITATION)}
    yield floor_table(
        race(ours, command_timer("-c", "import numpy"), setting.size(15)), "one reference", "import numpy"
    )


def time_with_dblp(setting: Setting) -> Iterator[Table]:
    data, references = inputs.load_references(setting)
    path, file = setting.dblp_database(), inputs.write_lines(setting.scratch / "references.txt", references)
    for name, arguments, rounds in ("a list", (file, "--one-per-line"), 2), ("one citation", ONE_CITATION, 7):
        ours = {f"{name} with all of DBLP attached": command_timer(*EXTRACT, *arguments, "--db", path)}
        times = race(ours, command_timer(*EXTRACT, *arguments), rounds)
        yield floor_table(times, "one reference" if arguments is ONE_CITATION else data, "the same with no database")
