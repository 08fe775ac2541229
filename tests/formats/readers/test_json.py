import json

import pytest

from ecrf.formats.readers.dblp import parse_flat_record
from ecrf.formats.readers.json_item import build_item_record

ITEM = {"id": "a", "type": "book", "author": [{"family": "Walsh", "given": "Anne"}], "title": "Walls"}
LINE = json.dumps(ITEM)
FLAT = {"id": "c/1", "type": "inproceedings", "title": "Flour", "authors": ["Ruth Adler"], "year": "1999"}


def test_values_of_any_type_are_brought_to_csl(read):
    item = {"id": 7, "type": "book", "title": "A\tB\x00", "volume": 3, "note": None, "issued": {"raw": "May 1999"}}
    item["author"] = [{"family": "Berg", "non-dropping-particle": "van den", "given": "Jan"}, "Ruth Adler"]
    [entry] = read(json.dumps([item])).entries
    assert entry.id == "7"
    assert entry.record == {
        **{"type": "book", "title": "A B", "volume": "3", "issued": {"date-parts": [[1999, 5]]}},
        "author": [{"family": "van den Berg", "given": "Jan"}, {"family": "Adler", "given": "Ruth"}],
    }


def test_a_date_without_its_year_is_no_date(read):
    assert "issued" not in read(json.dumps([ITEM | {"issued": {"date-parts": [[None, 3, 25]]}}])).records[0]


def test_an_array_streams_across_chunks_with_its_lines(read):
    items = [ITEM | {"id": str(n), "abstract": "x" * (300_000 if n == 900 else 100)} for n in range(2000)]
    library = read("[\n" + ",\n".join(map(json.dumps, items)) + "\n]")
    assert [(entry.id, entry.line) for entry in library.entries] == [(str(n), n + 2) for n in range(2000)]


@pytest.mark.parametrize("form", ["[{0},\n{1},\n{0}]", "{0}\n{1}\n{0}"], ids=["array", "lines"])
@pytest.mark.parametrize(
    "damaged",
    ['{"title": "Open}', '{"title" "Walls"}', "7", '{"colour": "red"}', '{"title": ' + "[" * 5000 + "]" * 5000 + "}"],
    ids=range(5),
)
def test_a_damaged_item_costs_itself_alone(read, form, damaged):
    library = read(form.format(LINE, damaged))
    assert (library.ids, len(library.damages)) == (["a", "a"], 1)
    assert library.damaged_lines == [2]


def test_an_array_that_is_cut_short_says_so(read):
    library = read(f"[{LINE},\n")
    assert library.ids == ["a"]
    assert "ends before its closing bracket" in library.damages[0]


def test_a_paper_gets_the_title_of_its_proceedings_if_they_are_there(read):
    rows = [FLAT | {"crossref": "c"}, FLAT | {"crossref": "gone"}, {"id": "c", "type": "proceedings", "title": "Mills"}]
    library = read("\n".join(map(json.dumps, rows)))
    assert ([record.get("event-title") for record in library.records], library.damages) == (["Mills", None, None], [])


def test_the_shortcut_for_flat_records_agrees_with_the_general_way():
    row = FLAT | {"venue": " Étude  X", "pages": "1--9", "doi": "10.5555/a", "editor": "Tom Baines", "crossref": "c"}
    assert parse_flat_record(row) == build_item_record(row)


@pytest.mark.parametrize("message", ['{"title": ["Walls"]}', '{"total-results": 1, "items": [{"title": ["Walls"]}]}'])
def test_a_services_answer_is_unwrapped(read, message):
    assert read(f'{{"status": "ok", "message": {message}}}').records == [{"title": "Walls"}]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"text": "Ann Oake", "record": {"name": ["Ann Oake"], "url": ["https://mill.example"]}}, "not a paper's"),
        ({"object": 1, "kind": "film", "record": {"title": ["Mills"]}, "mentions": []}, "not a paper's"),
        ({"source": "shop.html", "feature": "zoom", "value": "12x", "confidence": 0.9}, "no key of a bibliographic"),
    ],
)
def test_ecrfs_output_for_other_kinds_makes_no_papers(read, row, words):
    library = read(f"{json.dumps(row)}\n{json.dumps({'record': {'author': ITEM['author']}})}\n")
    assert library.records == [{"author": ITEM["author"]}]
    assert library.damaged_lines == [1]
    assert words in library.damages[0]


def test_markup_stays_in_the_original_and_out_of_the_record(read):
    item = {"id": "a", "title": "<i>Rye</i> &amp; H<sub>2</sub>O", "volume": 3.0, "version": 2.0, "part": 1}
    [entry] = read(json.dumps([item])).entries
    assert entry.record == {"title": "Rye & H₂O", "volume": "3", "version": "2.0", "part-number": "1"}
    assert entry.original == ("csl", "", "a", tuple(item.items())[1:], ())


def test_a_flat_record_has_an_original(read):
    assert read(json.dumps(FLAT)).entries[0].original == ("jsonl", "inproceedings", "c/1", tuple(FLAT.items())[2:], ())


def test_zotero_keeps_a_key_and_a_pmid_in_its_note(read):
    (record,) = read(r'[{"title": "Rye", "note": "Reply to PMID: 9\nCitation Key: reed99\nPMID: 123"}]').records
    assert (record["citation-key"], record["PMID"]) == ("reed99", "123")
