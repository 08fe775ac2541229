"""Accuracy of the values that the homepage model finds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Record
from ecrf.extraction.examples import example_to_block
from ecrf.extraction.model import Model
from ecrf.kinds.homepage.kind import LABELS
from training.homepage.pages import LabelledPage, label_page, printed_forms, read_gold

SCORED = tuple(label for label in LABELS if label != "url")
FILES = ("homepages/gold.jsonl", "homepages/pages")


def is_same_value(label: str, a: str, b: str) -> bool:
    """Compare phone numbers by their last digits, names and e-mails by their letters, and the rest by 80% of words."""
    x, y = (re.findall(r"[^\W_]+", text.casefold()) for text in (a, b))
    if label in ("phone", "fax"):
        return re.sub(r"\D", "", a)[-9:] == re.sub(r"\D", "", b)[-9:]
    if label in ("name", "email"):
        return len({"".join(word for word in words if word not in ("at", "dot", "period")) for words in (x, y)}) == 1
    return 2 * (Counter(x) & Counter(y)).total() >= 0.8 * (len(x) + len(y))


def f1(counts: Counter[str]) -> float:
    return 200 * counts["right"] / max(counts["found"] + counts["wanted"], 1)


def value_scores(gold: Sequence[dict], records: Sequence[Record]) -> dict[str, float]:
    """Return the F1 over all values, by era and by label. A value that gold marks as optional counts neither way."""
    tallies: dict[str, Counter[str]] = {name: Counter() for name in ("all", "1990s", "modern", *SCORED)}
    for page, record in zip(gold, records, strict=True):
        for label in SCORED:
            unmatched = printed_forms(page, label)
            counts = Counter(wanted=len(unmatched))
            for value in record.get(label, []):
                if fact := next(
                    (fact for fact in unmatched if any(is_same_value(label, value, form) for form in fact)), None
                ):
                    unmatched.remove(fact)
                    counts.update(("right", "found"))
                elif not any(is_same_value(label, value, form) for form in page["optional"].get(label, [])):
                    counts["found"] += 1
            for name in ("all", "1990s" if page["era"] == "1990s" else "modern", label):
                tallies[name] += counts
    return {name: f1(counts) for name, counts in tallies.items()}


def values_table(name: str, model: Model, gold: Sequence[dict], pages: Sequence[LabelledPage]) -> Table:
    """Extract the pages with the model, and return its scores as one row of the homepages table."""
    records = [result.record for result in model.extract([example_to_block(page.example) for page in pages])]
    return Table(
        "Homepages", {name: value_scores(gold, records)}, "F1 of values, in per cent, on model-labelled pages.", 1
    )


def score_homepages(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES)
    gold = read_gold(data, "test")
    yield values_table("with visual", ecrf.load("homepage")._model, gold, [label_page(data, page) for page in gold])
