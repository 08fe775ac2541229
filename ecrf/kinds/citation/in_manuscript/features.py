"""What the section model sees of each line: its shape, what two other models make of it, and where it stands.

The shipped model holds the features' names, so those must not change.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ecrf.datatypes import Block, Span
from ecrf.kinds.citation.in_html.features import load_citation_model
from ecrf.kinds.citation.in_text.find import label_lines
from ecrf.kinds.citation.in_text.lines import EDGE_PUNCTUATION, Line
from ecrf.kinds.citation.in_text.markers import MARKER
from ecrf.kinds.citation.in_text.model import LABELS
from ecrf.kinds.citation.in_text.words import MARGIN_WORDS, PROSE_WORDS, SECTION_WORDS
from ecrf.kinds.citation.tagger import rate_plausibility
from ecrf.text.patterns import lazy

_DATE = lazy(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)|https?:|www\.|\b[ns]\. ?d\.|(?i:in press|forthcoming)")
_INITIALS = lazy(r"\b[A-ZÀ-ÞА-Я](?:\.|[A-Z]?[,;.])")
_READ_CHARACTERS = 250  # at each end of a line
_BATCH_LINES = 1000
_MAIN_LABELS = ("author", "editor", "title", "container", "date", "volume", "pages", "publisher", "url", "identifier")
_SURE = 0.8  # a field's confidence
_NEIGHBOUR_FACTS = ("rating", "line", "marker", "length", "end", "lower")
_PLACED_FACTS = ("rating", "line", "marker", "length", "prose", "dated", "opens")


def describe_lines(lines: Sequence[Line], place: str) -> list[list[str]]:
    """Return the features of a section's lines. `place` says where the section stands, as `Section.place` does."""
    texts = [_shorten(line.text.strip()) for line in lines]
    labels = (label for _, label in label_lines(lines))
    rows = zip(lines, texts, labels, _parse(texts), strict=True)
    facts = [
        _describe_text(text, len(line.text)) | _describe_parse(text, spans, label) for line, text, label, spans in rows
    ]
    share = bisect((0.01, 0.3, 0.7), sum(each["rating"] >= "3" for each in facts) / len(facts))
    described = []
    for index, own in enumerate(facts):
        features = [f"{name} {value}" for name, value in own.items()]
        features += [f"{place} {name} {own[name]}" for name in _PLACED_FACTS]
        features += [place, f"{place} share {share}", f"{own['rating']} {own['length']}", f"{own['line']} {own['end']}"]
        for side, at in ("above", index - 1), ("below", index + 1):
            if not 0 <= at < len(facts):
                features += f"none {side} {place}", f"none {side} {own['rating']}"
                continue
            other = facts[at]
            features += [f"{side} {name} {other[name]}" for name in _NEIGHBOUR_FACTS]
            features += [f"{side} {name}s {other[name]} {own[name]}" for name in ("rating", "marker")]
            features += f"{side} ends {other['end']} {own['end']}", f"{side} alike {other['order'] == own['order']}"
        described.append(features)
    return described


def _shorten(text: str) -> str:
    return text if len(text) <= 2 * _READ_CHARACTERS else text[:_READ_CHARACTERS] + text[-_READ_CHARACTERS:]


def _parse(texts: list[str]) -> Iterator[tuple[Span, ...]]:
    for first in range(0, len(texts), _BATCH_LINES):
        yield from load_citation_model().label([Block(text) for text in texts[first : first + _BATCH_LINES]])


def _describe_text(text: str, length: int) -> dict[str, str]:
    marker = MARKER.match(text)
    body = text[marker.end() :] if marker else text
    words = [word.strip(EDGE_PUNCTUATION) for word in body.split()] or [""]
    first, date = words[0].lower(), _DATE.search(body)
    is_cue = first in SECTION_WORDS or first in MARGIN_WORDS or words[0] in PROSE_WORDS
    facts = {
        "length": bisect((15, 40, 80, 160, 320, 500, 800), length),
        "marker": marker.lastindex if marker else 0,
        "start": "cue" if is_cue else "lower" if body[:1].islower() else "upper" if body[:1].isupper() else "other",
        "end": text[-1] if text[-1] in ".,:;)?" else "digit" if text[-1].isdigit() else "other",
        "prose": bisect((1, 2, 3, 5), sum(word in PROSE_WORDS for word in words)),
        "lower": int(5 * sum(word.islower() for word in words) / len(words)),
        "signs": bisect((0.1, 0.2, 0.35, 0.6), sum(map(body.count, ".,:;")) / len(words)),
        "digits": bisect((0.001, 0.03, 0.1, 0.3), sum(map(str.isdigit, body)) / len(text)),
        "initials": min(len(_INITIALS.findall(body)), 3),
        "dated": 0 if not date else 1 if date.start() < 10 else 2 if date.end() > len(body) - 25 else 3,
        "contact": "@" in body or not MARGIN_WORDS.isdisjoint(word.lower() for word in words),
        "maths": "=" in body or "±" in body or "%" in body,
    }
    return {name: str(value) for name, value in facts.items()}


def _describe_parse(text: str, spans: Sequence[Span], line_label: int) -> dict[str, str]:
    spans = [span for span in spans if span.label != "citation-number"]
    lengths: Counter[str] = Counter()
    for span in spans:
        lengths[span.label] += span.end - span.start
    sure = {span.label for span in spans if span.confidence > _SURE}
    order = [label for label, _ in groupby(span.label for span in spans)]
    confidence = sum(span.confidence * (span.end - span.start) for span in spans) / len(text)
    is_plausible = rate_plausibility(frozenset(lengths)) == 1
    facts = {
        "line": LABELS[line_label].partition("-")[0],
        "rating": bisect((0.3, 0.6), confidence) + 2 * is_plausible + (is_plausible and "date" in sure),
        "confidence": int(6 * confidence),
        "opens": f"{order[0]} {order[0] in sure}" if order else "",
        "order": " ".join(order[:3]),
        "closes": " ".join(order[-2:]),
        "repeats": min(len(order) - len(lengths), 3),
        "unlabelled": int(5 * (len(text) - lengths.total() + lengths["note"]) / len(text)),
        "longest": bisect((40, 120, 200), max(lengths.values(), default=0)),
        **{label: (label in lengths) + (label in sure) for label in _MAIN_LABELS},
    }
    return {name: str(value) for name, value in facts.items()}
