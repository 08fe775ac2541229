import pickle
from dataclasses import replace

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.candidates.sources import TemplateIndex
from ecrf.mining.results import mine_pages
from ecrf.mining.shops import Shops, learn_shops

ABOUT = [("Founded", "1987"), ("Branches", "14"), ("Head office", "Leeds"), ("Staff", "230")]
NAMES = ["Loom", "Weave", "Pile", "Knots", "Fringe", "Backing"]


def sheet(number, names=NAMES):
    return [(name, f"{name[0]}{number + index}") for index, name in enumerate(names)]


def table(rows):
    return "<table>" + "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows) + "</table>"


def terms(rows):
    return "<section><dl>" + "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in rows) + "</dl></section>"


def grid(rows):
    return "<div>" + "".join(f"<div><div>{name}</div><div>{value}</div></div>" for name, value in rows) + "</div>"


def prepare(title, body):
    return prepare_page(read_page(f"<title>{title}</title><h1>{title}</h1>{body}".encode()))


def learn(pages, products=None, names=()):
    return learn_shops(zip(products or range(len(pages)), (page.summary for page in pages), strict=True), (), names)


def mine_tuples(page, shops):
    return [(row.feature, row.value) for row in mine_pages([page], (), shops).tuples[page.source]]


def test_other_products_are_background_but_a_products_own_pages_are_not():
    pages = [prepare(f"Rug {n}", table(sheet(n)) + terms(ABOUT)) for n in range(4)]
    assert mine_tuples(pages[0], learn(pages)) == sheet(0)
    assert mine_tuples(pages[0], learn(pages, [0, -1, -1, -1])) == sheet(0)
    assert mine_tuples(pages[0], learn(pages, [7] * 4)) == sheet(0) + ABOUT


def test_variants_keep_the_data_sheet_that_they_share():
    pages = [prepare(f"Oake wool rug Tarn, {colour}", table(sheet(0))) for colour in ("red", "blue", "grey", "white")]
    assert mine_tuples(pages[0], learn(pages)) == sheet(0)


def test_a_value_that_all_products_share_stays_in_a_sheet_that_varies():
    pages = [prepare(f"Rug {n}", table([("Maker", "Oake"), *sheet(n)])) for n in range(6)]
    assert ("Maker", "Oake") in mine_tuples(pages[0], learn(pages))


def test_a_template_is_learnt_from_the_shops_other_pages():
    others = [prepare(f"Rug {n}", grid(sheet(n)) + "<p>Made by hand</p>") for n in range(5)]
    lone = prepare("Mat", grid([("Edge", "Bound")]) + "<p>Made by hand</p>")
    assert mine_tuples(lone, Shops()) == []
    assert mine_tuples(lone, learn([lone, *others])) == [("Edge", "Bound")]


def test_names_that_recur_or_are_stored_become_the_lexicon():
    lone = prepare("Mat", "<article><p><b>Weave</b> Flat</p></article>")
    others = [prepare(f"Rug {n}", table(sheet(n))) for n in range(2)]
    assert mine_tuples(lone, Shops()) == mine_tuples(lone, learn([lone, others[0]])) == []
    assert mine_tuples(lone, learn([lone, *others])) == [("Weave", "Flat")]
    assert mine_tuples(lone, learn([lone], names=["weaves"])) == [("Weave", "Flat")]


def test_a_word_of_several_names_is_a_seed_in_titles():
    assert learn([], names=["Pile height", "Type of pile", "Pile weight", "Knots"]).words == {"pile"}


def test_what_is_learnt_does_not_grow_with_the_pages_or_with_lone_templates():
    summaries = [prepare(f"Rug {n}", table(sheet(n)) + terms(ABOUT)).summary for n in range(40)]
    sketches = np.random.default_rng(0).integers(0, 1 << 16, (200, len(summaries[0].sketch)), np.uint16)
    lone = [replace(summaries[0], sketch=sketch) for sketch in sketches]
    few, many = (learn_shops(enumerate(pages), ()) for pages in (summaries[:5], summaries + lone))
    assert len(many.templates) == 1
    assert len(pickle.dumps(many)) < 1.5 * len(pickle.dumps(few))


def test_templates_that_share_a_band_are_still_told_apart():
    random, index = np.random.default_rng(0), TemplateIndex()
    sketches = random.integers(0, 1 << 16, (100, 128), np.uint16)
    sketches[:, :16] = 0
    assert [index.add(sketch) for sketch in sketches] == list(range(100))
    changed = np.where(random.random(sketches.shape) < 0.3, 1, sketches).astype(np.uint16)
    assert [index.find(sketch) for sketch in changed] == list(range(100))


def test_a_prepared_page_is_mined_alike_after_pickling():
    page = prepare("Rug, 120 cm", table(sheet(0)))
    assert page.summary.pairs == sheet(0)
    assert mine_pages([pickle.loads(pickle.dumps(page))], (), Shops()) == mine_pages([page], (), Shops())
