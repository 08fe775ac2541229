"""Reads a header's title from its spans."""

from ecrf.datatypes import Span
from ecrf.kinds.header.record.page import MASK, SYMBOLS, HeaderPage
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_TITLE_MARK = lazy(rf"(?:[\s,]{{0,2}}[{MASK}{SYMBOLS.replace('#', '')}]){{1,12}}+(?![^\s:])")
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"), ("‘", "’"), ("«", "»"))
_OPENERS = lazy(r"[(\[“‘«][^\w\s]{0,3}\Z")
_LAST_WORD = lazy(r"[^\W\d_]{1,9}\Z")


def read_title(page: HeaderPage) -> str:
    """Join the title's spans up to the byline. A later one is a running head or a translation."""
    spans = page.spans_labelled("title")
    if not spans:
        return ""
    end = next((span.start for span in page.spans_labelled("author", "abstract") if span.start > spans[0].start), None)
    pieces = []
    for span in spans:
        if end is None or span.start < end:
            pieces.append(_strip_marks(page, _restore_brackets(page.text, span)))
    return mend("\n".join(dict.fromkeys(pieces)))


def _restore_brackets(text: str, span: Span) -> Span:
    """Widen a span to the outer bracket of "[Re] Sorting" or "Sorting (Again)". Spans run from word to word."""
    start, end = span.start, span.end
    before = _OPENERS.search(text, max(start - 4, 0), start)
    for opening, closing in _BRACKETS:
        inside = text[span.start : span.end]
        if before and before[0][0] == opening and closing in inside.partition(opening)[0]:
            start = before.start()
        if text.startswith(closing, end) and opening in inside.rpartition(closing)[2]:
            end += 1
    return Span(span.label, start, end)


def _strip_marks(page: HeaderPage, span: Span) -> str:
    """Return a title's text without its footnote marks. What is raised in "R²", "Ca²⁺" and "A*" is kept."""
    text, masked = page.text[span.start : span.end], page.masked[span.start : span.end]
    for match in reversed(list(_TITLE_MARK.finditer(masked))):
        mark, word = text[slice(*match.span())], _LAST_WORD.search(text, max(match.start() - 9, 0), match.start())
        is_short = word is not None and len(word[0]) < 4 and (word[0].isupper() or len(word[0]) < 3)
        is_inside = match.end() < len(text)
        if word and ((is_short and (mark[0].isalnum() or mark in "*∗")) or "+" in mark):
            continue
        if not is_inside or (word and MASK in match[0] and word[0][-1].islower()):
            text = text[: match.start()] + text[match.end() :]
    return text
