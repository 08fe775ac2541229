"""What deciding a database afresh has changed, for a user to check."""

from collections.abc import Callable, Iterable, Iterator

from ecrf.formats.writers.jsonl import encode_line
from ecrf.formats.writers.objects import summarise_object
from ecrf.object_types import Object, RematchReport
from ecrf.text.plurals import pluralise

_DISPUTED = "holds records that differ, but you may have merged them; check it with show, and split it if not"


def render_rematch(done: RematchReport, format: str, get_object: Callable[[int], Object]) -> Iterator[str]:
    """Write one line of JSON, or else each change with the objects that it gave, and then the counts."""
    if format == "jsonl":
        yield encode_line(done.to_dict())
        return

    def describe(heading: str, ids: Iterable[int]) -> str:
        return f"{heading}:\n" + "".join(f"{id_:>9}  {summarise_object(get_object(id_)).text}\n" for id_ in ids)

    for id_, parts in done.split.items():
        yield describe(f"Object {id_} was split", parts)
    for id_, former in done.merged.items():
        yield describe(f"Mentions of objects {', '.join(map(str, former))} were merged", [id_])
    for id_ in done.disputed:
        yield describe(f"Object {id_} {_DISPUTED}", [id_])
    if done.merged or done.split:
        yield f"Made {pluralise(len(done.split), 'split')} and {pluralise(len(done.merged), 'merge')}.\n"
    else:
        yield "No object was merged or split.\n"
