"""The phrases that the chains propose, as candidate tuples."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from ecrf.crf.graph import Solution
from ecrf.mining.cues import Cues, Floats, Ints, group_means, numbered
from ecrf.mining.network import CUT, FEATURE, NORMAL
from ecrf.mining.observations import Observations
from ecrf.mining.outline import ASIDE, SHEET, SUMMARY
from ecrf.mining.phrases import Chains
from ecrf.mining.words import CONNECTORS, PRICE, about_trade, stems, terms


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


def _text(chains: Chains, start: int, end: int) -> str:
    """Without connectors at its ends."""
    text, spans = chains.lines[int(chains.owners[start])].text, chains.spans[start:end]
    kept = [span for span in spans if " ".join(terms(text[span[0] : span[1]])) not in CONNECTORS]
    if not kept:
        return ""
    part = text[kept[0][0] : kept[-1][1]]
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
    copies = Counter((line.page, stems(line.text)) for line in chains.lines)

    def has(cue: str) -> Floats:
        running = np.r_[0, np.cumsum(chains.inside[cue])]
        return np.array([running[phrase.end] > running[phrase.start] for phrase in phrases], float)

    seed, measure = has("inside.seed"), has("inside.measure")
    words = np.array([len(terms(f"{phrase.name} {phrase.value}")) for phrase in phrases])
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
        echoes_around=group_means(lists, np.maximum(echoes, repeats)) * bullet,
        lone_item=[sizes[line.page, line.group] < 2 for line in lines] * bullet,
        summary=(marks & (SUMMARY | SHEET) > 0) * bullet,
        aside=(marks & ASIDE > 0) * bullet,
        trade=[trade[phrase.line] for phrase in phrases] * np.array([line.kind != "title" for line in lines]),
        trade_around=[traded[line.page, line.group] / sizes[line.page, line.group] for line in lines] * bullet,
        copied=[copies[line.page, stems(line.text)] > 2 for line in lines],
        far=[
            (n.pieces.start - o.title_pieces.start) / max(len(o.pieces), 1)
            for o, n in zip(outlines, lines, strict=True)
        ]
        * bullet,
    )
