"""Remake the masthead tagger: python -m training.mastheads DATA

A draft is trained on invented pages. It labels the real ones, and the tagger is trained on both.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

import ecrf
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.extraction.training import TrainingSet
from ecrf.kinds.header.masthead.features import LEXICON_CLASSES, WINDOWS
from ecrf.kinds.header.masthead.tagger import MASTHEAD, MODEL_PATH
from training.header.corpora import read_grobid_headers
from training.mastheads.invented import Pages, PageText
from training.mastheads.real import LabelledPage, RealPage, label_real_page, read_real_pages
from training.shared.partial import encode_pages, select_known
from training.shared.stochastic import Schedule, fit_stochastically

INVENTED = 15_000
MIN_LEVEL = 4  # a word enters the lexicon if it was counted 2 ** (MIN_LEVEL - 1) times, or is in a journal's name
SCHEDULE = Schedule(
    epochs=5, batch_size=24, rate=0.15, dropout=0.3, cost=2.0, min_count=6, max_weights=120_000, sharpness=0.6
)
ARTICLE_FREQUENCY = 3.0
_NARROW_SHARE = 0.1
_BATCH_SIZE = 1000


def load_lexicon() -> Lexicon:
    """Return the citation model's counts of common words, and of the words of journals, publishers and places."""
    lexicon = ecrf.load("citation")._model.featuriser.lexicon.select_classes(LEXICON_CLASSES)
    is_listed = lexicon.levels[LEXICON_CLASSES.index("journal") :].any(axis=0)
    is_common = (lexicon.levels.max(axis=0) >= MIN_LEVEL) | is_listed
    return Lexicon(LEXICON_CLASSES, lexicon.keys[is_common], np.ascontiguousarray(lexicon.levels[:, is_common]))


def invent_pages(data: Path, count: int) -> list[LabelledPage]:
    """Invent pages. Their affiliations and running text are those of GROBID's headers."""
    texts: dict[str, list[str]] = {"affiliation": [], "abstract": []}
    for header in read_grobid_headers(data):
        for label, start, end, _ in header.example.spans:
            if label in texts and (label == "affiliation" or end - start > 200):
                texts[label].append(" ".join(header.example.text[start:end].split()))
    pages = Pages(data, PageText(texts["affiliation"], texts["abstract"]), seed=0)
    return [LabelledPage(pages.draw(), "invented") for _ in range(count)]


def fit(pages: Sequence[LabelledPage], frequencies: Sequence[float], lexicon: Lexicon) -> Model:
    """Train a tagger on labelled pages. `frequencies` says how often each is drawn in an epoch."""
    featuriser, parts, drawn = Featuriser(MASTHEAD.features, WINDOWS, lexicon), [], []
    for first in range(0, len(pages), _BATCH_SIZE):
        encoded = encode_pages(MASTHEAD, pages[first : first + _BATCH_SIZE], featuriser)
        sequences, numbers = select_known(encoded, encoded.keys)
        parts.append(TrainingSet(sequences, encoded.states[encoded.known].tolist()))
        drawn += [frequencies[first + number] for number in numbers]
    chain = fit_stochastically(parts, drawn, _draw_shown_windows, SCHEDULE)
    return Model(MASTHEAD, chain, WINDOWS, lexicon)


def _draw_shown_windows(lengths: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Hide from some pages what lies beyond the line, since real paragraphs may be joined or parted oddly."""
    is_wide = np.array(["paragraph" in window or "_next" in window or "_previous" in window for window in WINDOWS])
    return np.repeat(~np.outer(random.random(len(lengths)) < _NARROW_SHARE, is_wide), lengths, axis=0)


def train_draft(invented: Sequence[LabelledPage]) -> Model:
    """Train on invented pages alone."""
    return fit(invented, [1.0] * len(invented), load_lexicon())


def train_tagger(draft: Model, invented: Sequence[LabelledPage], real: Sequence[RealPage]) -> Model:
    """Train on the invented pages, and on the real ones as the draft labels them."""
    random = Random(0)
    labelled = [label_real_page(draft, page, random) for page in real]
    frequencies = [1.0] * len(invented) + [ARTICLE_FREQUENCY if page.values else 1.0 for page in real]
    return fit([*invented, *labelled], frequencies, draft.featuriser.lexicon)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.mastheads", description="Remake the masthead tagger.")
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    invented = invent_pages(data, INVENTED)
    save_model(train_tagger(train_draft(invented), invented, read_real_pages(data)), MODEL_PATH)
