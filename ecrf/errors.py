"""The errors and the warning that ecrf gives for faults in what it was handed."""


class EcrfError(ValueError):
    """Bad input, a damaged file or a wrong argument. The message is one line: the cause and a remedy."""


class StoreError(EcrfError):
    """A fault of the database's file, and not of what was to be stored or sought in it."""


class WorkerCrashed(Exception):
    """A task killed its process even when it ran alone. The message says how, as in "crashed"."""


class EcrfWarning(UserWarning):
    """The job was done, but some of the input was set aside or is doubtful."""


def source_name(source: str | None, unnamed: str = "the input") -> str:
    """Return what messages call a source."""
    return "standard input" if source == "-" else source or unnamed
