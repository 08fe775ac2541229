"""Measures mining on the labelled products: its tuples, important features and alignment."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from training.mining.gold import (
    GOLD_FILES,
    MIN_SIMILARITY,
    is_neutral,
    label_similarity,
    lexicon_path,
    match_label,
    read_products,
    split_words,
    unpack_pages,
)


def judge_tuples(rows: list, page: dict) -> tuple[list[tuple], list]:
    """Return a page's right rows, each with its label, and its wrong rows. Repeats and neutral rows are in neither."""
    rows = list(
        {
            (split_words(row.feature), split_words(row.value)): row for row in rows[::-1] if split_words(row.value)
        }.values()
    )[::-1]
    labels = page["tuples"]
    matches = sorted(
        (-score, label["source"] != "spec", i, j)
        for i, row in enumerate(rows)
        for j, label in enumerate(labels)
        if (score := label_similarity(row, label)) >= MIN_SIMILARITY
    )
    partners: dict[int, int] = {}
    for *_, i, j in matches:
        if j not in partners and i not in partners.values():
            partners[j] = i
    matched = {i for *_, i, _ in matches}
    wrong = [row for i, row in enumerate(rows) if i not in matched and not is_neutral(row, page["neutral"])]
    return [(rows[i], labels[j]) for j, i in partners.items()], wrong


def judge_importance(rows: list, product: dict) -> tuple[set, set]:
    """Return the important attributes that the rows rightly call important, and all else that they call so."""
    important = {entry["attr"] for entry in product["important"]}
    labels = [label for page in product["pages"] for label in page["tuples"]]
    headings = [passage for page in product["pages"] for passage in page["neutral"] if passage["kind"] == "heading"]
    claimed = set()
    for row in rows:
        if row.important and split_words(row.value):
            if label := match_label(row, labels, important):
                claimed.add(label["attr"] or split_words(label["feature"]))
            elif not is_neutral(row, headings):
                claimed.add((split_words(row.feature), split_words(row.value)))
    return claimed & important, claimed - important - {"identity"}


def f1_percent(precision: float, recall: float) -> float:
    return round(200 * precision * recall / (precision + recall or 1), 1)


def compute_scores(gold: list[dict], results: list[list[list]]) -> dict[str, float]:
    """Return F1, precision and recall in per cent. `results` holds the rows of each page of each product."""
    counts: Counter[str] = Counter()
    for product, pages in zip(gold, results, strict=True):
        important, aligned = {entry["attr"] for entry in product.get("important", ())}, []
        for number, (rows, page) in enumerate(zip(pages, product["pages"], strict=True)):
            right, wrong = judge_tuples(list(rows), page)
            counts.update(right=len(right), found=len(right) + len(wrong), gold=len(page["tuples"]))
            aligned += [(number, row.attribute, label["attr"]) for row, label in right if label["attr"] in important]
        for (page, predicted, true), (other_page, other_predicted, other_true) in combinations(aligned, 2):
            if page != other_page:
                joined, same = bool(predicted) and predicted == other_predicted, true == other_true
                counts.update(joined=joined, same=same, both=joined and same)
        if important:
            hits, errors = judge_importance([row for rows in pages for row in rows], product)
            counts.update(
                products=1, precision=len(hits) / (len(hits | errors) or 1), recall=len(hits) / len(important)
            )
    precision, recall = counts["right"] / (counts["found"] or 1), counts["right"] / counts["gold"]
    scores = {"tuples": f1_percent(precision, recall), "P": round(100 * precision, 1), "R": round(100 * recall, 1)}
    if count := counts["products"]:
        scores["important"] = f1_percent(counts["precision"] / count, counts["recall"] / count)
        scores |= {
            f"important {key[0].upper()}": round(100 * counts[key] / count, 1) for key in ("precision", "recall")
        }
        scores["aligned"] = f1_percent(counts["both"] / (counts["joined"] or 1), counts["both"] / (counts["same"] or 1))
    return scores


def unpack_products(setting: Setting, *archives: str) -> tuple[Path, Path]:
    """Unpack these archives of pages, and return the data folder and the folder of the pages."""
    data = setting.need(
        *GOLD_FILES, "products/groups.jsonl", "products/lexicons", *(f"products/{name}.tar.xz" for name in archives)
    )
    return data, unpack_pages(data, setting.folder("products"), archives)


def list_crawl(data: Path, folder: Path, domain: str, split: str) -> list[list[str]]:
    """Return all the pages of a domain, by product. The test products are left out unless the split is theirs."""
    groups = [json.loads(line) for line in (data / "products" / "groups.jsonl").read_text("utf-8").splitlines()]
    products = [
        (group["split"], group["pages"] + group["extra_pages"]) for group in groups if group["domain"] == domain
    ]
    grouped = {folder / page for _, pages in products for page in pages}
    crawl = [[str(folder / page) for page in pages] for own, pages in products if own != "test" or split == "test"]
    return crawl + [[str(path)] for path in sorted(folder.glob(f"{domain}/*/*")) if path not in grouped]


def accuracy(setting: Setting) -> Iterator[Table]:
    """Score `ecrf.mine` on each domain and `mine_many` on the players, and count tuples on pages with no product."""
    data, folder = unpack_products(setting, "camera", "phone", "modern", "nba", "nonproduct")

    def mine_rows(paths: list[Path], domain: str) -> list:
        return list(ecrf.mine(paths, lexicon=lexicon_path(data, domain)).tuples.values())

    rows = {}
    for domains in (("camera", "phone"), ("modern",), ("nba",)):
        if gold := read_products(data, setting.split, *domains):
            results = [
                mine_rows([folder / page["page"] for page in product["pages"]], product["domain"]) for product in gold
            ]
            rows[" and ".join(domains)] = compute_scores(gold, results)
    crawl = list_crawl(data, folder, "nba", setting.split)
    mined = ecrf.mine_many(crawl, lexicon=lexicon_path(data, "nba"))
    found = {source: tuples for product in mined for source, tuples in product.tuples.items()}
    gold = read_products(data, setting.split, "nba")
    results = [[found[str(folder / page["page"])] for page in product["pages"]] for product in gold]
    rows[f"nba, all {len(found)} pages in one run"] = compute_scores(gold, results)
    false_tuples = [len(mine_rows([path], "phone")[0]) for path in sorted(folder.glob("nonproduct/*/*"))]
    rows[f"{len(false_tuples)} pages with no product"] = {"tuples found": sum(false_tuples)}
    yield Table("Mining", rows, "F1, precision (P) and recall (R), in per cent.", 1)
