"""Refit the weights with which papers are matched: python -m training.matching DATA

The model is a logistic regression on the matchers' levels. A Gaussian prior pulls each weight towards its default, so
that a level that the data seldom shows keeps a sensible one. It is fitted twice: for pairs of imported records, and for
pairs in which one was parsed. It learns from:

- the train and validation pairs of DBLP-ACM, and the dev clusters of Cora;
- the DBLP records of one first author in 16, outside DBLP-ACM's venues. Their noisy copies are matches. Their real
  look-alikes, and invented parts, editions, chapters and columns, are not.

The recipe takes under a minute, and rewrites ecrf/schemas/paper_weights.py.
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
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_name
from training.matching.data import read_cora_strings, read_dblp_acm_pairs
from training.matching.noise import invent_doi, make_column_pair, make_noisy_copy, make_sibling, make_translation

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "schemas" / "paper_weights.py"
DBLP_SHARE = 16  # First authors are hashed into this many parts, and the weights are fitted on part 0.
COPIES, TRANSLATIONS, SIBLINGS, COLUMNS = 12_000, 150, 5_000, 600
CORA_WEIGHT = 4.0  # of each mention; Cora's are the only real parsed ones
INVENTED_WEIGHT = 0.3  # of a pair that is made from DBLP, where a labelled one weighs 1
BARRED_WEIGHT = 0.2  # of a pair that the schema bars, whose odds only decide whether it is listed for review
# The precision of the Gaussian prior around each default weight. It is high for the attributes that few pairs have.
PULL = {"key": 1.0, "important": 1.0, "other": 30.0}
# Levels that keep their default distances from each other. Each source spells venues in its own way, so that free
# weights would learn which source a pair is from, and rate a venue that is unclear above one that is the same.
TIED = {
    "container-title": ("same", "acronym", "within", "overlap", "unclear"),
    "title": ("same", "misspelt"),
    "author": ("fewer", "most"),
}

WeightedPair = tuple[Record, Record, bool, float]  # two records, whether they match, and the pair's weight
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


def cora_pairs(data: Path) -> Iterator[WeightedPair]:
    """Yield the pairs of Cora's parsed dev references, but for those that are plainly unrelated.

    A cluster's total weight grows with its mentions, not its pairs, or the two largest would decide everything.
    """
    texts, clusters = read_cora_strings(data, "dev")
    sizes = Counter(clusters)
    records = [result.record for result in ecrf.load("citation").extract_many(texts)]
    profiles = [PAPER.profile(record, parsed=True) for record in records]
    for (a, x), (b, y) in combinations(zip(profiles, clusters, strict=True), 2):
        if not PAPER.is_unrelated(a, b):
            yield a.record, b.record, x == y, 2 * CORA_WEIGHT / math.sqrt(sizes[x] * sizes[y])


def read_dblp_sample(data: Path, *, part: int = 0) -> tuple[list[list[Record]], dict[int, str]]:
    """Read the DBLP records whose first authors fall in one of DBLP_SHARE parts.

    Return the records grouped by first author, and a map from a record's `id()` to the title of its proceedings.
    """
    groups, titles, parents, random = defaultdict(list), {}, {}, Random(0)
    with lzma.open(data / "references" / "dblp.jsonl.xz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["type"] == "proceedings":
                titles[row["id"]] = row["title"]
            first_author = row["authors"][0] if row["authors"] else row.get("venue", "")
            elsewhere = zlib.crc32(first_author.encode()) % DBLP_SHARE != part
            if elsewhere or row["id"].startswith(_MEASURED_VENUES) or not row["title"]:
                continue
            record = {key: str(row[name]) for name, key in _DBLP_KEYS.items() if row.get(name)}
            record |= {"type": csl_type(row["type"]), "issued": {"date-parts": [[row["year"]]]}}
            for key, names in (("author", row["authors"]), ("editor", [row["editor"]] if "editor" in row else [])):
                if names:
                    record[key] = [split_name(name) for name in names]
            if random.random() < 0.3:  # The dump has DOIs only after 2000.
                record.setdefault("DOI", invent_doi(random))
            groups[first_author].append(record)
            parents[id(record)] = row.get("crossref")
    return list(groups.values()), {key: titles[parent] for key, parent in parents.items() if parent in titles}


def invent_dblp_pairs(groups: list[list[Record]], venues: dict[int, str], *, parsed: bool) -> Iterator[WeightedPair]:
    """Yield noisy copies as matches, and DBLP's own look-alikes and invented siblings as non-matches."""
    random = Random(parsed)
    records = [record for group in groups for record in group]
    words = [word for record in records[::10] for word in record["title"].split() if len(word) > 4 and word.isalpha()]

    def example(a: Record, b: Record, match: bool, weight: float = INVENTED_WEIGHT) -> WeightedPair:
        a = make_noisy_copy(a, random, parsed=parsed) if random.random() < 0.4 else a
        return a, make_noisy_copy(b, random, parsed=parsed, long_venue=venues.get(id(b), "")), match, weight

    for record in random.sample(records, COPIES):
        yield example(record, record, True)
    for record in random.sample(records, TRANSLATIONS):
        yield example(record, make_translation(record, random, words), True)
    for record in random.sample(records, SIBLINGS):
        other = make_sibling(record, random, words)
        # Noise in a title could undo the very change that makes it another work.
        a, b, match, weight = example(record, other, False)
        yield a | {"title": record["title"]}, b | {"title": other["title"]}, match, weight
    for record in random.sample(records, COLUMNS):
        yield example(*make_column_pair(record, random), False)
    same_text = defaultdict(list)
    for record in records:
        same_text[PAPER.search_text(record)].append(record)
    for group in (*groups, *same_text.values()):
        profiles = [PAPER.profile(record, parsed=parsed) for record in group[:40]]
        for a, b in combinations(profiles, 2):
            if not PAPER.is_unrelated(a, b):
                # A column weighs as much as it has instalments, not pairs.
                yield example(a.record, b.record, False, min(1.0, 2 / len(same_text[a.text])) / (1 + parsed))
            elif a.record["issued"] == b.record["issued"] and random.random() < 0.05:
                untitled = {key: value for key, value in b.record.items() if key != "title"}
                yield example(a.record, untitled, False)


def count_patterns(schema: Schema, pairs: Iterable[WeightedPair], *, parsed: bool) -> Counter[tuple[Pattern, bool]]:
    """Sum the pairs' weights by pattern of levels and label, skipping pairs that no weights could make a match."""
    defaults, counts = schema.default_weights().levels, Counter()
    for left, right, match, weight in pairs:
        a, b = schema.profile(left, parsed=parsed), schema.profile(right, parsed=parsed)
        if not schema.is_unrelated(a, b):
            pattern = tuple(schema.compare(a, b))
            if all(defaults[name][level] != CONFLICT for name, level in pattern):
                barred = schema.veto and schema.veto(dict(pattern), a, b)
                counts[pattern, match] += weight * (BARRED_WEIGHT if barred else 1)
    return counts


def fit_weights(schema: Schema, counts: Counter[tuple[Pattern, bool]]) -> Weights:
    """Minimise the weighted log-loss plus sum(pull * (w - default)^2) / 2 by Newton's method."""
    default = schema.default_weights()
    seen = {pair for pattern, _ in counts for pair in pattern}
    names = [
        (name, level)
        for name, level_weights in default.levels.items()
        for level in level_weights
        if (name, level) in seen
    ]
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
    ties = np.array([[group == distinct for distinct in dict.fromkeys(groups)] for group in groups], float)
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


def format_module(imported: Weights, parsed: Weights) -> str:
    """Return the source text of ecrf/schemas/paper_weights.py."""
    lines = [_HEADER, f"PRIOR = ({imported.prior:.2f}, {parsed.prior:.2f})", "LEVELS = {"]
    for name, defaults in PAPER.default_weights().levels.items():
        fitted = [weights.levels.get(name, {}) for weights in (imported, parsed)]
        if rows := [
            f'        "{level}": ({fitted[0].get(level, default):.2f}, {fitted[1].get(level, default):.2f}),'
            for level, default in defaults.items()
            if any(level in levels for levels in fitted)
        ]:
            lines += [f'    "{name}": {{', *rows, "    },"]
    return "\n".join([*lines, "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.matching", description="Refit the weights for matching papers."
    )
    parser.add_argument("data", type=Path, help="the folder that holds linking/ and references/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the shipped file")
    arguments = parser.parse_args()
    data = arguments.data
    groups, venues = read_dblp_sample(data)
    libraries = [pair for split in ("train", "valid") for pair in read_dblp_acm_pairs(data, split)]
    fitted = []
    for parsed in (False, True):
        examples = chain(
            ((*pair, INVENTED_WEIGHT if parsed else 1.0) for pair in libraries),
            invent_dblp_pairs(groups, venues, parsed=parsed),
            cora_pairs(data) if parsed else (),
        )
        fitted.append(fit_weights(PAPER, count_patterns(PAPER, examples, parsed=parsed)))
    arguments.output.write_text(format_module(*fitted), encoding="utf-8")
