"""Remake the shipped homepage model: python -m training.homepage DATA

The model is the weighted sum of a CRF with all features, two with half of them each, and the weights for database
evidence. The CRFs learn from real pages, from ArnetMiner's tagged texts, and from invented pages in many layouts.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.kinds.homepage.features import WINDOWS, WORD_WINDOWS
from ecrf.kinds.homepage.kind import HOMEPAGE
from training.homepage.evidence import EVIDENCE_WINDOWS, fit_evidence
from training.homepage.layouts import invent_pages
from training.homepage.pages import LabelledPage, label_arnetminer_page, label_page, read_gold
from training.shared.ensemble import weighted_sum
from training.shared.evidence import add_evidence_chains
from training.shared.lexicon import load_page_lexicon
from training.shared.partial import encode_pages, find_common_keys, fit_known

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "homepage" / "model.ecrf"
INVENTED = 700
ARNETMINER_WEIGHT, INVENTED_WEIGHT = 0.4, 0.3
SETTINGS = {"c1": 0.0, "c2": 1.0, "max_iterations": 100, "min_count": 3}
BASIC = ("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "marked_up", "told form", "resembles")
_FORBIDDEN = -40.0
# On new pages these fields are more often missed than invented. The bonus was chosen by cross-validation.
_FAVOURED, _BONUS = ("S-email", "S-phone", "S-fax", "B-education", "B-office"), 0.75


def common_word_keys(pages: Sequence[LabelledPage]) -> np.ndarray:
    """Return the keys of the word features that occur in enough real pages, from enough institutions."""
    return find_common_keys(HOMEPAGE, pages, Featuriser(HOMEPAGE.features, WORD_WINDOWS, load_page_lexicon()))


def constrain_transitions(chain: Chain) -> Chain:
    """Forbid the transitions that break the B, I, E order of a field, and favour the fields that are easily missed."""
    transitions = chain.transitions.copy()
    for row, before in enumerate(chain.labels):
        for column, after in enumerate(chain.labels):
            continues = before[0] in "BI"
            if continues != (after[0] in "IE") or (continues and before[2:] != after[2:]):
                transitions[row, column] = _FORBIDDEN
    transitions += _BONUS * np.isin(chain.labels, _FAVOURED)
    return Chain.from_weights(chain.labels, *chain.to_weights(), transitions)


def train_model(
    pages: Sequence[LabelledPage], texts: Sequence[LabelledPage], windows: Sequence[str] = WINDOWS
) -> Model:
    """Train the model without evidence weights. `texts` are ArnetMiner's; `windows` starts with WORD_WINDOWS."""
    lexicon, invented = load_page_lexicon(), invent_pages(pages, INVENTED, Random(0))
    weights = np.repeat([1.0, ARNETMINER_WEIGHT, INVENTED_WEIGHT], [len(pages), len(texts), len(invented)])
    encoded = encode_pages(HOMEPAGE, [*pages, *texts, *invented], Featuriser(HOMEPAGE.features, windows, lexicon))
    # Rare words' keys become 0, in place, so that the model cannot memorise them.
    word_keys = encoded.keys[:, : len(WORD_WINDOWS)]
    word_keys *= np.isin(word_keys, common_word_keys([*pages, *texts]))

    # One member sees every feature. The others see half each, and so cannot lean on a few.
    basic, place = np.isin(windows, BASIC), np.arange(len(windows))
    members = [encoded.keys, *(np.ascontiguousarray(encoded.keys[:, basic | (place % 2 == half)]) for half in (0, 1))]
    chains = [fit_known(encoded, keys, weights, **SETTINGS) for keys in members]
    return Model(HOMEPAGE, constrain_transitions(weighted_sum(chains, [0.5, 0.25, 0.25])), windows, lexicon)


def add_evidence(model: Model, pages: Sequence[LabelledPage]) -> Model:
    """Return the model with evidence weights, learnt from the real pages and 100 invented ones."""
    examples = [page.example for page in (*pages, *invent_pages(pages, 100, Random(1)))]
    return add_evidence_chains(model, [fit_evidence(examples, model.featuriser.lexicon)], EVIDENCE_WINDOWS)


def read_training_pages(data: Path) -> tuple[list[LabelledPage], list[LabelledPage]]:
    """Read the training split of the saved pages, and that of ArnetMiner's texts."""
    pages = [label_page(data, page) for page in read_gold(data, "train")]
    return pages, list(map(label_arnetminer_page, read_gold(data, "train", "aminer")))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.homepage", description="Remake the shipped homepage model."
    )
    parser.add_argument("data", type=Path, help="the folder that holds homepages/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the shipped file")
    arguments = parser.parse_args()
    pages, texts = read_training_pages(arguments.data)
    save_model(add_evidence(train_model(pages, texts), pages), arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
