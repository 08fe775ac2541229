"""The citation model's weights for database evidence.

They must say how far a database may overrule the tagger, so they are learnt from a tagger's mistakes. The shipped one
makes next to none on its own examples. A stand-in is therefore trained on each half of a sample, and the weights are
fitted on top of its scores for the other half, against simulated libraries. Without a database they have no effect.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.database.store import Store
from ecrf.datatypes import Example, Record
from ecrf.extraction.evidence.enhanced import TAU
from ecrf.extraction.evidence.gathering import TERM_WINDOWS, constraint_biases, gather_evidence, list_state_labels
from ecrf.extraction.examples import tokenise_examples
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.states import fields_to_states
from ecrf.extraction.training import Settings, fit
from ecrf.formats.readers.json_item import build_item_record
from ecrf.schemas.paper import PAPER
from training.citation.libraries import (
    Source,
    build_library,
    find_dblp_sources,
    find_independent_records,
    make_source,
    simulate_record,
    vary_record,
)
from training.shared.ensemble import weighted_sum
from training.shared.evidence import add_evidence_chains
from training.shared.offsets import Batch, add_to_offsets, fit_over_offsets
from training.shared.sources import Row

FIELD_WINDOWS = (
    *("db_field db_match db_edge", "db_field db_fit db_edge db_likely", "db_field db_fit db_edge db_bounds db_likely"),
    *("db_field db_fit db_edge db_opening db_likely", "db_field db_fit db_edge db_closing db_likely"),
    *("db_field db_fit db_agreement", "db_field db_fit db_edge db_misfits db_likely"),
    *("db_field db_edge db_sort db_likely", "db_field db_edge db_unexplained db_likely"),
    *("db_field db_fit db_before db_likely", "db_field db_fit db_after db_likely"),
)
WINDOWS = TERM_WINDOWS + FIELD_WINDOWS
# The windows in the order in which they are fitted, each on top of those before, with the factor on their weights.
# The shipped tagger is surer than a stand-in, and already knows most of what terms teach that. Chosen on dev splits.
SHARES = {FIELD_WINDOWS: 1.15, TERM_WINDOWS: 0.15}
MAX_EXAMPLES = 24_000
STAND_IN_ITERATIONS = 40
# The libraries, in rotation: how many citations see one, the share of their works in it, and its records from DBLP.
LIBRARIES = ((200, 1.0, 0), (2000, 0.9, 0), (200, 0.5, 0), (2000, 0.5, 10_000), (2000, 1.0, 0), (600, 0.0, 2000))
_BATCH_SIZE = 100
_SAME_KEY = {"institution": "publisher"}  # A record does not tell these apart, so its evidence must not.


def list_cited_records(examples: Sequence[Example], dblp: Sequence[Row], random: Random) -> list[Record]:
    """Return a record of each example's work: DBLP's or another example's if possible, or else from its labels."""
    sources = list(map(make_source, examples))
    texts = [example.text for example in examples]
    independent = find_independent_records(texts, [*find_dblp_sources(texts, dblp), *sources])

    def imitate(example: Example, own: Source) -> Record:
        record = own.record if random.random() < 0.3 else simulate_record(example, random)
        return record if random.random() < 0.3 else vary_record(record, random.choice(sources).record, random)

    return [record or imitate(*own) for record, *own in zip(independent, examples, sources, strict=True)]


def simulate_libraries(
    examples: Sequence[Example], records: Sequence[Record], dblp: Sequence[Row], random: Random
) -> Iterator[tuple[Sequence[Example], Store]]:
    """Part the examples into groups, and yield each with the library that it sees. Each example has a record."""
    start, plans = 0, cycle(LIBRARIES)
    while start < len(examples):
        size, coverage, dblp_size = next(plans)
        held = [record for record in records[start : start + size] if random.random() < coverage]
        others = map(build_item_record, random.sample(dblp, min(dblp_size, len(dblp))))
        yield examples[start : start + size], build_library([*others, *held])
        start += size


def make_batches(stand_in: Model, examples: Sequence[Example], store: Store) -> Iterator[Batch]:
    """Yield the examples' evidence, with the stand-in's scores and the constraints as offsets."""
    kind, states = stand_in.kind, stand_in.chain.labels
    featuriser, state_labels = (
        Featuriser(kind.features, WINDOWS, stand_in.featuriser.lexicon),
        list_state_labels(kind, states),
    )
    state_ids = {state: number for number, state in enumerate(states)}
    for start in range(0, len(examples), _BATCH_SIZE):
        elements, fields = tokenise_examples(kind, examples[start : start + _BATCH_SIZE])
        evidence = gather_evidence(elements, store, PAPER, windows=WINDOWS)
        keys = featuriser.make_sequences(elements, {}, evidence.columns).keys.reshape(-1, len(WINDOWS))
        offsets = stand_in.score_states(elements) + constraint_biases(evidence, state_labels, TAU)
        lengths = np.diff(elements.starts).tolist()
        true = [state_ids[state] for each in zip(fields, lengths, strict=True) for state in fields_to_states(*each)]
        yield Batch(elements.starts, keys, offsets, np.array(true))


def train_stand_in(model: Model, examples: Sequence[Example], settings: Settings) -> Model:
    """Train a small tagger with the model's features and all of its states."""
    brief = replace(settings, max_iterations=min(settings.max_iterations, STAND_IN_ITERATIONS))
    lexicon = model.featuriser.lexicon
    small = fit(model.kind, examples, lexicon, brief)
    return Model(model.kind, weighted_sum([small.chain, model.chain], [1.0, 0.0]), small.featuriser.windows, lexicon)


def fit_evidence(stand_ins: Sequence[Chain], batches: Sequence[Batch]) -> list[Chain]:
    """Fit each set of windows in SHARES, and return their chains."""
    states = stand_ins[0].labels
    transitions = weighted_sum(stand_ins, [1 / len(stand_ins)] * len(stand_ins))
    groups, chains = [_SAME_KEY.get(state[2:], state[2:]) for state in states], []
    for windows in SHARES:
        columns = list(map(WINDOWS.index, windows))
        own = [replace(batch, keys=batch.keys[:, columns]) for batch in batches]
        chains.append(chain := fit_over_offsets(transitions, own, groups))
        for batch in own:
            add_to_offsets(chain, batch)
    return chains


def add_evidence(model: Model, examples: Sequence[Example], dblp: Sequence[Row], settings: Settings) -> Model:
    """Return a model that has no weights for evidence with those added. The examples should be real citations."""
    random = Random(0)
    sample = random.sample(examples, min(len(examples), MAX_EXAMPLES))
    records, stand_ins, batches = list_cited_records(sample, dblp, random), [], []
    for half in 0, 1:
        stand_in = train_stand_in(model, sample[1 - half :: 2], settings)
        stand_ins.append(stand_in.chain)
        for group, store in simulate_libraries(sample[half::2], records[half::2], dblp, random):
            batches += make_batches(stand_in, group, store)
    chain = weighted_sum(fit_evidence(stand_ins, batches), list(SHARES.values()))
    return add_evidence_chains(model, [chain], WINDOWS)
