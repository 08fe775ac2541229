"""Tagged XML, to correct in an editor and train on. `ecrf.formats.corpora` reads it back exactly."""

import re
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Object, Result
from ecrf.formats.runs import runs_as_json
from ecrf.formats.writers.objects import summarise_object
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.segments import segments
from ecrf.text.patterns import lazy

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Move or rename the tags that are wrong, delete the lines that you have not checked, then run
     ecrf train with this file. The confidence attributes are only a guide. -->
<dataset xml:space="preserve">
"""
_PLAIN_TAG = lazy(r"(?!(?:dataset|sequence|span|char)$)[A-Za-z][A-Za-z0-9_-]*")
_SPECIAL = lazy(r"[&<>\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_FORBIDDEN = lazy(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # even as character references
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    yield _HEAD
    for result in results:
        tagged = "".join(_element(span.label, text) if span else _escaped(text) for text, span in segments(result))
        yield f'  <sequence confidence="{result.confidence:.2f}">{tagged}{_look(result)}</sequence>\n'
    yield "</dataset>\n"


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return render_results(map(summarise_object, objects), options)


def _look(result: Result) -> str:
    """It comes last, out of an editor's way. The length shows whether the text was changed under the runs."""
    if not result.runs:
        return ""
    encoded = _escaped(runs_as_json(result)).replace("'", "&apos;")
    return f"<look length=\"{len(result.text)}\" json='{{{encoded}}}'/>"


def _element(label: str, text: str) -> str:
    if _PLAIN_TAG.fullmatch(label):
        return f"<{label}>{_escaped(text)}</{label}>"
    attribute = _escaped(_FORBIDDEN.sub("\ufffd", label)).replace('"', "&quot;")
    return f'<span label="{attribute}">{_escaped(text)}</span>'


def _escaped(text: str) -> str:
    return _SPECIAL.sub(_reference, text)


def _reference(match: re.Match[str]) -> str:
    code = ord(match[0])
    return _ENTITIES.get(match[0]) or (f'<char code="{code}"/>' if _FORBIDDEN.match(match[0]) else f"&#{code};")
