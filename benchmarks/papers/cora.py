"""The first paper's experiments on Cora, with DBLP as the database."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

import ecrf
from benchmarks.papers.baselines import Scores, label_with_hmm, label_with_word_crf, mean_scores, score_words
from benchmarks.papers.printed import TABLES_2_AND_5, word_tables
from benchmarks.suite.setting import CORA as CORA_FILE
from benchmarks.suite.setting import DBLP, Setting
from benchmarks.suite.tables import Plot, Table
from ecrf.database.store import Store
from ecrf.datatypes import Block, Example, Record, Span
from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence import gathering
from ecrf.extraction.evidence.enhanced import TAU, EnhancedModel
from ecrf.extraction.evidence.gathering import WINDOWS
from ecrf.extraction.features.lexicon import Lexicon, make_lexicon
from ecrf.extraction.features.templates import Columns
from ecrf.extraction.model import Labeller, Model
from ecrf.extraction.states import OUTSIDE, Field, fields_to_states
from ecrf.extraction.training import Settings, fit
from ecrf.formats.corpora import read_corpus
from ecrf.formats.readers import Entry, read_library
from ecrf.kinds.citation.kind import CITATION
from ecrf.kinds.citation.labels import ALIASES
from ecrf.kinds.citation.record.build import build_record
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from training.citation.windows import BASIC, FORM, WORDS, restrict_windows
from training.homepage.train import constrain_transitions
from training.shared.ensemble import weighted_sum

SCORED = ("author", "title", "booktitle", "journal", "editor", "date")
OTHERS = ("volume", "pages", "publisher", "location", "institution", "tech", "note")
TRAINING_SIZE = 300
SIZES = (5_000, 30_000, 150_000)


def _build_record(block: Block, spans: Sequence[Span]) -> Record:
    return build_record(block.text, [span._replace(label=ALIASES.get(span.label, span.label)) for span in spans])


CORA = replace(
    CITATION, labels=SCORED + OTHERS, normalise_fields=None, build_record=_build_record, build_rated_records=None
)
NO_LEXICON = make_lexicon({})
SETTINGS = Settings(c1=0.0, c2=0.05, max_iterations=40)
_PHRASE_FEATURES = ("phrase_", "sentence_", "name_next", "name_length", "name_cues", "listed")
_FORBIDDEN = 40.0
_PLOT = Plot("cora", ("instance",), "instance accuracy, %")

Split = tuple[list[Example], list[Example]]


def read_cora(data: Path) -> tuple[list[Example], list[Split]]:
    """Read the citations, and return them with five seeded splits. The paper's own split is unknown."""
    examples, splits = list(read_corpus(data / CORA_FILE)), []
    for seed in range(5):
        order = list(range(len(examples)))
        Random(seed).shuffle(order)
        splits.append(
            ([examples[n] for n in sorted(order[:TRAINING_SIZE])], [examples[n] for n in sorted(order[TRAINING_SIZE:])])
        )
    return examples, splits


def word_labels(example: Example) -> list[str]:
    """Give each word the label of its first letter or digit. Lone punctuation takes that of the word before."""
    labels = [""]
    for word in re.finditer(r"\S+", example.text):
        letter = re.search(r"[^\W_]", word[0])
        offset = word.start() + letter.start() if letter else None
        labels.append(
            labels[-1] if offset is None else next((s[0] for s in example.spans if s[1] <= offset < s[2]), "")
        )
    return labels[1:]


def score_labeller(labeller: Labeller, test: Sequence[Example]) -> Scores:
    found = labeller.label([Block(example.text) for example in test])
    labelled = [word_labels(Example(example.text, spans)) for example, spans in zip(test, found, strict=True)]
    return score_words(list(map(word_labels, test)), labelled, SCORED)


def train_model(
    train: Sequence[Example],
    store: Store | None = None,
    lexicon: Lexicon = NO_LEXICON,
    *,
    views: Sequence[str] | None = None,
    unseen: tuple[str, ...] = (),
) -> Model:
    """Train the mean of a CRF on form and one on words.

    With a store, both also see its evidence, and a third CRF sees little else. Features whose names start with one of
    `unseen` are left out.
    """
    members = (FORM, WORDS) if store is None else (FORM, WORDS, BASIC)
    kept = [[window for window in windows if not window.startswith(unseen)] for windows in members]
    chains = [
        fit(restrict_windows(CORA, windows), train, lexicon, SETTINGS, store=store, views=views).chain
        for windows in kept
    ]
    mean = weighted_sum(chains, [1 / len(chains)] * len(chains))
    return Model(CORA, mean, CORA.features.windows + WINDOWS, lexicon)


def score_baselines(splits: Sequence[Split]) -> Iterator[tuple[str, Scores]]:
    """Yield the scores of the HMM, the word-level CRF, and ecrf without a database."""
    for name, method in ("HMM", label_with_hmm), ("word-level CRF", label_with_word_crf):
        runs = []
        for train, test in splits:
            found = method(
                [e.text.split() for e in train], list(map(word_labels, train)), [e.text.split() for e in test]
            )
            runs.append(score_words(list(map(word_labels, test)), found, SCORED))
        yield name, mean_scores(runs)
    yield "0 records", mean_scores([score_labeller(train_model(train), test) for train, test in splits])


class WholePhrases(Model):
    """A model with the paper's elements: a field opens and closes only at punctuation, so a phrase has one label."""

    def __init__(self, model: Model) -> None:
        super().__init__(
            model.kind, constrain_transitions(model.chain), model.featuriser.windows, model.featuriser.lexicon
        )

    def score_states(self, elements: Elements, evidence: Columns | None = None) -> np.ndarray:
        scores, parts = super().score_states(elements, evidence), np.array([state[0] for state in self.chain.labels])
        gaps = np.array([bool(gap.strip()) for gap in elements.gaps])
        for side, states, edge in (0, ("B", "S"), elements.first), (1, ("E", "S"), elements.last):
            inside = ~gaps[elements.index + elements.block + side] & (elements.index != edge)
            scores[np.ix_(inside, np.isin(parts, states))] -= _FORBIDDEN
        return scores


def ablate_elements(splits: Sequence[Split]) -> Iterator[tuple[str, Scores]]:
    """Yield the scores without a database, undoing one departure from the paper at a time."""

    def plain_states(train: Sequence[Example]) -> Model:
        def inside(fields: Sequence[Field], length: int) -> list[str]:
            return [state if state == OUTSIDE else f"I{state[1:]}" for state in fields_to_states(fields, length)]

        with patch("ecrf.extraction.training.fields_to_states", inside):
            return train_model(train)

    makers = {
        "one label a phrase, as in the paper": lambda train: WholePhrases(train_model(train)),
        "one state a label, as in the paper": plain_states,
        "no features of phrases and sentences": lambda train: train_model(train, unseen=_PHRASE_FEATURES),
        "one CRF, not a mean": lambda train: fit(CORA, train, NO_LEXICON, SETTINGS),
    }
    for name, make in makers.items():
        yield f"0 records: {name}", mean_scores([score_labeller(make(train), test) for train, test in splits])


def score_with_store(splits: Sequence[Split], store: Store, lexicon: Lexicon = NO_LEXICON) -> Scores:
    return mean_scores(
        [score_labeller(EnhancedModel(train_model(train, store, lexicon), store, TAU), test) for train, test in splits]
    )


def ablate_evidence(splits: Sequence[Split], store: Store) -> Iterator[tuple[str, Scores]]:
    """Yield the scores with the whole store, changing one thing about the use of evidence at a time."""
    models = [train_model(train, store) for train, _ in splits]
    singles = [fit(CORA, train, NO_LEXICON, SETTINGS, store=store) for train, _ in splits]
    trusting = [train_model(train, store, views=["whole"] * len(train)) for train, _ in splits]
    rows = {
        "all records": [EnhancedModel(model, store, TAU) for model in models],
        "all records: constraints off": [EnhancedModel(model, store, 1.0) for model in models],
        "all records: constraints alone": [EnhancedModel(train_model(train), store, TAU) for train, _ in splits],
        "all records: database taken away": models,
        "all records: one CRF, not a mean": [EnhancedModel(model, store, TAU) for model in singles],
        "all records: always there in training": [EnhancedModel(model, store, TAU) for model in trusting],
        "all records: always there in training, then taken away": trusting,
    }
    for name, labellers in rows.items():
        yield (
            name,
            mean_scores(
                [score_labeller(labeller, test) for labeller, (_, test) in zip(labellers, splits, strict=True)]
            ),
        )
    with patch.object(gathering, "MAX_CONFIDENCE", 1 - 1e-7):
        hard = [
            score_labeller(EnhancedModel(model, store, TAU), test)
            for model, (_, test) in zip(models, splits, strict=True)
        ]
    yield "all records: confidence not capped", mean_scores(hard)
    yield (
        "all records: with the shipped word counts",
        score_with_store(splits, store, ecrf.load("citation")._model.featuriser.lexicon),
    )


def add_extracted(store: Store, labeller: Labeller, examples: Sequence[Example], source: str, *, parsed: bool) -> None:
    """Label the examples' texts, and add the resulting records to the store, as parses or as imported entries."""
    results = labeller.extract([Block(example.text) for example in examples])
    mentions = [Mention(each.record, source, n, parsed, each.text, each.confidence) for n, each in enumerate(results)]
    store.add(PAPER, mentions)


def score_self_built(examples: Sequence[Example], seed: int) -> list[Scores]:
    """Return Figure 10's scores, with 0, 100, 200 and 300 of the model's own extractions in the database.

    The evidence weights are learnt from a separate database of the 100 training citations, which the test does not see.
    """
    shuffled = Random(seed).sample(examples, len(examples))
    train, test, *portions = (shuffled[start : start + 100] for start in range(0, 500, 100))
    known, store = Store(":memory:"), Store(":memory:")
    add_extracted(known, train_model(train), train, "train", parsed=False)
    enhanced = EnhancedModel(train_model(train, known), store, TAU)
    runs = [score_labeller(enhanced, test)]
    for number, portion in enumerate(portions):
        add_extracted(store, enhanced, portion, f"D{number + 1}", parsed=True)
        runs.append(score_labeller(enhanced, test))
    return runs


def _tables(rows: Iterable[tuple[str, Scores]]) -> Iterator[Table]:
    note = (
        f"The mean of five splits into {TRAINING_SIZE} and 200 citations; the paper's split is unknown. DBLP stands in "
        "for its ACM library. Self-extracted rows learn from 100 citations, over ten shuffles."
    )
    for name, scores in rows:
        yield from word_tables("First paper, Tables 2 and 5: Cora", {name: scores}, TABLES_2_AND_5, note, _PLOT)


def run_without_dblp(setting: Setting) -> Iterator[Table]:
    """Run the experiments that need nothing but Cora."""
    examples, splits = read_cora(setting.need(CORA_FILE))
    yield from _tables(score_baselines(splits))
    yield from _tables(ablate_elements(splits))
    steps = zip(*(score_self_built(examples, seed) for seed in range(10)), strict=True)
    yield from _tables((f"{100 * step} self-extracted", mean_scores(runs)) for step, runs in enumerate(steps))


def run_with_dblp(setting: Setting) -> Iterator[Table]:
    """Run the experiments with a growing share of DBLP, and the ablations with all of it."""
    data = setting.need(CORA_FILE, DBLP)
    _, splits = read_cora(data)
    entries = [entry for entry in read_library(data / DBLP) if isinstance(entry, Entry)]
    Random(0).shuffle(entries)
    mentions, store = (
        [Mention(entry.record, "dblp", entry.id, False) for entry in entries[: SIZES[-1]]],
        Store(":memory:"),
    )
    for start, size in pairwise([0, *(size for size in SIZES if size <= len(mentions))]):
        store.add(PAPER, mentions[start:size])
        yield from _tables([(f"{size:,} records", score_with_store(splits, store))])
    with ecrf.Database(setting.dblp_database(), create=False) as database:
        yield from _tables(ablate_evidence(splits, database._store))
