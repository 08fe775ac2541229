"""Remake the weights that tie short forms to full citations: python -m training.ties DATA

It takes about a minute. The shipped tagger labels the texts, so that the models meet its real mistakes.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

import ecrf
from ecrf.datatypes import Block, Record, Result
from ecrf.kinds.citation.record.carry_over import repeat_names
from ecrf.kinds.citation.ties.features import describe_form
from ecrf.kinds.citation.ties.history import History
from ecrf.kinds.citation.ties.model import WEIGHTS
from ecrf.kinds.citation.ties.screening import may_be_short
from ecrf.kinds.citation.ties.works import Work
from ecrf.kinds.registry import load_shipped_model
from training.shared.sources import Row, read_lists, read_shippable_citations, read_shippable_lists
from training.ties.notes import (
    Citation,
    Reference,
    list_real_documents,
    read_references,
    write_notes,
    write_series,
    write_terse_list,
)

NOTES, TERSE_LISTS, SERIES = 2500, 600, 400
REAL_WEIGHT = 4.0  # Lists are commoner than notes, and lose an entry by a false tie.
PENALTY = 0.5


class Choice(NamedTuple):
    """The features of each option, and the index of the right one."""

    options: Sequence[Sequence[str]]
    right: int
    weight: float


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.ties", description="Remake the models of short forms.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/ and lists/")
    parser.add_argument("--measure", action="store_true", help="only measure the present weights, on the dev lists")
    arguments = parser.parse_args()
    if not arguments.measure:
        WEIGHTS.write_text(json.dumps(fit(arguments.data), indent=0, sort_keys=True) + "\n", encoding="utf-8")
    rows = [row for row in read_lists(arguments.data) if row["split"] == "dev"]
    references, random = _favour_books(rows), Random(1)
    print("real lists:", dict(measure(list_real_documents(rows))))
    print("terse lists:", dict(measure(write_terse_list(references, random) for _ in range(200))))
    print("series:", dict(measure(write_series(references, random) for _ in range(200))))
    print("notes:", dict(measure(write_notes(references, random) for _ in range(400))))


def fit(data: Path) -> dict[str, dict[str, float]]:
    """Return the weights of both models."""
    rows, random = [*read_shippable_lists(data), *read_shippable_citations(data)], Random(0)
    references = _favour_books(rows)
    documents = [(document, REAL_WEIGHT) for document in list_real_documents(rows)]
    documents += [(write_notes(references, random), 1.0) for _ in range(NOTES)]
    documents += [(write_terse_list(references, random), 2.0) for _ in range(TERSE_LISTS)]
    documents += [(write_series(references, random), 2.0) for _ in range(SERIES)]
    examples = [pair for document, weight in documents for pair in _list_choices(document, weight, random)]
    forms, choices = zip(*examples, strict=True)
    return {"form": fit_softmax(forms), "choice": fit_softmax(choices)}


def _favour_books(rows: Sequence[Row]) -> list[Reference]:
    """Return the references less most journal articles, since notes cite far more books than lists do."""
    return read_references(row for index, row in enumerate(rows) if "volume" not in row["fields"] or index % 6 == 0)


def _list_choices(document: Sequence[Citation], weight: float, random: Random) -> Iterator[tuple[Choice, Choice]]:
    """Yield an example for each model from each text that may be short, with all before it rightly tied."""
    history = History()
    works: dict[object, Work] = {}
    for citation, result in zip(document, _label(document), strict=True):
        work = works.get(citation.work)
        if may_be_short(result) and (form := history.read(result)):
            # Any short form might be its source's first, and few in a run of notes are.
            features = describe_form(form, 0) if random.random() < 0.5 else history.describe(form)
            candidates, described = history.list_candidates(form)
            right = next((i for i, each in enumerate(candidates) if work and each.identity == work.identity), None)
            choice = Choice([*described, features], len(candidates) if right is None else right, weight)
            yield Choice([features, ()], int(not citation.is_short), weight), choice
        works[citation.work] = history.cite(result, work)


def _label(document: Sequence[Citation]) -> Iterator[Result]:
    """Yield each citation's result with any ditto mark filled in, but untied."""
    blocks = [Block(citation.text, None, number) for number, citation in enumerate(document, 1)]
    previous: Record = {}
    for result in load_shipped_model("citation").extract(blocks):
        previous = repeat_names(result.record, result.text, result.spans, previous)
        yield replace(result, record=previous)


def fit_softmax(choices: Sequence[Choice]) -> dict[str, float]:
    """Return the weights that minimise the choices' log-loss plus PENALTY * |weights|² / 2."""
    options = [features for choice in choices for features in choice.options]
    names = sorted({name for features in options for name in features})
    column_of = {name: column for column, name in enumerate(names)}
    columns = [column_of[name] for features in options for name in features]
    bounds = np.cumsum([0, *map(len, options)])
    inputs = sparse.csr_array((np.ones(len(columns)), columns, bounds), shape=(len(options), len(names)))
    sizes = np.array([len(choice.options) for choice in choices])
    starts = np.cumsum(sizes) - sizes
    right = starts + [choice.right for choice in choices]
    mass = np.array([choice.weight for choice in choices])

    def measure_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - totals.repeat(sizes)) * mass.repeat(sizes)
        errors[right] -= mass
        return mass @ (totals - scores[right]) + PENALTY * weights @ weights / 2, errors @ inputs + PENALTY * weights

    fitted = optimize.minimize(
        measure_loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 600}
    )
    return {name: weight for name, weight in zip(names, fitted.x.round(2).tolist(), strict=True) if weight}


def measure(documents: Iterable[Sequence[Citation]]) -> Counter[str]:
    """Count what the shipped models make of the documents' repeats and of their new works."""
    parser, counts = ecrf.load("citation"), Counter[str]()
    for document in documents:
        seen = set()
        for citation, result in zip(document, parser.extract_many(each.text for each in document), strict=True):
            if citation.work not in seen:
                sort = "short form of no work" if citation.is_short else "new work"
                counts[f"{sort} {'kept' if result.repeats is None else 'tied' if result.repeats else 'left out'}"] += 1
            elif result.repeats:
                counts["repeat right" if document[result.repeats - 1].work is citation.work else "repeat wrong"] += 1
            else:
                counts["repeat missed"] += 1
            seen.add(citation.work)
    return counts
