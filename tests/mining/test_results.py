import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecrf
from benchmarks.accuracy.products import compute_scores
from training.mining.gold import lexicon_path, read_products, unpack_pages

SHEET = [("Weight", "1.2 kg"), ("Power", "900 W"), ("Spout", "Steel"), ("Cord length", "80 cm")]
ROWS = {
    "table": "<tr><td>{}</td><td>{}</td></tr>",
    "dl": "<dt>{}</dt><dd>{}</dd>",
    "div": "<div><div>{}</div><div>{}</div></div>",
    "ul": "<li>{}: {}</li>",
}


def listing(tag, sheet):
    return f"<{tag}>" + "".join(ROWS[tag].format(*row) for row in sheet) + f"</{tag}>"


def bullets(items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def save(path, tag, sheet=SHEET, *, title="Oake kettle", above="", below=""):
    head = f"<title>{title}</title><h1>{title}</h1>"
    path.write_text(f"{head}{above}{listing(tag, sheet)}<p>Price: $30</p>{below}", encoding="utf-8")
    return str(path)


def mine_tuples(page, **options):
    return [(row.feature, row.value) for row in ecrf.mine(page, **options).tuples[page]]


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


def test_background_removes_what_the_shop_prints_everywhere(tmp_path):
    shop = [("Founded", "1987"), ("Branches", "14"), ("Head office", "Leeds"), ("Staff", "230")]
    below = f"<section>{listing('dl', shop)}</section>"
    page = save(tmp_path / "a", "table", below=below)
    sheets = [[("Weight", f"{n} kg"), ("Power", f"{n}00 W"), ("Slots", f"{n}")] for n in (2, 3, 4)]
    others = [save(tmp_path / str(n), "table", s, title=f"Toaster {n}", below=below) for n, s in enumerate(sheets)]
    assert mine_tuples(page) == SHEET + shop
    assert mine_tuples(page, background=others) == SHEET


def test_importance_where_titles_state_no_feature(tmp_path):
    top = bullets(["Power 900 W", "Weight 1.2 kg"])
    pages = [
        save(tmp_path / "a", "table", above=top),
        save(tmp_path / "b", "dl", [*SHEET[:2], ("Lid", "Hinged"), ("Base", "Round")], above=top),
    ]
    found = ecrf.mine(pages, lexicon="weight,power")
    assert {feature.name for feature in found.features if feature.important} == {"Weight", "Power"}


@pytest.mark.parametrize(
    "rows",
    [
        [(f"{n} Sterne", f"{n * 7}") for n in (5, 4, 3, 2, 1)],
        [("Kiváló", "120"), ("Jó", "31"), ("Közepes", "8"), ("Gyenge", "5"), ("Rossz", "14")],
        [("Kontakt", "+49 30 5550 1234"), ("Filiale", "030 55501299")],
        [("S", "92"), ("M", "96"), ("L", "100"), ("XL", "104")],
        [("Ended", "28 Nov, 2020 14:06:11 GMT")],
    ],
    ids=["stars", "ratings", "telephones", "sizes", "moment"],
)
def test_other_tables_stay_out(tmp_path, rows):
    assert mine_tuples(save(tmp_path / "a", "dl", below=listing("table", rows))) == SHEET


def test_a_row_of_buttons_is_no_tuple(tmp_path):
    sheet = [*SHEET, ("<button>Show more</button>", "<button>Print</button>")]
    assert mine_tuples(save(tmp_path / "a", "table", sheet)) == SHEET


def test_the_title_is_no_name_even_in_the_data_sheet(tmp_path):
    page = tmp_path / "a.html"
    page.write_text("<title>Oake kettle</title>" + listing("table", [("Oake kettle", "K2"), *SHEET]), encoding="utf-8")
    assert mine_tuples(str(page)) == SHEET


def test_the_end_of_one_section_does_not_name_the_start_of_the_next(tmp_path):
    below = "<div><p>Boils fast</p><p>Choose a colour:</p></div><div><p>About Oake</p><p>Leeds</p></div>"
    assert mine_tuples(save(tmp_path / "a", "table", below=below), lexicon="general") == SHEET


def test_background_removes_the_shops_own_selling_points(tmp_path):
    items = ["Family business", "Friendly expert advice", "Open every Sunday", "Free gift wrapping"]
    footer = "<footer><h2>Oake</h2><p>Leeds</p><address>1 High Street</address></footer>"
    shop = {"above": f"<section>{bullets(items)}</section>", "below": footer}
    page = save(tmp_path / "a", "table", **shop)
    sheets = [[("Weight", f"{n} kg"), ("Power", f"{n}00 W"), ("Slots", f"{n}")] for n in (2, 3, 4)]
    others = [save(tmp_path / str(n), "table", s, title=f"Toaster {n}", **shop) for n, s in enumerate(sheets)]
    assert mine_tuples(page) == [(None, item) for item in items] + SHEET
    assert mine_tuples(page, background=others) == SHEET


def test_a_bold_value_is_more_important(tmp_path):
    def importance_of_power(value):
        sheet = [SHEET[0], ("Power", value), *SHEET[2:]]
        features = ecrf.mine([save(tmp_path / tag, tag, sheet) for tag in ("table", "dl")], lexicon="general").features
        return next(feature.importance for feature in features if feature.name == "Power")

    assert importance_of_power("<b>900 W</b>") > importance_of_power("900 W") + 0.1


def test_highlights_need_no_number_or_seed(tmp_path):
    items = ["Puff sleeves", "Buttons at front", "No inner lining", "Do not bleach"]
    found = mine_tuples(save(tmp_path / "a", "table", above=bullets(items)))
    assert found == [(None, item) for item in items] + SHEET


def test_a_short_bullet_that_ends_in_an_amount_is_named(tmp_path):
    items = ["Cord length 80 cm", "Boils at 100 °C", "Brushed steel body"]
    found = mine_tuples(save(tmp_path / "a", "table", SHEET[:3], above=bullets(items)))
    assert found[:3] == [("Cord length", "80 cm"), (None, items[1]), (None, items[2])]


@pytest.mark.parametrize("sizes", [["XS", "S", "M", "L"], ["50 ml", "100 ml", "200 ml"]])
def test_the_sizes_on_offer_are_no_tuples(tmp_path, sizes):
    assert mine_tuples(save(tmp_path / "a", "table", above=bullets(sizes))) == SHEET


def test_the_contents_of_the_box_are_one_tuple(tmp_path):
    below = f"<div><h2>Mukana</h2>{bullets(['1 x kettle', '1 x base', '2 x filter'])}</div>"
    assert mine_tuples(save(tmp_path / "a", "table", below=below))[4:] == [
        ("Mukana", "1 x kettle; 1 x base; 2 x filter")
    ]


def test_rows_whose_elements_run_together_are_split(tmp_path):
    page = tmp_path / "a.html"
    page.write_text("<h1>Oake kettle</h1><p>" + "".join(f"<span>{name}: {value}</span>" for name, value in SHEET))
    assert mine_tuples(str(page)) == SHEET


def test_features_that_a_page_contrasts_stay_apart(tmp_path):
    sheet = [("Rear camera", "13 MP"), ("Front camera", "8 MP"), *SHEET]
    pages = [save(tmp_path / tag, tag, sheet, title=f"Oake {tag} phone, camera 13 MP") for tag in ("table", "dl")]
    names = [feature.name for feature in ecrf.mine(pages, lexicon="camera").features]
    assert {"Rear camera", "Front camera"} <= set(names)


def test_a_feature_takes_its_name_from_the_data_sheet(tmp_path):
    pages = [
        save(
            tmp_path / str(n),
            "table",
            [("Optical zoom", "5x")] * (n == 0) + SHEET,
            title="K2, 5x optical zoom",
            below=f"<p>Shop {n}",
        )
        for n in range(5)
    ]
    zooms = [one for one in ecrf.mine(pages, lexicon="camera").features if "zoom" in (one.name or "")]
    assert [(one.name, len(one.values)) for one in zooms] == [("Optical zoom", 5)]


WORDS = st.lists(st.sampled_from(["Weight", "5", "kg", "x", "no", ":", "1,2", "•", "重量", "(", "!"]), max_size=5).map(
    " ".join
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(list(ROWS)), st.lists(st.tuples(WORDS, WORDS), max_size=6), st.lists(WORDS, max_size=5))
def test_every_tuple_is_the_pages_own_and_has_its_feature(tmp_path_factory, tag, sheet, items):
    path = tmp_path_factory.mktemp("page") / "a.html"
    page = save(path, tag, sheet + SHEET, above=bullets(items))
    found, text = ecrf.mine(page, lexicon="weight"), path.read_text(encoding="utf-8")
    features = {feature.attribute: feature for feature in found.features}
    assert len(features) == len(found.features)
    for row in found.tuples[page]:
        assert all(word.strip(";:") in text for word in f"{row.feature or ''} {row.value}".split())
        assert row.value in features[row.attribute].values[page]
        assert 0.5 <= row.confidence <= 1


def test_pages_without_a_product(data, tmp_path):
    unpack_pages(data, tmp_path, ["nonproduct"])
    counts = [
        len(mine_tuples(str(page), lexicon=lexicon_path(data, "phone"))) for page in tmp_path.glob("nonproduct/*/*")
    ]
    assert len(counts) == 9
    assert max(counts) <= 2


def test_accuracy_floors(data, tmp_path):
    unpack_pages(data, tmp_path, ["phone"])
    gold, lexicon = read_products(data, "dev", "phone"), lexicon_path(data, "phone")
    found = [ecrf.mine([tmp_path / page["page"] for page in one["pages"]], lexicon=lexicon) for one in gold]
    scores = compute_scores(gold, [list(one.tuples.values()) for one in found])
    assert scores["tuples"] >= 95
    assert scores["aligned"] >= 78
    assert scores["important"] >= 72
