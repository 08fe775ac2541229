"""The citation model's weights for database evidence, learnt against simulated databases.

Two databases are simulated: a small library of the cited works, and a large one that is mostly DBLP.
training/shared/evidence.py explains how the weights are added to the model.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.database.search.terms import stem_abbreviation
from ecrf.database.store import Store
from ecrf.datatypes import Example, Mention, Record
from ecrf.extraction.evidence.gathering import RECORD_WINDOWS, TERM_WINDOWS, WINDOWS
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.training import Settings, encode, fit
from ecrf.formats.readers.json_item import build_item_record
from ecrf.kinds.citation.kind import CITATION
from ecrf.kinds.citation.record.build import build_record
from ecrf.schemas.paper import PAPER
from training.citation.windows import FORM, restrict_windows
from training.shared.evidence import add_evidence_chains, build_store
from training.shared.sources import Row

DBLP_RECORDS = 60_000  # in the large database
# How much of each database's weights is kept. The text model has word counts already, so terms add less than records.
SHARES = {TERM_WINDOWS: 0.15, RECORD_WINDOWS: 0.5}
VIEWS = ("whole", "whole", "without own", "none")  # how the examples see the database, in rotation


def simulate_record(example: Example, random: Random) -> Record:
    """Return the example's record as a library might hold it: with gaps, other spellings, or as another version."""
    record = {key: value for key, value in build_record(example.text, example.spans).items() if key != "id"}
    if random.random() < 0.15:
        record = {key: record[key] for key in ("title", "author") if key in record}
        record["type"] = random.choice(("article-journal", "paper-conference"))
    record = {key: value for key, value in record.items() if key == "title" or random.random() > 0.1}
    if (words := record.get("container-title", "").split()) and random.random() < 0.5:
        kept = [word for word in words if stem_abbreviation(word.lower())]
        forms = "".join(word[0] for word in kept), " ".join(word[: random.randint(3, 6)] for word in kept)
        record["container-title"] = random.choice(forms) or words[0]
    if len(words := record.get("title", "").split()) > 3 and random.random() < 0.2:
        index = random.choice((0, -1, random.randrange(len(words))))
        words[index] = random.choice(("", words[index][:-1], f"{words[index]} {random.choice(words)}"))
        record["title"] = " ".join(words)
    return record


def simulate_stores(examples: Sequence[Example], dblp: Sequence[Row]) -> tuple[Store, Store]:
    """Return a small store with half of the cited works, and a large one with a fifth of them among DBLP's records."""
    random = Random(0)
    cited = [Mention(simulate_record(example, random), "own", str(n), False) for n, example in enumerate(examples)]
    others = [
        Mention(build_item_record(row), "dblp", row["id"], False)
        for row in random.sample(dblp, min(DBLP_RECORDS, len(dblp)))
    ]
    small = build_store(PAPER, random.sample(cited, len(cited) // 2))
    large = build_store(PAPER, others + random.sample(cited, len(cited) // 5))
    return small, large


def fit_evidence(examples: Sequence[Example], store: Store, lexicon: Lexicon, settings: Settings) -> Chain:
    """Train on form and evidence together, and return a chain with only the evidence weights, scaled by SHARES."""
    views = [VIEWS[number % len(VIEWS)] for number in range(len(examples))]
    kind = restrict_windows(CITATION, FORM)
    chain = fit(kind, examples, lexicon, settings, store=store, views=views).chain
    used = encode(kind, Featuriser(kind.features, WINDOWS, lexicon), examples, 0.0, None, store, views).sequences.keys
    keys, label_ids, weights = chain.to_weights()
    by_window = dict(zip(WINDOWS, used.reshape(-1, len(WINDOWS)).T, strict=True))
    shares = sum(share * np.isin(keys, [by_window[window] for window in windows]) for windows, share in SHARES.items())
    return Chain.from_weights(chain.labels, keys, label_ids, weights * shares, np.zeros_like(chain.transitions))


def add_evidence(model: Model, examples: Sequence[Example], dblp: Sequence[Row], settings: Settings) -> Model:
    """Return the model with the evidence weights of both simulated databases added."""
    lexicon = model.featuriser.lexicon
    chains = [fit_evidence(examples, store, lexicon, settings) for store in simulate_stores(examples, dblp)]
    return add_evidence_chains(model, chains, WINDOWS)
