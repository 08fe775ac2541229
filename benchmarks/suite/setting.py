"""What a job is given: where its data is, how large to make its inputs, and a way to report what it lacks."""

import importlib.util
from dataclasses import dataclass, field
from pathlib import Path

CONLL = ("sequences/conll2000/train.txt", "sequences/conll2000/test.txt")
CORA = "citations/parscit/cora.tagged.txt"
CITATIONS = "citations/citations.jsonl.xz"
LISTS = "lists/lists.jsonl.xz"
DBLP = "references/dblp.jsonl.xz"
INSTALL_PEERS = 'install the peers with `pip install ".[benchmarks]"`'


class SkipJob(Exception):
    """The rest of the job cannot run here. The message gives the reason and the remedy."""


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The options of a run, as each job receives them. `skipped` collects the reasons for what a job left out."""

    scratch: Path  # shared by the jobs of one run
    data: Path | None = None
    scale: float = 1.0  # of generated data
    split: str = "test"
    database: Path | None = None  # where the database of all DBLP is kept between runs
    baseline: Path | None = None  # the program of another installed ecrf
    skipped: list[str] = field(default_factory=list)

    def size(self, usual: int, least: int = 1) -> int:
        """Multiply a size by `scale`, down to no less than `least`."""
        return max(least, round(usual * self.scale))

    def folder(self, name: str) -> Path:
        """Return a scratch folder of this name, making it if necessary."""
        (self.scratch / name).mkdir(exist_ok=True)
        return self.scratch / name

    def has(self, *names: str) -> bool:
        return self.data is not None and all((self.data / name).exists() for name in names)

    def need(self, *names: str) -> Path:
        """Return the data folder, or skip the job if the folder lacks one of these files."""
        if self.data is not None and self.has(*names):
            return self.data
        absent = [name for name in names if not self.has(name)]
        cause = "it needs" if self.data is None else "the data folder lacks"
        if set(absent) <= {*CONLL, CORA}:
            remedy = "add `--data FOLDER --download`"
        else:
            remedy = "give `--data` a folder laid out as docs/benchmarks.md says"
        raise SkipJob(f"{cause} {', '.join(absent)}: {remedy}")

    def has_peer(self, module: str, remedy: str = INSTALL_PEERS) -> bool:
        """Tell whether a peer is installed. If it is not, the report says so."""
        installed = importlib.util.find_spec(module) is not None
        if not installed and (reason := f"{module} is not installed: {remedy}") not in self.skipped:
            self.skipped.append(reason)
        return installed

    def dblp_database(self) -> Path:
        """Return the path of a database of all DBLP, importing it on the first call."""
        import ecrf  # not at the top: it must be imported after `environment.prepare`

        path = self.database or self.scratch / "dblp.db"
        if not path.exists():
            dump, unfinished = self.need(DBLP) / DBLP, path.with_name(f"{path.name}.unfinished")
            for ending in "", "-wal", "-shm":  # of a run that was stopped
                Path(f"{unfinished}{ending}").unlink(missing_ok=True)
            with ecrf.Database(unfinished) as new:
                new.import_file(dump)
            unfinished.replace(path)
        return path
