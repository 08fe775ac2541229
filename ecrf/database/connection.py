"""Opens and creates database files, takes the write lock, and turns SQLite's errors into messages with a remedy."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from json import JSONDecodeError
from pathlib import Path, PurePath
from urllib.parse import quote

from ecrf.database.tables import APPLICATION_ID, VERSION, create_tables, migrate, read_version
from ecrf.errors import StoreBusyError, StoreError
from ecrf.log import Log

_log = Log(__name__)
MEMORY = ":memory:"
_MIN_SQLITE_VERSION = (3, 24)  # for ON CONFLICT ... DO UPDATE
WRITER_TIMEOUT_SECONDS = 600.0  # how long a writer waits for another writer, unless it is told otherwise
_READER_TIMEOUT_MILLISECONDS = 10_000  # A reader waits only while another process recovers or closes the file.
_POLL_SECONDS = 0.002
_CACHE_KILOBYTES = 128_000
_IMPORT_CACHE_KILOBYTES = 16_000

_NOT_ECRF = "this is not an ecrf database; check the path, and that the database comes first"
_DAMAGED = "the database is damaged; restore a backup, or import the sources into a new file"
_READ_ONLY = "the database cannot be changed; make the file and its folder writable"
_LOCKED = "a long import or another program keeps the database locked; try again when that has ended"
_MESSAGES = {
    sqlite3.SQLITE_NOTADB: _NOT_ECRF,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_PROTOCOL: "the database's locks do not work here; move it from a network share to a local disk",
    sqlite3.SQLITE_FULL: "the disk is full; what was stored is kept, so make room and run this again",
    sqlite3.SQLITE_IOERR: "the disk is full or failing; what was stored is kept, so make room and run this again",
    sqlite3.SQLITE_CANTOPEN: (
        "the database cannot be opened; check the permissions of the file and its folder, or shorten its path"
    ),
}


@contextmanager
def translate_errors(path: str) -> Iterator[None]:
    """Raise any SQLite error, or damaged stored JSON, as a `StoreError` that names the file and a remedy."""
    try:
        yield
    except sqlite3.Error as error:
        if isinstance(error, sqlite3.ProgrammingError) and "closed" in str(error):
            raise StoreError(f"{path}: the database has been closed; open it again") from None
        code = _primary_code(error)
        error_type = StoreBusyError if code == sqlite3.SQLITE_BUSY else StoreError
        raise error_type(f"{path}: {_MESSAGES.get(code, _DAMAGED)}") from error
    except JSONDecodeError as error:
        raise StoreError(f"{path}: {_DAMAGED}") from error


def connect(path: str, *, create: bool, cache_kilobytes: int = _CACHE_KILOBYTES) -> sqlite3.Connection:
    """Open a database file, after checking its format. If `create` is true, make it if it is absent or empty.

    The caller begins transactions explicitly. Any thread may use the connection, one at a time.
    """
    _check_sqlite()
    if path == MEMORY:
        connection = sqlite3.connect(MEMORY, isolation_level=None, check_same_thread=False)
        create_tables(connection)
        return connection
    with translate_errors(path):
        if not os.path.exists(path):
            if not create:
                raise StoreError(f"{path}: no such database; check the path, or make one with 'ecrf db import'")
            _create_file(path)
            _log.info("created the database %r", path)
        if not os.path.isfile(path):
            raise StoreError(f"{path}: this is not a file; give the path of a database, such as library.db")
        if create and not os.path.getsize(path):
            _initialise(path)
        # Check the format read-only first: merely opening another program's file could replay its journal.
        with closing(_open(path, "immutable=1")) as probe:
            # Without this, a file whose checkpoint is under way would be reported as damaged.
            probe.execute("PRAGMA writable_schema = ON")
            _check_format(probe, path)
        connection = _open(path, "immutable=1" if _needs_immutable_mode(path) else "mode=rw")
        try:
            _check_format(connection, path)
            connection.execute("PRAGMA synchronous = NORMAL")  # With a write-ahead log, a power cut damages nothing.
            connection.execute(f"PRAGMA cache_size = -{cache_kilobytes}")
        except BaseException:
            connection.close()
            raise
        _log.debug("opened the database %r", path)
        return connection


def make_busy_error(path: str) -> StoreBusyError:
    """Return the error for a writer that has waited too long for its turn."""
    return StoreBusyError(f"{path}: {_LOCKED}")


def begin_writing(connection: sqlite3.Connection, seconds: float = WRITER_TIMEOUT_SECONDS) -> None:
    """Begin a write transaction, waiting for the lock if another writer holds it.

    The wait is done here because SQLite's own ignores Ctrl-C, and polls too seldom to get in between another writer's
    batches.
    """
    deadline = time.monotonic() + seconds
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        while not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(_POLL_SECONDS)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {_READER_TIMEOUT_MILLISECONDS}")


@contextmanager
def shrink_cache(connection: sqlite3.Connection) -> Iterator[None]:
    """Keep the cache of pages small for a while. An import would fill it with pages that it never reads again."""
    [(size,)] = connection.execute("PRAGMA cache_size")
    connection.execute(f"PRAGMA cache_size = -{_IMPORT_CACHE_KILOBYTES}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA cache_size = {size}")


def update_format(connection: sqlite3.Connection, path: str) -> None:
    """Migrate an older file inside the open write transaction, so that a crash leaves it as it was."""
    if read_version(connection) != VERSION:
        _check_format(connection, path)
        _log.info("migrating the database %r to format %d", path, VERSION)
        migrate(connection)


def _check_sqlite() -> None:
    """Refuse an SQLite library that is too old, or lacks the JSON functions, which were optional before 3.38."""
    with closing(sqlite3.connect(MEMORY)) as connection, suppress(sqlite3.OperationalError):
        connection.execute("SELECT 1 FROM json_each('[]')")
        if sqlite3.sqlite_version_info >= _MIN_SQLITE_VERSION:
            return
    raise StoreError(
        f"this Python has SQLite {sqlite3.sqlite_version}, and a database needs 3.24 or later with its JSON functions; "
        "install a newer Python"
    )


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _open(path: str, option: str) -> sqlite3.Connection:
    uri = f"{_make_uri(Path(path).absolute())}?{option}"
    timeout = _READER_TIMEOUT_MILLISECONDS / 1000
    return sqlite3.connect(uri, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True)


def _make_uri(path: PurePath) -> str:
    """Return a path's file URI. SQLite refuses a host there, so the server of a Windows share goes into the path."""
    quoted = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{quoted}" if quoted.startswith("/") else f"file:///{quoted}"


def _needs_immutable_mode(path: str) -> bool:
    """Return whether the file must be opened without a write-ahead log.

    A reader cannot create a log in a read-only folder, nor remove that of a read-only file. If a log exists already, it
    may hold committed data and has to be read.
    """
    real_path = os.path.realpath(path)
    writable = os.access(real_path, os.W_OK) and os.access(os.path.dirname(real_path), os.W_OK)
    return not writable and not os.path.exists(f"{real_path}-wal")


def _check_format(connection: sqlite3.Connection, path: str) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError(f"{path}: {_NOT_ECRF}")
    if (version := read_version(connection)) > VERSION:
        raise StoreError(f"{path}: the database has format {version}, and this ecrf reads {VERSION}; upgrade ecrf")


def _create_file(path: str) -> None:
    """Create a database atomically, by initialising it under a temporary name and then linking it into place."""
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".ecrf-{os.urandom(8).hex()}.tmp")
    try:
        if not os.path.basename(path):
            raise StoreError(f"{path!r} names no file; give the path of a database, such as library.db")
        open(temporary, "xb").close()
        _initialise(temporary)
        try:
            os.link(temporary, target)  # Unlike a rename, it cannot replace what another process has just made.
        except OSError:
            if not os.path.exists(target):  # a file system without links
                os.rename(temporary, target)
    except OSError as error:
        raise StoreError(
            f"cannot create {path}: {error.strerror}; give a file in a folder that you can write to"
        ) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _initialise(path: str) -> None:
    """Create the tables in an empty file, unless another process has just done so."""
    with closing(_open(path, "mode=rw")) as connection:
        begin_writing(connection)
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            create_tables(connection)
            connection.execute("COMMIT")
            connection.execute("PRAGMA journal_mode = WAL")


def database_files(path: str) -> list[str]:
    """List the files that SQLite may keep for a database: the file itself, its log and the log's index."""
    return [os.path.realpath(path) + ending for ending in ("", "-wal", "-shm")]
