"""Remake the shipped citation model: python -m training.citation DATA

It is the weighted sum of three CRFs, which see every feature, only a reference's form, and mostly its words, and of the
weights for a database's evidence.
"""

import argparse
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

from ecrf.datatypes import Example
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.model import Model, save_model
from ecrf.extraction.training import Settings, fit
from ecrf.kinds.citation.kind import CITATION
from training.citation.conventions import as_example
from training.citation.evidence import with_evidence
from training.lists.text import Filler
from training.shared.ensemble import FORM, WORDS, seeing, weighted_sum
from training.shared.lexicon import build_lexicon
from training.shared.rendering import render_examples
from training.shared.rendering.pools import dblp_pools, real_pools
from training.shared.rendering.render import references
from training.shared.sources import Row, clean_dblp, shippable_rows

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "citation" / "model.ecrf"
RENDERED = 24_000  # for each member, which gets its own
PROSE = 800
REHEARSED = 400
INVENTED_WEIGHT = 0.3  # of a rendered reference or a line of prose, beside a real reference
SETTINGS = Settings(min_count=2, max_iterations=70)
MEMBERS = ((0.4, CITATION.features.windows), (0.3, FORM), (0.3, WORDS))


def train_model(rows: Sequence[Row], rendered: Sequence[Example], lexicon: Lexicon, settings: Settings) -> Model:
    real = list(map(as_example, rows))
    chains = []
    for number, (_, windows) in enumerate(MEMBERS):
        own = rendered[number :: len(MEMBERS)]
        invented = [*own, *prose(real, len(own) * PROSE // RENDERED, Random(number))]
        weights = [1.0] * len(real) + [INVENTED_WEIGHT] * len(invented)
        chains.append(fit(seeing(CITATION, windows), real + invented, lexicon, settings, weights=weights).chain)
    return Model(CITATION, weighted_sum(chains, [share for share, _ in MEMBERS]), CITATION.features.windows, lexicon)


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


def replay_texts(data: Path) -> list[str]:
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
    rows, dblp = shippable_rows(arguments.data), clean_dblp(arguments.data)
    model = train_model(rows, rendered, build_lexicon(dblp), SETTINGS)
    save_model(with_evidence(model, list(map(as_example, rows)), dblp, SETTINGS), arguments.output)
    texts = "".join(f"{text}\n" for text in replay_texts(arguments.data))
    arguments.output.with_name("replay_texts.txt").write_text(texts, encoding="utf-8")
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
