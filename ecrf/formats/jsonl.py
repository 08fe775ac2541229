"""JSON Lines: one result a line, with its text, spans and record; or one object, with its mentions."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import lru_cache
from typing import TypeVar

from ecrf.formats.runs import runs_as_json
from ecrf.objects import Object
from ecrf.results import Result

_Key = TypeVar("_Key")
_MOST_REMEMBERED = 20_000  # above the number of confidences with four decimals
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_encode_name = lru_cache(maxsize=256)(_encode)


class _Remembered(dict[_Key, str]):
    """A function's values, found as fast as a dict's."""

    def __init__(self, function: Callable[[_Key], str]) -> None:
        self._function = function

    def __missing__(self, key: _Key) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        value = self[key] = self._function(key)
        return value


def render_results(results: Iterable[Result], *, runs: bool = False) -> Iterator[str]:
    # Filling in the fixed keys by hand is faster than building dicts for the encoder, and a span's parts recur.
    labels = _Remembered[str](lambda label: f'{{"label": {_encode(label)}, "start": ')
    numbers, confidences = _Remembered[int](str), _Remembered[float](str)
    for result in results:
        spans = ", ".join(
            [
                f'{labels[span[0]]}{numbers[span[1]]}, "end": {numbers[span[2]]}, "confidence": {confidences[span[3]]}}}'
                for span in result.spans
            ]
        )
        known = ""
        if result.evidence is not None:
            known = f', "object": {result.object or "null"}, "evidence": {_encode_name(result.evidence)}'
        if runs and result.runs:
            known += f", {runs_as_json(result)}"
        yield unbroken(
            f'{{"source": {_encode_name(result.source)}, "text": {_encode(result.text)}, "spans": [{spans}], '
            f'"record": {_encode(result.record)}, "confidence": {confidences[result.confidence]}{known}}}\n'
        )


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
