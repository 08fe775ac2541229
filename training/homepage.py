"""Remake the shipped homepage model: python -m training.homepage DATA

It learns from real pages, from ArnetMiner's tagged texts, and from invented pages that set facts in many layouts.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf import Chain, Sequences, train_chain
from ecrf.extraction.examples import lay_out
from ecrf.extraction.features import Featuriser
from ecrf.extraction.model import Model, save_model
from ecrf.extraction.states import states_of
from ecrf.kinds.homepage.features import WINDOWS, WORD_WINDOWS
from ecrf.kinds.homepage.kind import HOMEPAGE
from training.ensemble import weighted_sum
from training.header import LEAST_DOCUMENTS, LEAST_SOURCES, word_counts
from training.homepage_evidence import EVIDENCE_WINDOWS, evidence_weights
from training.homepage_layouts import invented_profiles
from training.homepage_pages import Profile, arnetminer_profile, label_page, read_gold

SHIPPED = Path(__file__).resolve().parents[1] / "ecrf" / "kinds" / "homepage" / "model.ecrf"
INVENTED = 700
ARNETMINER_WEIGHT, INVENTED_WEIGHT = 0.4, 0.3
ITERATIONS = 100
BASIC = ("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "marked_up", "told form", "resembles")
_FORBIDDEN = -40.0
# On new pages these fields are more often missed than invented. The bonus was chosen by cross-validation.
_FAVOURED, _BONUS = ("S-email", "S-phone", "S-fax", "B-education", "B-office"), 0.75


def encode(profiles: Sequence[Profile], featuriser: Featuriser) -> tuple[np.ndarray, ...]:
    """For N elements: keys [N, windows], states, each one's profile, and whether its label is known."""
    elements, fields = lay_out(HOMEPAGE, [profile.example for profile in profiles])
    columns = featuriser.add_context(elements, featuriser.template_columns(elements))
    keys = featuriser.sequences(elements, columns).keys.reshape(len(elements.texts), -1)
    lengths = np.diff(elements.starts).tolist()
    states = [state for own, length in zip(fields, lengths, strict=True) for state in states_of(own, length)]
    known = np.ones(len(states), bool)
    for number, profile in enumerate(profiles):
        own = slice(*elements.starts[number : number + 2])
        for start, end in profile.unknown:
            known[own] &= (elements.begin[own] < start) | (elements.begin[own] >= end)
    return keys, np.array(states), elements.block, known


def common_word_keys(profiles: Sequence[Profile]) -> np.ndarray:
    """The features of single words that enough real pages, from enough institutions, have."""
    keys, _, owner, _ = encode(profiles, Featuriser(HOMEPAGE.features, WORD_WINDOWS, word_counts()))
    distinct, ids = np.unique(keys, return_inverse=True)
    sources = np.unique([profile.source for profile in profiles], return_inverse=True)[1]
    documents, institutions = (
        np.bincount(np.unique(ids.reshape(keys.shape) * len(profiles) + groups[:, None]) // len(profiles))
        for groups in (owner, sources[owner])
    )
    return distinct[(documents >= LEAST_DOCUMENTS) & (institutions >= LEAST_SOURCES)]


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
    """`windows` begins with the word windows. Only stretches of known labels are learnt, each as a sequence."""
    lexicon, made = word_counts(), invented_profiles(pages, INVENTED, Random(0))
    weights = np.repeat([1.0, ARNETMINER_WEIGHT, INVENTED_WEIGHT], [len(pages), len(texts), len(made)])
    keys, states, owner, known = encode([*pages, *texts, *made], Featuriser(HOMEPAGE.features, windows, lexicon))
    of_words = keys[:, : len(WORD_WINDOWS)]
    of_words *= np.isin(of_words, common_word_keys([*pages, *texts]))
    opens = np.append(True, (owner[1:] != owner[:-1]) | ~known[:-1])[known]
    starts = np.append(np.flatnonzero(opens), len(opens))
    labels, ids = np.unique(states[known], return_inverse=True)

    def fit(seen: np.ndarray) -> Chain:
        return train_chain(
            Sequences(starts, np.arange(len(opens) + 1) * seen.shape[1], seen[known]),
            ids,
            labels.tolist(),
            c1=0.0,
            c2=1.0,
            max_iterations=ITERATIONS,
            min_count=3,
            all_states=True,
            sequence_weights=weights[owner[known][opens]],
        )

    # One member sees every feature. The others see half each, and so cannot lean on a few.
    basic, place = np.isin(windows, BASIC), np.arange(len(windows))
    chains = [fit(keys), *(fit(np.ascontiguousarray(keys[:, basic | (place % 2 == half)])) for half in (0, 1))]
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


if __name__ == "__main__":
    main()
