"""The phrases that the chains propose, as candidate tuples."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.crf.graph.model import Solution
from ecrf.mining.candidates.cues import Cues, Floats, Ints, group_means, numbered
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.outline import ASIDE, SHEET, SUMMARY
from ecrf.mining.candidates.phrases import Chains
from ecrf.mining.candidates.words import CONNECTORS, PRICE, about_trade, stems, terms
from ecrf.mining.graph import CUT, FEATURE, NORMAL

_MAX_ITEM_WORDS = 7
_NEAR_TITLE = 60  # pieces
_DENIAL = re.compile(r"\b(?:do not|no|not|non|without|sem|sin|sans|senza|ohne|keine?|zonder|bez|без) ", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[^\W\d_]{4}[.!?](?: |$)")


class Phrase(NamedTuple):
    line: int
    start: int  # tokens
    end: int
    name: str
    value: str
    belief: float


def read_phrases(chains: Chains, solution: Solution, tokens: Ints, gaps: Ints) -> list[Phrase]:
    if not len(tokens):
        return []
    labels = solution.marginals(tokens)
    inside = 1 - labels[:, NORMAL]
    chosen, naming = inside > 0.3, labels[:, FEATURE] > inside / 2
    joined = np.zeros(len(tokens) + 1, bool)  # with the token before
    if len(gaps):
        before, after = chains.before, chains.before + 1
        together = 1 - solution.marginals(gaps)[:, CUT]
        joined[after] = chosen[before] & chosen[after] & (together > np.minimum(inside[before], inside[after]) / 2)
    found = []
    starts, ends = np.flatnonzero(chosen & ~joined[:-1]), np.flatnonzero(chosen & ~joined[1:]) + 1
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        line = int(chains.owners[start])
        turns = (np.flatnonzero(np.diff(naming[start:end])) + start + 1).tolist()
        name, value = "", _text(chains, start, end)
        if turns and naming[start] != naming[end - 1]:
            turn = turns[0] if naming[start] else turns[-1]
            one, other = _text(chains, start, turn), _text(chains, turn, end)
            name, value = (one, other) if naming[start] else (other, one)
        if value or name:
            found.append(
                Phrase(line, start, end, name if value else "", value or name, float(inside[start:end].mean()))
            )
    return found


def whole_items(chains: Chains, phrases: list[Phrase]) -> list[Phrase]:
    """Short bullets in which the chains found nothing, such as "Puff sleeves". Their list may still speak for them."""
    read = {phrase.line for phrase in phrases}
    bounds = np.searchsorted(chains.owners, np.arange(len(chains.lines) + 1)).tolist()
    return [
        Phrase(number, start, end, "", line.text.rstrip(".;,!"), 0.0)
        for number, (line, (start, end)) in enumerate(zip(chains.lines, pairwise(bounds), strict=True))
        if line.kind == "bullet" and number not in read and 0 < end - start <= _MAX_ITEM_WORDS
    ]


def _text(chains: Chains, start: int, end: int) -> str:
    """Without connectors at its ends, but with a denial before it: "No batteries" does not say "batteries"."""
    text, spans = chains.lines[int(chains.owners[start])].text, chains.spans[start:end]
    kept = [span for span in spans if " ".join(terms(text[span[0] : span[1]])) not in CONNECTORS]
    if not kept:
        return ""
    denial = next((found for found in _DENIAL.finditer(text) if found.start() < kept[0][0] <= found.end()), None)
    part = text[denial.start() if denial else kept[0][0] : kept[-1][1]]
    return part + ")" * (part.count("(") > part.count(")") and text[kept[-1][1] :].startswith(")"))


def phrase_cues(seen: Observations, phrases: list[Phrase], echoes: Floats, repeats: Floats) -> Cues:
    """`echoes` and `repeats` say whether another page, and a named tuple of any page, state the same feature."""
    chains = seen.chains
    lines = [chains.lines[phrase.line] for phrase in phrases]
    outlines = [seen.pages[line.page].outline for line in lines]
    bullet = np.array([line.kind == "bullet" for line in lines], bool)
    marks = np.array(
        [o.pieces[n.pieces[0]].marks if n.pieces else 0 for o, n in zip(outlines, lines, strict=True)], int
    )
    lists = numbered([(line.page, line.group) for line in lines])
    sizes = Counter((line.page, line.group) for line in chains.lines)
    traded: defaultdict[tuple[int, int], int] = defaultdict(int)
    trade = [about_trade(line.text) or bool(PRICE.search(line.text)) for line in chains.lines]
    for line, found in zip(chains.lines, trade, strict=True):
        traded[line.page, line.group] += found
    shared = [view.boilerplate for view in seen.pages]
    copies = Counter((line.page, stems(line.text)) for line in chains.lines)

    def has(cue: str) -> Floats:
        running = np.r_[0, np.cumsum(chains.inside[cue])]
        return np.array([running[phrase.end] > running[phrase.start] for phrase in phrases], float)

    seed, measure = has("inside.seed"), has("inside.measure")
    words = np.array([len(terms(f"{phrase.name} {phrase.value}")) for phrase in phrases])
    # Selling points: a list of several worded items, just below the title or marked as a summary, with no trade in it.
    worded = Counter((line.page, line.group) for line in chains.lines if sum(map(str.isalpha, line.text)) > 9)
    selling = np.array(
        [
            worded[line.page, line.group] >= max(3, sizes[line.page, line.group] / 2)
            and traded[line.page, line.group] <= sizes[line.page, line.group] / 8
            and len(phrase.name) + len(phrase.value) > 0.7 * len(line.text)
            for phrase, line in zip(phrases, lines, strict=True)
        ],
        bool,
    )
    near = np.array([n.group - o.title_pieces.stop < _NEAR_TITLE for o, n in zip(outlines, lines, strict=True)], bool)
    near &= np.array([worded[line.page, line.group] > 3 for line in lines], bool)  # place alone is weaker evidence
    vouched = group_means(lists, np.maximum(echoes, repeats))
    return Cues.of(
        "phrase",
        len(phrases),
        bias=1,
        belief=[2 * phrase.belief - 1 for phrase in phrases],
        bullet=bullet,
        subtitle=[line.kind == "subtitle" for line in lines],
        seed=seed,
        measure=measure,
        code=has("inside.code") * (1 - bullet),
        long=words > 7,
        one_word=words == 1,
        bare_number=[not any(map(str.isalpha, p.name + p.value)) for p in phrases] * (1 - measure),
        echoed=echoes,
        repeated=repeats,
        anchors_around=group_means(lists, np.maximum(seed, measure)) * bullet,
        echoes_around=vouched * bullet,
        lone_item=[sizes[line.page, line.group] < 2 for line in lines] * bullet,
        summary=(marks & (SUMMARY | SHEET) > 0) * bullet,
        whole_item=[phrase.belief == 0 for phrase in phrases],
        # Where other statements vouch for a list, they tell which of its items hold.
        selling_point=(selling & bullet & (near | (marks & SUMMARY > 0))) * np.clip(1 - 3 * vouched, 0, 1),
        prose_title=[
            n.kind == "title" and n.text.count(" ") > 20 and bool(_SENTENCE_END.search(n.text)) for n in lines
        ],
        aside=(marks & ASIDE > 0) * bullet,
        trade=[trade[phrase.line] for phrase in phrases] * np.array([line.kind != "title" for line in lines]),
        trade_around=[traded[line.page, line.group] / sizes[line.page, line.group] for line in lines] * bullet,
        boilerplate=[shared[line.page][line.pieces.start] if line.kind == "bullet" else 0 for line in lines],
        copied=[copies[line.page, stems(line.text)] > 2 for line in lines],
        far=[
            (n.pieces.start - o.title_pieces.start) / max(len(o.pieces), 1)
            for o, n in zip(outlines, lines, strict=True)
        ]
        * bullet,
    )
