"""Features for the model that labels a page's lines.

The model sees the heading in force, the tags between neighbouring lines, looks, classes of cue words, the citation
model's parse of the line, and what the page's similar lines are like. It never sees a word itself. The shipped model
holds the features' names and values, so they must not change.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ecrf.datatypes import Block, Span
from ecrf.document.html import Page
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import ModelFile
from ecrf.kinds.citation.in_html.lines import Line
from ecrf.kinds.citation.in_html.looks import classify_text, encode_look
from ecrf.kinds.citation.in_html.words import ACRONYM, CUES, PAGES, WORD, YEAR
from ecrf.kinds.citation.tagger import TAGGER, rate_plausibility

_MAX_CHARACTERS = 500  # only this much of a line is parsed
_BATCH_LINES = 1000
_MAIN_LABELS = ("author", "title", "container", "date")
# The facts that a line sees of the lines next to it. Of the lines two away, it sees the first three.
_NEIGHBOUR_FACTS = ("text", "opens", "venue", "look", "whole", "start", "end", "heads", "links", "length", "phone")
_START = re.compile(
    r"(?P<date>\W{0,2}(?:[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?|\d\d?[/.]){0,2}(?:19|20)\d\d)"
    r"|(?P<number>\[\w{1,8}\]|\d{1,3}[.)])"
    r"|(?P<with>\(?(?:[Ww]ith|by|[Jj]oint) )|(?P<in>In:? |To appear)|(?P<quote>[\"“`‘])|(?P<initial>[A-Z]\.)"
    r"|(?P<surname>\w+, [A-Z]\.)|(?P<course>[A-Z]{2,5} ?\d{3}\b)|(?P<lower>[a-z])|(?P<bracket>[(\[])|(?P<digit>\d)"
)

# A phone number, postal code or e-mail address.
_CONTACT_DETAIL = re.compile(r"\d{3}\)?[ -]\d{3}-\d{4}|\b[A-Z]{2},? \d{5}|\w@\w")


@cache
def load_citation_model() -> Model:
    """Load the shipped citation model with its tagger alone, since the whole kind imports this package."""
    return ModelFile(Path(__file__).parents[1] / "model.ecrf").build(TAGGER)


def line_features(page: Page, lines: list[Line]) -> Iterator[list[str]]:
    """Yield the list of features of each line."""
    parses: list[tuple[Span, ...]] = []
    for first in range(0, len(lines), _BATCH_LINES):
        batch = lines[first : first + _BATCH_LINES]
        parses += load_citation_model().label([Block(line.block.text[:_MAX_CHARACTERS]) for line in batch])
    all_facts = [_describe_line(line, spans) for line, spans in zip(lines, parses, strict=True)]
    # Lines with the same section, opening tag, depth and first look form a group, and tend to have the same label.
    group_keys = [
        (line.section, line.opening, line.depth, facts["look"]) for line, facts in zip(lines, all_facts, strict=True)
    ]
    members = defaultdict(list)
    for index, key in enumerate(group_keys):
        members[key].append(index)
    group_features = {key: _describe_group(all_facts, indices) for key, indices in members.items()}
    for index, (line, facts) in enumerate(zip(lines, all_facts, strict=True)):
        after = lines[index + 1] if index + 1 < len(lines) else line
        node = page.nodes[line.box]
        step = "".join(_compare(line.shared_depth, other.shared_depth) for other in (after, lines[index - 1]))
        features = ["bias", *(f"{name}={value}" for name, value in facts.items()), *group_features[group_keys[index]]]
        features += {f"cue={CUES[word]}": 0 for word in WORD.findall(line.block.text.lower()) if word in CUES}
        features += [f"class={word}" for word in ("title", "author", "abstract", "news") if word in node.classes]
        features += [
            f"section={line.section}",
            f"works={line.section.startswith('works')}",
            f"box={node.acts_as}",
            f"section,parts={line.section},{facts['parts']}",
            f"step={step}",
            f"step,opens={step},{line.opening},{after.opening}",
            f"step,text={step},{facts['text']}",
            f"section,text={line.section},{facts['text']}",
            f"section,whole={line.section},{facts['whole']}",
            f"section,look={line.section},{facts['look']}",
            f"opens,look={line.opening},{facts['look']}",
            f"look,text={facts['look']},{facts['text']}",
            f"alike={[group_keys[index] == group_keys[other % len(lines)] for other in (index - 1, index + 1)]}",
        ]
        for offset in (-2, -1, 1, 2):
            other = all_facts[index + offset] if 0 <= index + offset < len(all_facts) else {}
            names = _NEIGHBOUR_FACTS if abs(offset) == 1 else _NEIGHBOUR_FACTS[:3]
            features += [f"{offset}{name}={other.get(name)}" for name in names]
            features.append(f"{offset}texts={facts['text']},{other.get('text')}")
        yield features


def _compare(first: int, second: int) -> str:
    return "<" if first < second else ">" if first > second else "="


def _describe_line(line: Line, spans: tuple[Span, ...]) -> dict[str, object]:
    """Return the facts about a line that do not depend on other lines. `spans` are the citation model's parse of it."""
    text, runs = line.block.text, line.block.runs
    words = WORD.findall(text[:_MAX_CHARACTERS].lower())
    cues = {CUES.get(word) for word in words}
    sizes = Counter[str]()
    for span in spans:
        sizes[span.label] += span.end - span.start
    start = _START.match(text)
    looks = [encode_look(run) for run in runs if run.end - run.start > 3] or [encode_look(runs[0])]
    venue = bool(cues & {"venue", "publisher", "numbers", "status", "report"})
    return {
        "text": classify_text(text[:_MAX_CHARACTERS]),
        "opens": line.opening,
        "heads": line.heading,
        "links": line.had_links,
        "length": bisect((2, 3, 5, 8, 14, 22, 35, 60), len(words)),
        "start": start.lastgroup if start else "",
        "end": text[-1] if text[-1] in '.,:;)!?"' else "9" if text[-1].isdigit() else "a",
        "look": looks[0],
        "parts": [
            classify_text(part)
            for part in (text[: runs[0].end][:_MAX_CHARACTERS], text[runs[0].end :][:_MAX_CHARACTERS])
        ],
        "phone": bool(_CONTACT_DETAIL.search(text)),
        "looks": min(len(set(looks)), 3),
        "hidden": runs[0].look.hidden,
        "italic": any(run.look.italic for run in runs),
        "quoted": any(mark in text for mark in ('"', "“", "``")),
        "venue": (venue, bool(YEAR.search(text))),
        "numbers": (bool(PAGES.search(text)), bool(ACRONYM.search(text))),
        "prose": min(sum(CUES.get(word) in ("person", "verb") for word in words), 3),
        "read": "".join(label[0] for label in dict.fromkeys(span.label for span in spans) if label in _MAIN_LABELS),
        "most": max(sizes, key=sizes.__getitem__, default=""),
        "whole": rate_plausibility(frozenset(sizes)),
        "sure": bisect((0.3, 0.7, 0.95), min((span.confidence for span in spans), default=0)),
    }


def _describe_group(all_facts: list[dict[str, object]], indices: list[int]) -> list[str]:
    """Return features that say what most lines of a group, and the lines after them, are like."""
    features = [f"count={bisect((2, 3, 6), len(indices))}"]
    if len(indices) > 1:
        for offset, name in ((0, "text"), (0, "venue"), (0, "whole"), (0, "start"), (0, "prose"), (1, "text")):
            values = Counter(all_facts[(index + offset) % len(all_facts)][name] for index in indices)
            features.append(f"usual{offset}{name}={values.most_common(1)[0][0]}")
    return features
