"""How time and memory grow when the input is ten times as large.

Each job runs a whole command on an input of size 1, on a larger one, and on ten times that. The first run's time is
subtracted from the others. Memory is the process's peak. These jobs are skipped on Windows.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import ecrf
from benchmarks.generated import pages, papers
from benchmarks.generated.chunks import write_chunks
from benchmarks.speed import inputs
from benchmarks.speed.citations import EXTRACT
from benchmarks.speed.timing import GENERATED, command_cost
from benchmarks.suite.setting import CITATIONS, CONLL, Setting
from benchmarks.suite.tables import Plot, Table

_NOTE = (
    "The larger input is ten times the smaller. CPU seconds are less those of the same command on a least input, "
    "so that start-up hides no growth. Memory is the whole process's peak. A time too short to tell has no ratio."
)
_PLOT = Plot("growth", ("time ratio", "memory ratio"), "at ten times the size; the dotted line is linear growth", 10)
_TRAIN = """
import pathlib, sys
from benchmarks.conll import read_chunks
from ecrf import CRF
CRF(max_iterations=30).fit(*read_chunks(pathlib.Path(sys.argv[1]), int(sys.argv[2])))
"""
_NOISE = 0.1  # a time below this share of the start-up's is lost in its noise
_LONG = 5  # seconds; a command that takes as long is run only once


def _measure_growth(name: str, data: str, most: int, arguments: Callable[[int], Sequence[object]]) -> Table:
    """Measure a command at sizes 1, `most` / 10 and `most`.

    `arguments` makes an input of a given size, and returns Python's arguments for running the command on it.
    """

    def cost(size: int) -> tuple[float, float]:
        costs = [command_cost(*arguments(size))]
        while len(costs) < 3 and sum(run.seconds for run in costs) < _LONG:
            costs.append(command_cost(*arguments(size)))
        return min(run.seconds for run in costs), min(run.megabytes for run in costs)

    tenth = most // 10
    (start, _), (seconds, megabytes), (more_seconds, more_megabytes) = map(cost, (1, tenth, 10 * tenth))
    seconds, more_seconds = max(seconds - start, 0.0), max(more_seconds - start, 0.0)
    row = {
        "time ratio": more_seconds / seconds if min(seconds, more_seconds) > _NOISE * start else float("nan"),
        "memory ratio": more_megabytes / megabytes,
        **{"size": tenth, "s": seconds, "MB": megabytes},
        **{"size × 10": 10 * tenth, "its s": more_seconds, "its MB": more_megabytes, "data": data},
    }
    return Table("Growth at ten times the size", {name: row}, _NOTE, plot=_PLOT)


def measure_training(setting: Setting) -> Iterator[Table]:
    if setting.has(*CONLL):
        data, file = "CoNLL-2000", setting.data / CONLL[0]
    else:
        data, file = GENERATED, setting.folder("chunks") / "train.txt"
        write_chunks(file.parent, setting.size(9000, 20), 0)
    most = len(file.read_text(encoding="utf-8").strip().split("\n\n"))
    yield _measure_growth(
        "training for 30 iterations, by sentences", data, most, lambda size: ("-c", _TRAIN, file, size)
    )


def measure_citations(setting: Setting) -> Iterator[Table]:
    """Measure `extract citation`. Each line gets a new word, so that an unbounded cache would show as growth."""
    data, texts = inputs.load_references(setting)
    letters, most = str.maketrans("0123456789", "aeioulnrst"), 1_000_000 if setting.has(CITATIONS) else 50_000

    def arguments(size: int) -> Sequence[object]:
        lines = [
            f"Mc{str(number).translate(letters)}, {text}" for number, text in enumerate(islice(cycle(texts), size))
        ]
        return *EXTRACT, inputs.write_lines(setting.scratch / "stream.txt", lines), "--one-per-line"

    yield _measure_growth("extract citation, by references", f"{data}, varied", setting.size(most, 20), arguments)


def measure_import(setting: Setting) -> Iterator[Table]:
    data, records = inputs.load_records(setting, 30_000)
    path = setting.scratch / "imported.db"

    def arguments(size: int) -> Sequence[object]:
        path.unlink(missing_ok=True)
        file = inputs.write_lines(setting.scratch / "records.jsonl", list(map(json.dumps, records[:size])))
        return "-m", "ecrf", "db", "import", path, file

    yield _measure_growth("db import with matching, by records", data, len(records), arguments)
    yield _import_table(path, data)


def _import_table(path: Path, data: str) -> Table:
    with ecrf.Database(path, create=False) as database:
        totals = database.stats()
    row = {name.replace("_", " "): totals[name] for name in ("mentions", "objects", "doubtful_pairs")}
    return Table("The larger import", {data: row | {"MB on disk": path.stat().st_size / 2**20}})


def measure_pdf(setting: Setting) -> Iterator[Table]:
    @cache
    def arguments(size: int) -> Sequence[object]:
        [content] = papers.invent_pdfs(1, pages=size, cited=10 * size)
        (path := setting.scratch / f"paper-{size}.pdf").write_bytes(content)
        return *EXTRACT, path

    yield _measure_growth("a PDF's references, by pages of prose", GENERATED, setting.size(300, 20), arguments)


def measure_publications(setting: Setting) -> Iterator[Table]:
    def arguments(size: int) -> Sequence[object]:
        return *EXTRACT, *pages.write_homepages(setting.folder("homepages"), 1, publications=size)

    yield _measure_growth("a publication list, by publications", GENERATED, setting.size(10_000, 20), arguments)


def measure_mining(setting: Setting) -> Iterator[Table]:
    paths = pages.write_shops(setting.folder("shops"), setting.size(200, 20))

    def arguments(size: int) -> Sequence[object]:
        return "-m", "ecrf", "mine", *paths[:size], "--lexicon", "camera"

    yield _measure_growth("mine, by pages", GENERATED, len(paths), arguments)


def measure_catalogue(setting: Setting) -> Iterator[Table]:
    @cache
    def arguments(size: int) -> Sequence[object]:
        pages.write_crawl(folder := setting.folder(f"crawl-{size}"), size)
        return "-m", "ecrf", "catalogue", folder

    yield _measure_growth("catalogue, by pages", GENERATED, setting.size(2000, 20), arguments)
