"""Reads AnyStyle's format: a <dataset> of <sequence> elements, in which each field is an element named by its label.

The XML writer uses the same format, with three additions that keep any text exact: `xml:space="preserve"`,
`<span label="...">` for a label that is no XML name, and `<char code="..."/>` for a character that XML forbids.
A fourth, `<look length="..." json="..."/>`, holds the runs of a text from a PDF.
"""

import json
import sys
from collections.abc import Iterable
from xml.parsers import expat

from ecrf.datatypes import Example
from ecrf.errors import EcrfError, InputError
from ecrf.formats.corpora.pieces import join_pieces
from ecrf.formats.runs import attach_runs

_LONG_TOKEN = 2000  # bytes


def read_tagged_xml(lines: Iterable[tuple[int, str]], name: str) -> list[Example]:
    """Read the examples from the (number, line) pairs of the file `name`."""
    return [example for example, _ in read_sequences(lines, name)]


def read_sequences(lines: Iterable[tuple[int, str]], name: str) -> list[tuple[Example, dict[str, str]]]:
    """Read each example with the attributes of its <sequence>."""
    reader = _Reader(name)
    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = reader.handle_start
    parser.EndElementHandler = reader.handle_end
    parser.CharacterDataHandler = reader.handle_text
    parser.StartDoctypeDeclHandler = reader.handle_doctype
    if hasattr(parser, "SetReparseDeferralEnabled"):  # events must come while their line is the current one
        parser.SetReparseDeferralEnabled(False)
    pending, bytes_fed = bytearray(), 0
    try:
        for reader.line, line in lines:
            # A line break with its indentation is one space. Text's own breaks are written as "&#10;".
            pending += line.strip(" \t").encode("utf-8", "replace") + b" "
            # Each call rescans an unfinished comment or tag. Feeding a long one in growing batches keeps this linear.
            if bytes_fed - parser.CurrentByteIndex < _LONG_TOKEN + 8 * len(pending):
                parser.Parse(bytes(pending), False)
                pending, bytes_fed = bytearray(), bytes_fed + len(pending)
        parser.Parse(bytes(pending), True)
    except expat.ExpatError as error:
        cause = expat.errors.messages[error.code]
        remedy = "write & as &amp; and < as &lt;, and check the tags"
        if reader.open_tags and cause in (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS):
            cause, remedy = f"<{reader.open_tags[-1]}> is not closed", f"add </{reader.open_tags[-1]}>"
        raise reader.make_error(f"malformed XML: {cause}; {remedy}") from None
    return reader.sequences


class _Reader:
    """Builds examples from the XML parser's events."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.line = 1
        self.sequences: list[tuple[Example, dict[str, str]]] = []
        self.attributes: dict[str, str] = {}  # of the open sequence
        self.open_tags: list[str] = []  # tags, outermost first
        self.space = "default"  # the dataset's xml:space
        self.verbatim = False
        self.origin = ""
        self.look: dict[str, str] = {}  # the attributes of the open sequence's <look>
        self.pieces: list[tuple[str | None, list[str]]] = []  # of the open sequence; empty outside one

    def make_error(self, message: str) -> EcrfError:
        return InputError(f"{self.name}:{self.line}: {message}")

    def handle_start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.pieces:
            self._start_outside_sequence(tag, attributes)
        elif tag == "char" and "code" in attributes:
            code = attributes["code"]
            if not (code.isdecimal() and len(code) < 8 and int(code) <= sys.maxunicode):
                raise self.make_error(f"<char> has the code {code!r}; give a character's decimal number")
            self.handle_text(chr(int(code)))
        elif tag == "look" and "json" in attributes:
            self.look = attributes
            self.open_tags.append("<look>")
            return
        elif tag == "sequence" or self.pieces[-1][0] is not None:
            raise self.make_error(f"<{tag}> opens inside <{self.open_tags[-1]}>; add </{self.open_tags[-1]}> before it")
        else:
            self.pieces.append((attributes.get("label", tag) if tag == "span" else tag, []))
        self.open_tags.append("<char>" if tag == "char" and "code" in attributes else tag)

    def _start_outside_sequence(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "sequence":
            self.verbatim = attributes.get("xml:space", self.space) == "preserve"
            self.attributes = attributes
            self.origin = f"{self.name}:{self.line}"
            self.pieces = [(None, [])]
        elif tag == "dataset" and not self.open_tags:
            self.space = attributes.get("xml:space", self.space)
        else:
            raise self.make_error(
                f"<{tag}> is outside every <sequence>; a corpus is a <dataset> of <sequence> elements"
            )

    def handle_end(self, tag: str) -> None:
        if self.open_tags.pop() in ("<char>", "<look>") or not self.pieces:
            return
        if self.pieces[-1][0] is not None:
            self.pieces.append((None, []))
            return
        pieces = [(label, "".join(parts)) for label, parts in self.pieces]
        example = join_pieces(pieces, self.origin, verbatim=self.verbatim)
        if example.text.strip():
            self.sequences.append((self._attach_look(example) if self.look else example, self.attributes))
        self.pieces, self.look = [], {}

    def _attach_look(self, example: Example) -> Example:
        """Attach the runs of the sequence's <look>, provided that the text still has the length that they describe."""
        if self.look.get("length") != str(len(example.text)):
            raise self.make_error(
                "the text was changed, so its <look> no longer fits; move only tags, or remove the <look>"
            )
        try:
            row = json.loads(self.look["json"])
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise self.make_error("the <look> is damaged; keep it as ecrf wrote it, or remove it")
        return attach_runs(example, row)

    def handle_text(self, text: str) -> None:
        if self.pieces:
            self.pieces[-1][1].append(text)
        elif text.strip():
            raise self.make_error(f"the text {text.strip()[:40]!r} is outside every <sequence>; move it into one")

    def handle_doctype(self, name: str, system: str | None, public: str | None, has_internal_subset: bool) -> None:
        if has_internal_subset or system:  # entities could expand without bound, or vanish unread
            raise self.make_error("a corpus cannot have a document type definition; remove the <!DOCTYPE>")
