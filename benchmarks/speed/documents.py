"""From PDFs and web pages to records."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import lxml.html
import pypdfium2

import ecrf
from benchmarks.accuracy import headers, homepages, products, references
from benchmarks.generated import pages, papers
from benchmarks.speed import inputs
from benchmarks.speed.timing import (
    GENERATED,
    PEER,
    Timer,
    above_floor,
    beside_peer,
    call,
    kernels_to_measure,
    race,
    ratio,
)
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.kinds.citation.in_pdf import find_in_pdf
from ecrf.mining.candidates import words
from training.header.pages import read_first_pages
from training.homepage.pages import read_gold

File = TypeVar("File", bytes, Path)


def _each(read: Callable[[File], object], files: Sequence[File]) -> Timer:
    """One file first loads what is lazy."""
    read(files[0])
    return call(lambda: [read(file) for file in files])


def _records(extractor: ecrf.Extractor, file: bytes) -> list[dict]:
    return [result.record for result in extractor.extract_file(BytesIO(file))]


def first_pages(setting: Setting) -> Iterator[Table]:
    def title(file: bytes) -> None:
        import pdftitle

        with suppress(Exception):  # It refuses some pages, and the time until then counts.
            pdftitle.get_title_from_io(BytesIO(file), pdftitle.GetTitleParameters())

    if setting.has(*headers.FILES):
        name, files = "labelled", [page.pdf for page in read_first_pages(setting.data, ["test"])]
    else:
        name, files = GENERATED, list(papers.pdfs(setting.size(30), pages=1, cited=0))
    peer = _each(title, files) if setting.has_peer("pdftitle") else None
    times = race({"a PDF's header": _each(partial(_records, ecrf.load("header")), files)}, peer, rounds=2)
    yield beside_peer(times, f"{name}, {len(files)} PDFs", "pdftitle, the title only")


def whole_papers(setting: Setting) -> Iterator[Table]:
    def plain_text(file: bytes) -> list[str]:
        with pypdfium2.PdfDocument(file) as document:
            return [page.get_textpage().get_text_range() for page in document]

    if setting.has(*references.FILES):
        name, folder = "labelled", setting.data / "headers"
        files = [(folder / paper["file"]).read_bytes() for paper in references.read_papers(setting.data)]
    else:
        name, files = GENERATED, list(papers.pdfs(setting.size(10), pages=10, cited=40))
    works = {
        "finding a PDF's references": lambda file: list(find_in_pdf(file, None)),
        "finding and parsing them": partial(_records, ecrf.load("citation")),
    }
    races = [
        race({work: call(partial(read, file)) for work, read in works.items()}, call(partial(plain_text, file)))
        for file in files
    ]
    times, first = {}, kernels_to_measure()[0]
    for work in works:
        each = [one[work] for one in races]
        times[work] = {side: sum(one[side] for one in each) for side in each[0]}
        times[f"{work}, in the worst file"] = max(each, key=lambda one: ratio(one[first], one[PEER]))
    yield above_floor(times, f"{name}, {len(files)} PDFs", "PDFium's text of all pages")


def homepage(setting: Setting) -> Iterator[Table]:
    if setting.has(*homepages.FILES):
        name, paths = "labelled", [setting.data / "homepages" / one["file"] for one in read_gold(setting.data, "test")]
    else:
        name, paths = GENERATED, pages.write_homepages(setting.folder("homepages"), setting.size(60))
    extractor, peer = ecrf.load("homepage"), None
    if setting.has_peer("trafilatura"):
        import trafilatura

        peer = _each(lambda path: trafilatura.extract(path.read_bytes()), paths)
    times = race({"a homepage's record": _each(lambda path: list(extractor.extract_file(path)), paths)}, peer)
    yield beside_peer(times, f"{name}, {len(paths)} pages", "trafilatura, the text only")


def mining(setting: Setting) -> Iterator[Table]:
    if setting.has(*inputs.CAMERAS, *products.GOLD):
        name, (folder, lexicon) = "labelled", inputs.cameras(setting)
        paths = [folder / page["page"] for page in products.products(setting.data, "test", "camera")[0]["pages"]]
    else:
        name, lexicon, paths = GENERATED, "camera", pages.write_shops(setting.folder("shops"), setting.size(8, 2))

    def mine() -> None:
        for cached in (words.terms, words.stem, words.stems):  # or a round would gain from the one before
            cached.cache_clear()
        ecrf.mine(paths, lexicon=lexicon)

    parse = _each(lambda path: lxml.html.fromstring(path.read_bytes()), paths)
    yield above_floor(race({"mining a product": call(mine)}, parse), f"{name}, {len(paths)} pages", "lxml's parse")
