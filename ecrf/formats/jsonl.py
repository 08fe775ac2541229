"""JSON Lines: one result a line, with its text, spans and record."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ecrf.results import Result

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_encode_name = lru_cache(maxsize=256)(_encode)


def render_results(results: Iterable[Result]) -> Iterator[str]:
    # Filling in the fixed keys by hand is faster than building dicts for the encoder.
    for result in results:
        spans = ", ".join(
            [
                f'{{"label": {_encode_name(label)}, "start": {start}, "end": {end}, "confidence": {confidence}}}'
                for label, start, end, confidence in result.spans
            ]
        )
        yield unbroken(
            f'{{"source": {_encode_name(result.source)}, "text": {_encode(result.text)}, "spans": [{spans}], '
            f'"record": {_encode(result.record)}, "confidence": {result.confidence}}}\n'
        )


def unbroken(encoded: str) -> str:
    """JSON allows these three characters in a string, but many readers end a line at them."""
    if encoded.isascii():
        return encoded
    return encoded.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
