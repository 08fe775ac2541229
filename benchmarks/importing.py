"""How the cost of an import, with matching, grows with its size: all of DBLP beside every tenth record.

    python -m benchmarks.importing DATA [--keep DB]

DATA holds references/dblp.jsonl.xz. Times are the CPU time of the whole command.
"""

import argparse
import lzma
import shutil
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import ecrf
from benchmarks.commands import Cost, cost_of

MOST_RATIO, MOST_MEGABYTES = 15, 2000


def measure(dump: Path, step: int, folder: Path) -> tuple[Cost, Path]:
    library, path = folder / "dblp.jsonl", folder / f"every-{step}.db"
    with lzma.open(dump) as lines, library.open("wb") as file:
        file.writelines(islice(lines, 0, None, step))
    cost = cost_of("-m", "ecrf", "db", "import", path, library)
    with ecrf.Database(path, create=False) as database:
        totals = database.stats()
    print(
        f"{totals['mentions']:>8,} records -> {totals['objects']:>8,} objects, {totals['doubtful_pairs']:>6,} doubts: "
        f"{cost.seconds:6.1f} s, {cost.megabytes:5.0f} MB of memory, {path.stat().st_size / 2**20:4.0f} MB on disk",
        flush=True,
    )
    return cost, path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, metavar="DB", help="move the full database here")
    arguments = parser.parse_args()
    dump = arguments.data / "references" / "dblp.jsonl.xz"
    with TemporaryDirectory() as folder:
        tenth, _ = measure(dump, 10, Path(folder))
        whole, path = measure(dump, 1, Path(folder))
        if arguments.keep:
            shutil.move(path, arguments.keep)
    ratio = whole.seconds / tenth.seconds
    print(f"ten times the records take {ratio:.1f} times as long (target: {MOST_RATIO}, under {MOST_MEGABYTES} MB)")
    return int(ratio > MOST_RATIO or whole.megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
