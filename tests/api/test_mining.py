from dataclasses import replace

import pytest

import ecrf
from ecrf.mining.graph import MiningGraph

SHEET = [("Weight", "1.2 kg"), ("Power", "900 W"), ("Spout", "Steel"), ("Cord length", "80 cm")]
ROWS = {
    "table": "<tr><td>{}</td><td>{}</td></tr>",
    "dl": "<dt>{}</dt><dd>{}</dd>",
    "div": "<div><div>{}</div><div>{}</div></div>",
    "ul": "<li>{}: {}</li>",
}


def listing(tag, sheet):
    return f"<{tag}>" + "".join(ROWS[tag].format(*row) for row in sheet) + f"</{tag}>"


def save(path, tag, sheet=SHEET, *, title="Oake kettle", above="", below=""):
    head = f"<title>{title}</title><h1>{title}</h1>"
    path.write_text(f"{head}{above}{listing(tag, sheet)}<p>Price: $30</p>{below}", encoding="utf-8")
    return str(path)


def test_bad_and_repeated_pages(tmp_path):
    page, copy, empty, bare = save(tmp_path / "a", "dl"), save(tmp_path / "b", "dl"), tmp_path / "c", tmp_path / "d"
    empty.touch()
    bare.write_text("<p>...</p>")
    with pytest.warns(ecrf.EcrfWarning, match="empty"):
        found = ecrf.mine([page, copy, empty, bare])
    assert (list(found.tuples), found.duplicates) == ([page, str(bare)], {copy: page})
    assert ecrf.mine(bare).features == ()


def test_a_page_given_twice_counts_once(tmp_path):
    page, other, copy = save(tmp_path / "a", "dl"), save(tmp_path / "b", "ul", SHEET[:3]), save(tmp_path / "c", "dl")
    once, again = ecrf.mine([page, other]), ecrf.mine([page, other, page, copy])
    assert len(once.features) == 4
    assert (again.tuples, again.features) == (once.tuples, once.features)


def test_an_unsettled_graph_warns_and_still_answers(tmp_path, monkeypatch):
    solve = MiningGraph.solve
    monkeypatch.setattr(
        MiningGraph, "solve", lambda *args, **options: replace(solve(*args, **options), converged=False)
    )
    page = save(tmp_path / "a", "table")
    with pytest.warns(ecrf.EcrfWarning, match="did not settle") as caught:
        found = ecrf.mine(page)
    assert (len(caught), found.converged, len(found.tuples[page])) == (1, False, 4)


def test_many_products_are_mined_as_each_is_alone(tmp_path):
    for name in "table", "dl", "ul":
        save(tmp_path / f"{name}.html", name)
    first, second, other = (tmp_path / f"{name}.html" for name in ("table", "dl", "ul"))
    products = [[first, second], tmp_path, first]
    with pytest.warns(ecrf.EcrfWarning) as caught:
        *mined, empty, wrong = ecrf.mine_many(iter([*products, [], None]), lexicon=["power"], background=other)
    alone = [ecrf.mine(pages, lexicon=["power"], background=other) for pages in products]
    # Only the confidences differ, since the products of one run are evidence for each other.
    assert [[(one.attribute, one.values) for one in found.features] for found in mined] == [
        [(one.attribute, one.values) for one in found.features] for found in alone
    ]
    assert [str(warning.message) for warning in caught] == [empty.failures["product 4"], wrong.failures["product 5"]]
    with pytest.raises(ecrf.EcrfError, match="use mine"):
        ecrf.mine_many(tmp_path)
