"""Remake the shipped citation model: python -m training.citation DATA

The model is the weighted sum of two CRFs and of the weights for database evidence. Both learn from the real references
of AnyStyle, GROBID and the tagged lists. The first also learns from rendered references and notes with typing and OCR
faults, and from lines of prose with no fields. The recipe also writes replay_texts.txt beside the model.

Features and settings were chosen on the dev splits, on sources whose licences keep them out of training, and on
publishers that were left out.
"""

import argparse
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from ecrf.crf import Chain
from ecrf.datatypes import Example
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.extraction.training import Settings, encode
from ecrf.kinds.citation.kind import CITATION
from training.citation.conventions import as_example, drop_other_label
from training.citation.evidence import add_evidence
from training.citation.examples import add_prose, add_signal, choose_rows, cut_after_titles
from training.citation.lexicon import count_fields, count_signals, count_world_names
from training.citation.windows import SHIPPED_WINDOWS, draw_shown_windows
from training.shared.ensemble import weighted_sum
from training.shared.lexicon import Counts, build_lexicon, count_dblp
from training.shared.rendering.pieces import Form
from training.shared.rendering.pools import dblp_pools, real_pools
from training.shared.rendering.render import Citation, render_citations, render_from_pools
from training.shared.sources import (
    SHIPPABLE_SETS,
    Row,
    read_shippable_citations,
    read_shippable_lists,
    read_training_dblp,
)
from training.shared.stochastic import Schedule, fit_stochastically

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "citation" / "model.ecrf"
RENDERED = 75_000
NOTES, SHORT_FORMS = 0.15, 0.05  # the shares of the rendered references
# How often an example is seen in an epoch. For a real one that is once, but AnyStyle and GROBID have the most styles.
FREQUENCIES = dict.fromkeys(SHIPPABLE_SETS, 1.5)
INVENTED_FREQUENCY = 0.4
REAL_SHARE = 0.25  # of the sum, for the CRF that sees only real references
FOLDS = 4
REPLAY_TEXTS = 400
SCHEDULE = Schedule()
EVIDENCE_SETTINGS = Settings(min_count=2, max_iterations=70)


class _Fold(NamedTuple):
    featuriser: Featuriser  # with a lexicon of the other folds
    real: list[Example]
    invented: list[Example]


def train_model(
    rows: Sequence[Row], rendered: Sequence[Citation], known: Sequence[Counts], schedule: Schedule
) -> Model:
    """Train on real and rendered references. The lexicon adds the rows' own words to the `known` counts.

    A reference would always find its own words in that lexicon, as new ones will not. So the documents are dealt into
    folds, and each fold is learnt with a lexicon of the others.
    """
    random = Random(0)
    invented = add_prose(rendered, list(map(as_example, rows)), random)
    folds = []
    for fold in range(FOLDS):
        chosen = choose_rows((row for row in rows if _find_fold(row) == fold), random)
        real = [add_signal(as_example(row), random) for row in chosen]
        lexicon = build_lexicon(*known, count_fields([row for row in rows if _find_fold(row) != fold]))
        featuriser = Featuriser(CITATION.features, SHIPPED_WINDOWS, lexicon)
        folds.append(_Fold(featuriser, real, invented[fold::FOLDS] + cut_after_titles(real, random)))
    broad = _fit_folds(folds, schedule)
    only_real = _fit_folds(
        [fold._replace(invented=[]) for fold in folds], replace(schedule, max_weights=schedule.max_weights // 3)
    )
    chain = weighted_sum([broad, only_real], [1 - REAL_SHARE, REAL_SHARE])
    return Model(CITATION, chain, SHIPPED_WINDOWS, build_lexicon(*known, count_fields(rows)))


def _fit_folds(folds: Sequence[_Fold], schedule: Schedule) -> Chain:
    parts = (
        encode(CITATION, featuriser, list(map(drop_other_label, real + invented)), 0.0)
        for featuriser, real, invented in folds
    )
    frequencies = [
        frequency
        for _, real, invented in folds
        for frequency in [FREQUENCIES.get(each.origin, 1.0) for each in real] + [INVENTED_FREQUENCY] * len(invented)
    ]
    return fit_stochastically(parts, frequencies, draw_shown_windows, schedule)


def _find_fold(row: Row) -> int:
    return zlib.crc32((row.get("document") or row["id"]).encode()) % FOLDS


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
    return [" ".join(each.example.text.split()) for each in render_from_pools(pools, {Form.ENTRY: REPLAY_TEXTS}, 0)]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.citation", description="Remake the shipped citation model."
    )
    parser.add_argument("data", type=Path, help="the folder that holds citations/, lists/ and references/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the shipped file")
    arguments = parser.parse_args()
    data = arguments.data
    rows, dblp = read_shippable_citations(data) + read_shippable_lists(data), read_training_dblp(data)
    rendered = render_citations(data, RENDERED, notes=NOTES, short_forms=SHORT_FORMS)
    model = train_model(rows, rendered, [count_dblp(dblp), count_world_names(), count_signals()], SCHEDULE)
    examples = [drop_other_label(as_example(row)) for row in rows]
    save_model(add_evidence(model, examples, dblp, EVIDENCE_SETTINGS), arguments.output)
    texts = "".join(f"{text}\n" for text in invent_replay_texts(data))
    arguments.output.with_name("replay_texts.txt").write_text(texts, encoding="utf-8")
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
