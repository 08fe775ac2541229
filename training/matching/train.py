"""Refit the weights with which papers are matched: python -m training.matching DATA

It is a logistic regression on the matchers' levels, drawn towards their default weights, so that a level that the data
seldom shows keeps a sensible one. It is fitted twice: for pairs of imported records, and for pairs with a parsed one.
"""

import argparse
import json
import lzma
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from pathlib import Path
from random import Random

import numpy as np

import ecrf
from ecrf.database.matching import CONFLICT
from ecrf.database.matching.schema import Schema, Weights
from ecrf.datatypes import Record
from ecrf.formats.readers.vocabulary import type_of
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_name
from training.matching.data import cora_strings, dblp_acm_pairs
from training.matching.noise import columns, invented_doi, noisy, sibling, translated

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "schemas" / "paper_weights.py"
DBLP_SHARE = 16  # First authors fall into so many parts, and the weights are fitted on part 0.
COPIES, TRANSLATIONS, SIBLINGS, COLUMNS = 12_000, 150, 5_000, 600
CORA_WEIGHT = 4.0  # of a mention: they are the only real parsed ones
INVENTED_WEIGHT = 0.3  # of a pair that is made from DBLP, beside a labelled one
BARRED_WEIGHT = 0.2  # of a pair that the schema bars, whose odds only decide whether it is listed for review
# The precision of the Gaussian prior around each default weight. Few pairs have the lesser attributes.
PULL = {"key": 1.0, "important": 1.0, "other": 30.0}
# Levels that keep their default distances from each other. Each source spells venues in its own way, so that free
# weights would learn which source a pair is from, and rate a venue that is unclear above one that is the same.
TIED = {
    "container-title": ("same", "acronym", "within", "overlap", "unclear"),
    "title": ("same", "misspelt"),
    "author": ("fewer", "most"),
}

Example = tuple[Record, Record, bool, float]  # two records, whether they match, and the pair's weight
Pattern = tuple[tuple[str, str], ...]  # (attribute, level)

# DBLP-ACM is drawn from these, so its test pairs are among their records.
_MEASURED_VENUES = ("conf/sigmod/", "conf/vldb/", "journals/sigmod/", "journals/vldb/", "journals/tods/")
_DBLP_KEYS = {
    **{"title": "title", "venue": "container-title", "volume": "volume", "issue": "issue", "pages": "page"},
    **{"doi": "DOI", "publisher": "publisher", "series": "collection-title"},
}
_HEADER = '''"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""
'''


def cora_examples(data: Path) -> Iterator[Example]:
    """A cluster weighs as much as it has mentions, not pairs, or the two largest would decide everything."""
    texts, clusters = cora_strings(data, "dev")
    sizes = Counter(clusters)
    records = [result.record for result in ecrf.load("citation").extract_many(texts)]
    profiles = [PAPER.profile(record, parsed=True) for record in records]
    for (a, x), (b, y) in combinations(zip(profiles, clusters, strict=True), 2):
        if not PAPER.unrelated(a, b):
            yield a.record, b.record, x == y, 2 * CORA_WEIGHT / math.sqrt(sizes[x] * sizes[y])


def dblp_sample(data: Path, *, part: int = 0) -> tuple[list[list[Record]], dict[int, str]]:
    """Every record of some first authors, in groups, and by a record's identity the title of its proceedings."""
    groups, titles, parents, random = defaultdict(list), {}, {}, Random(0)
    with lzma.open(data / "references" / "dblp.jsonl.xz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["type"] == "proceedings":
                titles[row["id"]] = row["title"]
            owner = row["authors"][0] if row["authors"] else row.get("venue", "")
            elsewhere = zlib.crc32(owner.encode()) % DBLP_SHARE != part
            if elsewhere or row["id"].startswith(_MEASURED_VENUES) or not row["title"]:
                continue
            record = {key: str(row[name]) for name, key in _DBLP_KEYS.items() if row.get(name)}
            record |= {"type": type_of(row["type"]), "issued": {"date-parts": [[row["year"]]]}}
            for key, names in (("author", row["authors"]), ("editor", [row["editor"]] if "editor" in row else [])):
                if names:
                    record[key] = [split_name(name) for name in names]
            if random.random() < 0.3:  # The dump has DOIs only after 2000.
                record.setdefault("DOI", invented_doi(random))
            groups[owner].append(record)
            parents[id(record)] = row.get("crossref")
    return list(groups.values()), {key: titles[parent] for key, parent in parents.items() if parent in titles}


def dblp_examples(groups: list[list[Record]], venues: dict[int, str], *, parsed: bool) -> Iterator[Example]:
    """Matches are noisy copies. Non-matches are DBLP's own look-alikes, and invented siblings."""
    random = Random(parsed)
    records = [record for group in groups for record in group]
    words = [word for record in records[::10] for word in record["title"].split() if len(word) > 4 and word.isalpha()]

    def example(a: Record, b: Record, match: bool, weight: float = INVENTED_WEIGHT) -> Example:
        a = noisy(a, random, parsed=parsed) if random.random() < 0.4 else a
        return a, noisy(b, random, parsed=parsed, long_venue=venues.get(id(b), "")), match, weight

    for record in random.sample(records, COPIES):
        yield example(record, record, True)
    for record in random.sample(records, TRANSLATIONS):
        yield example(record, translated(record, random, words), True)
    for record in random.sample(records, SIBLINGS):
        other = sibling(record, random, words)
        # Noise in a title could undo the very change that makes it another work.
        a, b, match, weight = example(record, other, False)
        yield a | {"title": record["title"]}, b | {"title": other["title"]}, match, weight
    for record in random.sample(records, COLUMNS):
        yield example(*columns(record, random), False)
    namesakes = defaultdict(list)
    for record in records:
        namesakes[PAPER.search_text(record)].append(record)
    for group in (*groups, *namesakes.values()):
        profiles = [PAPER.profile(record, parsed=parsed) for record in group[:40]]
        for a, b in combinations(profiles, 2):
            if not PAPER.unrelated(a, b):
                # A column weighs as much as it has instalments, not pairs.
                yield example(a.record, b.record, False, min(1.0, 2 / len(namesakes[a.text])) / (1 + parsed))
            elif a.record["issued"] == b.record["issued"] and random.random() < 0.05:
                untitled = {key: value for key, value in b.record.items() if key != "title"}
                yield example(a.record, untitled, False)


def count_patterns(schema: Schema, examples: Iterable[Example], *, parsed: bool) -> Counter[tuple[Pattern, bool]]:
    """The weight of the examples under each pattern and label, less those that no weight could change."""
    defaults, counts = schema.default_weights().levels, Counter()
    for left, right, match, weight in examples:
        a, b = schema.profile(left, parsed=parsed), schema.profile(right, parsed=parsed)
        if not schema.unrelated(a, b):
            pattern = tuple(schema.levels(a, b))
            if all(defaults[name][level] != CONFLICT for name, level in pattern):
                barred = schema.bars and schema.bars(dict(pattern), a, b)
                counts[pattern, match] += weight * (BARRED_WEIGHT if barred else 1)
    return counts


def fit(schema: Schema, counts: Counter[tuple[Pattern, bool]]) -> Weights:
    """Newton's method on the weighted log-loss plus sum(pull * (w - default)^2) / 2."""
    default = schema.default_weights()
    seen = {pair for pattern, _ in counts for pair in pattern}
    names = [(name, level) for name, own in default.levels.items() for level in own if (name, level) in seen]
    places = {pair: place for place, pair in enumerate(names, 1)}  # place 0 is the prior's
    features = np.zeros((len(counts), len(names) + 1))
    for row, (pattern, _) in zip(features, counts, strict=True):
        row[[0, *map(places.__getitem__, pattern)]] = 1
    labels, mass = np.array([match for _, match in counts], float), np.array(list(counts.values()))
    start = np.array([default.prior, *(default.levels[name][level] for name, level in names)])
    roles = {attribute.name: attribute.role for attribute in schema.attributes}
    pull = np.array([1.0, *(PULL[roles[name]] for name, _ in names)])
    # weights = start + ties @ shifts, with one shift for each group of tied levels and for each other level
    groups = ["prior", *(name if level in TIED.get(name, ()) else (name, level) for name, level in names)]
    ties = np.array([[group == each for each in dict.fromkeys(groups)] for group in groups], float)
    weights = start.copy()
    for _ in range(100):
        p = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (mass * (p - labels)) + pull * (weights - start)
        hessian = (features.T * (mass * p * (1 - p))) @ features + np.diag(pull)
        step = ties @ np.linalg.solve(ties.T @ hessian @ ties, ties.T @ gradient)
        weights -= step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    levels = defaultdict(dict)
    for (name, level), place in places.items():
        levels[name][level] = float(weights[place])
    return Weights(prior=float(weights[0]), levels=dict(levels))


def as_module(imported: Weights, parsed: Weights) -> str:
    lines = [_HEADER, f"PRIOR = ({imported.prior:.2f}, {parsed.prior:.2f})", "LEVELS = {"]
    for name, own in PAPER.default_weights().levels.items():
        fitted = [weights.levels.get(name, {}) for weights in (imported, parsed)]
        if rows := [
            f'        "{level}": ({fitted[0].get(level, default):.2f}, {fitted[1].get(level, default):.2f}),'
            for level, default in own.items()
            if any(level in each for each in fitted)
        ]:
            lines += [f'    "{name}": {{', *rows, "    },"]
    return "\n".join([*lines, "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    data = arguments.data
    groups, venues = dblp_sample(data)
    libraries = [pair for split in ("train", "valid") for pair in dblp_acm_pairs(data, split)]
    fitted = []
    for parsed in (False, True):
        examples = chain(
            ((*pair, INVENTED_WEIGHT if parsed else 1.0) for pair in libraries),
            dblp_examples(groups, venues, parsed=parsed),
            cora_examples(data) if parsed else (),
        )
        fitted.append(fit(PAPER, count_patterns(PAPER, examples, parsed=parsed)))
    arguments.output.write_text(as_module(*fitted), encoding="utf-8")
