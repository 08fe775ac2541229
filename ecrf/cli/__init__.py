"""The `ecrf` command. Each subcommand's file parses arguments, calls `ecrf.api` and prints; nothing else prints.

`main` and `run` here set the process up, and turn faults into one line and an exit status. Start at `extract`.
`arguments` holds the options that commands share, `output` writes what they find, and `messages` holds what they say
on standard error.
"""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import NoReturn

import click

from ecrf import __version__
from ecrf.cli.messages import report
from ecrf.errors import EcrfError, EcrfWarning

_COMMANDS = ("extract", "mine", "catalogue", "dedupe", "db", "serve", "train", "evaluate")
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143  # as a shell reports the signals


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:  # For a typo, click suggests one of them all.
            self.add_command(getattr(import_module(f"ecrf.cli.{name}"), name))
        return self.commands.get(cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="ecrf %(version)s")
def cli() -> None:
    """Turn messy citations, papers and shop pages into structured records.

    \b
    Examples:
      ecrf extract citation references.txt
      ecrf extract citation references.txt -o references.bib
      ecrf extract citation references.txt --db library.db --save
      ecrf extract header papers/ -o papers.csv
      ecrf dedupe pubmed.nbib embase.ris -o unique.ris --report report.html
      ecrf mine saved-pages/ -o comparison.html
      ecrf catalogue crawl/ -o products.csv
      ecrf serve --db library.db
    """


def main() -> NoReturn:
    """The entry point: set the process up, run the command and exit."""
    # Nothing here gains from NumPy's thread pool, which is slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch makes many small objects and no cycles: the default threshold has the collector search them in vain.
    gc.set_threshold(1_000_000)
    # Once a block this large has been freed, glibc keeps a batch's arrays for the next one. Otherwise it hands them
    # back to the system, and every page costs a fault again. The block itself is never touched.
    bytes(30 << 20)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # unwinding removes temporary files and workers
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    arguments = sys.argv[1:]
    if arguments[:1] == ["dedupe"]:  # It keeps nearly all that it makes until it ends.
        gc.disable()
    if sys.platform == "win32":
        from ecrf.cli.windows import allow_colours, expand_wildcards

        allow_colours()
        arguments = list(expand_wildcards(arguments))
    status = run(arguments)
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:  # run() has dealt with it; Python would try again on its way out, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # spares the last collection
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status. Every expected fault becomes one line on standard error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", EcrfWarning)
            warn_once = lru_cache(partial(report, "warning"))  # Some files are decoded more than once.
            warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
            with suppress(click.exceptions.Exit), cli.make_context("ecrf", list(arguments)) as context:
                status: int | None = cli.invoke(context)
                if sys.stdout:
                    sys.stdout.flush()
                return status or 0
        return 0  # after --help or --version
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ecrf"
        report("error", f"{error.format_message().removesuffix('.')} (see '{command} --help')")
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except EcrfError as error:
        report("error", error)
    except MemoryError:
        report("error", "out of memory; give less input at a time")
    except OSError as error:  # the library turns faults of named files into EcrfError
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            return _PIPE_CLOSED
        report("error", f"cannot write the output: {error.strerror or error}; check where it goes")
    return 1
