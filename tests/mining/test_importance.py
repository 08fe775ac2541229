import pytest

import ecrf
from benchmarks.accuracy.importance import score_importance
from ecrf.mining.candidates.cues import prior_weights
from training.mining.importance import observe_invented
from training.mining.invented.products import invent_products

BOOK = [
    ("Publisher", "Harrow Press"),
    ("Pages", "312"),
    ("Author", "Jane Roe"),
    ("Language", "English"),
    ("Format", "Paperback"),
    ("Weight", "340 g"),
    ("ISBN", "9780000000002"),
]
OFFER = "<p>£8.99</p><button>Add to basket</button><p>A long walk along the coast changes two sisters' lives.</p>"
ROWS = {"table": "<tr><th>{}</th><td>{}</td></tr>", "dl": "<dt>{}</dt><dd>{}</dd>"}


def save(path, title, top, sheet, tag="table"):
    rows = "".join(ROWS[tag].format(*row) for row in sheet)
    body = f"<h1>{title}</h1>{top}{OFFER}<h2>Details</h2><{tag}>{rows}</{tag}>"
    path.write_text(f"<meta charset='utf-8'><title>{title}</title>{body}", encoding="utf-8")
    return path


def find_reasons(*pages):
    return {feature.name: feature.reason for feature in ecrf.mine(pages).features if feature.important}


@pytest.mark.parametrize(
    "top",
    [
        "<p>by Jane Roe</p><p>Paperback</p>",
        "<div>by <a href='/roe'>Jane Roe</a> (Author)</div><span>Paperback</span>",
        "<h2>Jane Roe | Paperback</h2>",
    ],
)
def test_a_row_that_a_byline_repeats_is_important(tmp_path, top):
    found = find_reasons(save(tmp_path / "a.html", "The Salt Road", top, BOOK))
    assert found == {"Author": "by the title", "Format": "by the title"}


def test_a_page_that_makes_nothing_prominent_has_no_important_feature(tmp_path):
    assert find_reasons(save(tmp_path / "a.html", "The Salt Road", "", BOOK)) == {}


def test_reasons_count_the_pages(tmp_path):
    first = save(tmp_path / "a.html", "The Salt Road (Paperback)", "<p>by Jane Roe</p>", BOOK)
    second = save(tmp_path / "b.html", "The Salt Road", "<p>Jane Roe</p>", BOOK[1:], "dl")
    assert find_reasons(first, second) == {
        "Author": "by the title on 2 pages; stated on 2 of 2 pages",
        "Format": "in the title on 1 page; stated on 2 of 2 pages",
    }


def test_one_shops_byline_marks_the_row_of_another(tmp_path):
    first = save(tmp_path / "a.html", "The Salt Road", "<p>Jane Roe</p>", BOOK[:2] + BOOK[3:])
    second = save(tmp_path / "b.html", "The Salt Road", "", BOOK, "dl")
    assert find_reasons(first, second)["Author"].startswith("in or by the title of another page")


@pytest.mark.parametrize(
    ("title", "sheet", "wanted"),
    [
        ("Orla Tern jacket, waterproof", [("Lining", "Mesh"), ("Hood", "Yes"), ("Waterproof", "Yes")], "Waterproof"),
        ("Стол Орла Терн, дуб", [("Страна", "Латвия"), ("Ножки", "сталь"), ("Материал", "дуб")], "Материал"),
        ("山田牌無線電熱水壺 不鏽鋼內膽", [("產地", "台灣"), ("保固", "一年"), ("材質", "不鏽鋼")], "材質"),
    ],
)
def test_a_row_that_the_title_repeats_is_important(tmp_path, title, sheet, wanted):
    found = find_reasons(save(tmp_path / "a.html", title, "", [*sheet, ("EAN", "4000000000006")]))
    assert found.pop(wanted) == "in the title"
    assert not found.keys() & dict(sheet).keys()


def test_the_products_own_name_and_code_are_not_important(tmp_path):
    sheet = [("Brand", "Orla"), ("Sole", "Cork"), ("Part number", "OT-4410"), ("Upper", "Suede"), ("Pairs", "2")]
    found = find_reasons(save(tmp_path / "a.html", "Orla Tern 2 sandals, suede - OT-4410", "", sheet))
    assert found.keys() & dict(sheet).keys() == {"Upper"}


def test_a_title_states_only_one_of_two_rows_with_equal_values(tmp_path):
    sheet = [("Digital zoom", "4x"), ("Optical zoom", "4x"), ("Weight", "210 g"), ("Battery", "AA")]
    assert find_reasons(save(tmp_path / "a.html", "Orla K2 camera, 4x optical zoom", "", sheet)).keys() == {
        "Optical zoom"
    }


def test_a_short_list_that_the_data_sheet_restates_is_important(tmp_path):
    top = "<ul>" + "".join(f"<li>{name}: {value}</li>" for name, value in BOOK[1:4]) + "</ul>"
    found = find_reasons(
        save(tmp_path / "a.html", "The Salt Road", "<p>£8.99</p><p>In stock</p><p>Share</p>" + top, BOOK)
    )
    assert found == dict.fromkeys(["Pages", "Author", "Language"], "in the highlights")


def test_accuracy_floor_on_unseen_kinds_languages_and_templates():
    observed = observe_invented(invent_products("unseen", 40, seed=3), prior_weights())
    assert score_importance(observed, prior_weights())["important"] >= 82
