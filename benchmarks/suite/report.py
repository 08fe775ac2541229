"""The report that a run writes: results.md, results.json and the plots."""

import importlib.metadata
import importlib.util
import json
import math
import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.suite.running import Outcome
from benchmarks.suite.setting import INSTALL_PEERS
from benchmarks.suite.tables import Table, format_markdown, merge_tables

PACKAGES = (
    *("numpy", "scipy", "lxml", "pypdfium2", "rapidfuzz"),
    *("python-crfsuite", "sklearn-crfsuite", "tantivy", "pdftitle", "trafilatura", "extruct", "pgmax"),
    "distributed",
)
About = dict[str, dict[str, object]]


def describe_run(options: dict[str, object]) -> About:
    """Return the options, the machine and the package versions, for the head of the report."""
    # Not at the top: NumPy and ecrf must be imported after `environment.prepare`.
    import ecrf
    from benchmarks.speed.timing import kernels_to_measure

    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))[0]
    machine = {"processor": processor, "cores": os.cpu_count(), "system": f"{platform.system()} {platform.machine()}"}
    if hasattr(os, "getloadavg"):
        machine["load at the start"] = round(os.getloadavg()[0], 2)
    versions = {"python": platform.python_version(), "ecrf": ecrf.__version__}
    for name in PACKAGES:
        with suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    date = datetime.now(UTC).isoformat(timespec="minutes")
    return {
        "run": {"date": date, **options},
        "machine": machine | {"kernels": kernels_to_measure()},
        "versions": versions,
    }


def write_report(folder: Path, about: About, outcomes: Sequence[Outcome]) -> None:
    """Rewrite the report for the jobs so far. It is called after each job, so it draws only the last job's plots."""
    tables = merge_tables(table for outcome in outcomes for table in outcome.tables)
    plotting = importlib.util.find_spec("matplotlib") is not None
    _write_atomically(folder / "results.json", json.dumps(about | {"jobs": list(map(_as_json, outcomes))}, indent=1))
    _write_atomically(folder / "results.md", _format_page(about, outcomes, tables, plotting=plotting))
    changed = {table.title for table in outcomes[-1].tables}
    for table in tables:
        if plotting and table.title in changed and _has_plot(table):
            from benchmarks.suite.plots import draw

            draw(table, folder / f"{table.plot.name}.png")


def _has_plot(table: Table) -> bool:
    return table.plot is not None and not set(table.plot.columns).isdisjoint(table.columns)


def _format_page(about: About, outcomes: Sequence[Outcome], tables: Sequence[Table], *, plotting: bool) -> str:
    def listed(facts: dict[str, object]) -> str:
        values = (" ".join(value) if isinstance(value, list) else value for value in facts.values())
        return "; ".join(f"{name} {value}" for name, value in zip(facts, values, strict=True) if value)

    parts = ["# ecrf benchmarks", "\n".join(f"- **{name.title()}:** {listed(facts)}" for name, facts in about.items())]
    for table in tables:
        parts += [f"## {table.title}", table.note, format_markdown(table)]
        if plotting and _has_plot(table):
            parts.append(f"![{table.title}]({table.plot.name}.png)")
    jobs = {
        outcome.job: {"status": outcome.status, "s": round(outcome.seconds), "CPU s": round(outcome.cpu_seconds)}
        | {"reason": "; ".join(reasons(outcome))}
        for outcome in outcomes
    }
    if not plotting:
        jobs["plots"] = {"status": "skipped", "reason": f"matplotlib is not installed: {INSTALL_PEERS}"}
    return "\n\n".join(filter(None, [*parts, "## Jobs", format_markdown(Table("Jobs", jobs))]))


def reasons(outcome: Outcome) -> list[str]:
    """Return why the job failed or skipped something."""
    return [*filter(None, [outcome.failure]), *outcome.skipped]


def _as_json(outcome: Outcome) -> dict[str, object]:
    def cells(row: dict[str, object]) -> dict[str, object]:
        return {name: value for name, value in row.items() if not isinstance(value, float) or math.isfinite(value)}

    tables = [
        {"title": table.title, "note": table.note, "rows": {name: cells(row) for name, row in table.rows.items()}}
        for table in outcome.tables
    ]
    times = {"seconds": outcome.seconds, "cpu_seconds": outcome.cpu_seconds}
    return {"job": outcome.job, "status": outcome.status, **times, "reasons": reasons(outcome), "tables": tables}


def _write_atomically(path: Path, text: str) -> None:
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.write_text(f"{text}\n", encoding="utf-8")
    unfinished.replace(path)
