import io

import pytest

import ecrf
from benchmarks.accuracy.articles import judge_articles, summarise
from ecrf.document.pdf import reader
from tests.document.pdf.test_xmp import packet
from tests.document.pdf.writer import lines, pdf, text
from tests.kinds.header.test_kind import FIRST_PAGE, TITLE
from training.mastheads.real import read_articles

BODY = lines(70, 120, ["moths have long been known to fly towards any lamp that is lit in the evening"] * 40)
DOI = "10.5555/moths.2024.17"


def margin(words, y=40):
    return text(70, y, words, 8, "Helvetica")


def read(file):
    [result] = ecrf.load("header").extract_file(io.BytesIO(file))
    return result.record


def where(record):
    return [record.get(key) for key in ("container-title", "volume", "page")]


def test_the_running_head_of_a_later_page():
    record = read(pdf(FIRST_PAGE, margin("A. Oake, M. Lind / Garden Ecology 14 (2024) 211-213") + BODY))
    assert (record["type"], where(record)) == ("article-journal", ["Garden Ecology", "14", "211-213"])


def test_a_note_on_the_last_page():
    note = lines(70, 660, [f"Cite this article as: Oake A, Lind M. {TITLE}.", "Garden Ecology 2024 14:27."], 8)
    assert where(read(pdf(FIRST_PAGE, BODY, BODY, BODY, BODY + note))) == ["Garden Ecology", "14", "27"]


@pytest.mark.parametrize(("first", "pages"), [(211, "211-214"), (1, None)])
def test_page_numbers_give_the_range_unless_they_count_from_one(first, pages):
    later = [BODY + margin(str(first + index), 760) for index in (1, 2, 3)]
    record = read(pdf(margin("Garden Ecology, Vol. 14, No. 3, 2024") + FIRST_PAGE, *later))
    assert where(record) == ["Garden Ecology", "14", pages]


@pytest.mark.parametrize("blank", [b"", text(200, 400, "This page intentionally left blank")])
def test_a_blank_first_page_is_passed_over(blank):
    assert read(pdf(blank, FIRST_PAGE))["title"] == TITLE


def test_the_subject_of_the_info_dictionary():
    # The page's own dictionary doubles as the Info dictionary, which must be an object.
    file = pdf(FIRST_PAGE, page_entries="/Subject (Garden Ecology, 14 \\(2024\\) 211-219)", trailer="/Info 4 0 R")
    assert where(read(file)) == ["Garden Ecology", "14", "211-219"]


@pytest.mark.parametrize(("title", "is_used"), [(TITLE, True), ("Beetles That Winter Under Hedgerow Stones", False)])
def test_xmp_is_used_unless_it_is_another_papers(title, is_used):
    stored = packet(title, publicationName="Garden Ecology", volume="14", startingPage="211", endingPage="219")
    record = read(pdf(FIRST_PAGE) + stored)
    assert where(record) == (["Garden Ecology", "14", "211-219"] if is_used else [None] * 3)
    assert record["DOI"] == DOI


def test_the_number_of_pages_read_does_not_grow_with_the_file(monkeypatch):
    laid_out, lay_out_page = [], reader.lay_out_page
    monkeypatch.setattr(reader, "lay_out_page", lambda *page: laid_out.append(page[1]) or lay_out_page(*page))
    later = [BODY + margin(str(number), 760) for number in range(212, 512)]
    assert read(pdf(margin("Garden Ecology, Vol. 14, No. 3, 2024") + FIRST_PAGE, *later))["page"] == "211-511"
    assert len(laid_out) <= 4


def test_what_other_pages_state_outlasts_a_correction(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(FIRST_PAGE, margin("Garden Ecology 14 (2024) 211-213") + BODY))
    extractor = ecrf.load("header")
    ecrf.write(extractor.extract_file(tmp_path / "a.pdf"), tmp_path / "a.xml")
    [result] = extractor.extract_file(tmp_path / "a.xml")
    assert where(result.record) == ["Garden Ecology", "14", "211-213"]


def test_accuracy_floor(data):
    scores = summarise(judge_articles(data, read_articles(data, ["dev"]), ecrf.load("header")._model, None))
    assert min(scores[field] for field in ("container", "year", "pages", "doi")) == 100
    assert scores["citable"] >= 70
