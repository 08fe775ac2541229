"""JSON Lines: one result a line, with its text, spans and record; or one object, with its mentions."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from ecrf.datatypes import Object, Result
from ecrf.formats.runs import runs_as_json

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def render_results(results: Iterable[Result], *, runs: bool = False) -> Iterator[str]:
    for result in results:
        row: dict[str, object] = {
            "source": result.source,
            "text": result.text,
            "spans": [
                {"label": label, "start": start, "end": end, "confidence": confidence}
                for label, start, end, confidence in result.spans
            ],
            "record": result.record,
            "confidence": result.confidence,
        }
        if result.evidence is not None:
            row |= {"object": result.object, "evidence": result.evidence}
        line = f"{_encode(row)[:-1]}, {runs_as_json(result)}}}" if runs and result.runs else _encode(row)
        yield unbroken(line) + "\n"


def render_objects(objects: Iterable[Object], *, in_full: bool = False) -> Iterator[str]:
    """`in_full` adds what each mention says, which of them give each value, and the links."""
    for each in objects:
        mentions = [
            asdict(mention) if in_full else {"source": mention.source, "id": mention.id} for mention in each.mentions
        ]
        row = {"object": each.id, "kind": each.kind, "record": each.record, "mentions": mentions}
        if in_full:
            row["provenance"] = each.provenance
            row["links"] = {
                name: [{"object": link.id, "kind": link.kind, "record": link.record} for link in links]
                for name, links in each.links.items()
            }
        yield unbroken(_encode(row)) + "\n"


def unbroken(encoded: str) -> str:
    """JSON allows these three characters in a string, but many readers end a line at them."""
    if encoded.isascii():
        return encoded
    return encoded.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
