"""The errors and the warning that ecrf gives for faults in what it was handed."""


class EcrfError(ValueError):
    """The base of ecrf's errors. The message is one line: the cause and a remedy.

    It is raised itself for a fault of the surroundings, such as a full disk or a lost cluster.
    """


class InputError(EcrfError):
    """Bad input, a damaged file or a wrong argument."""


class NotFoundError(InputError):
    """An id or a name that stands for nothing, such as that of a removed object."""


class ConflictError(InputError):
    """A change that was meant for objects as they once were, and is refused because they have changed since."""


class NothingCitedError(InputError):
    """A PDF that could be read, and in which no reference was found."""


class LimitError(EcrfError):
    """Input that is past a limit of size, nesting or time."""


class StoreError(EcrfError):
    """A fault of the database's file, and not of what was to be stored or sought in it."""


class StoreBusyError(StoreError):
    """Another writer has held the database for too long. The same call may succeed later."""


class WorkerCrashed(Exception):
    """A task killed its process even when it ran alone. The message says how, as in "crashed"."""


class WorkerTimedOut(WorkerCrashed):
    """A task was stopped, since it ran past its time."""


class EcrfWarning(UserWarning):
    """The job was done, but some of the input was set aside or is doubtful."""


def choose_error(value: object, limit: float) -> type[EcrfError]:
    """Return the class for a refused value: `LimitError` if it is a finite number past `limit`, else `InputError`."""
    return LimitError if isinstance(value, int | float) and limit < value < float("inf") else InputError


def source_name(source: str | None, unnamed: str = "the input") -> str:
    """Return what messages call a source."""
    return "standard input" if source == "-" else source or unnamed
