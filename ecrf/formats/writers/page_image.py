"""A result drawn on its page, as SVG: each run where it was printed, in the colour of its label."""

from collections.abc import Iterator

from ecrf.datatypes import Result, Run, Span
from ecrf.formats.writers.highlighting import DOUBTFUL, colour_of, format_percent
from ecrf.formats.writers.markup import escape_html

_MARGIN = 18  # points kept around the text; the rest of the page is cut off
# Rough widths, against an average letter's, to find where inside a run a label starts.
_WIDTHS = dict.fromkeys(" .,:;'()fijlrtI-", 0.58) | dict.fromkeys("ABCDEFGHKLMNOPQRSTUVWXYZmw@", 1.45)


def draw_page(result: Result) -> str:
    """Draw the result as an SVG figure with a legend, or return "" if its runs have no boxes."""
    boxes = [run.box for run in result.runs if run.box]
    if not result.page_size or not boxes:
        return ""
    width, height = result.page_size
    height = min(height, max(box[3] for box in boxes) + _MARGIN)
    top = max(0, min(box[1] for box in boxes) - _MARGIN)
    shapes = "".join(shape for run in result.runs for shape in _draw_run(result, run))
    labels = dict.fromkeys(span.label for span in result.spans)
    legend = " ".join(f'<mark class="{colour_of(label)}">{escape_html(label)}</mark>' for label in labels)
    return (
        f'<figure><svg viewBox="0 {top:.1f} {width:.1f} {max(height - top, 1):.1f}" role="img" '
        f'aria-label="The labelled elements on the page">{shapes}</svg><figcaption>{legend}</figcaption></figure>'
    )


def _draw_run(result: Result, run: Run) -> Iterator[str]:
    text = result.text[run.start : run.end]
    if not run.box or not text.strip():
        return
    left, top, right, bottom = run.box
    scale = (right - left) / _width(text)
    baseline = (top + bottom) / 2 + 0.3 * run.look.size
    font = f'font-size="{run.look.size:.1f}"' + ' font-weight="bold"' * run.look.bold
    font += ' font-style="italic"' * run.look.italic
    for start, end, span in _cut_run(result.spans, run):
        piece = result.text[start:end]
        x = left + scale * _width(result.text[run.start : end - len(piece.lstrip())])
        if not (piece := piece.strip()):
            continue
        width = max(scale * _width(piece), 0)
        words = f'<text x="{x:.1f}" y="{baseline:.1f}" textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs" {font}>'
        words += f"{escape_html(piece)}</text>"
        if span is None:
            yield words
            continue
        yield (
            f'<g class="{colour_of(span.label)}{" doubtful" * (span.confidence < DOUBTFUL)}">'
            f"<title>{escape_html(span.label)} {format_percent(span.confidence)}</title>"
            f'<rect x="{x:.1f}" y="{top:.1f}" width="{width:.1f}" height="{max(bottom - top, 0):.1f}"/>{words}</g>'
        )


def _cut_run(spans: tuple[Span, ...], run: Run) -> Iterator[tuple[int, int, Span | None]]:
    done = run.start
    for span in spans:
        if span.start < run.end and span.end > run.start:
            start = max(span.start, run.start)
            yield done, start, None
            done = min(span.end, run.end)
            yield start, done, span
    yield done, run.end, None


def _width(text: str) -> float:
    return sum(_WIDTHS.get(character, 1.0) for character in text)
