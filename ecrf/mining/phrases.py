"""Decodes candidate tuples from the labelled chains of titles and bullets, and computes their cues."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.crf.graph.model import Solution
from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.chains import Chains
from ecrf.mining.candidates.cues import Cues, Floats, Ints, group_means, number_keys
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.words import CONNECTORS, has_measure, has_price, has_trade_word, terms
from ecrf.mining.graph import CUT, FEATURE, NORMAL
from ecrf.mining.statements import ANSWER, Statement, find_stems, read_statement

_MAX_ITEM_WORDS = 7  # of a bullet that is proposed whole
_MAX_ADDED_WORDS = 3  # to a phrase that is widened to its whole bullet
_MAX_NAME_PADDING = 2  # words around a name that still state nothing, as in "ample memory capacity"
_MAX_ROWS = 20  # of one attribute, with which a phrase is compared
_NEGATION = re.compile(r"\b(?:do not|no|not|non|without|sem|sin|sans|senza|ohne|keine?|zonder|bez|без) ", re.IGNORECASE)
_NAMED_ITEM = re.compile(r"([^\W\d_]{2,30}(?: [^\W\d_]{1,30}){0,2}) ?(:| (?=\d)) ?(\S.*)")
_SENTENCE_END = re.compile(r"[^\W\d_]{4}[.!?](?: |$)")


class Phrase(NamedTuple):
    """A candidate tuple in running text, such as "5x optical zoom" in a title."""

    line: int  # an index into `Chains.lines`
    start: int  # its tokens are start:end
    end: int
    name: str  # may be empty
    value: str
    belief: float  # the mean probability of its tokens being in a tuple


def decode_phrases(chains: Chains, solution: Solution, tokens: Ints, gaps: Ints) -> list[Phrase]:
    """Return each stretch of tokens that may well be one tuple, split into a name and a value if it has both."""
    if not len(tokens):
        return []
    marginals = solution.marginals(tokens)
    inside = 1 - marginals[:, NORMAL]
    is_chosen, is_name = inside > 0.3, marginals[:, FEATURE] > inside / 2
    is_joined = np.zeros(len(tokens) + 1, bool)  # to the token before
    if len(gaps):
        left, right = chains.gap_tokens, chains.gap_tokens + 1
        uncut = 1 - solution.marginals(gaps)[:, CUT]
        is_joined[right] = is_chosen[left] & is_chosen[right] & (uncut > np.minimum(inside[left], inside[right]) / 2)
    phrases = []
    starts, ends = np.flatnonzero(is_chosen & ~is_joined[:-1]), np.flatnonzero(is_chosen & ~is_joined[1:]) + 1
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        turns = (np.flatnonzero(np.diff(is_name[start:end])) + start + 1).tolist()  # where name and value meet
        name, value = "", _span_text(chains, start, end)
        if turns and is_name[start] != is_name[end - 1]:
            turn = turns[0] if is_name[start] else turns[-1]
            head, tail = _span_text(chains, start, turn), _span_text(chains, turn, end)
            # A plain word before a name qualifies it, as in "optical stabiliser", and says nothing as a value alone.
            if is_name[start] or not head.isalpha():
                name, value = (head, tail) if is_name[start] else (tail, head)
        if value or name:
            line, belief = int(chains.token_lines[start]), float(inside[start:end].mean())
            phrases.append(Phrase(line, start, end, name if value else "", value or name, belief))
    return phrases


def propose_whole_items(chains: Chains, phrases: list[Phrase]) -> list[Phrase]:
    """Return the phrases, with most short bullets as one whole.

    With no number or seed, a bullet such as "Puff sleeves" becomes a tuple only if its list supports it.
    """
    by_line = defaultdict(list)
    for phrase in phrases:
        by_line[phrase.line].append(phrase)
    bounds = np.searchsorted(chains.token_lines, np.arange(len(chains.lines) + 1)).tolist()
    for index, (line, (start, end)) in enumerate(zip(chains.lines, pairwise(bounds), strict=True)):
        found = by_line[index]
        is_short_item = line.role == "bullet" and 0 < end - start <= _MAX_ITEM_WORDS
        # Parts of a short bullet are worth less than the whole, unless they have names or each has its own amount.
        uncovered = end - start - sum(phrase.end - phrase.start for phrase in found)
        are_parts = not any(phrase.name for phrase in found) and sum(has_measure(phrase.value) for phrase in found) < 2
        if is_short_item and (not found or (are_parts and uncovered <= _MAX_ADDED_WORDS)):
            belief = max((phrase.belief for phrase in found), default=0.0)
            by_line[index] = [Phrase(index, start, end, *_split_item(line.text.rstrip(".;,!*")), belief)]
    return [phrase for index in range(len(chains.lines)) for phrase in by_line[index]]


def _split_item(text: str) -> tuple[str, str]:
    """Return the name and value of a short bullet such as "Case width 27 mm". Most others have no name."""
    match = _NAMED_ITEM.fullmatch(text)
    if match and (match[2] == ":" or (has_measure(match[3][:12]) and CONNECTORS.isdisjoint(terms(match[1])[-1:]))):
        return match[1], match[3]
    return "", text


def _span_text(chains: Chains, start: int, end: int) -> str:
    """Return the text of the tokens start:end, without connectors at its ends.

    A negation just before it is included, since "No batteries" must not become "batteries". So is a closing bracket.
    """
    text = chains.lines[int(chains.token_lines[start])].text
    spans = [span for span in chains.spans[start:end] if " ".join(terms(text[span[0] : span[1]])) not in CONNECTORS]
    if not spans:
        return ""
    left, right = spans[0][0], spans[-1][1]
    negation = next((match for match in _NEGATION.finditer(text) if match.start() < left <= match.end()), None)
    part = text[negation.start() if negation else left : right]
    return part + ")" * (part.count("(") > part.count(")") and text[right:].startswith(")"))


def _runs_on(chains: Chains, phrase: Phrase) -> bool:
    """Return whether the phrase is the opening words of a sentence that goes straight on."""
    if phrase.end == len(chains.spans) or chains.token_lines[phrase.end] != phrase.line:
        return False
    text, (last, end) = chains.lines[phrase.line].text, chains.spans[phrase.end - 1]
    following = text[end : chains.spans[phrase.end][1]]
    opens_line = phrase.start == 0 or chains.token_lines[phrase.start - 1] != phrase.line
    words = terms(f"{text[last:end]} {following}")
    return opens_line and following[0] == " " and text[last:end].islower() and CONNECTORS.isdisjoint(words)


def find_bare_names(candidates: Sequence[Candidate], attributes: Ints, pair_count: int) -> list[bool]:
    """Return for each phrase whether it names a row of its attribute and states no value, as "Processor" does.

    The first `pair_count` candidates are the pairs. The name of a row that says yes or no is a value in itself.
    """
    rows: defaultdict[int, list[Statement]] = defaultdict(list)
    for pair, attribute in zip(candidates[:pair_count], attributes.tolist(), strict=False):
        if len(rows[attribute]) < _MAX_ROWS:
            rows[attribute].append(read_statement(pair.name, pair.value))

    def is_bare(phrase: Candidate, others: list[Statement]) -> bool:
        words = set(find_stems(phrase.value))
        return (
            not (phrase.name or any(map(str.isdigit, phrase.value)))
            and any(words.issuperset(row.name) and len(words) <= len(row.name) + _MAX_NAME_PADDING for row in others)
            and all(row.form != ANSWER and words.isdisjoint(row.value) for row in others)
        )

    phrases = zip(candidates[pair_count:], attributes[pair_count:].tolist(), strict=True)
    return [is_bare(phrase, rows[attribute]) for phrase, attribute in phrases]


def compute_phrase_cues(
    observations: Observations, phrases: list[Phrase], echoed: Floats, repeated: Floats, bare_names: list[bool]
) -> Cues:
    """Compute the cues for each phrase being a tuple. A cue named "..._around" is a mean over the phrase's list.

    For each phrase, `echoed` says whether another source group states its attribute, and `repeated` is the top belief
    in a pair that states it. `bare_names` is from `find_bare_names`.
    """
    chains = observations.chains
    is_trade = [has_trade_word(line.text) or has_price(line.text) for line in chains.lines]
    line_lists = number_keys([(line.page, line.list_start) for line in chains.lines])

    # From here on, each list and array has an entry for each phrase.
    line_indices = np.array([phrase.line for phrase in phrases], np.int64)
    lines = [chains.lines[phrase.line] for phrase in phrases]
    bullet = np.array([line.role == "bullet" for line in lines], bool)
    word_counts = np.array([len(terms(f"{phrase.name} {phrase.value}")) for phrase in phrases])

    def has_token_with(cue: str) -> Floats:
        totals = np.r_[0, np.cumsum(chains.inside[cue])]
        return np.array([totals[phrase.end] > totals[phrase.start] for phrase in phrases], float)

    seed, measure = has_token_with("inside.seed"), has_token_with("inside.measure")
    lists = line_lists[line_indices]
    list_belief = np.array([line.list_belief for line in lines]) * bullet
    fills_line = np.array([len(p.name) + len(p.value) > 0.7 * len(chains.lines[p.line].text) for p in phrases], bool)
    fixed = observations.fixed_lines
    return Cues.from_columns(
        "phrase",
        len(phrases),
        bias=1,
        belief=[2 * phrase.belief - 1 for phrase in phrases],
        bullet=bullet,
        subtitle=[line.role == "subtitle" for line in lines],
        seed=seed,
        measure=measure,
        code=np.maximum(has_token_with("inside.code") * (1 - bullet), [line.text[0] == "#" for line in lines]),
        runs_on=[_runs_on(chains, phrase) for phrase in phrases] * bullet * (1 - measure),
        long=word_counts > 7,
        one_word=(word_counts == 1) & ~(fills_line & bullet),
        bare_number=[not any(map(str.isalpha, p.name + p.value)) for p in phrases] * (1 - measure),
        bare_name=bare_names,
        echoed=echoed,
        repeated=repeated,
        anchors_around=group_means(lists, np.maximum(seed, measure)) * bullet,
        echoes_around=group_means(lists, np.maximum(echoed, repeated)) * bullet,
        list_belief=list_belief,
        bare_part=bullet * ~fills_line * (1 - np.maximum(np.maximum(seed, measure), np.maximum(echoed, repeated))),
        undecoded=[phrase.belief == 0 for phrase in phrases],
        whole_item=fills_line * list_belief,
        prose_title=[
            line.role == "title" and line.text.count(" ") > 20 and bool(_SENTENCE_END.search(line.text))
            for line in lines
        ],
        trade=[is_trade[phrase.line] and chains.lines[phrase.line].role != "title" for phrase in phrases],
        boilerplate=(fixed * (np.bincount(line_lists, fixed == 0)[line_lists] == 0))[line_indices] * (1 - seed),
    )
