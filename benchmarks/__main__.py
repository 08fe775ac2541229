"""Measure ecrf beside its peers and the papers, and write tables and plots. See docs/benchmarks.md."""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.jobs import JOBS
from benchmarks.suite import download, environment
from benchmarks.suite.report import describe_run, reasons, write_report
from benchmarks.suite.running import Job, run_job
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import format_markdown


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help="a job, or a part: speed, growth, accuracy or papers (default: all)")
    add("--list", action="store_true", help="list the jobs, and run none")
    add("--data", type=Path, metavar="FOLDER", help="the labelled corpora; without them, speed and growth alone run")
    add("--download", action="store_true", help="first fetch CoNLL-2000 and Cora into the data folder")
    add("-o", "--output", type=Path, default=Path("build/benchmarks"), metavar="FOLDER", help="default: %(default)s")
    add("--scale", type=float, default=1.0, help="multiply the sizes of generated data by this")
    add("--split", choices=("dev", "test"), default="test", help="what to score on (default: test)")
    add("--db", type=Path, metavar="FILE", help="keep the database of all DBLP here, to import it only once")
    add("--baseline", type=Path, metavar="PROGRAM", help="another installed ecrf, to compare storing with")
    return parser


def select_jobs(names: Sequence[str], *, with_long: bool = False) -> list[Job]:
    """Return the jobs with these names or in these parts, or all jobs if no name is given. A long job must be named."""
    selected = []
    for name in names:
        if not (matching := [job for job in JOBS if name in (job.name, job.name.partition(".")[0])]):
            raise ValueError(f"there is no job or part {name!r}: see --list")
        selected += matching
    return [job for job in dict.fromkeys(selected or JOBS) if with_long or not job.is_long or job.name in names]


def _download(data: Path) -> bool:
    """Fetch every source, and return whether all succeeded."""
    failures = 0
    for source in download.SOURCES:
        try:
            _say(f"{source.file}: {'fetched' if download.fetch(source, data) else 'already there'}")
        except download.DownloadError as error:
            _say(str(error))
            failures += 1
    return not failures


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.download and not options.data:
        parser.error("--download needs --data FOLDER, to put the files in")
    if options.data and not options.download and not options.data.is_dir():
        parser.error(f"{options.data} is no folder: give the one that holds the corpora, or add --download")
    if options.db and not options.db.parent.is_dir():
        parser.error(f"{options.db.parent} is no folder: make it, or give --db another place")
    if options.baseline and not (options.baseline.is_file() and os.access(options.baseline, os.X_OK)):
        parser.error(f"{options.baseline} is no program: give the path of one, such as old-venv/bin/ecrf")
    if not 0 < options.scale < float("inf"):
        parser.error("--scale must be a number above 0")
    try:
        jobs = select_jobs(options.jobs, with_long=options.list)
        if options.list:
            print("\n".join(f"{job.name:24}{job.summary}" for job in jobs))
            return 0
        environment.prepare()
        about = describe_run({name: str(getattr(options, name) or "") for name in ("data", "scale", "split")})
        options.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, ImportError, OSError) as error:
        parser.error(str(error))
    fetched, outcomes = not options.download or _download(options.data), []
    with tempfile.TemporaryDirectory(prefix="ecrf-benchmarks-") as scratch:
        setting = Setting(
            scratch=Path(scratch),
            data=options.data,
            scale=options.scale,
            split=options.split,
            database=options.db,
            baseline=options.baseline and options.baseline.absolute(),
        )
        for job in jobs:
            outcomes.append(outcome := run_job(job, setting))
            _say("; ".join([f"{job.name}: {outcome.status} in {outcome.seconds:.0f} s", *reasons(outcome)]))
            for table in outcome.tables:
                print(f"\n{table.title}\n\n{format_markdown(table)}\n", flush=True)
            write_report(options.output, about, outcomes)
    _say(f"the results are in {options.output / 'results.md'}")
    return int(not fetched or any(outcome.failure for outcome in outcomes))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
