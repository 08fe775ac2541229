"""Invented papers: their catalogue records, references to them, and their PDFs."""

import ctypes
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import islice
from random import Random

import pypdfium2
import pypdfium2.raw as pdfium

from benchmarks.generated.words import Zipf, draw_sentence, invent_words, vocabulary
from ecrf import Example
from training.homepage.facts import FAMILY, GIVEN, SUBJECTS, TOPICS, TOWNS
from training.shared.rendering.render import render_references as rendered

_WIDTH, _HEIGHT, _MARGIN = 612, 792, 60
Line = tuple[str, str, float]  # text, font and size


@cache
def _vocabularies() -> tuple[Zipf, Zipf, Zipf]:
    """Return the vocabularies of words, surnames and venues."""
    random = Random(1)
    surnames = Zipf([*FAMILY, *map(str.title, invent_words(30_000, random))], 0.7)
    return vocabulary(), surnames, Zipf([f"Journal of {word.title()}" for word in invent_words(800, random)])


def invent_records(count: int) -> list[dict]:
    """Invent records that have the keys of the DBLP file."""
    (words, surnames, venues), random = _vocabularies(), Random(0)
    return [
        {
            "id": f"invented/{number}",
            "type": "article",
            "title": draw_sentence(words, random),
            "authors": [f"{random.choice(GIVEN)} {name}" for name in surnames.draw(random, random.randint(1, 4))],
            "year": random.randint(1970, 2025),
            "venue": venues.draw(random)[0],
            "volume": str(random.randint(1, 60)),
            "pages": f"{(page := random.randint(1, 900))}-{page + random.randint(3, 30)}",
        }
        for number in range(count)
    ]


def invent_references(count: int) -> list[Example]:
    """Invent references in the styles and languages of the citation model's rendered training data."""
    (words, surnames, venues), random = _vocabularies(), Random(0)
    titles = [draw_sentence(words, random) for _ in range(2 * count)]
    pools = {
        **dict.fromkeys(("title", "book"), titles),
        "surname": surnames.draw(random, 4 * count),
        "given": GIVEN,
        "journal": venues.draw(random, count),
        "topic": TOPICS,
        "event": [f"International Conference on {topic}" for topic in TOPICS],
        "acronym": [word.upper()[:5] for word in invent_words(200, random)],
        "series": [f"Lecture Notes in {subject}" for subject in SUBJECTS],
    }
    return list(islice(rendered({f"dblp_{name}": pool for name, pool in pools.items()}, random), count))


def format_reference(record: dict) -> str:
    return "{}. {title}. {venue}, {volume}:{pages}, {year}.".format(", ".join(record["authors"]), **record)


def invent_pdfs(count: int, *, pages: int, cited: int) -> Iterator[bytes]:
    """Yield PDFs that each have a header, about `pages` pages of prose, and `cited` references."""
    words, random, works = _vocabularies()[0], Random(2), iter(invent_records(count * (cited + 1)))

    def prose(sentences: int) -> list[Line]:
        text = " ".join(f"{draw_sentence(words, random, 10, 25)}." for _ in range(sentences))
        return [(line, "Times-Roman", 10) for line in textwrap.wrap(text, 105)]

    def heading(text: str) -> list[Line]:
        return [("", "Times-Roman", 6), (text, "Times-Bold", 12)]

    for paper in islice(works, count):
        lines = [(line, "Times-Bold", 17) for line in textwrap.wrap(paper["title"], 55)]
        lines += [("", "Times-Roman", 8), (", ".join(paper["authors"]), "Times-Roman", 12)]
        lines += [(f"Department of {random.choice(SUBJECTS)}, {random.choice(TOWNS)} University", "Times-Italic", 10)]
        lines += [
            (f"{paper['authors'][0].split()[-1].lower()}@example.org", "Courier", 9),
            *heading("Abstract"),
            *prose(6),
        ]
        for number in range(1, pages + 1):
            lines += heading(
                f"{number} {draw_sentence(words, random, 2, 4) if number > 1 else 'Introduction'}"
            ) + prose(36)
        lines += heading("References") if cited else []
        for number, work in enumerate(islice(works, cited), 1):
            lines += [(line, "Times-Roman", 9) for line in textwrap.wrap(f"[{number}] {format_reference(work)}", 110)]
        yield _typeset(lines)


def _typeset(lines: Sequence[Line]) -> bytes:
    file, y = BytesIO(), 0.0
    with pypdfium2.PdfDocument.new() as document:
        pages = []
        for text, font, size in lines:
            if (y := y - 1.25 * size) < _MARGIN:
                pages.append(document.new_page(_WIDTH, _HEIGHT))
                y = _HEIGHT - _MARGIN
            if text:
                drawn = pdfium.FPDFPageObj_NewTextObj(document, font.encode(), size)
                units = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
                pdfium.FPDFText_SetText(drawn, ctypes.cast(units, pdfium.FPDF_WIDESTRING))
                pdfium.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, _MARGIN, y)
                pdfium.FPDFPage_InsertObject(pages[-1], drawn)
        for page in pages:
            page.gen_content()
        document.save(file)
    return file.getvalue()
