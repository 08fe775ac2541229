"""The header model: its accuracy, the paper's Table 3, and its speed beside pdftitle.

    python -m benchmarks.headers DATA [JOB...]

DATA holds headers/. The job "layouts" trains two models, and so takes some minutes.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import ecrf
from benchmarks.baselines import Scores, hmm_labels, score_words, word_crf_labels
from benchmarks.headers_scores import MEASURES, compare, over_layouts, over_pages
from ecrf.document.block import Block
from ecrf.extraction.evidence.informed import TAU, Informed
from ecrf.extraction.examples import block_of
from ecrf.extraction.model import Labeller
from ecrf.results import Result, Span
from training.header import MEMBERS, train_model
from training.header_conventions import Header
from training.header_corpora import cora_headers, grobid_headers
from training.header_evidence import catalogue_record, library_of
from training.header_pages import Page, label_page, read_first_pages

PAGE_FIELDS = ("author", "title", "affiliation", "address", "email")
CORA_FIELDS = ("phone", "url", "degree")
CORA_TRAINING = 500  # as in the papers that use the set
_WORD = re.compile(r"\S*\w\S*")


def plain(block: Block) -> Block:
    return replace(block, runs=(), page_size=None)


def variants(pages: Sequence[Page]) -> dict[str, tuple[Labeller, Callable[[Block], Block]]]:
    """The shipped model with each sort of feature. The database holds every page's title and authors."""
    model = ecrf.load("header")._model
    library = library_of(catalogue_record(page.gold["title"], page.gold["authors"]) for page in pages)
    return {
        "text only": (model, plain),
        "with visual": (model, replace),
        "with database": (Informed(model, library, TAU), replace),
    }


def print_records(name: str, pages: Sequence[Page], results: Sequence[Result]) -> None:
    compared = [compare(result.record, page.gold) for page, result in zip(pages, results, strict=True)]
    layouts = [page.gold["layout"] for page in pages]
    print(f"  {name:24}" + "".join(f"{measure:>14}" for measure in MEASURES))
    for mean, scores in ("over pages", over_pages(compared)), ("over layouts", over_layouts(compared, layouts)):
        print(f"    {mean:22}" + "".join(f"{scores[measure]:14.1f}" for measure in MEASURES))


def accuracy(data: Path) -> None:
    pages = read_first_pages(data, ["test"])
    for name, (labeller, shown) in variants(pages).items():
        print_records(name, pages, labeller.extract([shown(page.block) for page in pages]))


def layouts(data: Path) -> None:
    """Each half of the train and dev layouts, read by a model that learnt from the other half."""
    pages, corpora = read_first_pages(data, ["train", "dev"]), grobid_headers(data) + cora_headers(data)
    order = [layout for layout, _ in Counter(page.gold["layout"] for page in pages).most_common()]
    halves = [[page for page in pages if page.gold["layout"] in order[half::2]] for half in (0, 1)]
    results = []
    for tested, learnt in halves, halves[::-1]:
        results += train_model(list(map(label_page, learnt)), corpora).extract([page.block for page in tested])
    print_records("cross-validation", halves[0] + halves[1], results)


def word_labels(text: str, spans: Sequence[Span]) -> list[str]:
    """A word has the label of its first letter or digit that is in a field and is no footnote mark."""
    labels = [""] * len(text)
    for label, start, end, _ in spans:
        labels[start:end] = ["" if label == "marker" else label] * (end - start)
    return [next(filter(None, labels[slice(*word.span())]), "other") for word in _WORD.finditer(text)]


def _baselines(learnt: Sequence[Header], tested: Sequence[Header]) -> dict[str, list[list[str]]]:
    words, test = ([_WORD.findall(header.example.text) for header in own] for own in (learnt, tested))
    labels = [word_labels(header.example.text, header.example.spans) for header in learnt]
    return {"HMM": hmm_labels(words, labels, test), "word CRF": word_crf_labels(words, labels, test)}


def _labelled(labeller: Labeller, blocks: Sequence[Block]) -> list[list[str]]:
    return [word_labels(block.text, spans) for block, spans in zip(blocks, labeller.label(blocks), strict=True)]


def _print_words(tested: Sequence[Header], found: dict[str, list[list[str]]], fields: Sequence[str]) -> None:
    wanted = [word_labels(header.example.text, header.example.spans) for header in tested]
    print(f"  {f'{len(tested)} headers':16}" + "".join(f"{name:>14}" for name in (*fields, "instance", "wrong words")))
    for name, labels in found.items():
        scores: Scores = score_words(wanted, labels, fields)
        pairs = (pair for text in zip(wanted, labels, strict=True) for pair in zip(*text, strict=True))
        wrong = sum(one != other and (one in fields or other in fields) for one, other in pairs)
        cells = "".join(f"{scores.accuracy[field]:8.1f}{scores.f1[field]:6.1f}" for field in fields)
        print(f"  {name:16}{cells}{scores.instance:14.1f}{wrong:14}")


def table(data: Path) -> None:
    """Word accuracy and F1 on the test pages whose affiliations are all labelled, and on held-out Cora headers."""
    pages = read_first_pages(data, ["test"])
    tested = [header for header in map(label_page, pages) if not header.unknown]
    learnt = list(map(label_page, read_first_pages(data, ["train", "dev"])))
    grobid, cora = grobid_headers(data), cora_headers(data)
    found = _baselines([header for header in learnt if not header.unknown] + grobid[::2] + cora[::4], tested)
    for name, (labeller, shown) in variants(pages).items():
        found[name] = _labelled(labeller, [shown(block_of(header.example)) for header in tested])
    _print_words(tested, found, PAGE_FIELDS)

    known, tested = cora[:CORA_TRAINING], cora[CORA_TRAINING:]
    model = train_model(learnt[::8], known, [(1.0, MEMBERS[1][1])])
    found = _baselines(known, tested) | {"text only": _labelled(model, [block_of(one.example) for one in tested])}
    _print_words(tested, found, CORA_FIELDS)


def speed(data: Path) -> None:
    import pdftitle

    files, parser = [page.pdf for page in read_first_pages(data, ["test"])], ecrf.load("header")
    blocks = [page.block for page in read_first_pages(data, ["test"])]

    def title(file: bytes) -> None:
        with suppress(Exception):  # It refuses some pages, and the time until then counts.
            pdftitle.get_title_from_io(BytesIO(file), pdftitle.GetTitleParameters())

    jobs = {
        "pdftitle": lambda: list(map(title, files)),
        "ecrf": lambda: [list(parser.extract_file(BytesIO(file))) for file in files],
        "its labelling": lambda: [parser._model.label([block]) for block in blocks],
    }
    seconds = {}
    for name, job in jobs.items():
        started = time.process_time()
        job()
        seconds[name] = time.process_time() - started
        print(
            f"  {name:16}{1000 * seconds[name] / len(files):8.1f} ms a page{seconds['pdftitle'] / seconds[name]:8.1f}x"
        )


def main() -> None:
    jobs = {job.__name__: job for job in (accuracy, table, speed, layouts)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(jobs)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs).difference(jobs):
        parser.error(f"there is no job {min(unknown)}")
    for name in arguments.jobs or jobs:
        print(name)
        jobs[name](arguments.data)


if __name__ == "__main__":
    main()
