import pytest

import ecrf
from benchmarks.mining_scores import figures, lexicon_of, products, unpack

SHEET = [("Weight", "1.2 kg"), ("Power", "900 W"), ("Spout", "Steel"), ("Cord length", "80 cm")]
ROWS = {
    "table": "<tr><td>{}</td><td>{}</td></tr>",
    "dl": "<dt>{}</dt><dd>{}</dd>",
    "div": "<div><div>{}</div><div>{}</div></div>",
    "ul": "<li>{}: {}</li>",
}


def save(path, tag, sheet=SHEET):
    body = "".join(ROWS[tag].format(*row) for row in sheet)
    path.write_text(f"<title>Oake kettle</title><h1>Oake kettle</h1><{tag}>{body}</{tag}><p>Price: $30</p>")
    return str(path)


@pytest.mark.parametrize("tag", ROWS)
@pytest.mark.parametrize("lexicon", ["general", "weight,power", None])
def test_layouts(tmp_path, tag, lexicon):
    page = save(tmp_path / "a.html", tag)
    assert [(row.feature, row.value) for row in ecrf.mine(page, lexicon=lexicon).tuples[page]] == SHEET


def test_features_line_up_and_disagree(tmp_path):
    other = [("Weight", "1200 g"), ("Power", "700 W"), *SHEET[2:]]
    found = ecrf.mine([save(tmp_path / "a.html", "table"), save(tmp_path / "b.html", "dl", other)])
    assert [len(feature.values) for feature in found.features] == [2] * 4
    assert [feature.name for feature in found.features if feature.disagreement] == ["Power"]


def test_bad_and_repeated_pages(tmp_path):
    page, copy, empty, bare = save(tmp_path / "a", "dl"), save(tmp_path / "b", "dl"), tmp_path / "c", tmp_path / "d"
    empty.touch()
    bare.write_text("<p>...</p>")
    with pytest.warns(ecrf.EcrfWarning, match="empty"):
        found = ecrf.mine([page, copy, empty, bare])
    assert (list(found.tuples), found.duplicates) == ([page, str(bare)], {copy: page})
    assert ecrf.mine(bare).features == ()


def test_accuracy_floors(data, tmp_path):
    unpack(data, tmp_path, ["phone"])
    gold, lexicon = products(data, "dev", "phone"), lexicon_of(data, "phone")
    found = [ecrf.mine([tmp_path / page["page"] for page in one["pages"]], lexicon=lexicon) for one in gold]
    scores = figures(gold, [list(one.tuples.values()) for one in found])
    assert scores["tuples"] >= 89
    assert scores["aligned"] >= 78
    assert scores["important"] >= 72
