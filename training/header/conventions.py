"""One labelling convention for headers from every source.

The sources label titles, names, affiliations and abstracts. The patterns here add footnote marks, notes, telephone
numbers, dates, keywords and identifiers. Those labels are only as good as the patterns, and their accuracy is not
measured.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ecrf.datatypes import Block, Example, Span
from ecrf.kinds.header.words import CUES, SYMBOLS, cue_bit, is_prose

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = (
    rf"(?:\d\d?(?:th)?\s)?{_MONTH},?\s(?:\d\d?(?:th)?,?\s)?(?:19|20)\d\d|\d\d?[./]\d\d?[./]\d{{2,4}}|20\d\d-\d\d-\d\d"
)
_PUBLISHED = re.compile(
    rf"(?i:published|online|\bdated?|publication)(?: on| online)?:?\s+({_DATE})|(?m:(?<!ived\n)(?<!pted\n)^({_DATE})$)"
)
_NUMBER = r"\W{0,4}?(?:(?i:no|number)\W{0,3}?)?([+(]?\d[\d ()./–+-]{5,22}\d)"
_PHONE = re.compile(rf"(?i:\b(?:tel|telephone|phone|ph|mobile)\b(?:\W{{1,3}}fax)?){_NUMBER}")
_FAX = re.compile(rf"(?i:\bfax\b){_NUMBER}")
_KEYWORDS = re.compile(
    r"(?m)(?:^|(?<=\. ))(?:Additional |Author )?(?:K(?i:ey ?-?words?)(?i: and phrases)?|I(?i:ndex terms))\b[\s:.—–-]*"
    r"(\w(?s:.){2,400}?)(?=\.?\n\n|\.\n|\.?\Z|\n(?:\d\.? )?(?:I(?i:ntroduction)|ACM Ref|A(?i:bstract)))"
)
_IDENTIFIER = re.compile(r"(?:https?://(?:dx\.)?doi\.org/)?(10\.\d{4,5}/\n?[!-~]*\w)|arXiv: ?(\d{4}\.\d{4,5}(?:v\d)?)")
_OF_ANOTHER_WORK = re.compile(r"(?i)\b(?:code|data|dataset|archive|see|artifacts?|supplement\w*|available at|et al)\b")
_DEGREE = re.compile(r"[ ,(]{1,3}((?:Ph\.? ?D|M\.?D|M\.?Sc?|B\.?Sc|MPH|DDS|MBBS|DVM|RN|PharmD|FRCP\w*|MA)\b)")
_MARK = re.compile(rf"([{SYMBOLS}])\1*|\d+|[^\W\d]+|[^\w\s,;.()\[\]–-]")
# An "e" between two names is Italian or Portuguese for "and".
_PLAIN_MARK = re.compile(rf"(?! e\s[A-ZÀ-Þ])[ ,(]{{0,3}}(([{SYMBOLS}])\2*|\d\d?\b|[a-h]\b(?![-.']))")


@dataclass(frozen=True)
class Header:
    """A labelled header, with the source and the layout that it came from."""

    example: Example
    source: str
    layout: str = ""
    unknown: tuple[tuple[int, int], ...] = ()  # stretches that may hold a field which nobody labelled


class Labelling:
    """Collects the spans of a block. A span that overlaps an earlier one is left out."""

    def __init__(self, block: Block, spans: Iterable[Span] = ()) -> None:
        self.block, self.text = block, block.text
        self.spans: list[Span] = []
        self.taken = bytearray(len(block.text) + 1)
        for label, start, end, _ in spans:
            self.add(label, start, end)

    def add(self, label: str, start: int, end: int) -> bool:
        """Add a span unless it is empty or overlaps another, and return whether it was added."""
        if start >= end or any(self.taken[start:end]):
            return False
        self.taken[start:end] = b"\1" * (end - start)
        self.spans.append(Span(label, start, end))
        return True

    def spans_with(self, *labels: str) -> list[Span]:
        return [span for span in self.spans if span.label in labels]

    def to_example(self) -> Example:
        spans = tuple(sorted(self.spans, key=lambda span: span.start))
        return Example(self.text, spans, self.block.source or "", self.block.runs, self.block.page_size)


def complete_labels(labelling: Labelling) -> Example:
    """Add the labels that patterns supply, and return the finished example."""
    text = labelling.text
    for label, pattern in ("phone", _PHONE), ("fax", _FAX), ("keywords", _KEYWORDS), ("date", _PUBLISHED):
        for match in pattern.finditer(text):
            labelling.add(label, *match.span(match.lastindex))
    _add_identifier(labelling)
    _add_marks(labelling)
    return labelling.to_example()


def _add_identifier(labelling: Labelling) -> None:
    """Label the first DOI or arXiv id that does not cite another work, and its repeats."""
    text, paper_id = labelling.text, None
    for match in _IDENTIFIER.finditer(text):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        cited = _OF_ANOTHER_WORK.search(before) or is_prose(before) or re.search(r"\(\s*(?:doi:)?$", before)
        paper_id = paper_id or (None if cited else match[match.lastindex])
        if match[match.lastindex] == paper_id:
            labelling.add("identifier", match.start() if match[1] else match.start(2), match.end())


def _add_marks(labelling: Labelling) -> None:
    """Label the marks and degrees after names, the marks before affiliations, and the notes that marks point to."""
    text, runs = labelling.text, labelling.block.runs
    raised = {
        mark.start(): mark.end() for run in runs if run.raised for mark in _MARK.finditer(text, run.start, run.end)
    }
    used = set()
    for author in labelling.spans_with("author"):
        offset = author.end + (text[author.end : author.end + 1] == ".")
        while True:
            start = next((start for start in range(offset, offset + 4) if start in raised), None)
            if start is not None and not text[offset:start].strip(" ,;(–-"):
                label, span = "marker", (start, raised[start])
            elif match := _DEGREE.match(text, offset) or _PLAIN_MARK.match(text, offset):
                label, span = "degree" if match.re is _DEGREE else "marker", match.span(1)
            else:
                break
            if not labelling.add(label, *span):
                break
            used.add(text[slice(*span)])
            offset = span[1] + (label == "degree" and text[span[1] : span[1] + 1] == ".")
    used |= {text[span.start : span.end] for span in labelling.spans_with("marker")}
    for span in labelling.spans_with("affiliation", "author"):
        before = re.compile(rf"(?<!\w)(\d\d?|[a-z]|[{SYMBOLS}]+)[.)]? ?\Z").search(
            text, max(span.start - 5, 0), span.start
        )
        if before and (span.label == "affiliation" or before.start() in raised):
            labelling.add("marker", *before.span(1))
    symbols = {mark.start(): mark.end() for mark in re.finditer(rf"([{SYMBOLS}])\1*", text)}
    for start, end in sorted((symbols | raised).items()):
        opens = start == 0 or text[start - 1] == "\n" or text[start - 2 : start] in (". ", "; ")
        if opens and text[start:end].replace("∗", "*") in {mark.replace("∗", "*") for mark in used}:
            labelling.add("marker", start, end)
    for mark in labelling.spans_with("marker"):
        note = re.compile(r"\.? ?([A-Z][a-z]+(?: [A-Za-z]+){0,14})").match(text, mark.end)
        if note and any(cue_bit(word) & (CUES["contact"] | CUES["thanks"]) for word in note[1].split()):
            labelling.add("note", *note.span(1))
