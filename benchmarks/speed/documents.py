"""Speed of turning PDFs and web pages into records."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import lxml.html
import pypdfium2

import ecrf
from benchmarks.accuracy import articles, headers, homepages, references
from benchmarks.generated import pages, papers
from benchmarks.speed import inputs
from benchmarks.speed.timing import (
    GENERATED,
    PEER,
    Timer,
    call_timer,
    floor_table,
    kernels_to_measure,
    peer_table,
    race,
    ratio,
)
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.kinds.citation.in_pdf import find_in_pdf
from ecrf.mining.candidates import words
from training.header.pages import read_first_pages
from training.homepage.pages import read_gold
from training.mining.gold import GOLD_FILES, read_products

File = TypeVar("File", bytes, Path)


def _files_timer(read: Callable[[File], object], files: Sequence[File]) -> Timer:
    """Return a timer that reads all the files. One is read beforehand, so that lazy loading is not timed."""
    read(files[0])
    return call_timer(lambda: [read(file) for file in files])


def _records(extractor: ecrf.Extractor, file: bytes) -> list[dict]:
    return [result.record for result in extractor.extract_file(BytesIO(file))]


def time_headers(setting: Setting) -> Iterator[Table]:
    def title(file: bytes) -> None:
        import pdftitle

        with suppress(Exception):  # It refuses some pages, and the time until then counts.
            pdftitle.get_title_from_io(BytesIO(file), pdftitle.GetTitleParameters())

    def time(work: str, name: str, files: list[bytes]) -> Table:
        peer = _files_timer(title, files) if setting.has_peer("pdftitle") else None
        times = race({work: _files_timer(partial(_records, ecrf.load("header")), files)}, peer, rounds=2)
        return peer_table(times, f"{name}, {len(files)} PDFs", "pdftitle, the title only")

    if setting.has(*headers.FILES):
        yield time("a PDF's header", "labelled", [page.pdf for page in read_first_pages(setting.data, ["test"])])
    else:
        yield time("a PDF's header", GENERATED, list(papers.invent_pdfs(setting.size(30), pages=1, cited=0)))
    if setting.has(*articles.FILES):
        paths = sorted((setting.data / articles.FILES[1]).glob("*.pdf"))
        yield time("a whole article's record", "labelled", [path.read_bytes() for path in paths])


def time_references(setting: Setting) -> Iterator[Table]:
    def plain_text(file: bytes) -> list[str]:
        with pypdfium2.PdfDocument(file) as document:
            return [page.get_textpage().get_text_range() for page in document]

    if setting.has(*references.FILES):
        name, folder = "labelled", setting.data / "headers"
        files = [(folder / paper["file"]).read_bytes() for paper in references.read_papers(setting.data)]
    else:
        name, files = GENERATED, list(papers.invent_pdfs(setting.size(10), pages=10, cited=40))
    works = {
        "finding a PDF's references": lambda file: list(find_in_pdf(file, None)),
        "finding and parsing them": partial(_records, ecrf.load("citation")),
    }
    races = [
        race(
            {work: call_timer(partial(read, file)) for work, read in works.items()},
            call_timer(partial(plain_text, file)),
        )
        for file in files
    ]
    times, first = {}, kernels_to_measure()[0]
    for work in works:
        by_file = [sides[work] for sides in races]
        times[work] = {side: sum(sides[side] for sides in by_file) for side in by_file[0]}
        times[f"{work}, in the worst file"] = max(by_file, key=lambda sides: ratio(sides[first], sides[PEER]))
    yield floor_table(times, f"{name}, {len(files)} PDFs", "PDFium's text of all pages")


def time_homepages(setting: Setting) -> Iterator[Table]:
    if setting.has(*homepages.FILES):
        name, paths = "labelled", [setting.data / "homepages" / row["file"] for row in read_gold(setting.data, "test")]
    else:
        name, paths = GENERATED, pages.write_homepages(setting.folder("homepages"), setting.size(60))
    extractor, peer = ecrf.load("homepage"), None
    if setting.has_peer("trafilatura"):
        import trafilatura

        peer = _files_timer(lambda path: trafilatura.extract(path.read_bytes()), paths)
    times = race({"a homepage's record": _files_timer(lambda path: list(extractor.extract_file(path)), paths)}, peer)
    yield peer_table(times, f"{name}, {len(paths)} pages", "trafilatura, the text only")


def time_mining(setting: Setting) -> Iterator[Table]:
    if setting.has(*inputs.CAMERAS, *GOLD_FILES):
        name, (folder, lexicon) = "labelled", inputs.unpack_cameras(setting)
        paths = [folder / page["page"] for page in read_products(setting.data, "test", "camera")[0]["pages"]]
    else:
        name, lexicon, paths = GENERATED, "camera", pages.write_shops(setting.folder("shops"), setting.size(8, 2))

    def mine() -> None:
        for cached in (words.terms, words.stem, words.stems):  # or a round would gain from the one before
            cached.cache_clear()
        ecrf.mine(paths, lexicon=lexicon)

    parse = _files_timer(lambda path: lxml.html.fromstring(path.read_bytes()), paths)
    yield floor_table(
        race({"mining a product": call_timer(mine)}, parse), f"{name}, {len(paths)} pages", "lxml's parse"
    )
