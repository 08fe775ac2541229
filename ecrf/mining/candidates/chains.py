"""Turns titles, subtitles and bullets into chains of tokens, with cues for each token and each gap between two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.lists import Line
from ecrf.mining.candidates.words import CONNECTORS, UNITS, stems, terms

_UNIT_IN_CODE = re.compile(r"\d++[A-Z]{1,2}-\d++")  # as in the model 18V-55
_WORD = re.compile(r"(?:[^\s,;:()\[\]|，、【】«»]|(?<=\d)[,:](?=\d))+")
_CLAUSE = re.compile(r"[,;:|，、()]\s|\s[-–/+]\s|[;|()]")


@dataclass
class WordUsage:
    """How the pages use words where layout or punctuation shows the edges of a phrase. All words are stems."""

    names: Counter[str] = field(default_factory=Counter)
    values: Counter[str] = field(default_factory=Counter)
    phrases: set[tuple[str, ...]] = field(default_factory=set)  # whole names, values and clauses
    neighbours: set[tuple[str, str]] = field(default_factory=set)  # adjacent words within one of those phrases
    together: set[tuple[str, str]] = field(default_factory=set)  # a word of a name, and a word of its value
    subject: set[str] = field(default_factory=set)  # words of the product's own name

    def add_pair(self, name: str, value: str, title: set[str]) -> None:
        """Record the words of a likely pair. `title` holds the words of all the pages' titles."""
        words = stems(name)
        self.names.update(set(words))
        self.add_phrase(words)
        for part in _CLAUSE.split(value)[:12]:
            part_words = stems(part)
            if len(part_words) > 2 and title.issuperset(part_words):
                continue  # the value only repeats the product's name
            self.values.update(set(part_words))
            self.add_phrase(part_words)
            self.together.update(word_pair for a in words for b in part_words[:4] for word_pair in ((a, b), (b, a)))

    def add_phrase(self, words: tuple[str, ...]) -> None:
        if 0 < len(words) <= 5:
            self.phrases.add(words)
            self.neighbours.update(pairwise(words))


def collect_word_usage(lines: list[Line], pairs: Iterable[tuple[str, str]]) -> WordUsage:
    """Collect the usage of words from the likely (name, value) pairs and from the clauses of titles."""
    usage, titles = WordUsage(), [stems(line.text) for line in lines if line.role == "title"]
    title_words = {word for title in titles for word in title}
    for name, value in pairs:
        usage.add_pair(name, value, title_words)
    for line in lines:
        if line.role != "bullet":
            for clause in _CLAUSE.split(line.text)[1:]:
                if len(clause.split()) <= 3:
                    usage.add_phrase(stems(clause))
    openings = Counter(word for title in titles for word in set(title[:3]) if not word[0].isdigit())
    usage.subject = {word for word, count in openings.items() if 2 * count >= len(titles)}
    return usage


@dataclass(frozen=True)
class Chains:
    """The tokens of all lines end to end, and the gaps between neighbouring tokens of a line."""

    lines: list[Line]
    token_lines: Ints  # [tokens] indices into `lines`
    spans: list[tuple[int, int]]  # [tokens] offsets in the line's text
    gap_tokens: Ints  # [gaps] the token before each gap
    inside: Cues  # [tokens] for being part of a tuple
    naming: Cues  # [tokens] for being part of its name
    joining: Cues  # [gaps] for lying within a tuple


def build_chains(lines: list[Line], usage: WordUsage, seeds: tuple[str, ...], learnt: frozenset[str]) -> Chains:
    """Tokenise the lines, and compute the cues of their tokens and gaps. `learnt` has the seeds that a crawl gave."""
    line_indices, spans, words, separators = [], [], [], []
    for number, line in enumerate(lines):
        end = 0
        for match in _WORD.finditer(line.text):
            word = match[0].rstrip(".!?")
            if any(map(str.isalnum, word)) and terms(word):
                line_indices.append(number)
                spans.append((match.start(), match.start() + len(word)))
                words.append(word)
                separators.append(line.text[end : match.start()].strip())
                end = match.start() + len(word)
    count, token_lines = len(words), np.array(line_indices, np.int64)
    token_terms, token_stems = [terms(word) for word in words], [stems(word) for word in words]
    seed_matches = match_seeds((term for word in token_terms for term in word), seeds)
    title_pages: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for key, number in zip(token_stems, line_indices, strict=True):
        if lines[number].role != "bullet":
            title_pages[key].add(lines[number].page)

    def flags(values: Iterable[object]) -> np.ndarray:
        return np.fromiter(map(bool, values), bool, count)

    starts_line = np.diff(token_lines, prepend=-1) > 0
    left = np.flatnonzero(~starts_line) - 1  # the tokens on either side of each gap
    right = left + 1
    after_break = flags(separators) | starts_line  # whether punctuation or the line's start comes before the token

    def previous(values: np.ndarray) -> np.ndarray:
        """Shift the flags to the next token, but not across a break."""
        return np.asarray(np.concatenate([values[-1:], values[:-1]]) & ~after_break)

    def following(values: np.ndarray) -> np.ndarray:
        """Shift the flags to the token before, but not across a break."""
        return np.concatenate([(values & ~after_break)[1:], np.zeros(min(count, 1), bool)])

    # A measure is a number with a unit, which may be the next token. A code, such as a model number, is any other
    # token with digits, or a long bare number.
    seed = flags(any(term in seed_matches or term in learnt for term in word) for word in token_terms)
    bare = flags(len(word) == 1 and word[0][0].isdigit() for word in token_terms)
    unit = flags(word[0] in UNITS for word in token_terms) & previous(bare)
    measure = flags(word[0][0].isdigit() and len(word) > 1 and word[1] in UNITS for word in token_terms)
    measure &= ~flags(bool(_UNIT_IN_CODE.fullmatch(text)) for text in words)
    measure |= following(unit)
    number_first = flags(word[0].isdigit() for word in words)
    code = flags(len(text) > 2 and any(map(str.isdigit, text)) for text in words) & ~measure
    code &= ~bare | flags(len(text) > 4 and text.isdigit() for text in words)
    connector = flags(len(word) == 1 and word[0] in CONNECTORS for word in token_terms) & ~unit
    linking = connector & flags(word[0] in ("de", "of", "di", "da", "do") for word in token_terms)
    in_names = flags(all(stem in usage.names for stem in word) for word in token_stems) & ~connector & ~bare
    in_values = flags(all(stem in usage.values for stem in word) for word in token_stems) & ~connector
    subject = flags(word[0] in usage.subject for word in token_stems)
    bullet = flags(lines[number].role == "bullet" for number in line_indices)
    line_starts = np.flatnonzero(starts_line)[np.cumsum(starts_line) - 1]
    position = np.arange(count) - line_starts
    clause = np.cumsum(after_break | connector & ~linking | previous(connector & ~linking)) - 1
    clause_size, line_size = np.bincount(clause)[clause], np.bincount(token_lines)[token_lines]
    anchor = measure | unit | (seed & ~subject)  # a token that is evidence of a feature in itself
    anchored = np.bincount(clause, anchor)[clause] > 0
    # A title's opening, before any measure, seed or punctuation, is usually the product's name.
    anchor_counts = np.cumsum(measure | seed | after_break & ~starts_line)
    opening = ~bullet & (anchor_counts == anchor_counts[line_starts]) & ~anchor
    opening &= flags(lines[number].role == "title" for number in line_indices)
    known, starts, ends, within = _match_known_phrases(token_stems, after_break, usage)
    inside = Cues.from_columns(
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
        title_end=~bullet & np.roll(starts_line, -1) & ~anchor,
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
        in_titles=flags(len(title_pages.get(word, ())) > 1 for word in token_stems),
    )
    naming = Cues.from_columns(
        "naming",
        count,
        bias=1,
        seed=seed & ~unit,
        number=number_first | unit,
        in_names=in_names & ~unit,
        in_values=in_values,
        by_measure=(previous(measure | unit) | following(measure | bare)) & ~unit & ~number_first,
    )
    edges = [(token_stems[index][-1], token_stems[index + 1][0]) for index in left.tolist()]
    together = [(token_stems[index][0], token_stems[index + 1][0]) in usage.together for index in left.tolist()]
    times = flags(word in (("x",), ("х",)) for word in token_terms) & previous(number_first)
    times &= following(number_first)  # 60 x 30 cm
    ends_measure = ((measure & ~following(unit)) | unit) & ~times
    joining = Cues.from_columns(
        "joining",
        len(left),
        bias=1,
        punctuation=after_break[right],
        unit=unit[right],
        neighbours=[edge in usage.neighbours for edge in edges],
        together=together,
        within=within[right],
        known_end=ends[left] & ~within[right],
        known_start=starts[right] & ~within[right],
        connector=(connector & ~linking)[left] | (connector & ~linking)[right],
        linking=linking[left] | linking[right],
        two_numbers=(ends_measure | bare)[left] & number_first[right],
        times=times[left] | times[right],
        after_measure=ends_measure[left],
        before_number=number_first[right],
        seed_number=seed[left] & ~unit[left] & number_first[right],
        before_seed=seed[right] & ~unit[right],
        after_seed=seed[left],
        seed_has_number=seed[right] & ~unit[right] & following(number_first)[right],
        bullet=bullet[right],
        short_clause=(clause_size <= 4)[right] & ~after_break[right],
    )
    return Chains(lines, token_lines, spans, left, inside, naming, joining)


def _match_known_phrases(token_stems: list[tuple[str, ...]], after_break: np.ndarray, usage: WordUsage) -> np.ndarray:
    """Return four rows of flags, for each token being in, first in, last in, and not first in a phrase of `usage`."""
    matches = np.zeros((4, len(token_stems)), bool)
    for start, words in enumerate(token_stems):
        for end in range(start + 1, min(start + 5, len(token_stems) + 1)):
            if words in usage.phrases and (len(words) > 1 or not words[0][0].isdigit()):
                matches[0, start:end] = matches[1, start] = matches[2, end - 1] = matches[3, start + 1 : end] = True
            if end == len(token_stems) or after_break[end]:
                break
            words += token_stems[end]
    return matches
