"""Remake the shipped homepage model: python -m training.homepage DATA

It learns from real pages, from ArnetMiner's tagged texts, and from invented pages that set facts in many layouts.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model, save_model
from ecrf.kinds.homepage.features import WINDOWS, WORD_WINDOWS
from ecrf.kinds.homepage.kind import HOMEPAGE
from training.header.train import word_counts
from training.homepage.evidence import EVIDENCE_WINDOWS, evidence_weights
from training.homepage.layouts import invented_profiles
from training.homepage.pages import Profile, arnetminer_profile, label_page, read_gold
from training.shared.ensemble import weighted_sum
from training.shared.partial import common_keys, encode, fit_known

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "homepage" / "model.ecrf"
INVENTED = 700
ARNETMINER_WEIGHT, INVENTED_WEIGHT = 0.4, 0.3
SETTINGS = {"c1": 0.0, "c2": 1.0, "max_iterations": 100, "min_count": 3}
BASIC = ("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "marked_up", "told form", "resembles")
_FORBIDDEN = -40.0
# On new pages these fields are more often missed than invented. The bonus was chosen by cross-validation.
_FAVOURED, _BONUS = ("S-email", "S-phone", "S-fax", "B-education", "B-office"), 0.75


def common_word_keys(profiles: Sequence[Profile]) -> np.ndarray:
    """The features of single words that enough real pages, from enough institutions, have."""
    return common_keys(HOMEPAGE, profiles, Featuriser(HOMEPAGE.features, WORD_WINDOWS, word_counts()))


def well_formed(chain: Chain) -> Chain:
    """No field may lack its beginning or its end, and those that are easily missed get a bonus."""
    transitions = chain.transitions.copy()
    for row, before in enumerate(chain.labels):
        for column, after in enumerate(chain.labels):
            goes_on = before[0] in "BI"
            if goes_on != (after[0] in "IE") or (goes_on and before[2:] != after[2:]):
                transitions[row, column] = _FORBIDDEN
    transitions += _BONUS * np.isin(chain.labels, _FAVOURED)
    return Chain.from_weights(chain.labels, *chain.to_weights(), transitions)


def train_model(pages: Sequence[Profile], texts: Sequence[Profile], windows: Sequence[str] = WINDOWS) -> Model:
    """`windows` begins with the word windows."""
    lexicon, made = word_counts(), invented_profiles(pages, INVENTED, Random(0))
    weights = np.repeat([1.0, ARNETMINER_WEIGHT, INVENTED_WEIGHT], [len(pages), len(texts), len(made)])
    encoded = encode(HOMEPAGE, [*pages, *texts, *made], Featuriser(HOMEPAGE.features, windows, lexicon))
    of_words = encoded.keys[:, : len(WORD_WINDOWS)]
    of_words *= np.isin(of_words, common_word_keys([*pages, *texts]))

    # One member sees every feature. The others see half each, and so cannot lean on a few.
    basic, place = np.isin(windows, BASIC), np.arange(len(windows))
    members = [encoded.keys, *(np.ascontiguousarray(encoded.keys[:, basic | (place % 2 == half)]) for half in (0, 1))]
    chains = [fit_known(encoded, keys, weights, **SETTINGS) for keys in members]
    return Model(HOMEPAGE, well_formed(weighted_sum(chains, [0.5, 0.25, 0.25])), windows, lexicon)


def with_evidence(model: Model, pages: Sequence[Profile]) -> Model:
    lexicon = model.featuriser.lexicon
    examples = [profile.example for profile in (*pages, *invented_profiles(pages, 100, Random(1)))]
    chain = weighted_sum([model.chain, evidence_weights(examples, lexicon)], [1.0, 1.0])
    return Model(HOMEPAGE, chain, WINDOWS + EVIDENCE_WINDOWS, lexicon)


def training_profiles(data: Path) -> tuple[list[Profile], list[Profile]]:
    pages = [label_page(data, page) for page in read_gold(data, "train")]
    return pages, list(map(arnetminer_profile, read_gold(data, "train", "aminer")))


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the shipped homepage model.")
    parser.add_argument("data", type=Path, help="the folder that holds homepages/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    pages, texts = training_profiles(arguments.data)
    save_model(with_evidence(train_model(pages, texts), pages), arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
