"""Corrects the labels of numbers whose meaning is fixed by the syntax of legal citation.

A pinpoint gets the label "locator", which only the record's readers know.
"""

from collections.abc import Sequence

from ecrf.datatypes import Span
from ecrf.text.patterns import lazy

_NUMBERS = ("volume", "issue", "pages")
_SECTION = r"\d[\w.–-]{0,20}+"
_SECTIONS = lazy(rf"(?:§§|¶¶)\s?{_SECTION}(?:, {_SECTION}){{0,20}}+|[§¶]\s?{_SECTION}")
_BRACKETED_YEAR = lazy(r" \((?:[^()]{1,40} )?(\d{4})\)")
_PINPOINT = r"\d{1,5}+(?:[-–]\d{1,5}+)?+(?: (?:& )?nn?\. ?\d{1,3}+)?+"
_PAGE_AND_PINPOINTS = lazy(rf"\.? (\d{{1,5}}), (?:at )?((?=(\d++)){_PINPOINT}(?:, {_PINPOINT}){{0,9}})(?![\w:(])")
# A case's first page, any pinpoint, and its places in other reporters: "113, 120, 93 S. Ct. 705, 35 L. Ed. 2d 147".
_PARALLEL = r"\d{1,4} [A-Z][A-Za-z.]{0,9}+(?: ?(?:[A-Z][A-Za-z.]{0,9}+|\d(?:d|st|th)\b)){0,4}+ \d{1,5}+"
_PINNED = rf"(?:, ({_PINPOINT})(?! [A-Z]))?+"
_PAGE_AND_PARALLELS = lazy(
    rf"\.? (\d{{1,5}}){_PINNED}, ({_PARALLEL}{_PINNED}(?:, {_PARALLEL}{_PINNED}){{0,5}}+)(?= \()"
)
# A court's code in a neutral citation, and the judgment's number.
_NEUTRAL_CITATION = lazy(
    r"((?:UK[A-Z]{2,4}|EW(?:CA|HC|FC|COP)|CS[IO]H|(?:IE|NI|NZ|SG|HK|ZA|NSW|V|Q|WA)(?:SC|SCA|HC|CA|CC|CCA|CFA|QB|KB)|"
    r"HCA|FCA|FCAFC)(?: Civ| Crim| Admin)?) (\d{1,5})\b"
)


def relabel_numbers(text: str, spans: Sequence[Span]) -> Sequence[Span]:
    """Return the spans with sections, neutral and parallel citations, and pinpoints labelled as such."""
    if "§" in text or "¶" in text:
        spans = _relabel_sections(text, spans)
    before = None
    for span in spans:
        if span[0] == "container":
            if before and text[span[1] - 2 : span[1] - 1] in "0123456789)]":
                return _relabel_report(text, spans, before, span)
            break
        before = span
    return spans


def _relabel_sections(text: str, spans: Sequence[Span]) -> list[Span]:
    """Make pages of the numbers after a section sign, which are never a year or a volume."""
    runs = _SECTIONS.finditer(text)
    run = next(runs, None)
    relabelled: list[Span] = []
    for span in spans:
        while run and run.end() <= span.start:
            run = next(runs, None)
        if not run or span.start < run.start() or span.label not in ("date", "volume", "issue"):
            relabelled.append(span)
            continue
        continues = relabelled and relabelled[-1].label == "pages" and relabelled[-1].start >= run.start()
        start = relabelled.pop().start if continues else span.start
        relabelled.append(Span("pages", start, min(span.end, run.end())))
        if span.end > run.end() and any(map(str.isdecimal, text[run.end() : span.end])):
            relabelled.append(span._replace(start=run.end()))
    return relabelled


def _relabel_report(text: str, spans: Sequence[Span], before: Span, container: Span) -> Sequence[Span]:
    """Label what follows a leading volume or year: "88 Harv. L. Rev. 1057, 1060" or "[2019] EWHC 2381"."""
    follows_year = before.label == "date" and text.endswith("] ", 0, container.start)
    if follows_year and (match := _NEUTRAL_CITATION.match(text, container.start)):
        fields = [Span("institution", *match.span(1)), Span("identifier", *match.span(2))]
        return _replace_spans(spans, fields, ("container", "date", "identifier", *_NUMBERS))
    if not (follows_year or before.label in ("volume", "issue")):
        return spans
    if match := _PAGE_AND_PARALLELS.match(text, container.end):
        parts = {"pages": 1, "locator": 2, "note": 3}
        fields = [Span(label, *match.span(group)) for label, group in parts.items() if match[group]]
        return _replace_spans(spans, fields, ("container", "date", *_NUMBERS))
    match = _PAGE_AND_PINPOINTS.match(text, container.end)
    if not match or int(match[3]) < int(match[1]):
        return spans
    fields = [Span("pages", *match.span(1)), Span("locator", *match.span(2))]
    is_dated = follows_year or _BRACKETED_YEAR.match(text, match.end())  # If so, neither number is the year.
    return _replace_spans(spans, fields, ("date", *_NUMBERS) if is_dated else _NUMBERS)


def _replace_spans(spans: Sequence[Span], fields: list[Span], labels: tuple[str, ...]) -> Sequence[Span]:
    """Put `fields` in place of the spans that they cover, unless one reaches further or has none of `labels`."""
    start, end = fields[0].start, fields[-1].end
    covered = [span for span in spans if span.end > start and span.start < end]
    if not covered or any(span.label not in labels or span.start < start or span.end > end for span in covered):
        return spans
    return [*(span for span in spans if span.end <= start), *fields, *(span for span in spans if span.start >= end)]
