"""Real homepages as training examples: saved pages with model-labelled values, and ArnetMiner's tagged texts."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ecrf.datatypes import Block, Example, Span
from ecrf.kinds.homepage.blocks import Line, choose_lines, find_homepage_in_html, join_lines

# Longer and surer values claim their text first.
_ORDER = ("email", "url", "fax", "phone", "education", "office", "address", "secretary", "designation", "affiliation")
_FORMER = re.compile(r"\b(?:was|were|previously|before|prior|former|formerly|received|worked|spent)\b", re.IGNORECASE)
_PRESENT = re.compile(r"\b(?:am|is|I['’]m|currently)\b", re.IGNORECASE)
_NEAR = 250  # characters between a repeated value and another fact


@dataclass(frozen=True)
class LabelledPage:
    """A homepage's block with its labels."""

    example: Example
    source: str  # the institution
    unknown: tuple[tuple[int, int], ...] = ()  # stretches that may or may not be fields


def read_gold(data: Path, split: str, folder: str = "") -> list[dict]:
    """Read the rows of one split from DATA/homepages/FOLDER/gold.jsonl."""
    lines = (data / "homepages" / folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()
    return [page for page in map(json.loads, lines) if page["split"] == split]


def printed_forms(page: dict, label: str) -> list[list[str]]:
    """Return, for each of the page's facts with this label, the forms in which it is printed."""
    variants, hidden = page["variants"].get(label, {}), page["markup_only"].get(label, [])
    printed = [[value, *variants.get(value, [])] for value in page["fields"].get(label, [])]
    if label == "name" and printed:
        return [printed[0] + hidden, *printed[1:]]
    return printed + [[value] for value in hidden]


def _find_value(text: str, value: str) -> list[tuple[int, int]]:
    pattern = r"\s*".join(map(re.escape, value.split()))
    flags = re.IGNORECASE if len(value) > 5 else 0
    return [match.span() for match in re.finditer(rf"(?<![^\W\d]){pattern}(?![^\W\d])", text, flags)]


def _rate_place(text: str, start: int, end: int) -> int:
    """Rate how likely a value at this place is to be a current fact.

    The rating is 0 in a sentence about the past, 2 alone on its line or in the present tense, and 1 otherwise.
    """
    left, right = text.rfind("\n", 0, start) + 1, (text + "\n").find("\n", end)
    before = re.split(r"(?<=[a-z\d]{3})\. ", text[left:start])[-1]
    if _FORMER.search(before):
        return 0
    return 2 if right - left - (end - start) < 4 or _PRESENT.search(before) else 1


def _is_in_markup(text: str, offset: int) -> bool:
    """Tell whether the offset is in a line that the reader made from the page's title or metadata."""
    return text.startswith(("[title]", "[author]", "[name]"), text.rfind("\n", 0, offset) + 1)


def label_page(data: Path, page: dict) -> LabelledPage:
    """Locate the page's gold values, which have no offsets, in its block.

    Each value is labelled where it most likely describes the owner. A repeat is labelled too if it is a contact detail
    or stands among other facts. Doubtful repeats are marked unknown.
    """
    block = next(find_homepage_in_html(data / "homepages" / page["file"], None))
    text, spans, unknown = block.text, [], []

    def free(place: tuple[int, int]) -> bool:
        return all(place[1] <= span.start or span.end <= place[0] for span in spans)

    repeats = []
    for label in (*_ORDER, "name"):
        for forms in sorted(printed_forms(page, label), key=lambda forms: -len(forms[0])):
            places = [place for form in sorted(forms, key=len, reverse=True) for place in _find_value(text, form)]
            places = sorted(
                filter(free, places),
                key=lambda stretch: (
                    _is_in_markup(text, stretch[0]) and label == "name",
                    stretch[0] // 600 - _rate_place(text, *stretch),
                ),
            )
            spans += [Span(label, *place) for place in places[:1]]
            repeats += [(label, place) for place in places[1:]]
    firsts = list(spans)
    for label, place in repeats:
        if label == "name" and _is_in_markup(text, place[0]):
            unknown.append(place)
        elif free(place):
            near = any(abs(span.start - place[0]) < _NEAR for span in firsts)
            rating = _rate_place(text, *place)
            if label in ("email", "phone", "fax", "address", "office") or (near and rating == 2):
                spans.append(Span(label, *place))
            elif rating and (near or rating == 2 or label == "name"):
                unknown.append(place)
    optional = (place for values in page["optional"].values() for value in values for place in _find_value(text, value))
    unknown = tuple(filter(free, (*unknown, *optional)))
    return LabelledPage(_build_example(block, spans, page["file"]), page["institution"], unknown)


def _build_example(block: Block, spans: list[Span], origin: str) -> Example:
    return Example(block.text, tuple(sorted(spans, key=lambda span: span.start)), origin, block.runs)


_TAGS = {"position": "designation", "homepage": "url"} | {
    tag: tag for tag in ("affiliation", "address", "email", "phone", "fax")
}
_MARKUP = re.compile(r"</?(?:b|font|IMAGE|i)\b[^>]*>", re.IGNORECASE)
_DEGREE = re.compile(r"(bs|ms|phd)(?:degree|major|univ|date)")


def _arnetminer_lines(page: dict) -> Iterator[tuple[str, list[str]]]:
    """Yield each line without its markup, and a tag for each of its characters."""
    text, tags = page["text"], [""] * len(page["text"])
    for number, (start, end, tag) in enumerate(page["spans"]):
        if tag in _TAGS or _DEGREE.fullmatch(tag):
            tags[start:end] = [f"{tag} {number}"] * (end - start)
    for line in re.finditer(r"[^\n]+", _MARKUP.sub(lambda match: " " * len(match[0]), text)):
        if words := [(word[0], line.start() + word.start()) for word in re.finditer(r"\S+", line[0])]:
            line_tags = [tag for word, offset in words for tag in (*tags[offset : offset + len(word)], "")]
            yield " ".join(word for word, _ in words), line_tags[:-1]


def label_arnetminer_page(page: dict, *, as_tagged: bool = False) -> LabelledPage:
    """Convert an ArnetMiner text to our labelling convention, marking as unknown what its tags cannot settle.

    With `as_tagged`, its own tags are kept instead.
    """
    lines = list(_arnetminer_lines(page))
    numbers = choose_lines([text for text, _ in lines])
    block = join_lines([Line(text) for text, _ in lines], numbers, None)
    text, stretches, line_start = block.text, {}, 0
    for number in numbers:
        line_start = text.index(lines[number][0][:100], line_start)
        for offset, tag in enumerate(lines[number][1][:2500], line_start):
            if tag:
                stretches[tag] = (stretches.get(tag, (offset,))[0], offset + 1)
        line_start += min(len(lines[number][0]), 2500)
    spans, unknown = [], [(0, min((start for start, _ in stretches.values()), default=len(text)))]
    for tag, (start, end) in stretches.items():
        label, value = _TAGS.get(tag.split()[0]), text[start:end]
        if as_tagged:
            spans += [Span(label, start, end)] if label else []
        elif label is None:
            unknown.append((text.rfind("\n", 0, start) + 1, (text + "\n").find("\n", end)))
        elif label in ("designation", "affiliation") and not _rate_place(text, start, end):
            continue
        elif label == "address" and re.search(r"Univ|Dep|Office|Room|Instit|School", value):
            unknown.append((start, end))
        elif label == "affiliation" and re.search(r"[,\n]| at ", value):
            spans += [Span(label, start + m.start(), start + m.end()) for m in re.finditer(r"[^,\s][^,\n]*", value)]
            unknown += [(start, end)] * (" at " in value)
        else:
            spans.append(Span(label, start, end))
    return LabelledPage(_build_example(block, spans, page["file"]), "arnetminer", () if as_tagged else tuple(unknown))
