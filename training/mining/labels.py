"""Labels the candidates of a page, from the gold tuples or from labels.txt.

The gold has only two modern dev pages, so labels.txt adds model-made labels for the candidates of 80 others,
from 46 shops. It holds hashes, and no text of the pages. Nobody checked these labels a second time.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from ecrf.mining.candidates.words import hash_text
from training.mining.gold import Row, is_neutral, match_label, split_words

LABELS_FILE = Path(__file__).with_name("labels.txt")


def hash_pair(name, value):
    """Return the key of a pair in labels.txt. It does not depend on where the value ends."""
    return hash_item(f"{name} {' '.join(split_words(value)[:1])}")


def hash_item(text):
    """Return the key of a bullet in labels.txt."""
    return f"{hash_text(' '.join(split_words(text))) >> 8:06x}"


@cache
def read_labels():
    """Return for each page the keys of its candidates, by the kind of label, such as "pairs" or "unsure-pairs"."""
    labels = defaultdict(lambda: defaultdict(set))
    for line in LABELS_FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            page, kind, *keys = line.split()
            labels[page][kind].update(keys)
    return dict(labels)


def _look_up(page, kind, key):
    labels = read_labels()[page["page"]]
    return 1 if key in labels[kind] else np.nan if key in labels[f"unsure-{kind}"] else 0


def label_pairs(pairs, page):
    """Label each pair of a page 1 if it is a row of a data sheet, NaN if that is unsure, and otherwise 0."""
    rows = [Row(name, value) for name, value in zip(pairs.names, pairs.values, strict=True)]
    if "tuples" not in page:
        return [_look_up(page, "pairs", hash_pair(row.feature, row.value)) for row in rows]
    by_word = defaultdict(list)
    for label in page["tuples"]:
        for word in split_words(label["feature"]) if label["source"] == "spec" else ():
            by_word[word].append(label)
    names = {split_words(label["feature"]) for labels in by_word.values() for label in labels}
    codes = [passage for passage in page["neutral"] if len(passage["text"]) < 40]
    return [
        1
        if match_label(row, [label for word in split_words(row.feature) for label in by_word[word]])
        else np.nan
        if split_words(row.feature) in names or is_neutral(row, codes)
        else 0
        for row in rows
    ]


def label_list(items, page):
    """Label a list of bullets 1 if it describes the product, NaN if that is unsure, and otherwise 0."""
    if page["page"] in read_labels():
        return float(np.median([_look_up(page, "items", hash_item(line.text)) for line in items]).round())
    values = [label["value"] for label in page["tuples"] if label["source"] in ("bullet", "highlight")]
    if 3 * sum(any(value in line.text for value in values if len(value) > 2) for line in items) >= len(items):
        return 1
    texts = [passage["text"] for passage in page["neutral"]] + [label["value"] for label in page["tuples"]]
    return (
        np.nan
        if any(line.text in text or (len(text) > 5 and text in line.text) for line in items for text in texts)
        else 0
    )


def label_phrase(candidate, page, *, is_whole, list_label):
    """Label a phrase 1 if it is a tuple, NaN if that is unsure, and otherwise 0."""
    if "tuples" in page:
        row = Row(candidate.name, candidate.value)
        # An unlabelled phrase in a neutral bullet is left out, but one in a title counts as wrong.
        is_unsure = candidate.role == "bullet" and is_neutral(row, page["neutral"])
        return 1 if match_label(row, page["tuples"]) else np.nan if is_unsure else 0
    labels, key = read_labels()[page["page"]], hash_item(f"{candidate.name} {candidate.value}")
    if key in labels["phrases"] | labels["false-phrases"]:
        return key in labels["phrases"]
    return list_label if candidate.role == "bullet" and (is_whole or list_label == 0) else np.nan
