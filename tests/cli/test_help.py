import re
from pathlib import Path

import click
import pytest

from ecrf import __version__
from ecrf.cli import cli
from ecrf.cli.db import db
from ecrf.formats.writers.table import WRITERS

DOCS = Path(__file__).resolve().parents[2] / "docs"
COMMANDS = cli.list_commands(click.Context(cli))


def test_version(ecrf):
    done = ecrf("--version")
    assert (done.status, done.out) == (0, f"ecrf {__version__}\n")


def test_no_command_gives_the_help_and_a_wrong_one_an_error(ecrf):
    done = ecrf("")
    assert done.status == 2
    assert all(f"  {name} " in "\n".join(done.errors) for name in COMMANDS)
    assert ecrf("parse").failed(2, "parse", "ecrf --help")


def test_a_mistyped_command_gets_the_suggestion_that_a_mistyped_subcommand_gets(ecrf):
    [command], [subcommand] = ecrf("extarct").errors, ecrf("db serch").errors
    assert ("'extract'" in command) == ("'search'" in subcommand)  # older releases of click suggest neither


@pytest.mark.parametrize("name", [*COMMANDS, *(f"db {name}" for name in db.commands)])
def test_help_has_an_example(ecrf, name):
    done = ecrf(f"{name} -h")
    assert done.status == 0
    assert f"  ecrf {name} " in done.out


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_exactly_the_commands_options(name):
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", (DOCS / "cli.md").read_text("utf-8"), re.MULTILINE))
    first_cells = re.findall(r"^\| (`-.*?) \| ", sections[f"ecrf {name}"], re.MULTILINE)
    command = cli.get_command(click.Context(cli), name)
    parts = getattr(command, "commands", {})
    assert all(f"| `ecrf {name} {part} " in sections[f"ecrf {name}"] for part in parts)
    options = [param for each in (command, *parts.values()) for param in each.params if isinstance(param, click.Option)]
    assert set(re.findall(r"`(-[\w-]+)", " ".join(first_cells))) == {flag for option in options for flag in option.opts}
    assert all(option.help for option in options)


@pytest.mark.parametrize("name", WRITERS)
def test_the_manual_has_every_format(name):
    extensions = ", ".join(f"`{extension}`" for extension in WRITERS[name].extensions)
    assert f"| `{name}` | {extensions} |" in (DOCS / "formats.md").read_text("utf-8")
