"""Running text that states features: titles, subtitles and bullets, as chains of tokens with gaps between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints
from ecrf.mining.candidates.lexicon import near_seeds
from ecrf.mining.candidates.outline import CHROME, CONTROL, LINK, Outline
from ecrf.mining.candidates.words import CONNECTORS, UNITS, stems, terms

MAX_LINE_WORDS = 45
_WORD = re.compile(r"(?:[^\s,;:()\[\]|，、【】«»]|(?<=\d)[,:](?=\d))+")
_CLAUSE = re.compile(r"[,;:|，、()]\s|\s[-–/+]\s|[;|()]")


class Line(NamedTuple):
    page: int
    kind: str  # title, subtitle or bullet
    text: str
    pieces: range
    group: int  # the first piece of its list


def find_lines(outline: Outline, page: int) -> Iterator[Line]:
    pieces, nodes, title = outline.pieces, outline.page.nodes, outline.title_pieces
    if outline.title:
        yield Line(page, "title", outline.title, title, -1)
    texts, latest, group = outline.page.lines(), -9, 0
    for number, members in groupby(range(len(pieces)), lambda at: pieces[at].line):
        places = list(members)
        span, piece = range(places[0], places[-1] + 1), pieces[places[0]]
        if span.start < title.stop or piece.marks & (LINK | CHROME | CONTROL) or pieces[span[-1]].colon:
            continue
        text = texts[number]
        if piece.bullet:
            text = text[text.find(piece.text) :]
        if text.count(" ") >= MAX_LINE_WORDS or len(text) > 400 or text == outline.title:
            continue
        if title and span.start == title.stop and text.count(" ") > 2 and len(span) == 1:
            yield Line(page, "subtitle", text, span, -1)
            continue
        own = nodes[piece.node]
        around = own.tag, nodes[own.parent].tag, nodes[nodes[own.parent].parent].tag
        # An item of a list, or a cell with only a picture before it.
        alone = around[0] == "td" and piece.node > 1 and nodes[piece.node - 1].tag == "img"
        depth = outline.depths[piece.node] - around.index("li") if "li" in around else outline.depths[piece.node] - 1
        whole = all(at < 0 or outline.rows[at].depth < depth for at in (span.start - 1, span[-1]))
        if piece.bullet or (whole and ("li" in around or alone)):
            group = group if span.start == latest else span.start
            latest = span.stop
            yield Line(page, "bullet", text, span, group)


@dataclass
class Usage:
    """How the pages use words where their layout or punctuation shows the edges of a phrase. All are stems."""

    names: Counter[str] = field(default_factory=Counter)
    values: Counter[str] = field(default_factory=Counter)
    phrases: set[tuple[str, ...]] = field(default_factory=set)  # whole names, values and clauses
    neighbours: set[tuple[str, str]] = field(default_factory=set)  # within one of those
    together: set[tuple[str, str]] = field(default_factory=set)  # a word of a name, and a word of its value
    subject: set[str] = field(default_factory=set)  # words of the product's own name

    def add_pair(self, name: str, value: str, title: set[str]) -> None:
        words = stems(name)
        self.names.update(set(words))
        self.add_phrase(words)
        for part in _CLAUSE.split(value)[:12]:
            found = stems(part)
            if len(found) > 2 and title.issuperset(found):
                continue  # the product's name again
            self.values.update(set(found))
            self.add_phrase(found)
            self.together.update(both for a in words for b in found[:4] for both in ((a, b), (b, a)))

    def add_phrase(self, words: tuple[str, ...]) -> None:
        if 0 < len(words) <= 5:
            self.phrases.add(words)
            self.neighbours.update(pairwise(words))


def usage_of(lines: list[Line], pairs: Iterable[tuple[str, str]]) -> Usage:
    usage, titles = Usage(), [stems(line.text) for line in lines if line.kind == "title"]
    everything = {word for title in titles for word in title}
    for name, value in pairs:
        usage.add_pair(name, value, everything)
    for line in lines:
        if line.kind != "bullet":
            for clause in _CLAUSE.split(line.text)[1:]:
                if len(clause.split()) <= 3:
                    usage.add_phrase(stems(clause))
    openings = Counter(word for title in titles for word in set(title[:3]) if not word[0].isdigit())
    usage.subject = {word for word, count in openings.items() if 2 * count >= len(titles)}
    return usage


@dataclass(frozen=True)
class Chains:
    """The tokens of all lines, end to end. Gap g lies after token `before[g]`."""

    lines: list[Line]
    owners: Ints  # each token's line
    spans: list[tuple[int, int]]  # each token's place in its line's text
    before: Ints
    inside: Cues  # for a token being part of a tuple
    naming: Cues  # for it being part of the name
    joining: Cues  # for a gap lying within a tuple


def chains_of(lines: list[Line], usage: Usage, seeds: tuple[str, ...]) -> Chains:
    owners, spans, words, gaps = [], [], [], []
    for number, line in enumerate(lines):
        end = 0
        for match in _WORD.finditer(line.text):
            word = match[0].rstrip(".!?")
            if any(map(str.isalnum, word)) and terms(word):
                owners.append(number)
                spans.append((match.start(), match.start() + len(word)))
                words.append(word)
                gaps.append(line.text[end : match.start()].strip())
                end = match.start() + len(word)
    count, owner = len(words), np.array(owners, np.int64)
    folded, stemmed = [terms(word) for word in words], [stems(word) for word in words]
    near = near_seeds((term for word in folded for term in word), seeds)
    pages: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for key, number in zip(stemmed, owners, strict=True):
        if lines[number].kind != "bullet":
            pages[key].add(lines[number].page)

    def flags(values: Iterable[object]) -> np.ndarray:
        return np.fromiter(map(bool, values), bool, count)

    first = np.diff(owner, prepend=-1) > 0
    before = np.flatnonzero(~first) - 1
    after = before + 1
    marked = flags(gaps) | first

    def previous(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.roll(values, 1) & ~marked)

    def following(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.roll(values & ~marked, -1))

    seed = flags(any(term in near for term in word) for word in folded)
    bare = flags(len(word) == 1 and word[0][0].isdigit() for word in folded)
    unit = flags(word[0] in UNITS for word in folded) & previous(bare)
    measure = flags(word[0][0].isdigit() and len(word) > 1 and word[1] in UNITS for word in folded)
    measure |= following(unit)
    number_first = flags(word[0].isdigit() for word in words)
    code = flags(len(text) > 2 and any(map(str.isdigit, text)) for text in words) & ~measure
    code &= ~bare | flags(len(text) > 4 and text.isdigit() for text in words)
    connector = flags(len(word) == 1 and word[0] in CONNECTORS for word in folded) & ~unit
    linking = connector & flags(word[0] in ("de", "of", "di", "da", "do") for word in folded)
    in_names = flags(all(stem in usage.names for stem in word) for word in stemmed) & ~connector & ~bare
    in_values = flags(all(stem in usage.values for stem in word) for word in stemmed) & ~connector
    subject = flags(word[0] in usage.subject for word in stemmed)
    bullet = flags(lines[number].kind == "bullet" for number in owners)
    position = np.arange(count) - np.flatnonzero(first)[np.cumsum(first) - 1]
    clause = np.cumsum(marked | connector & ~linking | previous(connector & ~linking)) - 1
    clause_size, line_size = np.bincount(clause)[clause], np.bincount(owner)[owner]
    anchor = measure | unit | (seed & ~subject)
    anchored = np.bincount(clause, anchor)[clause] > 0
    seen = np.cumsum(measure | seed | marked & ~first)
    opening = ~bullet & (seen == seen[np.flatnonzero(first)][np.cumsum(first) - 1]) & ~anchor
    opening &= flags(lines[number].kind == "title" for number in owners)
    known, starts, ends, within = _known(stemmed, marked, usage)
    inside = Cues.of(
        "inside",
        count,
        bias=1,
        seed=seed,
        measure=measure | unit,
        number=bare & ~measure,
        code=code,
        connector=connector,
        linking=linking,
        in_names=in_names,
        in_values=in_values,
        known=known,
        subject=subject,
        opening=opening,
        title_start=~bullet & (position < 4) & opening,
        title_end=~bullet & np.roll(first, -1) & ~anchor,
        bullet=bullet,
        bullet_start=bullet & (position < 3),
        late=bullet * np.log1p(position),
        short_line=bullet & (line_size <= 5),
        short_clause=(clause_size <= 3) & ~connector,
        long_clause=clause_size > 6,
        anchored=anchored,
        by_anchor=previous(anchor) | following(anchor),
        capital=bullet & (position > 0) & flags(word[0].isupper() for word in words),
        acronym=flags(word.isupper() and word.isalpha() and len(word) > 1 for word in words),
        in_titles=flags(len(pages.get(word, ())) > 1 for word in stemmed),
    )
    naming = Cues.of(
        "naming",
        count,
        bias=1,
        seed=seed & ~unit,
        number=number_first | unit,
        in_names=in_names & ~unit,
        in_values=in_values,
        by_measure=(previous(measure | unit) | following(measure | bare)) & ~unit & ~number_first,
    )
    edges = [(stemmed[at][-1], stemmed[at + 1][0]) for at in before.tolist()]
    together = [(stemmed[at][0], stemmed[at + 1][0]) in usage.together for at in before.tolist()]
    times = flags(word in (("x",), ("х",)) for word in folded) & previous(number_first)
    times &= following(number_first)  # 60 x 30 cm
    closes = ((measure & ~following(unit)) | unit) & ~times
    joining = Cues.of(
        "joining",
        len(before),
        bias=1,
        punctuation=marked[after],
        unit=unit[after],
        neighbours=[edge in usage.neighbours for edge in edges],
        together=together,
        within=within[after],
        known_end=ends[before] & ~within[after],
        known_start=starts[after] & ~within[after],
        connector=(connector & ~linking)[before] | (connector & ~linking)[after],
        linking=linking[before] | linking[after],
        two_numbers=(closes | bare)[before] & number_first[after],
        times=times[before] | times[after],
        after_measure=closes[before],
        before_number=number_first[after],
        seed_number=seed[before] & ~unit[before] & number_first[after],
        before_seed=seed[after] & ~unit[after],
        after_seed=seed[before],
        seed_has_number=seed[after] & ~unit[after] & following(number_first)[after],
        bullet=bullet[after],
        short_clause=(clause_size <= 4)[after] & ~marked[after],
    )
    return Chains(lines, owner, spans, before, inside, naming, joining)


def _known(stemmed: list[tuple[str, ...]], marked: np.ndarray, usage: Usage) -> np.ndarray:
    """For each token, whether a phrase met elsewhere covers it, starts at it, ends at it, and runs into it."""
    found = np.zeros((4, len(stemmed)), bool)
    for start, words in enumerate(stemmed):
        for end in range(start + 1, min(start + 5, len(stemmed) + 1)):
            if words in usage.phrases and (len(words) > 1 or not words[0][0].isdigit()):
                found[0, start:end] = found[1, start] = found[2, end - 1] = found[3, start + 1 : end] = True
            if end == len(stemmed) or marked[end]:
                break
            words += stemmed[end]
    return found
