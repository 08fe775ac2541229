"""The first paper's experiments on Cora, with DBLP for its database.

    python -m benchmarks.cora DATA [--db DB] [--figures FOLDER]

DATA holds citations/parscit/cora.tagged.txt, citations/cora_splits.json and references/dblp.jsonl.xz. DB is a database
of all that DBLP file, which saves importing it.
"""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import ecrf
from benchmarks.baselines import Scores, hmm_labels, mean_scores, score_words, word_crf_labels
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.document.block import Block
from ecrf.extraction.evidence.gathering import WINDOWS
from ecrf.extraction.evidence.informed import TAU, Informed
from ecrf.extraction.lexicon import Lexicon, make_lexicon
from ecrf.extraction.model import Labeller, Model
from ecrf.extraction.training import Settings, fit
from ecrf.formats.corpora import read_corpus
from ecrf.formats.libraries import Entry, read_library
from ecrf.kinds.citation.kind import CITATION
from ecrf.kinds.citation.labels import ALIASES
from ecrf.kinds.citation.record import build_record
from ecrf.kinds.citation.schema import PAPER
from ecrf.results import Example
from training.ensemble import BASIC, FORM, WORDS, seeing, weighted_sum

SCORED = ("author", "title", "booktitle", "journal", "editor", "date")
OTHERS = ("volume", "pages", "publisher", "location", "institution", "tech", "note")
SIZES = (5_000, 30_000, 150_000)
CORA = replace(CITATION, labels=SCORED + OTHERS, harmonise=None)
NO_LEXICON = make_lexicon({})
SETTINGS = Settings(c1=0.0, c2=0.05, max_iterations=40)

Split = tuple[list[Example], list[Example]]


def read_cora(data: Path) -> tuple[list[Example], list[Split]]:
    examples = list(read_corpus(data / "citations" / "parscit" / "cora.tagged.txt"))
    splits = json.loads((data / "citations" / "cora_splits.json").read_text(encoding="utf-8"))
    return examples, [([examples[n] for n in split["train"]], [examples[n] for n in split["test"]]) for split in splits]


def word_labels(example: Example) -> list[str]:
    """A word has the label of its first letter or digit; a lone mark has that of the word before."""
    labels = [""]
    for word in re.finditer(r"\S+", example.text):
        letter = re.search(r"[^\W_]", word[0])
        at = word.start() + letter.start() if letter else None
        labels.append(labels[-1] if at is None else next((s[0] for s in example.spans if s[1] <= at < s[2]), ""))
    return labels[1:]


def tested(labeller: Labeller, test: Sequence[Example]) -> Scores:
    found = labeller.label([Block(example.text) for example in test])
    labelled = [word_labels(Example(example.text, spans)) for example, spans in zip(test, found, strict=True)]
    return score_words(list(map(word_labels, test)), labelled, SCORED)


def trained(train: Sequence[Example], store: Store | None = None, lexicon: Lexicon = NO_LEXICON) -> Model:
    """The mean of a CRF on form and one on words. With a database both see its evidence, and a third little else."""
    members = (FORM, WORDS) if store is None else (FORM, WORDS, BASIC)
    chains = [fit(seeing(CORA, windows), train, lexicon, SETTINGS, store=store).chain for windows in members]
    mean = weighted_sum(chains, [1 / len(chains)] * len(chains))
    return Model(CORA, mean, CORA.features.windows + WINDOWS, lexicon)


def baselines(splits: Sequence[Split]) -> Iterator[tuple[str, Scores]]:
    for name, method in ("HMM", hmm_labels), ("word-level CRF", word_crf_labels):
        runs = []
        for train, test in splits:
            found = method(
                [e.text.split() for e in train], list(map(word_labels, train)), [e.text.split() for e in test]
            )
            runs.append(score_words(list(map(word_labels, test)), found, SCORED))
        yield name, mean_scores(runs)
    yield "0 records", mean_scores([tested(trained(train), test) for train, test in splits])


def with_database(splits: Sequence[Split], store: Store, lexicon: Lexicon = NO_LEXICON) -> Scores:
    return mean_scores([tested(Informed(trained(train, store, lexicon), store, TAU), test) for train, test in splits])


def ablations(splits: Sequence[Split], store: Store) -> Iterator[tuple[str, Scores]]:
    models = [trained(train, store) for train, _ in splits]
    singles = [fit(CORA, train, NO_LEXICON, SETTINGS, store=store) for train, _ in splits]
    rows = {
        "all records": [Informed(model, store, TAU) for model in models],
        "  constraints off": [Informed(model, store, 1.0) for model in models],
        "  constraints alone": [Informed(trained(train), store, TAU) for train, _ in splits],
        "  database taken away": models,
        "  one CRF, not a mean": [Informed(model, store, TAU) for model in singles],
    }
    for name, labellers in rows.items():
        yield name, mean_scores([tested(labeller, test) for labeller, (_, test) in zip(labellers, splits, strict=True)])
    yield (
        "  with the shipped word counts",
        with_database(splits, store, ecrf.load("citation")._model.featuriser.lexicon),
    )


def add_extracted(store: Store, labeller: Labeller, examples: Sequence[Example], source: str) -> None:
    labelled = labeller.label([Block(example.text) for example in examples])
    spans = [[span._replace(label=ALIASES.get(span.label, span.label)) for span in found] for found in labelled]
    records = [build_record(example.text, found) for example, found in zip(examples, spans, strict=True)]
    store.add(PAPER, [Mention(record, source, str(n), True) for n, record in enumerate(records)])


def self_built(examples: Sequence[Example], seed: int) -> list[Scores]:
    """Figure 10: the scores with 0, 100, 200 and 300 of the model's own extractions in the database.

    The weights of the evidence are learnt from a database of the 100 training citations, which is then put away.
    """
    shuffled = Random(seed).sample(examples, len(examples))
    train, test, *portions = (shuffled[start : start + 100] for start in range(0, 500, 100))
    known, store = Store(":memory:"), Store(":memory:")
    add_extracted(known, trained(train), train, "train")
    informed = Informed(trained(train, known), store, TAU)
    runs = [tested(informed, test)]
    for number, portion in enumerate(portions):
        add_extracted(store, informed, portion, f"D{number + 1}")
        runs.append(tested(informed, test))
    return runs


def experiments(data: Path, database: Path | None) -> Iterator[tuple[str, Scores]]:
    examples, splits = read_cora(data)
    yield from baselines(splits)
    entries = [entry for entry in read_library(data / "references" / "dblp.jsonl.xz") if isinstance(entry, Entry)]
    Random(0).shuffle(entries)
    mentions, store = [Mention(entry.record, "dblp", entry.id, False) for entry in entries], Store(":memory:")
    for start, size in zip((0, *SIZES), SIZES, strict=False):
        store.add(PAPER, mentions[start:size])
        yield f"{size:,} records", with_database(splits, store)
    if not database:
        store.add(PAPER, mentions[SIZES[-1] :])
    yield from ablations(splits, ecrf.Database(database, create=False)._store if database else store)
    for step, runs in enumerate(zip(*(self_built(examples, seed) for seed in range(10)), strict=True)):
        yield f"{100 * step} self-extracted", mean_scores(runs)


def draw(rows: dict[str, Scores], path: Path) -> None:
    from matplotlib.figure import Figure

    panels = {
        "Figure 8: methods": {
            "HMM": "HMM",
            "word-level CRF": "word\nCRF",
            "0 records": "no\ndatabase",
            "all records": "full",
        },
        "Figure 9: DBLP records": {name: name.split()[0] for name in rows if name.endswith(" records")},
        "Figure 10: own extractions": {name: name.split()[0] for name in rows if name.endswith("extracted")},
    }
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    for number, (axes, (title, names)) in enumerate(zip(figure.subplots(1, 3), panels.items(), strict=True)):
        values = [rows[name].instance for name in names]
        if number:
            axes.plot(list(names.values()), values, marker="o")
        else:
            axes.bar(list(names.values()), values)
        for place, value in enumerate(values):
            axes.annotate(f"{value:.1f}", (place, value), (0, 5), textcoords="offset points", ha="center")
        axes.margins(x=0.1, y=1.0 if number else 0.15)
        axes.set(title=title, ylabel="instance accuracy, %")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db", type=Path)
    parser.add_argument("--figures", type=Path, help="where to write cora.png; this needs matplotlib")
    arguments = parser.parse_args()
    print(f"{'word accuracy / F1':32}{''.join(f'{label:>12}' for label in SCORED)}  instance")
    rows = {}
    for name, scores in experiments(arguments.data, arguments.db):
        rows[name] = scores
        cells = "".join(f"{scores.accuracy[label]:7.1f}/{scores.f1[label]:4.1f}" for label in SCORED)
        print(f"{name:32}{cells}{scores.instance:10.1f}", flush=True)
    if arguments.figures:
        draw(rows, arguments.figures / "cora.png")


if __name__ == "__main__":
    main()
