"""What the line model sees: a line's words, look and place, the citation model's reading of it, and its like."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ecrf.datatypes import Block, Span
from ecrf.document.html import Page
from ecrf.extraction.model import Model, ModelFile
from ecrf.kinds.citation.in_html.lines import Line
from ecrf.kinds.citation.in_html.looks import dress, make_up
from ecrf.kinds.citation.in_html.words import ACRONYM, CUES, PAGES, WORD, YEAR
from ecrf.kinds.citation.tagger import TAGGER, plausibility

_READ_CHARACTERS = 500  # of a line
_BATCH = 1000
_MAIN = ("author", "title", "container", "date")
_START = re.compile(
    r"(?P<date>\W{0,2}(?:[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?|\d\d?[/.]){0,2}(?:19|20)\d\d)"
    r"|(?P<number>\[\w{1,8}\]|\d{1,3}[.)])"
    r"|(?P<with>\(?(?:[Ww]ith|by|[Jj]oint) )|(?P<in>In:? |To appear)|(?P<quote>[\"“`‘])|(?P<initial>[A-Z]\.)"
    r"|(?P<surname>\w+, [A-Z]\.)|(?P<course>[A-Z]{2,5} ?\d{3}\b)|(?P<lower>[a-z])|(?P<bracket>[(\[])|(?P<digit>\d)"
)

_PHONE = re.compile(r"\d{3}\)?[ -]\d{3}-\d{4}|\b[A-Z]{2},? \d{5}|\w@\w")  # or a postal code, or an e-mail address


@cache
def text_model() -> Model:
    return ModelFile(Path(__file__).parents[1] / "model.ecrf").build(TAGGER)


def line_features(page: Page, lines: list[Line]) -> Iterator[list[str]]:
    readings: list[tuple[Span, ...]] = []
    for first in range(0, len(lines), _BATCH):
        batch = lines[first : first + _BATCH]
        readings += text_model().label([Block(line.block.text[:_READ_CHARACTERS]) for line in batch])
    own = [_own(line, spans) for line, spans in zip(lines, readings, strict=True)]
    # Lines are alike if they have one section, break, depth and first look. They tend to play one part.
    sorts = [(line.section, line.opens, line.depth, facts["look"]) for line, facts in zip(lines, own, strict=True)]
    members = defaultdict(list)
    for at, sort in enumerate(sorts):
        members[sort].append(at)
    habits = {sort: _habits(own, places) for sort, places in members.items()}
    for at, (line, facts) in enumerate(zip(lines, own, strict=True)):
        after = lines[at + 1] if at + 1 < len(lines) else line
        node = page.nodes[line.box]
        step = f"{_order(line.shared_depth, after.shared_depth)}{_order(line.shared_depth, lines[at - 1].shared_depth)}"
        features = ["bias", *(f"{name}={value}" for name, value in facts.items()), *habits[sorts[at]]]
        features += {f"cue={CUES[word]}": 0 for word in WORD.findall(line.block.text.lower()) if word in CUES}
        features += [f"class={word}" for word in ("title", "author", "abstract", "news") if word in node.classes]
        features += [
            f"section={line.section}",
            f"works={line.section.startswith('works')}",
            f"box={node.tag}",
            f"section,parts={line.section},{facts['parts']}",
            f"step={step}",
            f"step,opens={step},{line.opens},{after.opens}",
            f"step,text={step},{facts['text']}",
            f"section,text={line.section},{facts['text']}",
            f"section,whole={line.section},{facts['whole']}",
            f"section,look={line.section},{facts['look']}",
            f"opens,look={line.opens},{facts['look']}",
            f"look,text={facts['look']},{facts['text']}",
            f"alike={[sorts[at] == sorts[other % len(lines)] for other in (at - 1, at + 1)]}",
        ]
        for offset in (-2, -1, 1, 2):
            other = own[at + offset] if 0 <= at + offset < len(own) else {}
            names = _NEAR if abs(offset) == 1 else _NEAR[:3]
            features += [f"{offset}{name}={other.get(name)}" for name in names]
            features.append(f"{offset}texts={facts['text']},{other.get('text')}")
        yield features


_NEAR = ("text", "opens", "venue", "look", "whole", "start", "end", "heads", "links", "length", "phone")


def _order(first: int, second: int) -> str:
    return "<" if first < second else ">" if first > second else "="


def _own(line: Line, spans: tuple[Span, ...]) -> dict[str, object]:
    text, runs = line.block.text, line.block.runs
    words = WORD.findall(text[:_READ_CHARACTERS].lower())
    cues = {CUES.get(word) for word in words}
    sizes = Counter[str]()
    for span in spans:
        sizes[span.label] += span.end - span.start
    start = _START.match(text)
    looks = [dress(run) for run in runs if run.end - run.start > 3] or [dress(runs[0])]
    venue = bool(cues & {"venue", "publisher", "numbers", "status", "report"})
    return {
        "text": make_up(text[:_READ_CHARACTERS]),
        "opens": line.opens,
        "heads": line.heads,
        "links": line.had_links,
        "length": bisect((2, 3, 5, 8, 14, 22, 35, 60), len(words)),
        "start": start.lastgroup if start else "",
        "end": text[-1] if text[-1] in '.,:;)!?"' else "9" if text[-1].isdigit() else "a",
        "look": looks[0],
        "parts": [
            make_up(part) for part in (text[: runs[0].end][:_READ_CHARACTERS], text[runs[0].end :][:_READ_CHARACTERS])
        ],
        "phone": bool(_PHONE.search(text)),
        "looks": min(len(set(looks)), 3),
        "hidden": runs[0].look.hidden,
        "italic": any(run.look.italic for run in runs),
        "quoted": any(mark in text for mark in ('"', "“", "``")),
        "venue": (venue, bool(YEAR.search(text))),
        "numbers": (bool(PAGES.search(text)), bool(ACRONYM.search(text))),
        "prose": min(sum(CUES.get(word) in ("person", "verb") for word in words), 3),
        "read": "".join(label[0] for label in dict.fromkeys(span.label for span in spans) if label in _MAIN),
        "most": max(sizes, key=sizes.__getitem__, default=""),
        "whole": plausibility(frozenset(sizes)),
        "sure": bisect((0.3, 0.7, 0.95), min((span.confidence for span in spans), default=0)),
    }


def _habits(own: list[dict[str, object]], places: list[int]) -> list[str]:
    """What most of the lines at these places, and the lines after them, are like."""
    habits = [f"count={bisect((2, 3, 6), len(places))}"]
    if len(places) > 1:
        for offset, name in ((0, "text"), (0, "venue"), (0, "whole"), (0, "start"), (0, "prose"), (1, "text")):
            values = Counter(own[(at + offset) % len(own)][name] for at in places)
            habits.append(f"usual{offset}{name}={values.most_common(1)[0][0]}")
    return habits
