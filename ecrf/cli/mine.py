"""`ecrf mine`: shops' pages in, features out."""

import os
from collections.abc import Iterable, Iterator

import click

from ecrf import api
from ecrf.cli.arguments import as_usage, output_option, output_to, refuse_overwriting
from ecrf.cli.messages import is_watched, say
from ecrf.document.sorts import PAGE_EXTENSIONS
from ecrf.errors import EcrfError
from ecrf.files import check_writable
from ecrf.formats.objects import counted
from ecrf.formats.writing import MINED_FORMATS, check_mined_format, write


@click.command(short_help="Find a product's features on shops' pages.")
@click.argument("pages", metavar="PAGE|DIR...", nargs=-1, required=True)
@click.option("--lexicon", metavar="NAME|FILE|WORD,WORD", help="A few words that name features.")
@click.option(
    "--background",
    metavar="PAGE|DIR",
    multiple=True,
    help="Another product's page from one of the shops. May be repeated.",
)
@click.option(
    "-f",
    "--format",
    type=click.Choice(MINED_FORMATS, case_sensitive=False),
    help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
)
@output_option
def mine(
    pages: tuple[str, ...], lexicon: str | None, background: tuple[str, ...], format: str | None, output: str | None
) -> int:
    """Find the features on saved pages of one product, line them up across shops, and say which matter.

    \b
    Examples:
      ecrf mine shop1.html shop2.html --lexicon zoom,sensor,battery
      ecrf mine pages/ -o comparison.html
    """
    destination, format = output_to(output, format)
    with as_usage():
        check_mined_format(format)
    files, others = list(_files(pages)), list(_files(background))
    refuse_overwriting(destination, [*files, *others, *([lexicon] if lexicon else [])])
    if isinstance(destination, str):
        check_writable(destination)
    mined = api.mine(files, lexicon=lexicon, background=others)
    if mined.tuples:  # If no page could be read, an earlier output survives.
        count = write(mined, destination, format=format)
        if isinstance(destination, str) and is_watched():
            say(f"Wrote {counted(count, 'tuple')} to {destination}.")
    return 1 if mined.failures else 0


def _files(paths: Iterable[str]) -> Iterator[str]:
    """A folder stands for the pages directly in it: its subfolders hold what browsers save beside a page."""
    for path in paths:
        if not os.path.isdir(path):
            yield path
            continue
        try:
            names = sorted(os.listdir(path))
        except OSError as error:
            raise EcrfError(f"cannot read {path}: {error.strerror}; give a folder that you can read") from error
        names = [name for name in names if name.lower().endswith(PAGE_EXTENSIONS) and name[0] != "."]
        if not names:
            raise EcrfError(f"{path}: the folder holds no .html file; give saved pages")
        yield from (os.path.join(path, name) for name in names)
