"""The shipped citation parser: its accuracy, and its speed beside python-crfsuite and NumPy.

    python -m benchmarks.citations DATA [JOB...]

DATA holds citations/citations.jsonl.xz and references/dblp.jsonl.xz.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import ecrf
from benchmarks.commands import best_seconds, cost_of
from benchmarks.fields import rows_of, tally_sets
from training.sources import citation_rows, shippable_rows

EXTRACT = ("-m", "ecrf", "extract", "citation")
ONE = "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984."
STREAM = 1_000_000


def accuracy(data: Path, scratch: Path) -> None:
    print(f"  {'test set':16}{'citations':>10}{'field F1':>10}{'whole':>8}{'sure':>8}{'of them right':>15}")
    for name, t in tally_sets(ecrf.load("citation"), rows_of(citation_rows(data), "test")).items():
        print(f"  {name:16}{t.citations:10}{t.f1:10.1f}{t.whole_share:8.1f}{t.sure_share:8.1f}{t.sure_precision:15.1f}")


def distinct_references(data: Path) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(row["text"].split()) for row in citation_rows(data)))))


def speed(data: Path, scratch: Path) -> None:
    from benchmarks import peer_parser

    references, file, model = distinct_references(data), scratch / "references.txt", scratch / "peer.crfsuite"
    file.write_text("\n".join(references), encoding="utf-8")
    peer_parser.train(shippable_rows(data)[::4], str(model))
    commands = {
        "python-crfsuite, labels only": ("-m", "benchmarks.peer_parser", model, file),
        "ecrf --one-per-line": (*EXTRACT, file, "--one-per-line"),
        "ecrf, splitting the list too": (*EXTRACT, file),
    }
    times = best_seconds(list(commands.values()), rounds=3)
    for name, seconds in zip(commands, times, strict=True):
        print(f"  {name:30}{len(references) / seconds:7,.0f} references/s, ratio {times[0] / seconds:.2f}x")


def start(data: Path, scratch: Path) -> None:
    numpy, ours = best_seconds([("-c", "import numpy"), (*EXTRACT, "--text", ONE)], rounds=15)
    print(f"  import numpy {numpy * 1000:.0f} ms, one citation {ours * 1000:.0f} ms, ratio {ours / numpy:.2f}x")


def memory(data: Path, scratch: Path) -> None:
    """Each line gets a word of its own, so that no cache can stop growing for want of new ones."""
    file, letters = scratch / "stream.txt", str.maketrans("0123456789", "aeioulnrst")
    with file.open("w", encoding="utf-8") as lines:
        for number, text in enumerate(islice(cycle(distinct_references(data)), STREAM)):
            print(f"Mc{str(number).translate(letters)}, {text}", file=lines)
    print(f"  {STREAM:,} references: {cost_of(*EXTRACT, file, '--one-per-line').megabytes:.0f} MB at the peak")


def database(data: Path, scratch: Path) -> None:
    """With all of DBLP attached: it is imported first, unless $ECRF_DBLP names a database that holds it."""
    path, file = Path(os.environ.get("ECRF_DBLP", scratch / "dblp.db")), scratch / "references.txt"
    if not path.exists():
        with ecrf.Database(path) as new:
            new.import_file(data / "references" / "dblp.jsonl.xz")
    rows = rows_of(citation_rows(data), "test")
    alone, attached = (tally_sets(ecrf.load("citation", database=own), rows) for own in (None, path))
    for name, before in alone.items():
        wrong = [tally.citations - tally.whole for tally in (before, attached[name])]
        print(f"  {name:16}F1 {before.f1:.2f} -> {attached[name].f1:.2f}, citations wrong {wrong[0]} -> {wrong[1]}")
    file.write_text("\n".join(distinct_references(data)), encoding="utf-8")
    for name, given, rounds in ("all references", (file, "--one-per-line"), 2), ("one citation", ("--text", ONE), 7):
        without, with_ = best_seconds([(*EXTRACT, *given), (*EXTRACT, *given, "--db", path)], rounds)
        print(f"  {name}: {without:.2f} s alone, {with_:.2f} s attached, ratio {with_ / without:.2f}x")


JOBS: dict[str, Callable[[Path, Path], None]] = {
    job.__name__: job for job in (accuracy, speed, start, memory, database)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(JOBS)} (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {min(unknown)}")
    for job in arguments.jobs or JOBS:
        print(job, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            JOBS[job](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
