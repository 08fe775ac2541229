import json
import re
from pathlib import Path

import pytest

from ecrf import Database, EcrfError
from tests.database.invented import author, header, paper

BIB = """@article{reed, author = {Reed, Ann and others}, title = {Mills of {Wales} in $x^2$}, journal = {Mills},
  year = 1999, month = may, number = 3, note = {Lent}, groups = {Thesis}}
@book{lind, author = {Lind, Bo}, title = {Drainage of upland peat bogs}, year = 2004}
"""


@pytest.fixture(autouse=True)
def library(ecrf):
    Path("a.bib").write_text(BIB)
    assert ecrf("db import a.db a.bib").status == 0


def record(ecrf, id_=1):
    return ecrf(f"db show a.db {id_}").rows[0]["record"]


@pytest.mark.parametrize(
    ("assignments", "key", "value"),
    [
        (["year=2001"], "issued", {"date-parts": [[2001, 5]]}),
        (["month=June", "YEAR=2001"], "issued", {"date-parts": [[2001, 6]]}),
        (["month="], "issued", {"date-parts": [[1999]]}),
        (["date=4 March 2001"], "issued", {"date-parts": [[2001, 3, 4]]}),
        (["year=in press"], "issued", {"literal": "in press"}),
        (["doi=https://doi.org/10.1000/a=b"], "DOI", "10.1000/a=b"),
        (["pages=5--9"], "page", "5-9"),
        (["number=4"], "issue", "4"),
        (["journal=Ovens"], "container-title", "Ovens"),
        (["type=inproceedings"], "type", "paper-conference"),
        (["note="], "note", None),
        (["groups=Book", "file=a.pdf"], "custom", {"groups": "Book", "file": "a.pdf", "et-al": "author"}),
        (
            ["author=Reed, A.; Bo Lind"],
            "author",
            [{"family": "Reed", "given": "A."}, {"family": "Lind", "given": "Bo"}],
        ),
        (["author=Reed, A.; Bo Lind"], "custom", {"groups": "Thesis"}),
    ],
)
def test_set_reads_values_as_an_import_would(ecrf, assignments, key, value):
    assert ecrf("db set a.db 1", *assignments).status == 0
    assert record(ecrf).get(key) == value


def test_set_says_what_it_did_and_changes_only_that_in_the_export(ecrf):
    before = ecrf("db export a.db -f bibtex").out
    assert ecrf("db set a.db 1 volume=7 note= journal=Mills").out.splitlines() == [
        'Object 1: volume was empty, and is now "7".',
        'Object 1: note was "Lent", and is now empty.',
        'Object 1: container-title stays "Mills".',
    ]
    changed = set(before.splitlines()) ^ set(ecrf("db export a.db -f bibtex").out.splitlines())
    assert changed == {"  note = {Lent},", "  volume = {7},"}
    assert re.search(r"volume +7  \(set by you\)", ecrf("db show a.db 1 -f text").out)


def test_an_edit_outranks_later_mentions_until_it_is_undone(ecrf):
    ecrf("db set a.db 2 year=2005", "title=Ditches of the northern moors")
    Path("b.bib").write_text(BIB)
    Path("c.bib").write_text("@book{c, author = {Lind, Bo}, title = {Ditches of the northern moors}, year = 2005}")
    ecrf("db import a.db b.bib c.bib")
    [found] = ecrf("db search a.db ditches of the northern moors").rows
    assert (found["object"], len(found["mentions"]), found["record"]["issued"]) == (2, 3, {"date-parts": [[2005]]})
    assert ecrf("db set a.db 2 --undo year").out == 'Object 2: issued was "2005", and is now "2004".\n'
    assert ecrf("db set a.db 2 --undo year").failed(2, "was not set")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("1 yaer=2001", 2, "no attribute 'yaer'"),
        ("1 volume=1 doi=nonsense", 2, "'nonsense' is no doi"),
        ("1 year=20001", 2, "is no year"),
        ("1 year=banana", 2, "is no year"),
        ("1 key=LIND", 2, "object 2 has the key"),
        ("1 month=Smarch", 2, "is no month"),
        ("1 type=thing", 2, "is no type"),
        ("1 key=a,b", 2, "is no key"),
        ("1 title=Two words", 2, "quotation marks"),
        ("1 note=a note=b", 2, "given twice"),
        ("1 journal=a booktitle=b", 2, "one field"),
        ("1", 2, "give either"),
        ("9 year=2001", 1, "no object 9"),
    ],
)
def test_a_wrong_edit_changes_nothing(ecrf, arguments, status, words):
    before = record(ecrf)
    assert ecrf(f"db set a.db {arguments}").failed(status, words)
    assert record(ecrf) == before


def test_python_sets_csl_values_and_a_persons_lists():
    with Database("a.db") as db:
        assert db.set(1, {"container-title": None}, volume=7) == [
            ("container-title", "Mills", None),
            ("volume", None, "7"),
        ]
        db.set(1, author=[{"family": "Lind", "given": "Bo"}], issued={"date-parts": [[2001]]})
        assert db.get(1).edits["issued"] == {"date-parts": [[2001]]}
        db.add(header(5, [author("Ann Reed", email="old@mill.example")]))
        [person] = db.objects(kind="person")
        db.set(person.id, email="a@mill.example; b@mill.example")
        assert db.get(person.id).record["email"] == ["a@mill.example", "b@mill.example"]
        for wrong in ({}, {"author": object()}, {"title": {"a": 1}}, {"custom.et-al": "title"}):
            with pytest.raises(EcrfError):
                db.set(1, wrong)


def test_remove_says_what_it_did_and_never_reuses_an_id(ecrf):
    assert ecrf("db remove a.db 2 2").out == "Removed 1 object and 1 mention.\n"
    assert ecrf("db search a.db drainage of upland peat bogs").rows == []
    assert ecrf("db show a.db 2").failed(1, "object 2 has been removed")
    ecrf("db import a.db a.bib")
    assert [row["object"] for row in ecrf("db export a.db").rows] == [1, 3]


def test_removing_a_source_leaves_what_other_files_say(ecrf):
    Path("b.json").write_text(json.dumps([record(ecrf, 2) | {"note": "Other"}, paper(1)]))
    ecrf("db import a.db b.json")
    assert ecrf("db remove a.db --source ./a.bib").out == "Removed 1 object and 2 mentions.\n"
    assert [(row["object"], row["record"].get("note")) for row in ecrf("db export a.db").rows] == [
        (2, "Other"),
        (3, None),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [("1 9", 1, "no object 9"), ("1 --source refs.txt", 1, "nothing came from 'refs.txt'"), ("", 2, "give the ids")],
)
def test_a_wrong_removal_removes_nothing(ecrf, arguments, status, words):
    assert ecrf(f"db remove a.db {arguments}").failed(status, words)
    assert len(ecrf("db export a.db").rows) == 2


def test_a_corrected_file_mends_the_saved_object(ecrf):
    ecrf("extract citation refs.txt --db a.db --save -o checked.xml")
    checked = Path("checked.xml")
    checked.write_text(checked.read_text("utf-8").replace("<volume>12</volume>", "<edition>12</edition>"), "utf-8")
    for _ in range(2):
        saved = ecrf("extract citation checked.xml --db a.db --save").rows
        assert [row["object"] for row in saved] == [3, 4]
        assert ecrf("extract citation refs.txt --db a.db --save").status == 0
    [shown] = ecrf("db show a.db 3").rows
    assert (shown["record"].get("volume"), shown["record"]["edition"]) == (None, "12")
    assert [(each["source"], each["corrected"]) for each in shown["mentions"]] == [("refs.txt", True)]


def test_a_merge_unites_the_notes_that_were_set_and_a_split_parts_them(ecrf):
    for command in ("set a.db 1 note=One", "set a.db 2 note=Two", "merge a.db 1 2"):
        ecrf(f"db {command}")
    assert record(ecrf)["note"] == "One; Two"
    assert ecrf("db remove a.db 2").failed(1, "merged into object 1")
    ecrf("db split a.db 1 2")
    assert [record(ecrf, id_)["note"] for id_ in (1, 2)] == ["One", "Two"]


def test_corrections_reach_the_people_of_a_page_and_of_its_publications(ecrf):
    page = str(Path(__file__).parents[2] / "examples/homepage.html")
    ecrf("extract citation --db a.db --save -o papers.xml", page)
    ecrf("extract homepage -o owner.xml", page)
    Path("owner.xml").write_text(Path("owner.xml").read_text("utf-8").replace("phone>", "fax>"), "utf-8")
    text = Path("papers.xml").read_text("utf-8")
    untagged = re.sub(r"<author>([^<]*?Solvang)([^<]*Ferreiro[^<]*)</author>", r"<author>\1</author>\2", text)
    Path("papers.xml").write_text(untagged, "utf-8")

    def people():
        return {
            row["record"]["name"][0].split()[-1]: row["record"] for row in ecrf("db export a.db --kind person").rows
        }

    assert "phone" in people()["Solvang"]
    ecrf("extract homepage owner.xml --db a.db --save")
    assert people()["Solvang"].keys() & {"phone", "fax"} == {"fax"}
    before = ecrf("db stats a.db --kind person").rows[0]["mentions"]
    ecrf("extract citation papers.xml --db a.db --save")
    assert ecrf("db stats a.db --kind person").rows[0]["mentions"] < before
    Path("papers.xml").write_text(text, "utf-8")
    ecrf("extract citation papers.xml --db a.db --save")
    assert ecrf("db stats a.db --kind person").rows[0]["mentions"] == before


def test_a_key_can_be_changed_and_the_old_one_still_works(ecrf):
    assert ecrf("db set a.db 1 key=mills").out == 'Object 1: citation-key was "reed", and is now "mills".\n'
    assert re.search(r"@article\{mills,[^@]*ids = \{reed\}", ecrf("db export a.db -f bibtex").out)


@pytest.mark.parametrize("extension", ["bib", "ris", "json"])
def test_importing_an_export_again_and_again_changes_nothing(ecrf, extension):
    entry = "@book{%s, author = {Lind, Bo}, title = {Drainage of upland peat bogs}, year = 2004, %s}"
    Path("b.bib").write_text(
        entry % ("b", "note = {Read; see p. 5}, file = {:a.pdf:PDF}, keywords = {fen, bog}")
        + entry % ("c", r"note = {See \emph{this}}, file = {:b.pdf:PDF}, keywords = {bog, moor}")
    )
    ecrf("db import a.db b.bib")
    before = record(ecrf, 2)
    exports = []
    for _ in range(3):
        ecrf(f"db export a.db -o all.{extension}")
        exports.append(Path(f"all.{extension}").read_text("utf-8"))
        ecrf(f"db import a.db all.{extension}")
    assert exports[1] == exports[2]
    assert [text.count("a.pdf") for text in exports] == [1, 1, 1]
    assert [record(ecrf, 2)[key] for key in ("note", "keyword")] == [before["note"], "fen; bog; moor"]
