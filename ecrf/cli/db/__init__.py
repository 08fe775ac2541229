"""`ecrf db`: fill, read, review and correct a database. Each has its file, and `options` has what they share."""

import click

from ecrf.cli.db.correcting import merge, remove, set_, split, undo
from ecrf.cli.db.filling import import_
from ecrf.cli.db.reading import cited, export, links, search, show, stats
from ecrf.cli.db.reviewing import rematch, review, settle

_COMMANDS = [
    *(import_, export, search, show, stats, links, cited),
    *(review, settle, rematch, merge, split, undo, set_, remove),
]


@click.group(commands=_COMMANDS, short_help="Keep one clean record for each work, person or product.")
def db() -> None:
    """Fill, read and correct a database: one file that joins the mentions of each work or product.

    \b
    Examples:
      ecrf db import library.db zotero.bib
      ecrf extract citation references.txt --db library.db --save
      ecrf db export library.db -o library.bib
    """
