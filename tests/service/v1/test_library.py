"""The routes that fill, search, edit and export the library."""

import errno
import gzip
import io
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import ecrf
from ecrf.api.serving import browsing, exporting
from tests.database.invented import paper
from tests.service.v1.uploading import ROOT, read_lines, upload

TIDES = b"TY  - JOUR\nID  - 1\nAU  - Okafor, Ada\nTI  - Tides of the inner harbour\nPY  - 2011\nVL  - 4\nER  -\n"
MOTHS = b"TY  - BOOK\nID  - 2\nAU  - Lind, Per\nTI  - Counting moths by lamplight\nPY  - 1998\nER  -\n"
REFERENCE = "Okafor, A. (2011). Tides of the inner harbour. Harbour Studies, 4, 1-9."


def add(client, *files, **fields):
    answer = client.post("/v1/library/files", files=[("files", file) for file in files], data=fields)
    assert answer.status_code == 200, answer.text
    return answer.json()["files"]


def tally(account):
    return tuple(account[key] for key in ("new", "joined", "known", "failed"))


def find(client, **query):
    return [each["object"] for each in client.get("/v1/library/objects", params=query).json()["objects"]]


def test_each_sort_of_file_is_told_apart_and_a_fault_stops_no_other(client):
    files = {
        "savedrecs.txt": b"Title\tAuthor\tYear\nPeat loss in the lowlands\tReed, Ann\t2001\n",
        "export": gzip.compress(TIDES),
        "list.txt": REFERENCE.encode(),
        "macros.bib": b'@string{fp = "Fen Press"}\n@book{a, title={Eels}}\n@book{b, title={Reeds\n',
        "uses.bib": b"@book{c, title={Sluices and drains}, publisher=fp}",
        "empty.ris": b"",
        "broken.pdf": b"%PDF-1.4 and no more",
        "paper.pdf": (ROOT / "examples/paper.pdf").read_bytes(),
    }
    accounts = add(client, *files.items())
    assert [(each["format"], *tally(each)) for each in accounts] == [
        *[("csv", 1, 0, 0, 0), ("ris", 1, 0, 0, 0), (None, 0, 1, 0, 0), ("bibtex", 1, 0, 0, 1)],
        *[("bibtex", 1, 0, 0, 0), ("ris", 0, 0, 0, 1), (None, 0, 0, 0, 1), (None, 5, 0, 0, 0)],
    ]
    errors = [error.partition(" ")[0] for each in accounts for error in each["errors"]]
    assert errors == ["macros.bib:3:", "empty.ris:", "broken.pdf:"]
    assert len(find(client, q="fen press sluices")) == 1
    again = add(client, *[(f"copy of {name}", content) for name, content in files.items()])
    assert [(each["known"], each["source"]) for each in again] == [(a["entries"], a["source"]) for a in accounts]
    assert client.get("/v1/library/cited", params={"limit": 1}).json()["works"][0]["citations"] == 1


def test_a_file_that_the_command_imported_is_the_namesake_of_an_upload(client, library, tmp_path):
    (tmp_path / "mine.ris").write_bytes(TIDES)
    library.import_file(tmp_path / "mine.ris")
    [account] = add(client, ("mine.ris", TIDES + MOTHS))
    assert str(tmp_path) not in str(account)
    removed = client.post("/v1/library/remove", json={"sources": account["namesakes"]}).json()
    assert (removed["objects"], removed["mentions"], find(client)) == (0, 1, [2, 1])


def test_the_entries_before_a_fault_in_the_file_are_stored_and_counted(client):
    entries = b"".join(TIDES.replace(b"ER  -", b"AB  - %b\nER  -" % (b"%d" % digit * 400_000)) for digit in range(9))
    [account] = add(client, ("cut.ris.gz", gzip.compress(entries)[:-99]))
    assert (account["failed"], "cut short" in account["errors"][0]) == (1, True)
    assert account["entries"] == client.get("/v1/library/stats").json()["mentions"] > 0


def test_a_namesake_replaces_nothing_until_the_earlier_is_removed(client):
    [first] = add(client, ("export.ris", TIDES + MOTHS))
    client.patch("/v1/library/objects/1", json={"fields": {"note": "mine"}})
    [second] = add(client, ("export.ris", TIDES.replace(b"inner", b"Inner")))
    assert (tally(second), second["namesakes"], find(client)) == ((0, 1, 0, 0), [first["source"]], [2, 1])
    removed = client.post("/v1/library/remove", json={"sources": second["namesakes"]}).json()
    record = client.get("/v1/library/objects/1").json()["object"]["record"]
    assert (removed["objects"], record["title"], record["note"]) == (1, "Tides of the Inner harbour", "mine")


def test_pasted_text_may_be_references_or_an_export(client):
    for text, counts in (REFERENCE, (1, 0, 0, 0)), (TIDES.decode(), (0, 1, 0, 0)), (REFERENCE, (0, 0, 1, 0)):
        assert tally(client.post("/v1/library/text", json={"text": text}).json()["files"][0]) == counts


def test_only_imported_works_can_be_listed_and_exported(client):
    add(client, ("a.txt", f"{REFERENCE}\nJones, A. (1999). Sugar. Fen Press.".encode()), ("a.ris", TIDES))
    exported = read_lines(client.post("/v1/library/export", json={"only": "imported"}).content)
    assert (find(client), find(client, only="imported"), [each["object"] for each in exported]) == ([2, 1], [1], [1])


def test_a_kind_of_the_users_own_is_stored_and_found(make_client, library):
    offers = ROOT / "examples/offers"
    client = make_client(library, [ecrf.train(offers / "offer.toml", offers / "labelled.txt")])
    [account] = add(client, ("new.txt", (offers / "new.txt").read_bytes()), kind="offer", one_per_line="true")
    overview = client.get("/v1/library/overview").json()
    assert (overview["kinds"], overview["columns"][0]) == ({"offer": account["new"]}, "product")
    client.patch("/v1/library/objects/1", json={"fields": {"brand": "Zyzzyva"}})
    assert find(client, kind="offer", q="zyzz") == [1]


def test_fields_are_set_all_or_none_and_unset(client):
    add(client, ("a.ris", TIDES))
    refused = client.patch("/v1/library/objects/1", json={"fields": {"volume": "5", "year": "soon"}})
    assert (refused.status_code, refused.json()["error"][:17]) == (400, "'soon' is no year")
    edited = client.patch("/v1/library/objects/1", json={"fields": {"title": "Ebb", "volume": None}}).json()["object"]
    assert (edited["edits"], find(client, q="ebb ")) == ({"title": "Ebb", "volume": None}, [1])
    restored = client.delete("/v1/library/objects/1/edits", params={"field": ["title", "volume"]}).json()["object"]
    assert (restored["record"], restored["edits"]) == (restored["mentions"][0]["record"], {})


def test_an_unknown_id_or_source_removes_nothing(client):
    add(client, ("a.ris", TIDES))
    for removal, status in ({"ids": [1, 9]}, 404), ({"ids": [1], "sources": ["."]}, 404), ({}, 400):
        assert client.post("/v1/library/remove", json=removal).status_code == status
    assert client.post("/v1/library/remove", json={"ids": [1]}).json()["objects"] == 1
    assert client.get("/v1/library/objects/1").status_code == 404


@pytest.mark.parametrize("most_here", [0, 1000])
def test_exports_are_those_of_the_database(client, library, monkeypatch, most_here):
    monkeypatch.setattr(exporting, "_MAX_WRITTEN_HERE", most_here)
    add(client, ("a.ris", TIDES + MOTHS))
    for format, choice, ids in ("bibtex", {}, [1, 2]), ("ris", {"q": "moth"}, [2]), ("jsonl", {"ids": [2, 1]}, [2, 1]):
        library.export(expected := io.StringIO(), format=format, objects=map(library.get, ids))
        assert client.post("/v1/library/export", json={"format": format, **choice}).text == expected.getvalue()
    assert client.get("/v1/library/objects").json()["objects"] == read_lines(expected.getvalue())
    for wrong in {"format": "vcard"}, {"ids": [1], "q": "moth"}, {"ids": [1], "kind": "person"}:
        assert client.post("/v1/library/export", json=wrong).status_code == 400


def test_every_kind_is_served_and_no_answer_shows_a_folder(client, library):
    library.import_file(ROOT / "examples/library.bib")
    library.ingest("citation", ROOT / "examples/paper.pdf")
    library.ingest("product", ROOT / "examples/crawl/homewell/1041.html")
    client.post("/v1/library/files", files=upload("examples/homepage.html"), data={"kind": "homepage"})
    kinds, answers = client.get("/v1/library/overview").json()["kinds"], []
    assert list(kinds) == ["paper", "person", "product"]
    for kind, size in kinds.items():
        answers += [client.get(f"/v1/library/{route}", params={"kind": kind}) for route in ("stats", "overview")]
        overview = answers[-1].json()
        ids = find(client, kind=kind)
        assert {id_ for source in overview["sources"] for id_ in find(client, kind=kind, source=source)} == set(ids)
        assert len(ids) == size
        answers += [client.get(f"/v1/library/objects/{id_}") for id_ in ids]
        for format in overview["formats"]:
            body = {"kind": kind, "format": format, "name_sources": True}
            answers.append(client.post("/v1/library/export", json=body))
    assert {answer.status_code for answer in answers} == {200}
    assert [answer.text[:200] for answer in answers if "examples" in answer.text] == []


def test_a_large_library_is_indexed_and_pruned_in_a_worker(client, library, monkeypatch):
    monkeypatch.setattr(browsing, "_MAX_SCANNED", 1)
    monkeypatch.setattr(browsing, "_INDEXED_TOGETHER", 1)
    monkeypatch.setattr(browsing, "_MAX_REMOVED_HERE", 1)
    [account] = add(client, ("a.ris", TIDES + MOTHS))
    assert client.get("/v1/library/overview").json()["needs_index"]
    assert client.post("/v1/library/index").status_code == 200
    assert client.get("/v1/library/overview").json()["years"] == {"1998": 1, "2011": 1}
    assert client.post("/v1/library/remove", json={"sources": [account["source"]]}).json()["objects"] == 2
    assert find(client, q="moths") == []


def test_a_long_import_leaves_the_library_indexed(client):
    lines = "".join(json.dumps(paper(number)) + "\n" for number in range(4001))
    [account] = add(client, ("a.jsonl", lines))
    assert (account["new"], client.get("/v1/library/overview").json()["needs_index"]) == (4001, False)


def test_an_export_on_a_full_disk_names_no_path(client, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    add(client, ("a.ris", TIDES))
    monkeypatch.setattr("ecrf.atomic._write_and_rename", fail)
    assert client.post("/v1/library/export", json={}).json()["error"].startswith("cannot write a temporary file: No")


def test_a_library_in_memory_keeps_what_is_added(make_client):
    with ecrf.Database(":memory:") as database:
        add(make_client(database), ("a.ris", TIDES))
        assert len(database) == 1


def test_every_write_of_many_clients_is_stored(client, library):
    def write(number):
        add(client, ("export.json", json.dumps([paper(number)]).encode()))
        [id_] = find(client, q=paper(number)["title"])
        return client.patch(f"/v1/library/objects/{id_}", json={"fields": {"note": str(number)}}).status_code

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write, range(16))) == {200}
    assert sorted(int(stored.record["note"]) for stored in library) == list(range(16))


def test_while_another_writes_for_long_searches_work_and_an_edit_is_told_to_wait(make_client, tmp_path):
    with ecrf.Database(tmp_path / "a.db", timeout=0.01) as database, closing(sqlite3.connect(database.path)) as rival:
        add(client := make_client(database), ("a.ris", TIDES))
        rival.execute("BEGIN IMMEDIATE")
        refused = client.patch("/v1/library/objects/1", json={"fields": {"volume": "5"}})
        assert (refused.status_code, find(client, q="tides")) == (503, [1])
        assert refused.json()["error"].startswith("a long import")


def test_without_a_library_the_answer_says_how_to_get_one(make_client):
    answer = make_client().get("/v1/library/objects")
    assert (answer.status_code, "--db" in answer.json()["error"]) == (404, True)
