from random import Random

from ecrf.datatypes import Example, Span
from ecrf.document.html import read_page
from training.publications.layouts import invent_page
from training.publications.train import extract_references, fit_line_model, label_from_titles, label_invented_page

NAMES = ("title", "topic", "event", "journal", "acronym", "given", "surname")
VALUES = (
    "Sorting parcels with few scales",
    "Postal Logic",
    "Conference on Parcels",
    "Parcel Letters",
    "CPX",
    "Ann",
    "Oake",
)
POOLS = {f"dblp_{name}": [value] for name, value in zip(NAMES, VALUES, strict=True)}
REFERENCE = Example("B. Elm. Tidal clocks. 1999.", (Span("author", 0, 6), Span("title", 8, 20), Span("date", 22, 26)))
PAGES = [read_page(invent_page(POOLS, [REFERENCE], Random(seed)).encode()) for seed in range(120)]


def test_an_invented_title_keeps_its_label():
    titles = {
        " ".join(
            block.text[run.start : run.end] for run, label in zip(block.runs, labels, strict=True) if label == "title"
        )
        for block, labels in extract_references(PAGES)
    }
    assert titles == {VALUES[0], "Tidal clocks"}


def test_labels_are_completed_around_the_known_titles():
    page = read_page(b"<h2>Papers</h2><p><b>Ledgers that drift apart</b><br>Ann Oake, Bo Elm<br>Parcel Letters, 2020")
    model = fit_line_model(list(map(label_invented_page, PAGES)))
    assert label_from_titles(model, page, ["Ledgers that drift apart"])[1] == ["other", "title", "more", "more"]
    assert set(label_from_titles(model, page, [])[1]) == {"other"}
