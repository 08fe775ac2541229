"""Labelled homepages as examples: the pages' values found in their blocks, and ArnetMiner's tagged texts."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ecrf.datatypes import Block, Example, Span
from ecrf.kinds.homepage.blocks import Line, chosen, homepage_of_html, joined

# Longer and surer values claim their text first.
_ORDER = ("email", "url", "fax", "phone", "education", "office", "address", "secretary", "designation", "affiliation")
_FORMER = re.compile(r"\b(?:was|were|previously|before|prior|former|formerly|received|worked|spent)\b", re.IGNORECASE)
_PRESENT = re.compile(r"\b(?:am|is|I['’]m|currently)\b", re.IGNORECASE)
_NEAR = 250  # characters between a repeated value and another fact


@dataclass(frozen=True)
class Profile:
    example: Example
    source: str  # the institution
    unknown: tuple[tuple[int, int], ...] = ()  # stretches that may or may not be fields


def read_gold(data: Path, split: str, folder: str = "") -> list[dict]:
    lines = (data / "homepages" / folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()
    return [page for page in map(json.loads, lines) if page["split"] == split]


def forms_of(page: dict, label: str) -> list[list[str]]:
    """Each fact as the list of its printed forms."""
    variants, hidden = page["variants"].get(label, {}), page["markup_only"].get(label, [])
    printed = [[value, *variants.get(value, [])] for value in page["fields"].get(label, [])]
    if label == "name" and printed:
        return [printed[0] + hidden, *printed[1:]]
    return printed + [[value] for value in hidden]


def _places(text: str, value: str) -> list[tuple[int, int]]:
    pattern = r"\s*".join(map(re.escape, value.split()))
    flags = re.IGNORECASE if len(value) > 5 else 0
    return [found.span() for found in re.finditer(rf"(?<![^\W\d]){pattern}(?![^\W\d])", text, flags)]


def _standing(text: str, start: int, end: int) -> int:
    """2 if the value has a short line or a sentence in the present tense, 0 in one about the past, else 1."""
    left, right = text.rfind("\n", 0, start) + 1, (text + "\n").find("\n", end)
    before = re.split(r"(?<=[a-z\d]{3})\. ", text[left:start])[-1]
    if _FORMER.search(before):
        return 0
    return 2 if right - left - (end - start) < 4 or _PRESENT.search(before) else 1


def _in_markup(text: str, at: int) -> bool:
    return text.startswith(("[title]", "[author]", "[name]"), text.rfind("\n", 0, at) + 1)


def label_page(data: Path, page: dict) -> Profile:
    """Values have no offsets. A value's likeliest place is a field, and so is a repeat among other facts."""
    block = next(homepage_of_html(data / "homepages" / page["file"], None))
    text, spans, unknown = block.text, [], []

    def free(place: tuple[int, int]) -> bool:
        return all(place[1] <= span.start or span.end <= place[0] for span in spans)

    repeats = []
    for label in (*_ORDER, "name"):
        for forms in sorted(forms_of(page, label), key=lambda forms: -len(forms[0])):
            places = [place for form in sorted(forms, key=len, reverse=True) for place in _places(text, form)]
            places = sorted(
                filter(free, places),
                key=lambda at: (_in_markup(text, at[0]) and label == "name", at[0] // 600 - _standing(text, *at)),
            )
            spans += [Span(label, *place) for place in places[:1]]
            repeats += [(label, place) for place in places[1:]]
    firsts = list(spans)
    for label, place in repeats:
        if label == "name" and _in_markup(text, place[0]):
            unknown.append(place)
        elif free(place):
            near = any(abs(span.start - place[0]) < _NEAR for span in firsts)
            standing = _standing(text, *place)
            if label in ("email", "phone", "fax", "address", "office") or (near and standing == 2):
                spans.append(Span(label, *place))
            elif standing and (near or standing == 2 or label == "name"):
                unknown.append(place)
    optional = (place for values in page["optional"].values() for value in values for place in _places(text, value))
    unknown = tuple(filter(free, (*unknown, *optional)))
    return Profile(_example(block, spans, page["file"]), page["institution"], unknown)


def _example(block: Block, spans: list[Span], origin: str) -> Example:
    return Example(block.text, tuple(sorted(spans, key=lambda span: span.start)), origin, block.runs)


_TAGS = {"position": "designation", "homepage": "url"} | {
    tag: tag for tag in ("affiliation", "address", "email", "phone", "fax")
}
_MARKUP = re.compile(r"</?(?:b|font|IMAGE|i)\b[^>]*>", re.IGNORECASE)
_DEGREE = re.compile(r"(bs|ms|phd)(?:degree|major|univ|date)")


def arnetminer_lines(page: dict) -> Iterator[tuple[str, list[str]]]:
    """Each line without its markup, and a tag for each of its characters."""
    text, tags = page["text"], [""] * len(page["text"])
    for number, (start, end, tag) in enumerate(page["spans"]):
        if tag in _TAGS or _DEGREE.fullmatch(tag):
            tags[start:end] = [f"{tag} {number}"] * (end - start)
    for line in re.finditer(r"[^\n]+", _MARKUP.sub(lambda found: " " * len(found[0]), text)):
        if words := [(word[0], line.start() + word.start()) for word in re.finditer(r"\S+", line[0])]:
            own = [tag for word, at in words for tag in (*tags[at : at + len(word)], "")]
            yield " ".join(word for word, _ in words), own[:-1]


def arnetminer_profile(page: dict, *, as_tagged: bool = False) -> Profile:
    """Unless taken as tagged, it is brought to our conventions, and what they cannot settle is unknown."""
    lines = list(arnetminer_lines(page))
    numbers = chosen([text for text, _ in lines])
    block = joined([Line(text) for text, _ in lines], numbers, None)
    text, stretches, at = block.text, {}, 0
    for number in numbers:
        at = text.index(lines[number][0][:100], at)
        for offset, tag in enumerate(lines[number][1][:2500], at):
            if tag:
                stretches[tag] = (stretches.get(tag, (offset,))[0], offset + 1)
        at += min(len(lines[number][0]), 2500)
    spans, unknown = [], [(0, min((start for start, _ in stretches.values()), default=len(text)))]
    for tag, (start, end) in stretches.items():
        label, value = _TAGS.get(tag.split()[0]), text[start:end]
        if as_tagged:
            spans += [Span(label, start, end)] if label else []
        elif label is None:
            unknown.append((text.rfind("\n", 0, start) + 1, (text + "\n").find("\n", end)))
        elif label in ("designation", "affiliation") and not _standing(text, start, end):
            continue
        elif label == "address" and re.search(r"Univ|Dep|Office|Room|Instit|School", value):
            unknown.append((start, end))
        elif label == "affiliation" and re.search(r"[,\n]| at ", value):
            spans += [Span(label, start + m.start(), start + m.end()) for m in re.finditer(r"[^,\s][^,\n]*", value)]
            unknown += [(start, end)] * (" at " in value)
        else:
            spans.append(Span(label, start, end))
    return Profile(_example(block, spans, page["file"]), "arnetminer", () if as_tagged else tuple(unknown))
