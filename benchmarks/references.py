"""Reference lists of whole PDFs: accuracy, and speed beside PDFium's plain text of all pages.

    python -m benchmarks.references DATA [SPLIT...]

DATA holds headers/references.jsonl and headers/whole/.
"""

import argparse
import json
import re
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pypdfium2

import ecrf
from ecrf.kinds.citation.papers import find_in_pdf
from ecrf.mending import mend

SAME_REFERENCE = 0.7  # the share of the labelled reference's words that the found one has
MOST_GROWTH = 3  # a publisher's XML leaves out addresses and other parts that the page prints
ROUNDS = 5


@dataclass
class Tally:
    labelled: int = 0
    found: int = 0
    right: int = 0
    titles: int = 0
    right_titles: int = 0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.labelled)

    @property
    def title_share(self) -> float:
        return 100 * self.right_titles / self.titles


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold())


def pair_up(found: list[str], labelled: list[dict]) -> dict[int, int]:
    """For each labelled reference that was found, the place of the found one. Each is used once, best pairs first."""
    ours = [(set(each), "".join(each)) for each in map(words, found)]
    pairs = []
    for wanted, reference in enumerate(labelled):
        their = set(words(reference.get("raw") or reference["text"]))
        title = "".join(words(reference.get("title", "")))  # it stands in where the page has "et al." for many names
        pairs += [
            (len(our & their) / len(our | their), wanted, place)
            for place, (our, letters) in enumerate(ours)
            if (len(our & their) >= SAME_REFERENCE * len(their) or (title and title in letters))
            and len(our) <= MOST_GROWTH * len(their)
        ]
    places: dict[int, int] = {}
    for _, wanted, place in sorted(pairs, reverse=True):
        if wanted not in places and place not in places.values():
            places[wanted] = place
    return places


def tally_papers(papers: list[dict], folder: Path) -> Tally:
    parser, tally = ecrf.load("citation"), Tally()
    for paper in papers:
        try:
            results = list(parser.extract_file(folder / paper["file"]))
        except ecrf.EcrfError:
            results = []
        labelled = paper["references"]
        places = pair_up([mend(one.text) for one in results], labelled)
        tally.labelled += len(labelled)
        tally.found += len(results)
        tally.right += len(places)
        for wanted, reference in enumerate(labelled):
            if "title" in reference:
                title = results[places[wanted]].record.get("title", "") if wanted in places else ""
                tally.titles += 1
                tally.right_titles += "".join(words(title)) == "".join(words(reference["title"]))
    return tally


def plain_text(file: Path) -> list[str]:
    with pypdfium2.PdfDocument(file) as document:
        return [page.get_textpage().get_text_range() for page in document]


def speed(files: list[Path]) -> None:
    parser = ecrf.load("citation")
    jobs: dict[str, Callable[[Path], object]] = {
        "PDFium, plain text of all pages": plain_text,
        "ecrf, finding the references": lambda file: list(find_in_pdf(file, None)),
        "ecrf, parsing them too": lambda file: [result.record for result in parser.extract_file(file)],
    }
    best = {name: [float("inf")] * len(files) for name in jobs}
    for _ in range(ROUNDS):
        for place, file in enumerate(files):
            for name, job in jobs.items():
                start = time.process_time()
                job(file)
                best[name][place] = min(best[name][place], time.process_time() - start)
    peer = next(iter(best.values()))
    print(f"{'':34}{'ms a file':>10}{'ratio':>8}{'worst file':>12}")
    for name, times in best.items():
        worst = max(ours / theirs for ours, theirs in zip(times, peer, strict=True))
        print(f"{name:34}{1000 * sum(times) / len(files):10.0f}{sum(times) / sum(peer):8.1f}{worst:12.1f}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("splits", nargs="*", default=["train", "dev", "test"])
    options = arguments.parse_args()
    folder = options.data / "headers"
    papers = [json.loads(line) for line in (folder / "references.jsonl").read_text(encoding="utf-8").splitlines()]
    print(f"{'split':8}{'papers':>8}{'references':>12}{'found F1':>10}{'titles':>8}")
    for split in options.splits:
        tally = tally_papers(chosen := [paper for paper in papers if paper["split"] == split], folder)
        print(f"{split:8}{len(chosen):8}{tally.labelled:12}{tally.f1:10.1f}{tally.title_share:8.1f}")
    speed([folder / paper["file"] for paper in papers if paper["split"] in options.splits])


if __name__ == "__main__":
    main()
