"""The `ecrf db` commands that correct: merge, split, undo, set and remove."""

from __future__ import annotations

import click

from ecrf.api.database import Database
from ecrf.cli.arguments import as_usage
from ecrf.cli.db.options import path_argument
from ecrf.cli.messages import say
from ecrf.errors import InputError
from ecrf.formats.items import as_text
from ecrf.object_types import Decision
from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

_kind_option = click.option("--kind", metavar="KIND", help="Change nothing unless the ids are of this kind of object.")


def _check_ids(database: Database, kind: str | None, *ids: int | None) -> None:
    """Refuse an id of another kind than the one given. Ids are unique across kinds, so none need be given."""
    if kind is not None:
        with as_usage():
            wanted = database.kind_name(kind)
        for id_ in ids:
            if id_ is not None and (found := database.get(id_).kind) != wanted:
                raise InputError(f"object {id_} is of the kind {found}, not {wanted}; check the id")


@click.command(short_help="Make one object of several.")
@path_argument
@click.argument("ids", metavar="ID ID...", type=int, nargs=-1, required=True)
@_kind_option
def merge(path: str, ids: tuple[int, ...], kind: str | None) -> None:
    """Make one object of several, and print its id: the lowest. The other ids go on leading to it.

    \b
    Example:
      ecrf db merge library.db 12 40
    """
    if len(ids) < 2:
        raise click.UsageError("give the ids of two objects or more")
    with Database(path, create=False) as database:
        _check_ids(database, kind, *ids)
        print(database.merge(*ids))


@click.command(short_help="Part mentions that describe different objects.")
@path_argument
@click.argument("id_", metavar="ID", type=int)
@click.argument("mentions", metavar="[MENTION]...", type=int, nargs=-1)
@click.option("--apart-from", type=int, metavar="ID", help="Instead, keep the whole object apart from this other one.")
@_kind_option
def split(path: str, id_: int, mentions: tuple[int, ...], apart_from: int | None, kind: str | None) -> None:
    """Part mentions, numbered as by show, from the rest of an object, and print the id of the object that they form.

    The two are never joined again, unless by merge.

    \b
    Examples:
      ecrf db split library.db 12 3 4
      ecrf db split library.db 12 --apart-from 40
    """
    if bool(mentions) == (apart_from is not None):
        raise click.UsageError("give either the numbers of mentions, as 'ecrf db show' lists them, or --apart-from")
    with Database(path, create=False) as database:
        _check_ids(database, kind, id_, apart_from)
        if apart_from is None:
            print(database.split(id_, mentions))
        else:
            _keep_apart(database, id_, apart_from)


def _keep_apart(database: Database, first: int, second: int) -> None:
    """Keep two objects apart, and tell of any merge that this has allowed."""
    sizes = {id_: len(database.get(id_).mentions) for id_ in (first, second)}
    database.keep_apart(first, second)
    for id_, size in sizes.items():
        if len((stored := database.get(id_)).mentions) > size:
            say(f"Object {id_} has now joined another that it matches; check object {stored.id} with 'ecrf db show'.")


@click.command(short_help="Take back the latest merge or split.")
@path_argument
@click.argument("number", type=int, required=False)
@click.option("--list", "is_listing", is_flag=True, help="Instead, list the latest decisions with their numbers.")
def undo(path: str, number: int | None, is_listing: bool) -> None:
    """Take back the latest merge, split or settled table, or the one with this number, with all that followed from it.

    \b
    Examples:
      ecrf db undo library.db
      ecrf db undo library.db --list
    """
    if is_listing and number is not None:
        raise click.UsageError("give either a number or --list")
    with Database(path, create=False) as database:
        if not is_listing:
            print(f"Undid {_describe_decision(database.undo(number))}.")
            return
        for decision in database.decisions():
            print(_describe_decision(decision) + ("" if decision.can_undo else " (changed since)"))


def _describe_decision(decision: Decision) -> str:
    ids = decision.objects
    named = pluralise(len(ids), "object") if len(ids) > 5 else " ".join(map(str, ids))
    return f"decision {decision.number}: {decision.action} {named}"


@click.command("set", short_help="Set or clear fields of an object.")
@path_argument
@click.argument("id_", metavar="ID", type=int)
@click.argument("assignments", metavar="FIELD=VALUE...", nargs=-1)
@click.option("--undo", metavar="FIELD", multiple=True, help="Instead, let the mentions decide this field again.")
@_kind_option
def set_(path: str, id_: int, assignments: tuple[str, ...], undo: tuple[str, ...], kind: str | None) -> None:
    """Set fields of an object's record, whatever its mentions say now or later. An empty value clears a field.

    \b
    Examples:
      ecrf db set library.db 12 year=1984 author="Knuth, Donald E." note=
      ecrf db set library.db 12 --undo year
      ecrf db set shop.db 7 brand=Corvane mpn=KT-4410
    """
    if bool(assignments) == bool(undo):
        raise click.UsageError("give either fields and values, as in year=1984, or --undo")
    fields: dict[str, str] = {}
    for name, equals, value in (assignment.partition("=") for assignment in assignments):
        if not equals:
            raise click.UsageError(f"{name!r} is not FIELD=VALUE; put quotation marks around a value that has spaces")
        if name in fields:
            raise click.UsageError(f"{name} is given twice; put semicolons between the items of a list")
        fields[name] = value
    with Database(path, create=False) as database:
        _check_ids(database, kind, id_)
        live_id = database.get(id_).id
        with as_usage():
            changes = database.unset(id_, *undo) if undo else database.set(id_, fields)
    for key, old, new in changes:
        before, after = (f'"{as_text(value)}"' if value else "empty" for value in (old, new))
        outcome = f"stays {after}" if old == new else f"was {before}, and is now {after}"
        print(make_printable(f"Object {live_id}: {key} {outcome}."))


@click.command(short_help="Remove objects, or all that came from a file.")
@path_argument
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@click.option(
    "--source", metavar="PATH", multiple=True, help="Remove all that came from this file or folder. May be repeated."
)
def remove(path: str, ids: tuple[int, ...], source: tuple[str, ...]) -> None:
    """Remove objects with their mentions and links, or all the mentions that came from a file.

    An object that other files mention too stays, with what those say.

    \b
    Examples:
      ecrf db remove library.db 12 40
      ecrf db remove library.db --source old-export.ris
      ecrf db remove shop.db --source last-week/
    """
    if not (ids or source):
        raise click.UsageError("give the ids of objects, or --source")
    with Database(path, create=False) as database:
        removed = database.remove(*ids, source=source)
    print(f"Removed {pluralise(removed.objects, 'object')} and {pluralise(removed.mentions, 'mention')}.")
