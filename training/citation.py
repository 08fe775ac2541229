"""Remake the shipped citation model: python -m training.citation DATA

It is the weighted sum of three CRFs. One sees every feature, one only a reference's form, and one mostly its words. A
single CRF fits its training set with whichever features come easiest and leaves the rest weak; the two narrow ones
have to make each sort carry the whole job. Scores are linear in the weights, so the sum is again one CRF.
"""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.lexicon import Lexicon
from ecrf.extraction.model import Model, save_model
from ecrf.extraction.training import Settings, fit
from ecrf.kinds.citation.kind import CITATION
from ecrf.results import Example
from training.conventions import as_example
from training.lexicon import build_lexicon
from training.list_text import Filler
from training.rendering import render_examples
from training.rendering.pools import dblp_pools, real_pools
from training.rendering.render import references
from training.sources import Row, clean_dblp, shippable_rows

SHIPPED = Path(__file__).resolve().parents[1] / "ecrf" / "kinds" / "citation" / "model.ecrf"
RENDERED = 24_000  # for each member, which gets its own
PROSE = 800
REHEARSED = 400
INVENTED_WEIGHT = 0.3  # of a rendered reference or a line of prose, beside a real reference
SETTINGS = Settings(min_count=2, max_iterations=70)
STEP = 1 / 256  # weights are rounded to multiples of this, so that they compress
SMALLEST = 0.015

_LEXICAL = re.compile(r"word|prefix|suffix|_first|_last|as_|_odds|listed|_emission")
_BASIC = ("", "gap_before", "gap_after", "shape", "kind", "script")
_WINDOWS = CITATION.features.windows
MEMBERS = (
    (0.4, _WINDOWS),
    (0.3, tuple(window for window in _WINDOWS if not _LEXICAL.search(window))),
    (0.3, tuple(window for window in _WINDOWS if _LEXICAL.search(window) or window in _BASIC)),
)


def train_model(rows: Sequence[Row], rendered: Sequence[Example], lexicon: Lexicon, settings: Settings) -> Model:
    real = list(map(as_example, rows))
    chains = []
    for number, (_, windows) in enumerate(MEMBERS):
        own = rendered[number :: len(MEMBERS)]
        invented = [*own, *prose(real, len(own) * PROSE // RENDERED, Random(number))]
        kind = replace(CITATION, features=replace(CITATION.features, windows=windows))
        weights = [1.0] * len(real) + [INVENTED_WEIGHT] * len(invented)
        chains.append(fit(kind, real + invented, lexicon, settings, weights=weights).chain)
    return Model(CITATION, weighted_sum(chains, [share for share, _ in MEMBERS]), _WINDOWS, lexicon)


def prose(examples: Sequence[Example], count: int, random: Random) -> list[Example]:
    """Sentences with no span at all, made of the words of the examples' titles and authors."""
    titles, authors = (
        [example.text[start:end] for example in examples for label, start, end, _ in example.spans if label == wanted]
        for wanted in ("title", "author")
    )
    filler = Filler(
        random, [title for title in titles if title.split()], re.findall(r"[A-Z][a-z]{3,}", " ".join(authors))
    )
    sorts = (filler.sentence, filler.sentence, filler.paragraph, filler.lead_in, filler.sign_off)
    return [Example(random.choice(sorts)(), ()) for _ in range(count)]


def weighted_sum(chains: Sequence[Chain], shares: Sequence[float]) -> Chain:
    """One chain that scores as the chains do together, but for rounding and the weights too small to matter."""
    labels = sorted({label for chain in chains for label in chain.labels})
    parts, transitions = [], np.zeros((len(labels), len(labels)), np.float32)
    for chain, share in zip(chains, shares, strict=True):
        ours = np.array([labels.index(label) for label in chain.labels])
        keys, label_ids, weights = chain.to_weights()
        parts.append((keys, ours[label_ids], weights * share))
        transitions[np.ix_(ours, ours)] += chain.transitions * share
    keys, label_ids, weights = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((label_ids, keys))
    keys, label_ids = keys[order], label_ids[order]
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]) | (label_ids[1:] != label_ids[:-1])))
    totals = np.add.reduceat(weights[order], firsts)
    rounded = np.round(totals / STEP) * STEP * (np.abs(totals) >= SMALLEST)
    return Chain.from_weights(labels, keys[firsts], label_ids[firsts], rounded, transitions)


def rehearsal_texts(data: Path) -> list[str]:
    """Invented references in every style. Each title is spliced from two, so that none is that of a real work."""
    random = Random(0)
    pools = dblp_pools(data) | real_pools(shippable_rows(data))
    for name in ("dblp_title", "dblp_book", "real_title", "real_book"):
        long = [words for words in map(str.split, pools[name]) if len(words) > 3]
        pairs = (random.sample(long, 2) for _ in range(REHEARSED))
        pools[name] = [" ".join(first[: len(first) // 2] + last[len(last) // 2 :]) for first, last in pairs]
    return [" ".join(example.text.split()) for example in islice(references(pools, random), REHEARSED)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the shipped citation model.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/ and references/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    rendered = render_examples(arguments.data, RENDERED * len(MEMBERS))
    model = train_model(shippable_rows(arguments.data), rendered, build_lexicon(clean_dblp(arguments.data)), SETTINGS)
    save_model(model, arguments.output)
    texts = "".join(f"{text}\n" for text in rehearsal_texts(arguments.data))
    arguments.output.with_name("rehearsal.txt").write_text(texts, encoding="utf-8")
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
