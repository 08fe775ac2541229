"""Building the graph of the paper's Figure 3, adapting it to the shops, and solving it.

Which phrases and attributes there are is not known at first. So the graph grows once: EM runs on tokens, blocks, named
mentions and links; variables for the phrases and attributes that it proposes are added; and the whole is solved again.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ecrf.mining.attributes import Candidate, attributes_of
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.em import adapt
from ecrf.mining.graph import FEATURE, VALUE, Network
from ecrf.mining.importance import PLACES, importance_cues, places_of
from ecrf.mining.statements import Phrase, phrase_cues, read_phrases, whole_items
from ecrf.mining.tuples import Named, add_named

PLAUSIBLE = 0.2  # a named candidate that is believed less gets no attribute

Learner = Callable[[Network, Ints, Ints, Ints], None]


@dataclass(frozen=True)
class Inference:
    mentions: list[Candidate]  # the named ones, then the phrases
    beliefs: Floats
    places: list[str]
    attributes: Ints
    importance: Floats  # of each attribute
    converged: bool
    phrase_cues: Cues
    importance_cues: Cues


def infer(seen: Observations, weights: Weights, learner: Learner = adapt) -> Inference:
    network = Network(weights)
    graph, lines = network.graph, seen.chains.lines
    named = add_named(network, seen)
    tokens, gaps = network.add_chains(seen.chains)
    if len(named.mentions):
        learner(network, named.mentions, named.layouts, named.free)
    solution = network.solve(again=True)

    pair_beliefs = solution.marginals(named.mentions)[:, 1] if len(named.mentions) else np.empty(0)
    kept = np.flatnonzero(pair_beliefs > PLAUSIBLE)
    mentions = [_named_mention(seen, named, at) for at in kept.tolist()]
    phrases = read_phrases(seen.chains, solution, tokens, gaps)
    phrases += whole_items(seen.chains, phrases)
    claimed = set()  # a line that is surely part of a named tuple needs no second reading
    for at in np.flatnonzero(pair_beliefs > 0.8).tolist():
        pair = seen.pages[named.pages[at]].pairs.pairs[named.numbers[at]]
        claimed |= {(int(named.pages[at]), piece) for piece in (pair.name, *range(pair.start, pair.end))}
    taken = [line.kind != "title" and (line.page, line.pieces.start) in claimed for line in lines]
    phrases = [phrase for phrase in phrases if not taken[phrase.line]]
    heads = np.array([_head(seen, named, phrase) for phrase in phrases], np.int64)
    variables = graph.add_variables(len(phrases), 2)
    for phrase, variable in zip(phrases, variables.tolist(), strict=True):
        line = lines[phrase.line]
        mentions.append(Candidate(line.page, phrase.name, phrase.value, line.kind, line.pieces.start, variable))
    attributes = attributes_of(mentions, seen.seeds, weights)

    cues = phrase_cues(seen, phrases, *_support(seen, mentions, attributes, pair_beliefs[kept]))
    network.observe(variables, 1, cues)
    network.join(variables, tokens[[phrase.start for phrase in phrases]], (2, 3), {(1, 0): "phrase.unlabelled"})
    network.join(variables[heads >= 0], heads[heads >= 0], (2, 3), {(1, FEATURE): -6.0, (1, VALUE): -6.0})

    beliefs = np.r_[pair_beliefs[kept], logistic(cues.scores(weights))]
    places = places_of(seen, mentions, beliefs, [-1] * len(kept) + [lines[phrase.line].group for phrase in phrases])
    prominence = importance_cues(seen, mentions, beliefs, places, attributes)
    important = network.add_choices(prominence)
    everything = np.array([mention.variable for mention in mentions], np.int64)
    for place in PLACES:  # an important feature expects its mentions to hold, and doubt in them weakens it
        own = np.flatnonzero((np.array(places, str) == place) & (beliefs > 2 * PLAUSIBLE))
        network.join(important[attributes[own]], everything[own], (2, 2), {(1, 0): f"unmentioned.{place}"})

    solution = network.solve()
    beliefs, importance = (solution.marginals(v)[:, 1] if len(v) else np.empty(0) for v in (everything, important))
    return Inference(mentions, beliefs, places, attributes, importance, solution.converged, cues, prominence)


def _named_mention(seen: Observations, named: Named, at: int) -> Candidate:
    page, number = int(named.pages[at]), named.numbers[at]
    pairs = seen.pages[page].pairs
    piece, variable = pairs.pairs[number].name, int(named.mentions[at])
    return Candidate(page, pairs.names[number], pairs.values[number], "pair", piece, variable)


def _head(seen: Observations, named: Named, phrase: Phrase) -> int:
    """The token by which a named tuple would claim the phrase's line, or -1."""
    line = seen.chains.lines[phrase.line]
    return -1 if line.kind == "title" else int(named.heads[named.first_pieces[line.page] + line.pieces.start])


def _support(seen: Observations, mentions: list[Candidate], attributes: Ints, beliefs: Floats) -> tuple[Floats, Floats]:
    """For each phrase: whether another voice states its attribute, and the best belief in a named tuple that does."""
    voices, best = defaultdict(set), np.zeros(attributes.max(initial=-1) + 1)
    for mention, attribute in zip(mentions, attributes.tolist(), strict=True):
        voices[attribute].add(seen.voices[mention.page])
    np.maximum.at(best, attributes[: len(beliefs)], beliefs)
    own = attributes[len(beliefs) :]
    return np.array([len(voices[attribute]) > 1 for attribute in own.tolist()], float), best[own]
