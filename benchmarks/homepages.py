"""The homepage model's accuracy and speed: python -m benchmarks.homepages DATA"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import ecrf
from ecrf.extraction.examples import block_of
from ecrf.extraction.model import Model
from ecrf.kinds.homepage.features import TEXT_WINDOWS, WORD_WINDOWS
from ecrf.kinds.homepage.kind import LABELS
from ecrf.results import Record, Span
from training.homepage import train_model, training_profiles
from training.homepage_pages import Profile, arnetminer_profile, forms_of, label_page, read_gold

SCORED = tuple(label for label in LABELS if label != "url")
TABLE_4 = {
    **{"name": (99.9, 99.4), "affiliation": (99.6, 99.2), "designation": (99.8, 99.0), "address": (98.3, 95.2)},
    **{"email": (99.9, 99.6), "phone": (99.2, 95.8), "education": (99.9, 99.9)},
}
ARNETMINER = ("designation", "affiliation", "address", "email", "phone", "fax")


def same_value(label: str, a: str, b: str) -> bool:
    """Numbers by their last digits, names and addresses by their letters, and the rest by 80% of their words."""
    x, y = (re.findall(r"[^\W_]+", text.casefold()) for text in (a, b))
    if label in ("phone", "fax"):
        return re.sub(r"\D", "", a)[-9:] == re.sub(r"\D", "", b)[-9:]
    if label in ("name", "email"):
        return len({"".join(word for word in words if word not in ("at", "dot", "period")) for words in (x, y)}) == 1
    return 2 * (Counter(x) & Counter(y)).total() >= 0.8 * (len(x) + len(y))


def f1(counts: Counter[str]) -> float:
    return 200 * counts["right"] / max(counts["found"] + counts["wanted"], 1)


def value_scores(gold: Sequence[dict], records: Sequence[Record]) -> dict[str, float]:
    """F1 over all values, by era and by label. A borderline value counts neither way."""
    tallies: dict[str, Counter[str]] = {name: Counter() for name in ("all", "1990s", "modern", *SCORED)}
    for page, record in zip(gold, records, strict=True):
        for label in SCORED:
            left = forms_of(page, label)
            counts = Counter(wanted=len(left))
            for value in record.get(label, []):
                if fact := next((fact for fact in left if any(same_value(label, value, form) for form in fact)), None):
                    left.remove(fact)
                    counts.update(("right", "found"))
                elif not any(same_value(label, value, form) for form in page["optional"].get(label, [])):
                    counts["found"] += 1
            for name in ("all", "1990s" if page["era"] == "1990s" else "modern", label):
                tallies[name] += counts
    return {name: f1(counts) for name, counts in tallies.items()}


def word_labels(profile: Profile, spans: Sequence[Span]) -> list[str]:
    """The label of each word that has a letter or digit, but for those whose true label is unknown."""
    text = profile.example.text
    labels = [""] * len(text)
    for label, start, end, _ in (*spans, *(Span("?", *place) for place in profile.unknown)):
        labels[start:end] = [label] * (end - start)
    return [label for word in re.finditer(r"[^\W_]\S*", text) if (label := labels[word.start()]) != "?"]


def word_scores(
    model: Model, profiles: Sequence[Profile], labels: Sequence[str]
) -> tuple[dict[str, tuple[float, float]], float]:
    """Each label's word accuracy and F1, and the share of blocks in which all of these labels are right."""
    pairs: Counter[tuple[str, str]] = Counter()
    whole = 0
    for profile, spans in zip(profiles, model.label([block_of(one.example) for one in profiles]), strict=True):
        own = list(zip(word_labels(profile, profile.example.spans), word_labels(profile, spans), strict=True))
        pairs.update(own)
        whole += all(true == found or {true, found}.isdisjoint(labels) for true, found in own)
    scores = {}
    for label in labels:
        wanted, found = (sum(count for pair, count in pairs.items() if pair[side] == label) for side in (0, 1))
        wrong = wanted + found - 2 * pairs[label, label]
        scores[label] = 100 - 100 * wrong / pairs.total(), 100 - 100 * wrong / max(wanted + found, 1)
    return scores, 100 * whole / len(profiles)


def seconds(read: Callable[[Path], object], files: Sequence[Path]) -> float:
    """Of CPU, after one page has loaded what is lazy."""
    read(files[0])
    start = time.process_time()
    for file in files:
        read(file)
    return time.process_time() - start


def main() -> None:
    import trafilatura

    parser = argparse.ArgumentParser(description="Measure the homepage model on the test pages.")
    parser.add_argument("data", type=Path, help="the folder that holds homepages/")
    data = parser.parse_args().data
    extractor, gold = ecrf.load("homepage"), read_gold(data, "test")
    files = [data / "homepages" / page["file"] for page in gold]
    ours = seconds(lambda file: list(extractor.extract_file(file)), files)
    theirs = seconds(lambda file: trafilatura.extract(file.read_bytes()), files)
    print(f"pages a second: {len(files) / ours:.0f}; trafilatura {len(files) / theirs:.0f}; {theirs / ours:.2f}x")

    profiles = [label_page(data, page) for page in gold]
    blind = train_model(*training_profiles(data), WORD_WINDOWS + TEXT_WINDOWS)
    plain = [replace(one, example=replace(one.example, runs=())) for one in profiles]
    for name, model, pages in (("with", extractor._model, profiles), ("without", blind, plain)):
        records = [result.record for result in model.extract([block_of(page.example) for page in pages])]
        print(f"\n{name} visual features")
        print("value F1:", ", ".join(f"{key} {score:.1f}" for key, score in value_scores(gold, records).items()))
        scores, instances = word_scores(model, pages, list(TABLE_4))
        for label, (accuracy, score) in scores.items():
            print(f"{label:12} accuracy {accuracy:.1f}  F1 {score:.1f}   paper: {TABLE_4[label]}")
        print(f"instance accuracy {instances:.1f}")

    texts = [arnetminer_profile(page, as_tagged=True) for page in read_gold(data, "test", "aminer")]
    scores, _ = word_scores(extractor._model, texts, ARNETMINER)
    print("\nArnetMiner, word F1:", ", ".join(f"{label} {score:.1f}" for label, (_, score) in scores.items()))


if __name__ == "__main__":
    main()
