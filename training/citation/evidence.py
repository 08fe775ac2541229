"""The shipped model's weights for database evidence, learnt against simulated databases.

A CRF is trained on text and evidence together, once with a library of the references' own works and once with a large
database of another subject. Only its weights for the evidence are kept. Added to the text model, they leave it exactly
as it was wherever no database is attached.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.database.mentions import Mention
from ecrf.database.search.terms import shortened
from ecrf.database.store import Store
from ecrf.datatypes import Example, Record
from ecrf.extraction.evidence.gathering import RECORD_WINDOWS, TERM_WINDOWS, WINDOWS
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.training import Settings, encode, fit
from ecrf.formats.readers.json_items import item_record
from ecrf.kinds.citation.kind import CITATION
from ecrf.kinds.citation.record.build import build_record
from ecrf.schemas.paper import PAPER
from training.shared.ensemble import FORM, seeing, weighted_sum
from training.shared.sources import Row

LARGE = 60_000  # DBLP records
# How much of each database's weights is kept. The text model has word counts already, so terms add less than records.
SHARES = {TERM_WINDOWS: 0.15, RECORD_WINDOWS: 0.5}
VIEWS = ("whole", "whole", "without own", "none")


def as_catalogued(example: Example, random: Random) -> Record:
    """The example's record as a library might hold it: with gaps, other spellings, and at times of another version."""
    record = {key: value for key, value in build_record(example.text, example.spans).items() if key != "id"}
    if random.random() < 0.15:
        record = {key: record[key] for key in ("title", "author") if key in record}
        record["type"] = random.choice(("article-journal", "paper-conference"))
    record = {key: value for key, value in record.items() if key == "title" or random.random() > 0.1}
    if (words := record.get("container-title", "").split()) and random.random() < 0.5:
        kept = [word for word in words if shortened(word.lower())]
        forms = "".join(word[0] for word in kept), " ".join(word[: random.randint(3, 6)] for word in kept)
        record["container-title"] = random.choice(forms) or words[0]
    if len(words := record.get("title", "").split()) > 3 and random.random() < 0.2:
        at = random.choice((0, -1, random.randrange(len(words))))
        words[at] = random.choice(("", words[at][:-1], f"{words[at]} {random.choice(words)}"))
        record["title"] = " ".join(words)
    return record


def simulated_stores(examples: Sequence[Example], dblp: Sequence[Row]) -> tuple[Store, Store]:
    random = Random(0)
    own = [Mention(as_catalogued(example, random), "own", str(n), False) for n, example in enumerate(examples)]
    others = [Mention(item_record(row), "dblp", row["id"], False) for row in random.sample(dblp, min(LARGE, len(dblp)))]
    small, large = Store(":memory:"), Store(":memory:")
    small.add(PAPER, random.sample(own, len(own) // 2))
    large.add(PAPER, others + random.sample(own, len(own) // 5))
    return small, large


def evidence_weights(examples: Sequence[Example], store: Store, lexicon: Lexicon, settings: Settings) -> Chain:
    """A chain with no transitions and no weights but those of the evidence."""
    views = [VIEWS[number % len(VIEWS)] for number in range(len(examples))]
    kind = seeing(CITATION, FORM)
    chain = fit(kind, examples, lexicon, settings, store=store, views=views).chain
    used = encode(kind, Featuriser(kind.features, WINDOWS, lexicon), examples, 0.0, None, store, views).sequences.keys
    keys, label_ids, weights = chain.to_weights()
    by_window = dict(zip(WINDOWS, used.reshape(-1, len(WINDOWS)).T, strict=True))
    shares = sum(share * np.isin(keys, [by_window[window] for window in windows]) for windows, share in SHARES.items())
    return Chain.from_weights(chain.labels, keys, label_ids, weights * shares, np.zeros_like(chain.transitions))


def with_evidence(model: Model, examples: Sequence[Example], dblp: Sequence[Row], settings: Settings) -> Model:
    lexicon = model.featuriser.lexicon
    chains = [evidence_weights(examples, store, lexicon, settings) for store in simulated_stores(examples, dblp)]
    chain = weighted_sum([model.chain, *chains], [1.0, 1.0, 1.0])
    return Model(model.kind, chain, model.featuriser.windows + WINDOWS, lexicon)
