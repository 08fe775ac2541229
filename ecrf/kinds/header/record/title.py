"""Reads a header's title from its spans, and joins its subtitle to it as a citation would."""

from itertools import pairwise

from ecrf.datatypes import Run, Span
from ecrf.kinds.header.record.page import MASK, SYMBOLS, HeaderPage
from ecrf.text.patterns import lazy, word_set
from ecrf.text.typography import mend

_TITLE_MARK = lazy(rf"(?:[\s,]{{0,2}}[{MASK}{SYMBOLS.replace('#', '')}]){{1,12}}+(?![^\s:])")
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"), ("‘", "’"), ("«", "»"))
_OPENERS = lazy(r"[(\[“‘«][^\w\s]{0,3}\Z")
_LAST_WORD = lazy(r"[^\W\d_]{1,9}\Z")
_LINE = lazy(r"[^\n]+")
_MASS_NUMBER = lazy(r"(?<!\w)[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}[mᵐ]?\Z")
# A raised mass number before an element's symbol, from which a PDF may part it: "13 C", "99m Tc".
_PARTED_ISOTOPE = lazy(rf"(?<![\w{MASK}]){MASK}{{1,4}}(\s)(?=(?!A )(?!I[nt] )(?!On )[A-Z][a-z]?\b)")
_LINKING_WORDS = word_set("a an and at by for from in of on the to with")
_MAX_STRESSED_WORDS = 3  # a line of so few in another font may be a species' name, and no subtitle
_MIN_SIZE_CHANGE = 0.08  # the share by which a subtitle's size differs from its title's, if nothing else does


def read_title(page: HeaderPage) -> str:
    """Join the title's spans up to the byline. A later one is a running head or a translation."""
    spans = page.spans_labelled("title")
    if not spans:
        return ""
    end = next((span.start for span in page.spans_labelled("author", "abstract") if span.start > spans[0].start), None)
    pieces = []
    for span in spans:
        if end is None or span.start < end:
            whole = _restore_brackets(page.text, _restore_mass_number(page.text, span))
            pieces.append(_join_subtitles([_strip_marks(page, part) for part in _split_at_subtitles(page, whole)]))
    return mend("\n".join(dict.fromkeys(pieces)))


def _split_at_subtitles(page: HeaderPage, span: Span) -> list[Span]:
    """Cut a title before each line that is set apart: by its size or font or, in plain text, an empty line."""
    lines = [line.span() for line in _LINE.finditer(page.text, span.start, span.end) if not line[0].isspace()]
    parts = [span]
    for above, below in pairwise(lines):
        upper, lower = ([run for run in page.runs_between(*line) if not run.raised] for line in (above, below))
        follows_gap = page.text.count("\n", above[1], below[0]) > 1
        if upper and lower:
            is_long = len(page.text[slice(*below)].split()) > _MAX_STRESSED_WORDS
            is_apart = _differ(upper, lower, by_font=follows_gap or is_long)
        else:
            is_apart = follows_gap and len(lines) == 2
        if is_apart:
            parts[-1:] = parts[-1]._replace(end=above[1]), span._replace(start=below[0])
    return parts


def _differ(upper: list[Run], lower: list[Run], *, by_font: bool) -> bool:
    """Whether two lines differ in size or share no weight or, if `by_font`, no font and slant."""
    sizes = [max(run.look.size for run in line) for line in (upper, lower)]
    styles = [{(run.look.bold, by_font and (run.font, run.look.italic)) for run in line} for line in (upper, lower)]
    return min(sizes) < (1 - _MIN_SIZE_CHANGE) * max(sizes) or styles[0].isdisjoint(styles[1])


def _join_subtitles(parts: list[str]) -> str:
    """Put a colon before each subtitle, unless there is punctuation or the sentence plainly runs on."""
    text = parts[0].rstrip()
    for part in map(str.strip, parts[1:]):
        runs_on = not part or part[0].islower() or part[0] in "(-–—:" or _ends_open(text)
        text += f"\n{part}" if runs_on else f":\n{part}"
    return text


def _ends_open(text: str) -> bool:
    """Whether a line ends in punctuation or in a word that cannot end a title."""
    last_word = _LAST_WORD.search(text, max(len(text) - 9, 0))
    return text[-1:] in ":.?!,;-–—…：" or bool(last_word and last_word[0] in _LINKING_WORDS)


def _restore_mass_number(text: str, span: Span) -> Span:
    """Widen a span that starts inside "13C". A footnote mark would follow a title, and not lead it."""
    number = _MASS_NUMBER.search(text, max(span.start - 4, 0), span.start)
    return span._replace(start=number.start()) if number else span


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
    for match in reversed(list(_PARTED_ISOTOPE.finditer(masked))):
        if text[match.start()].isdigit():
            text, masked = (each[: match.start(1)] + each[match.end(1) :] for each in (text, masked))
    for match in reversed(list(_TITLE_MARK.finditer(masked))):
        mark, word = text[slice(*match.span())], _LAST_WORD.search(text, max(match.start() - 9, 0), match.start())
        is_short = word is not None and len(word[0]) < 4 and (word[0].isupper() or len(word[0]) < 3)
        is_inside = match.end() < len(text)
        if word and ((is_short and (mark[0].isalnum() or mark in "*∗")) or "+" in mark):
            continue
        if not is_inside or (word and MASK in match[0] and word[0][-1].islower()):
            text = text[: match.start()] + text[match.end() :]
    return text
