"""Accuracy of parting the works that one text cites, and how often a single reference is split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table
from ecrf.extraction.parts import ListedBlock, extract_parts
from ecrf.kinds.citation.works.find import find_works
from ecrf.kinds.registry import load_shipped_model
from training.shared.sources import Row, read_citations, read_lists
from training.works.citing import row_to_example
from training.works.texts import Texts

TEXT_COUNT = 4000
_BATCH_SIZE = 400


def read_held_out(data: Path, split: str) -> dict[str, list[Row]]:
    """Read the references of one split of each corpus."""
    corpora = {"citations": read_citations(data), "lists": read_lists(data)}
    return {name: [row for row in rows if row["split"] == split and row["spans"]] for name, rows in corpora.items()}


def extract_works(texts: Sequence[str]) -> list[Sequence[ecrf.Result]]:
    """Return the results that each text gives as an item of a list."""
    model, blocks = load_shipped_model("citation"), list(map(ListedBlock, texts))
    batches = (blocks[start : start + _BATCH_SIZE] for start in range(0, len(blocks), _BATCH_SIZE))
    return [results for batch in batches for results in extract_parts(model, batch)]


def count_splits(rows: Sequence[Row]) -> Cells:
    """Count the references that give several results. A few of them do cite several works."""
    count = sum(len(results) > 1 for results in extract_works([row["text"] for row in rows]))
    return {"references": len(rows), "split": count, "split (%)": 100 * count / len(rows)}


def score_layouts(pools: Sequence[Sequence[Row]], count: int) -> dict[str, Cells]:
    """Join references into `count` texts, and give the shares of each layout's texts that are parted rightly.

    The results are right if there is one for each citation, whose text holds that citation and no part of another.
    The extents are right if the splitter also leaves out exactly the prose, and so finds nothing in a text of prose.
    """
    generator = Texts([list(map(row_to_example, rows)) for rows in pools], seed=1)
    drawn = [generator.draw() for _ in range(count)]
    texts = [text.text for text in drawn]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for text, results, parts in zip(drawn, extract_works(texts), find_works(texts), strict=True):
        wanted = [_keep_letters(text.text[start:end]) for start, end in text.list_extents()]
        found = [_keep_letters(result.text) for result in results]
        tallies[text.layout].update(
            texts=1,
            results=len(found) == max(len(wanted), 1) and all(map(str.__contains__, found, wanted)),
            extents=wanted == [_keep_letters(text.text[part.core_start : part.core_end]) for part in parts],
        )
    return {
        layout: {"texts": tally["texts"]}
        | {f"{name} right (%)": 100 * tally[name] / tally["texts"] for name in ("results", "extents")}
        for layout, tally in sorted(tallies.items())
    }


def _keep_letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def score_works(setting: Setting) -> Iterator[Table]:
    corpora = read_held_out(setting.need("citations/citations.jsonl.xz", "lists/lists.jsonl.xz"), setting.split)
    yield Table("Single references that are split", {n: count_splits(rows) for n, rows in corpora.items()}, decimals=2)
    yield Table("Works in one text", score_layouts(list(corpora.values()), TEXT_COUNT), decimals=1)
