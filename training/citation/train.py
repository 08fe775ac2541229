"""Remake the shipped citation model: python -m training.citation DATA

The model is the weighted sum of three CRFs and of the weights for database evidence. One CRF sees every feature, one
only a reference's form, and one mostly its words. Each learns from the real citations of AnyStyle's core and good sets
and GROBID's corpus, from rendered references with typing and OCR faults, and from lines of prose with no fields.

Features were chosen on UMass's train and dev sets, ParsCit's training sets and held-out parts of the training corpora.
The recipe takes about ten minutes. It also writes replay_texts.txt beside the model.
"""

import argparse
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

from ecrf.datatypes import Example
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.extraction.training import Settings, fit
from ecrf.kinds.citation.kind import CITATION
from training.citation.conventions import as_example
from training.citation.evidence import add_evidence
from training.citation.windows import FORM, WORDS, restrict_windows
from training.lists.text import Filler
from training.shared.ensemble import weighted_sum
from training.shared.lexicon import build_lexicon
from training.shared.rendering import render_examples
from training.shared.rendering.pools import dblp_pools, real_pools
from training.shared.rendering.render import render_references
from training.shared.sources import Row, read_shippable_citations, read_training_dblp

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "citation" / "model.ecrf"
RENDERED = 24_000  # rendered references for each member
PROSE = 800  # lines of prose for each member
REPLAY_TEXTS = 400
INVENTED_WEIGHT = 0.3  # of a rendered reference or a line of prose, where a real reference weighs 1
SETTINGS = Settings(min_count=2, max_iterations=70)
MEMBERS = ((0.4, CITATION.features.windows), (0.3, FORM), (0.3, WORDS))  # each CRF's share of the sum, and its windows


def train_model(rows: Sequence[Row], rendered: Sequence[Example], lexicon: Lexicon, settings: Settings) -> Model:
    """Train the members on the real rows and on a share each of the rendered references, and sum them."""
    real = list(map(as_example, rows))
    chains = []
    for number, (_, windows) in enumerate(MEMBERS):
        share_of_rendered = rendered[number :: len(MEMBERS)]
        invented = [*share_of_rendered, *invent_prose(real, len(share_of_rendered) * PROSE // RENDERED, Random(number))]
        weights = [1.0] * len(real) + [INVENTED_WEIGHT] * len(invented)
        chains.append(
            fit(restrict_windows(CITATION, windows), real + invented, lexicon, settings, weights=weights).chain
        )
    return Model(CITATION, weighted_sum(chains, [share for share, _ in MEMBERS]), CITATION.features.windows, lexicon)


def invent_prose(examples: Sequence[Example], count: int, random: Random) -> list[Example]:
    """Invent sentences that have no fields, from the words of the examples' titles and authors."""
    titles, authors = (
        [example.text[start:end] for example in examples for label, start, end, _ in example.spans if label == wanted]
        for wanted in ("title", "author")
    )
    filler = Filler(
        random, [title for title in titles if title.split()], re.findall(r"[A-Z][a-z]{3,}", " ".join(authors))
    )
    writers = (filler.sentence, filler.sentence, filler.paragraph, filler.lead_in, filler.sign_off)
    return [Example(random.choice(writers)(), ()) for _ in range(count)]


def invent_replay_texts(data: Path) -> list[str]:
    """Invent the references that are replayed when a user fine-tunes the model, to limit forgetting.

    Each title is spliced from two, so that none is that of a real work.
    """
    random = Random(0)
    pools = dblp_pools(data) | real_pools(read_shippable_citations(data))
    for name in ("dblp_title", "dblp_book", "real_title", "real_book"):
        long = [words for words in map(str.split, pools[name]) if len(words) > 3]
        pairs = (random.sample(long, 2) for _ in range(REPLAY_TEXTS))
        pools[name] = [" ".join(first[: len(first) // 2] + last[len(last) // 2 :]) for first, last in pairs]
    return [" ".join(example.text.split()) for example in islice(render_references(pools, random), REPLAY_TEXTS)]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.citation", description="Remake the shipped citation model."
    )
    parser.add_argument("data", type=Path, help="the folder that holds citations/ and references/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the shipped file")
    arguments = parser.parse_args()
    rendered = render_examples(arguments.data, RENDERED * len(MEMBERS))
    rows, dblp = read_shippable_citations(arguments.data), read_training_dblp(arguments.data)
    model = train_model(rows, rendered, build_lexicon(dblp), SETTINGS)
    save_model(add_evidence(model, list(map(as_example, rows)), dblp, SETTINGS), arguments.output)
    texts = "".join(f"{text}\n" for text in invent_replay_texts(arguments.data))
    arguments.output.with_name("replay_texts.txt").write_text(texts, encoding="utf-8")
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
