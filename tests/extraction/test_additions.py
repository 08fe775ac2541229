import csv
import pickle

import pytest

import ecrf
from ecrf.api.models import read_examples
from ecrf.crf.model_file import read_model, write_model

SHELVED = """\
<author>Harlan, J.</author> <title>Tidal analysis</title>. <date>1818</date>. <shelfmark>MS 41/7</shelfmark>.
<author>Quill, A.</author> <title>Notes on salt</title>. <date>1790</date>. <shelfmark>MS 3/12</shelfmark>.
<author>Marsh, Ida</author>. <title>A harbour diary</title>. <date>1902</date>. <shelfmark>Add 88/1</shelfmark>.
<author>Ray, L.</author> <title>Letters from the coast</title>. <date>1855</date>. <shelfmark>MS 207</shelfmark>.
"""
UNSEEN = "Dune, M. Sand on the move. 1893. MS 19/4."
ARTICLE = "Oake, P. (2004). Peat and its uses. Journal of Soil, 12(3), 45-67."
CORNER = ecrf.Kind(name="corner", attributes={"street": {"role": "key"}})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("additions") / "shelved.txt"
    path.write_text(SHELVED)
    return path


@pytest.fixture(scope="module")
def parser(corpus):
    return ecrf.train("citation", corpus, base="citation")


def write(folder, text):
    (folder / "corpus.txt").write_text(text, encoding="utf-8")
    return folder / "corpus.txt"


def test_a_new_label_is_learnt_and_reaches_the_record(parser, corpus):
    shipped = ecrf.load("citation")
    assert parser.labels == (*shipped.labels, "shelfmark")
    record = parser.extract(UNSEEN).record
    assert (record["custom"], record["title"]) == ({"shelfmark": "MS 19/4"}, "Sand on the move")
    assert "note" not in record
    assert parser.extract(ARTICLE).record == shipped.extract(ARTICLE).record
    assert ecrf.evaluate(parser, corpus).labels["shelfmark"].field_f1 == 1


def test_it_survives_saving_pickling_and_workers(parser, tmp_path):
    parser.save(tmp_path / "my.ecrf")
    for copy in ecrf.load(tmp_path / "my.ecrf"), pickle.loads(pickle.dumps(parser)):
        assert copy.labels == parser.labels
        assert list(copy.extract_many([UNSEEN], executor=2)) == [parser.extract(UNSEEN)]


def test_it_survives_further_training_that_adds_csl_variables(parser, tmp_path):
    tagged = (
        "<title>Salt</title>. <director>Ann Reed</director>. <Archive>Fen Record Office</Archive>, "
        "<call-number>Q/12</call-number>, <original-date>1921</original-date>."
    )
    further = ecrf.train("citation", write(tmp_path, tagged), base=parser)
    assert further.extract(UNSEEN).record["custom"] == {"shelfmark": "MS 19/4"}
    record = further.extract("Salt. Ann Reed. Fen Record Office, Q/12, 1921.").record
    assert (record["archive"], record["call-number"]) == ("Fen Record Office", "Q/12")
    assert record["director"] == [{"family": "Reed", "given": "Ann"}]
    assert record["original-date"] == {"date-parts": [[1921]]}


@pytest.mark.parametrize("name", ["out.xml", "out.jsonl"])
def test_it_survives_correction(parser, tmp_path, name):
    ecrf.write([parser.extract(UNSEEN)], tmp_path / name)
    [result] = parser.extract_file(tmp_path / name)
    assert result.corrected
    assert result.record == parser.extract(UNSEEN).record


def test_it_survives_a_database(parser, tmp_path):
    with ecrf.Database(tmp_path / "db") as database:
        [number] = database.add_many([parser.extract(UNSEEN)])
        assert database.get(number).record["custom"]["shelfmark"] == "MS 19/4"
        assert ecrf.load(parser, database=database).extract(UNSEEN).record["custom"] == {"shelfmark": "MS 19/4"}


@pytest.mark.parametrize(
    ("kind", "tagged", "path"),
    [
        ("header", "<title>On Peat</title> <author>Ann Reed</author> <grant>NX 4471</grant>", ["custom", "grant"]),
        ("homepage", "<name>Ann Reed</name>, <designation>Reader</designation>, <grant>NX 4471</grant>", ["grant", 0]),
    ],
)
def test_the_other_shipped_kinds_gain_labels(kind, tagged, path, tmp_path):
    [example] = read_examples(kind, write(tmp_path, tagged), base=kind)
    assert ecrf.train(kind, example, base=kind).extract(example.text).record[path[0]][path[1]] == "NX 4471"


def test_a_label_that_is_added_to_homepages_gets_a_column_in_an_export(tmp_path):
    tagged = "<name>Ann Reed</name>, <designation>Reader</designation>, <grant>NX 4471</grant>"
    [example] = read_examples("homepage", write(tmp_path, tagged), base="homepage")
    with ecrf.Database(tmp_path / "db") as database:
        database.add_many([ecrf.train("homepage", example, base="homepage").extract(example.text)])
        database.export(tmp_path / "people.csv", kind="person")
    [row] = csv.DictReader((tmp_path / "people.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["name"], row["grant"]) == ("Ann Reed", "NX 4471")


@pytest.mark.parametrize("is_declared", [False, True])
def test_a_users_kind_gains_an_attribute(tmp_path, is_declared):
    streets = ["Main St", "Oak Ave", "Mill Lane", "High Road"]
    base = ecrf.train(CORNER, write(tmp_path, "".join(f"At <street>{name}</street>\n" for name in streets)))
    kind = ecrf.Kind(name="corner", attributes={**CORNER.attributes, "Zone": {}}) if is_declared else CORNER
    tagged = "".join(f"At <street>{name}</street>, <Zone>{n}1</Zone>\n" for n, name in enumerate(streets, 1))
    ecrf.train(kind, write(tmp_path, tagged), base=base).save(tmp_path / "model")
    for parser in ecrf.load(tmp_path / "model"), ecrf.load(tmp_path / "model", kind=kind):
        assert parser.labels == ("street", "Zone")
        assert parser.extract("At Elm St").record == {"street": ["Elm St"]}
        with ecrf.Database(tmp_path / "db") as database:
            [number] = database.add_many([parser.extract("At Ash Ave, 77")])
            assert database.get(number).record == {"street": ["Ash Ave"], "Zone": ["77"]}


@pytest.mark.parametrize("entry", [{"added_labels": ["shelfmark", "<b>"]}, {"added_labels": 3}, {"signs": [""]}])
def test_damaged_additions_are_refused(parser, tmp_path, entry):
    parser.save(tmp_path / "my.ecrf")
    metadata, arrays = read_model(tmp_path / "my.ecrf")
    write_model(tmp_path / "my.ecrf", metadata | entry, arrays)
    with pytest.raises(ecrf.EcrfError, match="damaged"):
        ecrf.load(tmp_path / "my.ecrf")
