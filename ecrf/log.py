"""Logs the library's steps under the logger "ecrf", without importing `logging`, which would slow every start.

A program that has not imported `logging` has no handler, so nothing is lost. INFO is for coarse steps and DEBUG for
finer ones. Log names of files and counts, never a user's text, and never once for each record.
"""

import sys


class Log:
    """Stands for `logging.getLogger(name)`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def info(self, message: str, *values: object) -> None:
        self._write("INFO", message, values)

    def debug(self, message: str, *values: object) -> None:
        self._write("DEBUG", message, values)

    def _write(self, level: str, message: str, values: tuple[object, ...]) -> None:
        if "logging" not in sys.modules:
            return
        import logging  # This waits if another thread is still importing it.

        if not (library := logging.getLogger("ecrf")).handlers:
            library.addHandler(logging.NullHandler())
        logging.getLogger(self._name).log(getattr(logging, level), message, *values, stacklevel=3)
