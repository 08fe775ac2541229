"""The recipe for the weights with which papers are matched. They are fitted on:

- the train pairs of DBLP-Scholar, the train and validation pairs of DBLP-ACM, and the dev clusters of Cora;
- real near misses: DBLP records that have the same first author and a similar title, or the same title;
- invented pairs, made from DBLP's records and from citations of all subjects: spoilt copies (copies.py), and near
  misses (near_misses.py) that are spoilt in the same ways, so that being spoilt does not mark a pair as a match.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import ecrf
from ecrf.database.matching.lexicon import Code, look_up
from ecrf.database.matching.spelling import LOOKALIKE, classify_difference
from ecrf.datatypes import Record
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from training.matching.copies import invent_doi, make_copy, make_translation
from training.matching.data import Pair, read_cora_strings, read_dblp_groups, read_labelled_pairs
from training.matching.fitting import Example, fit_model
from training.matching.near_misses import NearMisses, drop_keys
from training.shared.sources import read_shippable_citations

DBLP_PARTS = (0, 2, 3, 4, 5)
COPIES, NEAR_MISSES = 45_000, 42_000
TRANSLATED_SHARE = 0.05  # of the copies
PARSED_SHARE = 0.3  # of the invented pairs
FIRST_PAGE_SHARE = 0.02
_ABSENCE_CHANCES = {"author": 0.08, "issued": 0.06, "container-title": 0.05}  # as for laws, web pages and proceedings
# The weights of pairs, where a match of DBLP-Scholar weighs 1.
INVENTED_WEIGHT, REAL_NEAR_MISS_WEIGHT = 0.25, 1.0
# Near misses are made far more often than they occur, so that each kind of difference gets its weight. One whose
# difference cannot be seen says only how often they occur, and is weighted down to about that.
HIDDEN_DIFFERENCE_SHARE = 0.15
ACM_WEIGHTS = {True: 2.0, False: 2.0}  # They are the only real pairs from two clean sources.
SCHOLAR_WEIGHTS = {True: 1.0, False: 4.0}  # Its non-matches were thinned, from about four for each match to one.
CORA_WEIGHT = 2.0  # of each mention; Cora's are the only real parsed ones


class WeightedPair(NamedTuple):
    """Two records, and whether they are one work."""

    first: Record
    second: Record
    match: bool
    weight: float = 1.0
    parsed: bool = False


def weigh_labelled_pairs(pairs: Sequence[Pair], weights: Mapping[bool, float]) -> Iterator[WeightedPair]:
    """Yield the pairs, weighted by whether they match, and the pairs that they imply.

    Two records that match one clean record match each other. They show how two spoilt copies differ.
    """
    others = defaultdict(list)
    for first, second, match in pairs:
        others[id(first)].append((second, match))
        yield WeightedPair(first, second, match, weights[match])
    for judged in others.values():
        for (a, is_a), (b, is_b) in combinations(judged, 2):
            if is_a or is_b:
                yield WeightedPair(a, b, is_a and is_b, weights[is_a and is_b] / len(judged))


def list_cora_pairs(data: Path) -> Iterator[WeightedPair]:
    """Yield the pairs of Cora's parsed dev references, but for those that are plainly unrelated.

    A cluster's total weight grows with its mentions, not its pairs, or the two largest would decide everything.
    """
    texts, clusters = read_cora_strings(data, "dev")
    sizes = Counter(clusters)
    profiles = [PAPER.profile(result.record, parsed=True) for result in ecrf.load("citation").extract_many(texts)]
    for (a, x), (b, y) in combinations(zip(profiles, clusters, strict=True), 2):
        if not PAPER.is_unrelated(a, b):
            yield WeightedPair(a.record, b.record, x == y, 2 * CORA_WEIGHT / math.sqrt(sizes[x] * sizes[y]), True)


def list_real_near_misses(groups: Sequence[Sequence[Record]], random: Random) -> Iterator[WeightedPair]:
    """Yield the similar pairs within each group of distinct works, and among the works that have one title."""
    by_title = defaultdict(list)
    for record in chain(*groups):
        by_title[PAPER.search_text(record)].append(record)
    for group in (*groups, *by_title.values()):
        profiles = [PAPER.profile(record, parsed=False) for record in random.sample(group, min(len(group), 30))]
        for a, b in combinations(profiles, 2):
            if not PAPER.is_unrelated(a, b):
                # A column weighs as much as it has instalments, not pairs.
                share = min(1.0, 3 / min(len(by_title[a.text]), 30))
                yield WeightedPair(a.record, b.record, False, REAL_NEAR_MISS_WEIGHT * share, random.random() < 0.2)


def read_cited_works(data: Path) -> list[Record]:
    """Return the records of the shippable citations that have a title, authors and a year."""
    texts = [row["text"] for row in read_shippable_citations(data)]
    records = [result.record for result in ecrf.load("citation").extract_many(texts)]
    return [each for each in records if {"title", "author"} <= each.keys() and "date-parts" in each.get("issued", ())]


def find_lookalikes(records: Iterable[Record]) -> dict[str, list[str]]:
    """Map words of the titles to other real words that are equal to them once each has lost up to one letter."""
    by_stump, lookalikes = defaultdict(list), defaultdict(list)
    for word in sorted({word for record in records for word in fold(record["title"]).split() if len(word) > 3}):
        for stump in dict.fromkeys(word[:place] + word[place + 1 :] for place in range(len(word) + 1)):
            by_stump[stump].append(word)
    for first, second in (pair for words in by_stump.values() for pair in combinations(words[:20], 2)):
        if classify_difference((first,), (second,)) == LOOKALIKE:
            lookalikes[first].append(second)
            lookalikes[second].append(first)
    return dict(lookalikes)


def complete_record(record: Record, random: Random) -> Record:
    """Give a record, by chance, the identifiers, day and abstract that a database would have for it."""
    date = [record["issued"]["date-parts"][0][0], random.randint(1, 12), random.randint(1, 28)]
    details = {
        "DOI": (0.4, invent_doi(random)),
        "number": (0.04, str(random.randint(2, 3000))),
        "PMID": (0.25 * ("volume" in record), str(random.getrandbits(24))),
        "custom": (0.02, {"arxiv": f"{random.randint(1001, 2412)}.{random.randrange(10**5):05}"}),
        "URL": (0.25, f"https://publisher.example/{random.getrandbits(32)}"),
        "ISBN": (0.5 * (record.get("type") in ("book", "chapter")), f"978{random.randrange(10**10):010}"),
        "issued": (0.3, {"date-parts": [date]}),
        "abstract": (0.3, record["title"][::-1] * 9),
        "page": (0.1 * ("volume" in record), f"{random.choice(('S', 'e', '', ''))}{random.randint(2, 900)}"),
    }
    return record | {key: value for key, (chance, value) in details.items() if random.random() < chance}


def invent_pairs(sources: Sequence[Sequence[Record]], random: Random) -> Iterator[WeightedPair]:
    """Yield spoilt copies and near misses of records, drawing equally from each source."""
    records = [record for source in sources for record in random.choices(source, k=10_000)]
    near_misses = NearMisses(random, records, find_lookalikes(chain(*sources)))
    foreign = [record["title"] for record in records if _share_english(record["title"]) < 0.25]
    for number in range(COPIES + NEAR_MISSES):
        first = second = complete_record(random.choice(records), random)
        match, parsed = number < COPIES, random.random() < PARSED_SHARE
        if not match:
            first, second = near_misses.make(first)
        elif random.random() < 0.12:  # so that matches are as varied in their sorts as near misses
            first = second = random.choice(near_misses.make(first))
        elif random.random() < TRANSLATED_SHARE and _is_translatable(first):
            first, second = make_translation(first, random, records, foreign)
            second = drop_keys(second, "page") if "DOI" in first and random.random() < 0.6 else second
        if random.random() < FIRST_PAGE_SHARE:
            first, second, parsed = *_make_first_pages(first, second, random, match), True
        clean = first, second
        for key, chance in _ABSENCE_CHANCES.items():
            if random.random() < chance:
                is_in_first = random.random() < 0.4 and key != "issued"
                first, second = first if is_in_first else drop_keys(first, key), drop_keys(second, key)
        if random.random() < (0.4 if match else 0.2):
            first = make_copy(first, random, records, cited=parsed and random.random() < 0.5)
        if random.random() < (0.9 if match else 0.7):
            second = make_copy(second, random, records, cited=parsed or random.random() < 0.15)
        is_hidden = not match and _is_difference_hidden(clean, (first, second))
        yield WeightedPair(
            first, second, match, INVENTED_WEIGHT * (HIDDEN_DIFFERENCE_SHARE if is_hidden else 1), parsed
        )


def _make_first_pages(first: Record, second: Record, random: Random, match: bool) -> tuple[Record, Record]:
    """Reduce two records to what a paper's first page shows: a title, which may be short, authors and an abstract."""
    words = random.choice((1, 2, 99, 99))
    first, second = (
        {"title": " ".join(record.get("title", "Untitled").split()[:words])}
        | {"author": record.get("author", []), "abstract": str(random.getrandbits(300))}
        for record in (first, second)
    )
    return first, second | {"abstract": first["abstract"]} if match else second


def _is_difference_hidden(clean: Sequence[Record], spoilt: Sequence[Record]) -> bool:
    """Return whether a pair has a telling title in common, and no field that told it apart still does."""
    before, after = (PAPER.compare(*(PAPER.profile(each, parsed=False) for each in pair)) for pair in (clean, spoilt))
    return "shared words" in after.get("title", ()) and not any(
        all(min(evidence.get(field, {}).values(), default=0) <= -1 for evidence in (before, after)) for field in before
    )


def _is_translatable(record: Record) -> bool:
    """Return whether a work has an English title, and could be known without it."""
    return _share_english(record["title"]) > 0.7 and ("DOI" in record or "-" in record.get("page", ""))


def _share_english(title: str) -> float:
    """Return the share of a title's longer words that are English, or a half if it has too few to tell."""
    words = [word for word in fold(title).split() if len(word) > 3]
    return sum(bool(look_up(word) & Code.ENGLISH) for word in words) / len(words) if len(words) > 3 else 0.5


def gather_examples(pairs: Iterable[WeightedPair]) -> Iterator[Example]:
    """Compare the pairs, but for those that never reach the model because they are plainly unrelated."""
    for first, second, match, weight, parsed in pairs:
        a, b = PAPER.profile(first, parsed=parsed), PAPER.profile(second, parsed=parsed)
        if not PAPER.is_unrelated(a, b):
            yield Example(PAPER.compare(a, b), match, weight)


def list_sources(data: Path) -> dict[str, Iterable[WeightedPair]]:
    """Return the training pairs by their source."""
    random, groups = Random(0), read_dblp_groups(data, DBLP_PARTS)
    acm = [
        weigh_labelled_pairs(read_labelled_pairs(data, f"dblp_acm/pairs/{name}"), ACM_WEIGHTS)
        for name in ("train", "valid")
    ]
    return {
        "DBLP-Scholar": weigh_labelled_pairs(read_labelled_pairs(data, "dblp_scholar/train"), SCHOLAR_WEIGHTS),
        "DBLP-ACM": chain(*acm),
        "Cora": list_cora_pairs(data),
        "DBLP": list_real_near_misses(groups, random),
        "invented": invent_pairs([list(chain(*groups)), read_cited_works(data)], random),
    }


def fit_examples(examples: Iterable[Example], *, starts: int = 4) -> dict[str, Any]:
    """Return the parameters that fit the examples."""
    return fit_model(examples, shared=PAPER.weight_names, hidden=10, starts=starts, hidden_penalty=1.5, iterations=600)


def fit(data: Path) -> dict[str, Any]:
    """Return the parameters of the model for papers."""
    return fit_examples(gather_examples(chain(*list_sources(data).values())))
