"""Builds the graph of the mining paper's Figure 3, adapts it to the shops' layouts, and solves it.

The phrases and attributes are not known at first, so the graph is built in two stages. EM runs on the tokens, blocks,
pairs and links between pages. Its solution proposes phrases, and clustering, outside the graph, groups the candidates
into attributes. Variables are then added for each phrase and each attribute's importance, and all is solved again.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ecrf.crf.graph.model import Solution
from ecrf.mining.attributes import Candidate, cluster_attributes
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic
from ecrf.mining.candidates.elements import MARKUP
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.em import fit_layout_weights
from ecrf.mining.graph import FEATURE, VALUE, MiningGraph, PairVariables
from ecrf.mining.importance.assessment import assess_importance
from ecrf.mining.pair_factors import add_pairs
from ecrf.mining.phrases import Phrase, compute_phrase_cues, decode_phrases, find_bare_names, propose_whole_items
from ecrf.mining.sections import find_sections

_MIN_PAIR_BELIEF = 0.2  # a pair with a lower belief after EM is dropped
_SURE_PAIR_BELIEF = 0.6  # a line that is more surely in some pair is not read as phrases too
_MIN_LINKED_BELIEF = 0.4  # a candidate with a lower belief is not linked to its attribute's importance
_UNMENTIONED_SCORE = -0.4  # for an important attribute whose prominent candidate is false; each belief moves the other
_PROSE_CHARACTERS = 30  # the mean length above which the items of a value are sentences
_OVERLAP_SCORE = -6.0  # for a true phrase in a line that is also labelled as part of a pair

Learner = Callable[[MiningGraph, PairVariables], None]  # such as `fit_layout_weights`


@dataclass(frozen=True)
class Inference:
    """The solved graph's beliefs about the candidate tuples and their attributes."""

    candidates: list[Candidate]  # the pairs, then the phrases
    beliefs: Floats  # [candidates] the probability that it is a tuple
    places: list[str]  # [candidates] what sets it apart, such as "title", or else "plain"
    attributes: Ints  # [candidates]
    importance: Floats  # [attributes] the probability that it is important
    converged: bool
    phrase_cues: Cues  # these three are kept for training
    prominence_cues: Cues
    importance_cues: Cues


def infer(observations: Observations, weights: Weights, learner: Learner = fit_layout_weights) -> Inference:
    """Infer which candidates are tuples, which share an attribute, and which attributes are important."""
    graph, lines = MiningGraph(weights), observations.chains.lines
    pairs = add_pairs(graph, observations)
    tokens, gaps = graph.add_chains(observations.chains)
    if len(pairs.variables):
        learner(graph, pairs)
    solution = graph.solve(warm_start=True)

    # Collect the candidates, and cluster them into attributes.
    pair_beliefs = _beliefs(solution, pairs.variables)
    plausible = np.flatnonzero(pair_beliefs > _MIN_PAIR_BELIEF)
    candidates = [_pair_candidate(observations, pairs, index) for index in plausible.tolist()]
    candidates = _add_sections(observations, candidates)
    phrases = decode_phrases(observations.chains, solution, tokens, gaps)
    phrases = propose_whole_items(observations.chains, phrases)
    phrases = _drop_phrases_in_pairs(observations, pairs, pair_beliefs, phrases)
    phrase_variables = graph.factors.add_variables(len(phrases), 2)
    for phrase, variable in zip(phrases, phrase_variables.tolist(), strict=True):
        line = lines[phrase.line]
        candidates.append(Candidate(line.page, phrase.name, phrase.value, line.role, line.pieces.start, variable))
    attributes = cluster_attributes(candidates, observations.seeds, weights)

    # Add the factors of the phrases.
    support = _measure_support(observations, candidates, attributes, pair_beliefs[plausible])
    bare_names = find_bare_names(candidates, attributes, len(plausible))
    phrase_cues = compute_phrase_cues(observations, phrases, *support, bare_names)
    graph.add_cues(phrase_variables, 1, phrase_cues)
    start_tokens = tokens[[phrase.start for phrase in phrases]]
    graph.link(phrase_variables, start_tokens, (2, 3), {(1, 0): "phrase.unlabelled"})
    rivals = np.array([_rival_token(observations, pairs, phrase) for phrase in phrases], np.int64)
    overlaps = {(1, FEATURE): _OVERLAP_SCORE, (1, VALUE): _OVERLAP_SCORE}
    graph.link(phrase_variables[rivals >= 0], rivals[rivals >= 0], (2, 3), overlaps)

    # Add the importance of each attribute. Its cues use the beliefs as they stand before the last solution.
    beliefs = np.r_[pair_beliefs[plausible], logistic(phrase_cues.score(weights))]
    places, prominence_cues, importance_cues = assess_importance(observations, candidates, beliefs, attributes, weights)
    importance_variables = graph.add_binary_variables(importance_cues)
    variables = np.array([candidate.variable for candidate in candidates], np.int64)
    linked = np.flatnonzero((np.array(places, str) != "plain") & (beliefs > _MIN_LINKED_BELIEF))
    graph.link(importance_variables[attributes[linked]], variables[linked], (2, 2), {(1, 0): _UNMENTIONED_SCORE})

    solution = graph.solve()
    beliefs, importance = _beliefs(solution, variables), _beliefs(solution, importance_variables)
    return Inference(
        candidates,
        beliefs,
        places,
        attributes,
        importance,
        solution.converged,
        phrase_cues,
        prominence_cues,
        importance_cues,
    )


def _beliefs(solution: Solution, variables: Ints) -> Floats:
    """Return the probability of state 1 in each binary variable."""
    return solution.marginals(variables)[:, 1] if len(variables) else np.empty(0)


def _pair_candidate(observations: Observations, pairs: PairVariables, index: int) -> Candidate:
    page, index_in_page = int(pairs.pages[index]), pairs.indices[index]
    page_pairs = observations.pages[page].pairs
    name, value = page_pairs.names[index_in_page], page_pairs.values[index_in_page]
    return Candidate(page, name, value, "pair", page_pairs.pairs[index_in_page].name, int(pairs.variables[index]))


def _add_sections(observations: Observations, pairs: list[Candidate]) -> list[Candidate]:
    """Return the pairs, each with the heading of its section."""
    rows: list[list[tuple[int, str]]] = [[] for _ in observations.pages]
    for pair in pairs:
        if not observations.pages[pair.page].outline.pieces[pair.piece].marks & MARKUP:
            rows[pair.page].append((pair.piece, pair.value))
    sections = [find_sections(view.outline, found) for view, found in zip(observations.pages, rows, strict=True)]
    return [pair._replace(section=sections[pair.page].get(pair.piece, "")) for pair in pairs]


def _drop_phrases_in_pairs(
    observations: Observations, pairs: PairVariables, pair_beliefs: Floats, phrases: Sequence[Phrase]
) -> list[Phrase]:
    """Drop the phrases of each line that is likely part of a pair, unless the line is a title.

    The bullets of a value that is a list of sentences keep theirs, since the pair's name is then little but a heading.
    """
    paired: defaultdict[tuple[int, int], float] = defaultdict(float)  # by page and piece
    for index in np.flatnonzero(pair_beliefs > _MIN_PAIR_BELIEF).tolist():
        page = int(pairs.pages[index])
        pair = observations.pages[page].pairs.pairs[pairs.indices[index]]
        items = observations.pages[page].outline.pieces[pair.start : pair.end]
        is_prose = (
            len(items) > 2
            and items[0].bullet
            and sum(len(item.text) for item in items) > _PROSE_CHARACTERS * len(items)
        )
        for piece in (pair.name, *(() if is_prose else range(pair.start, pair.end))):
            paired[page, piece] += pair_beliefs[index]
    lines = observations.chains.lines
    is_paired = [line.role != "title" and paired[line.page, line.pieces.start] > _SURE_PAIR_BELIEF for line in lines]
    return [phrase for phrase in phrases if not is_paired[phrase.line]]


def _rival_token(observations: Observations, pairs: PairVariables, phrase: Phrase) -> int:
    """Return the variable whose label says that the phrase's line is part of a pair, or -1 if there is none."""
    line = observations.chains.lines[phrase.line]
    return -1 if line.role == "title" else int(pairs.piece_labels[pairs.page_starts[line.page] + line.pieces.start])


def _measure_support(
    observations: Observations, candidates: list[Candidate], attributes: Ints, pair_beliefs: Floats
) -> tuple[Floats, Floats]:
    """Return for each phrase whether several source groups state its attribute, and the top belief in a pair of it.

    The first `len(pair_beliefs)` candidates are the pairs, and the rest are the phrases.
    """
    source_groups, best_beliefs = defaultdict(set), np.zeros(attributes.max(initial=-1) + 1)
    for candidate, attribute in zip(candidates, attributes.tolist(), strict=True):
        source_groups[attribute].add(observations.source_groups[candidate.page])
    pair_attributes, phrase_attributes = attributes[: len(pair_beliefs)], attributes[len(pair_beliefs) :]
    np.maximum.at(best_beliefs, pair_attributes, pair_beliefs)
    echoed = np.array([len(source_groups[attribute]) > 1 for attribute in phrase_attributes.tolist()], float)
    return echoed, best_beliefs[phrase_attributes]
