"""Tagged XML, to correct in an editor and then extract or train on. `ecrf.formats.corpora` reads it back exactly.

To preserve any text, it adds to AnyStyle's format: `<span label="...">` for a label that is not an XML name,
`<char code="12"/>` for a forbidden character, and `<look>` for runs. The attribute `stated` holds stated values as
JSON, and `citation-number` a number that has no tag, such as that of the second work in a note.
"""

import json
import re
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Result
from ecrf.formats.runs import encode_runs
from ecrf.formats.writers.highlighting import split_segments
from ecrf.formats.writers.objects import summarise_object
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Object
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
    return _render_dataset((result, "") for result in results)


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return _render_dataset((summarise_object(each), join_sources(each, options.source_names)) for each in objects)


def _render_dataset(results_and_sources: Iterable[tuple[Result, str]]) -> Iterator[str]:
    yield _HEAD
    for result, sources in results_and_sources:
        tagged = "".join(
            _render_field(span.label, text) if span else _escape(text) for text, span in split_segments(result)
        )
        named = sources and f' sources="{_escape_attribute(sources)}"'
        attributes = f'confidence="{result.confidence:.2f}"{_render_number(result)}{_render_stated(result)}{named}'
        yield f"  <sequence {attributes}>{tagged}{_render_runs(result)}</sequence>\n"
    yield "</dataset>\n"


def _render_number(result: Result) -> str:
    """Write as an attribute a number that has no span, such as that of the second work in a note."""
    number = result.record.get("citation-number")
    if not isinstance(number, str) or any(span.label == "citation-number" for span in result.spans):
        return ""
    return f' citation-number="{_escape_attribute(number)}"'


def _render_stated(result: Result) -> str:
    """Write as JSON, in an attribute, the values that the document states apart from the text."""
    keys = result.record if result.stated is True else result.stated
    if not (values := {key: result.record[key] for key in keys if key in result.record}):
        return ""
    encoded = _escape(_FORBIDDEN.sub("\ufffd", json.dumps(values, ensure_ascii=False))).replace("'", "&apos;")
    return f" stated='{encoded}'" + (' whole="true"' if result.stated is True else "")


def _render_runs(result: Result) -> str:
    """Write the runs as a last element, out of an editor's way. Its length shows whether the text has been changed."""
    if not result.runs:
        return ""
    encoded = _escape(encode_runs(result)).replace("'", "&apos;")
    return f"<look length=\"{len(result.text)}\" json='{{{encoded}}}'/>"


def _render_field(label: str, text: str) -> str:
    if _PLAIN_TAG.fullmatch(label):
        return f"<{label}>{_escape(text)}</{label}>"
    return f'<span label="{_escape_attribute(label)}">{_escape(text)}</span>'


def _escape_attribute(text: str) -> str:
    return _escape(_FORBIDDEN.sub("\ufffd", text)).replace('"', "&quot;")


def _escape(text: str) -> str:
    return _SPECIAL.sub(_escape_character, text)


def _escape_character(match: re.Match[str]) -> str:
    code = ord(match[0])
    return _ENTITIES.get(match[0]) or (f'<char code="{code}"/>' if _FORBIDDEN.match(match[0]) else f"&#{code};")
