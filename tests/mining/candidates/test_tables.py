import pytest

from ecrf.document.html import read_page
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.results import mine_pages
from ecrf.mining.shops import Shops, learn_shops

SHEET = [("Fabric", "Canvas"), ("Height", "95 cm")]
ROWS = {
    "table": "<tr><th>{}</th><td>{}</td></tr>",
    "dl": "<dt>{}</dt><dd>{}</dd>",
    "ul": "<li><b>{}:</b> {}</li>",
}
STARS = [(f"{level} stars", f"{count}") for level, count in zip(range(5, 0, -1), (9, 14, 3, 0, 2), strict=True)]
LEVELS = [("Superb", "48"), ("Very good", "7"), ("Fair", "9"), ("Poor", "0"), ("Awful", "3")]
ASPECTS = [("Comfort", "4.4"), ("Build", "3.9"), ("Looks", "4.7")]
POSTAGE = [("Standard", "$4.00"), ("Express", "$9.00"), ("Overnight", "$19.00"), ("Abroad", "$25.00")]
PORTS = [("USB", "6"), ("HDMI", "3"), ("VGA", "1"), ("Audio", "1"), ("DVI", "0")]


def listing(rows, tag="table"):
    return f"<{tag}>" + "".join(ROWS[tag].format(*row) for row in rows) + f"</{tag}>"


def prepare(body, title="Tarn deckchair"):
    return prepare_page(
        read_page(f"<title>{title}</title><h1>{title}</h1><p>$30</p><button>Buy</button>{body}".encode())
    )


def mine_tuples(body, shops=None):
    page = prepare(body)
    return [(row.feature, row.value) for row in mine_pages([page], (), shops or Shops()).tuples[page.source]]


@pytest.mark.parametrize("tag", ROWS)
@pytest.mark.parametrize(
    ("heading", "rows"),
    [("", STARS), ("", LEVELS), ("<h2>Produktbewertungen</h2>", ASPECTS), ("<h2>Postage</h2>", POSTAGE)],
    ids=["stars", "levels", "aspects", "postage"],
)
def test_another_table_costs_only_its_own_rows(tag, heading, rows):
    sheet, other = listing(SHEET, tag), heading + listing(rows, tag)
    assert mine_tuples(sheet + other) == SHEET
    assert mine_tuples(f"{other}<h2>Details</h2>{sheet}") == SHEET


@pytest.mark.parametrize("rows", [STARS, LEVELS])
def test_ratings_may_share_a_table_with_the_sheet(rows):
    assert mine_tuples(listing([*SHEET, ("Legs", "4"), *rows])) == [*SHEET, ("Legs", "4")]


@pytest.mark.parametrize(
    "ratings",
    [
        "<ul>" + "".join(f"<li>{name} ({count})</li>" for name, count in LEVELS) + "</ul>",
        listing([*LEVELS, ("Total", "67")]),
        listing(
            [("Five stars", "9"), ("Four stars", "4"), ("Three stars", "6"), ("Two stars", "0"), ("One star", "1")]
        ),
        listing(STARS) + listing(ASPECTS),
    ],
    ids=["bullets", "total", "spelt", "aspects"],
)
def test_other_forms_of_ratings(ratings):
    assert mine_tuples(listing(SHEET) + ratings) == SHEET


def test_a_term_may_have_several_definitions():
    body = "<dl><dt>Colours</dt><dd>Red</dd><dd>Blue</dd><dt>Legs</dt><dd>4</dd></dl>"
    assert mine_tuples(body) == [("Colours", "Red; Blue"), ("Legs", "4")]


def test_ratings_teach_a_crawl_nothing_against_the_sheet():
    bodies = [listing([("Fabric", f"Weave {name}"), ("Height", "1 m")]) + listing(STARS) for name in "abcdef"]
    summaries = [(number, prepare(body, f"Chair {number}").summary) for number, body in enumerate(bodies)]
    assert mine_tuples(listing(SHEET) + listing(STARS), learn_shops(summaries, ())) == SHEET


@pytest.mark.parametrize("heading", ["", "<h2>Ports</h2>", "<h2>Operating panel</h2>", "<h2>Connector ratings</h2>"])
def test_a_table_of_small_counts_stays(heading):
    assert mine_tuples(listing(SHEET) + heading + listing(PORTS)) == SHEET + PORTS


@pytest.mark.parametrize(
    "row",
    [
        ("Energy rating", "3.5 stars"),
        ("Safety rating", "5/5"),
        ("Freezer compartment", "4 stars"),
        ("Tog rating", "10.5"),
        ("Grade", "Select"),
        ("Mode", "Select focus point"),
    ],
)
def test_rows_that_resemble_ratings_or_prompts_stay(row):
    assert mine_tuples(listing([*SHEET, row])) == [*SHEET, row]


@pytest.mark.parametrize(
    "row",
    [
        ("Overall rating", "4 stars"),
        ("Bewertung", "4,5 von 5"),
        ("Comfort rating", "4.5 out of 5"),
        ("Colour", "Select"),
        ("Frame", "-- Choose an option --"),
        ("Frame", "Please select a frame"),
        ("Größe", "Bitte Größe wählen"),
        ("色", "選択してください"),
        ("Care", "See description"),
        ("Ends in", "2d 5h 40m 3s"),
    ],
)
@pytest.mark.parametrize("tag", ["table", "ul"])
def test_opinions_and_prompts_in_a_sheet_stay_out(row, tag):
    sheet = [*SHEET, ("Width", "60 cm"), ("Folding", "Yes")]
    assert mine_tuples(listing([*sheet, row], tag)) == sheet


def test_signs_tell_rows_apart():
    rows = [("DAB", "Yes"), ("DAB+", "Yes"), ("Class", "A+"), ("Class", "A++"), ("Limit", "-5 °C"), ("Limit", "5 °C")]
    assert mine_tuples(listing(rows)) == rows


@pytest.mark.parametrize("tag", ROWS)
@pytest.mark.parametrize(
    ("heading", "word"),
    [
        ("<h3>Packaging</h3>", "Packaging "),
        ("<button>Parcel details</button><p>Tarn</p>", "Parcel "),
        ("<h3>Verpackungsmaße</h3>", "Verpackung "),
        ("<h3>Size and packaging</h3>", ""),
        ("<p><b>Free shipping</b></p>", ""),
    ],
)
def test_a_parcel_s_measurements_are_named_so(tag, heading, word):
    parcel = [("Length", "120 cm"), ("Weight", "4 kg"), ("Width", "12 cm")]
    own = [*SHEET, ("Depth", "70 cm")]
    found = mine_tuples(f"{heading}{listing(parcel, tag)}<h3>The chair</h3>{listing(own, tag)}")
    assert found == [(word + name, value) for name, value in parcel] + own


def test_a_row_about_packaging_is_no_heading():
    rows = [("Packaging", "Gift box"), ("Weight", "4 kg"), *SHEET]
    assert mine_tuples(listing(rows)) == rows
