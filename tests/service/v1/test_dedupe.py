import json

import pytest

import ecrf
from tests.service.v1.uploading import ROOT, read_lines, run_command, upload

PATHS = [f"examples/search/{name}" for name in ("pubmed.nbib", "embase.ris", "scopus.csv")]
EXPORTS = upload(*PATHS)


def test_the_works_are_the_lines_of_the_command(client, monkeypatch):
    monkeypatch.chdir(ROOT)
    answer = client.post("/v1/dedupe", files=EXPORTS).json()
    assert answer["works"] == read_lines(run_command("dedupe", *PATHS, "-f", "jsonl"))
    assert answer == ecrf.dedupe(PATHS).to_dict() | {"errors": [], "warnings": []}
    assert (answer["records"], answer["duplicates"], len(answer["doubts"])) == (10, 3, 2)


def test_files_are_those_that_the_library_writes(client, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    result = ecrf.dedupe(PATHS)
    result.write(tmp_path / "unique.ris", sources=True)
    result.write_report(tmp_path / "report.html")
    result.write_pairs(tmp_path / "pairs.csv")
    for query, name in ("ris&sources=true", "unique.ris"), ("report", "report.html"), ("pairs", "pairs.csv"):
        answer = client.post(f"/v1/dedupe?format={query}", files=EXPORTS)
        assert answer.content == (tmp_path / name).read_bytes()
        assert answer.headers["content-disposition"] == f'attachment; filename="{name}"'


def test_a_filled_table_of_pairs_is_followed(client):
    header, first, *_ = client.post("/v1/dedupe?format=pairs", files=EXPORTS).content.splitlines(keepends=True)
    answer = client.post("/v1/dedupe", files=[*EXPORTS, ("answers", ("pairs.csv", header + b"yes" + first))]).json()
    assert (answer["answered"], answer["duplicates"]) == (1, 4)


def test_exports_of_one_name_are_counted_apart_and_share_their_macros(client):
    macros = b'@string{fp = "Fen Press"} @book{a, title={Salt}, year=1990}'
    files = [("files", ("export.bib", text)) for text in (macros, b"@book{a, title={Sugar}, publisher=fp}")]
    answer = client.post("/v1/dedupe", files=files).json()
    assert [(each["source"], each["records"]) for each in answer["sources"]] == [
        ("export.bib", 1),
        ("export (2).bib", 1),
    ]
    assert [work["record"].get("publisher") for work in answer["works"]] == [None, "Fen Press"]


def test_a_damaged_entry_is_listed_and_the_rest_are_merged(client):
    files = [*EXPORTS, ("files", ("torn.jsonl", b'{"title": "Sugar"}\n{"tit'))]
    answer = client.post("/v1/dedupe", files=files).json()
    assert (answer["records"], [error[:13] for error in answer["errors"]]) == (11, ["torn.jsonl:2:"])
    assert client.post("/v1/dedupe?format=ris", files=files).status_code == 400
    partial = client.post("/v1/dedupe?format=ris&partial=true", files=files)
    assert json.loads(partial.headers["ecrf-errors"]) == answer["errors"]


def test_counts_that_lack_a_whole_search_must_be_asked_for(client):
    files = [*EXPORTS, ("files", ("empty.ris", b""))]
    assert "empty.ris: there is no text" in client.post("/v1/dedupe", files=files).json()["error"]
    answer = client.post("/v1/dedupe?partial=true", files=files).json()
    assert (answer["records"], answer["errors"]) == (10, [answer["sources"][-1]["failure"]])


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"files": [("files", ("a.json", b"[]"))]}, "hold no records"),
        ({"files": EXPORTS[:1], "data": {"from": "ris"}}, "no RIS record"),
        ({"files": EXPORTS[:1], "data": {"encoding": "x"}}, "encoding"),
        ({"files": EXPORTS[:1], "data": {"encoding": "\0"}}, "encoding"),
        ({"files": [*EXPORTS, *upload(PATHS[2], field="answers")]}, "no row names the columns"),
    ],
)
def test_a_request_that_gives_nothing_is_refused(client, request_, message):
    answer = client.post("/v1/dedupe?partial=true", **request_)
    assert (answer.status_code, message in answer.json()["error"]) == (400, True), answer.text
