"""The labelled product pages, and the measures of docs/mining.md."""

import json
import re
import tarfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table

GOLD = ("products/gold.jsonl", "products/public_labels/nba_gold.jsonl")
MATCH = 0.666


class Row(NamedTuple):
    feature: str | None
    value: str
    attribute: str | None = None
    important: bool = True


def unpack(data: Path, folder: Path, archives=("camera", "phone", "modern", "nba", "nonproduct")) -> Path:
    for name in archives:
        if not (folder / name).exists():
            with tarfile.open(data / "products" / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
    return folder


def products(data: Path, split: str, *domains: str) -> list[dict]:
    found = [json.loads(line) for file in GOLD for line in (data / file).read_text("utf-8").splitlines()]
    return [product for product in found if product["split"] == split and product["domain"] in domains]


def lexicon_of(data: Path, domain: str) -> Path:
    return data / "products" / "lexicons" / f"{domain}.txt"


@cache
def words(text: str | None) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text or "").casefold()))


@cache
def overlap(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Dice's coefficient of two multisets."""
    if set(one).isdisjoint(other):
        return 0.0
    return 2 * sum((Counter(one) & Counter(other)).values()) / len(one + other)


def closeness(row, label: dict) -> float:
    name, value, wanted_name = words(row.feature), words(row.value), words(label["feature"])
    scores = [0.0]
    for wanted in (label["value"], *label.get("items", ())):
        if by_value := overlap(value, words(wanted)):
            if label["source"] == "spec" and wanted_name:
                scores.append(min(by_value, overlap(name, wanted_name)))
            else:
                scores += [by_value, overlap(name + value, wanted_name + words(wanted))]
    return max(scores)


def nearest(row, labels: list[dict], preferred=()) -> dict | None:
    """The label that a row matches best, if any does."""
    ranked = [(closeness(row, label), label["attr"] in preferred, -at) for at, label in enumerate(labels)]
    score, _, at = max(ranked, default=(0, False, 0))
    return labels[-at] if score >= MATCH else None


def is_neutral(row, passages: list[dict]) -> bool:
    runs = [f" {' '.join(words(text))} " for text in (row.feature, row.value) if words(text)]
    return any(all(run in f" {' '.join(words(passage['text']))} " for run in runs) for passage in passages)


def judge(rows: list, page: dict) -> tuple[list[tuple], list]:
    """A page's right rows, each with its label, and its wrong rows. The rest are repeats or neutral."""
    rows = list({(words(row.feature), words(row.value)): row for row in rows[::-1] if words(row.value)}.values())[::-1]
    labels = page["tuples"]
    matches = sorted(
        (-score, label["source"] != "spec", i, j)
        for i, row in enumerate(rows)
        for j, label in enumerate(labels)
        if (score := closeness(row, label)) >= MATCH
    )
    partners: dict[int, int] = {}
    for *_, i, j in matches:
        if j not in partners and i not in partners.values():
            partners[j] = i
    matched = {i for *_, i, _ in matches}
    wrong = [row for i, row in enumerate(rows) if i not in matched and not is_neutral(row, page["neutral"])]
    return [(rows[i], labels[j]) for j, i in partners.items()], wrong


def judge_importance(rows: list, product: dict) -> tuple[set, set]:
    """The important attributes that were hit, and the errors."""
    wanted = {entry["attr"] for entry in product["important"]}
    labels = [label for page in product["pages"] for label in page["tuples"]]
    headings = [passage for page in product["pages"] for passage in page["neutral"] if passage["kind"] == "heading"]
    claimed = set()
    for row in rows:
        if row.important and words(row.value):
            if label := nearest(row, labels, wanted):
                claimed.add(label["attr"] or words(label["feature"]))
            elif not is_neutral(row, headings):
                claimed.add((words(row.feature), words(row.value)))
    return claimed & wanted, claimed - wanted - {"identity"}


def harmonic(precision: float, recall: float) -> float:
    return round(200 * precision * recall / (precision + recall or 1), 1)


def figures(gold: list[dict], results: list[list[list]]) -> dict[str, float]:
    """Percentages, from the rows of each page of each product."""
    counts: Counter[str] = Counter()
    for product, pages in zip(gold, results, strict=True):
        wanted, placed = {entry["attr"] for entry in product.get("important", ())}, []
        for number, (rows, page) in enumerate(zip(pages, product["pages"], strict=True)):
            right, wrong = judge(list(rows), page)
            counts.update(right=len(right), found=len(right) + len(wrong), gold=len(page["tuples"]))
            placed += [(number, row.attribute, label["attr"]) for row, label in right if label["attr"] in wanted]
        for (page, given, true), (other_page, other_given, other_true) in combinations(placed, 2):
            if page != other_page:
                joined, same = bool(given) and given == other_given, true == other_true
                counts.update(joined=joined, same=same, both=joined and same)
        if wanted:
            hits, errors = judge_importance([row for rows in pages for row in rows], product)
            counts.update(products=1, precision=len(hits) / (len(hits | errors) or 1), recall=len(hits) / len(wanted))
    precision, recall = counts["right"] / (counts["found"] or 1), counts["right"] / counts["gold"]
    found = {"tuples": harmonic(precision, recall), "P": round(100 * precision, 1), "R": round(100 * recall, 1)}
    if count := counts["products"]:
        found["important"] = harmonic(counts["precision"] / count, counts["recall"] / count)
        found |= {f"important {key[0].upper()}": round(100 * counts[key] / count, 1) for key in ("precision", "recall")}
        found["aligned"] = harmonic(counts["both"] / (counts["joined"] or 1), counts["both"] / (counts["same"] or 1))
    return found


def unpacked(setting: Setting, *archives: str) -> tuple[Path, Path]:
    """The data folder, and the one that these archives' pages are unpacked in."""
    data = setting.need(*GOLD, "products/lexicons", *(f"products/{name}.tar.xz" for name in archives))
    return data, unpack(data, setting.folder("products"), archives)


def accuracy(setting: Setting) -> Iterator[Table]:
    data, folder = unpacked(setting, "camera", "phone", "modern", "nba", "nonproduct")

    def mined(paths: list[Path], domain: str) -> list:
        return list(ecrf.mine(paths, lexicon=lexicon_of(data, domain)).tuples.values())

    rows = {}
    for domains in (("camera", "phone"), ("modern",), ("nba",)):
        if gold := products(data, setting.split, *domains):
            found = [mined([folder / page["page"] for page in one["pages"]], one["domain"]) for one in gold]
            rows[" and ".join(domains)] = figures(gold, found)
    strays = [len(mined([path], "phone")[0]) for path in sorted(folder.glob("nonproduct/*/*"))]
    rows[f"{len(strays)} pages with no product"] = {"tuples found": sum(strays)}
    yield Table("Mining", rows, "F1, precision (P) and recall (R), in per cent.", 1)
