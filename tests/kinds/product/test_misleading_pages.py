"""Pages that are easily misread: very small ones, those whose markup is wrong, and articles about a product."""

import json

import pytest

from ecrf.document.html import read_page
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.choice import PAGE, compute_probabilities, load_weights
from ecrf.kinds.product.reading import read_product
from ecrf.kinds.registry import load_shipped_model
from training.product.choosing import gather_findings

LAMP = "Brass floor lamp Orla"
BUY = '<p class="price">£64.00</p><button>Add to basket</button>'
ROW_FORMS = ("<table>|<tr><th>{}<td>{}|</table>", "<dl>|<dt>{}<dd>{}|</dl>", "<ul>|<li>{}: {}|</ul>")


def make_page(name, body, /, **markup):
    head = f'<script type="application/ld+json">{json.dumps({"@type": "Product", **markup})}</script>' * bool(markup)
    menu = '<nav><a href="/">Start</a> <a href="/b">Bag</a></nav>'
    html = f'<meta charset="utf-8"><title>{name} - Corvid</title>{head}{menu}<h1>{name}</h1>{body}<footer>© Corvid'
    return read_page(html.encode())


def write_rows(rows, form=ROW_FORMS[0]):
    opening, row, closing = form.split("|")
    return opening + "".join(row.format(*pair.split("=")) for pair in rows.split("|")) + closing


def rate_page(page):
    (found,) = gather_findings(load_shipped_model("product"), [build_block(page)])
    return compute_probabilities([found.page_evidence], load_weights()[PAGE])[0]


@pytest.mark.parametrize("name", ["Ulysses", "Us", "Rug", "2666", "451", "OATS", "Стул"])
def test_one_word_or_number_is_a_name(name):
    page = make_page(name, BUY + write_rows("Origin=Wales|Year=2019"))
    assert read_product(page) == {"name": name, "price": "64.00", "currency": "GBP"}
    assert rate_page(page) > 0.9


@pytest.mark.parametrize("form", ROW_FORMS)
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Stool", "Seat=Ash|Legs=Three|Finish=Oiled"),
        ("Hobel", "Eisen=48 mm|Sohle=Buche|Winkel=45°"),
        ("Czajnik", "Grzałka=płaska|Filtr=tak|Przewód=75 cm"),
        ("Kikapu", "Nyenzo=Mkonge|Rangi=Kahawia|Upana=30 cm"),
        ("Дрель", "Патрон=13 мм|Реверс=есть|Обороты=2800"),
        ("土鍋", "産地=三重県|直径=24 cm|直火=可"),
        ("พัดลม", "ใบพัด=16 นิ้ว|ระดับ=3|มอเตอร์=ทองแดง"),
    ],
)
def test_a_heading_and_a_table_are_clearly_a_product(name, rows, form):
    page = make_page(name, write_rows(rows, form))
    assert read_product(page).get("name") == name
    assert rate_page(page) > 0.6


@pytest.mark.parametrize("marked", [6400, "6400.00", "79.00", "53.33"])
def test_a_price_in_cents_or_a_stale_one_gives_way_to_the_printed_one(marked):
    assert read_product(make_page(LAMP, BUY, name=LAMP, offers={"price": marked}))["price"] == "64.00"


def test_stale_stock_gives_way_to_a_notice_in_place_of_the_button():
    offers = {"price": 64, "availability": "InStock"}
    page = make_page(LAMP, "<p>£64.00</p><p>Sold out</p><button>Email me</button>", name=LAMP, offers=offers)
    assert read_product(page)["availability"] == "OutOfStock"


@pytest.mark.parametrize("other", ["Tessel wool blanket", "Tessel desk fan Orla 30 cm"])
def test_the_markup_of_another_product_gives_nothing(other):
    codes = {"sku": "TB-118", "mpn": "W118", "gtin13": "5012345678900"}
    page = make_page(LAMP, BUY, name=other, brand="Tessel", offers={"price": 35}, **codes)
    assert read_product(page) == {"name": LAMP, "price": "64.00", "currency": "GBP"}


def test_markup_under_a_translated_name_still_gives_its_codes():
    offer = read_product(make_page(LAMP, BUY, name="Stehleuchte Messing", sku="SL-4410", offers={"price": 64}))
    assert (offer["name"], offer["sku"]) == (LAMP, "SL-4410")


@pytest.mark.parametrize("dummy", ["000", "00000000", "0000-0000", "9999999999999", "XXXX", "Not applicable"])
def test_a_dummy_is_no_code(dummy):
    page = make_page(LAMP, f"{BUY}<p>Item no.: {dummy}</p>", name=LAMP, sku=dummy, mpn=dummy, gtin13=dummy)
    assert read_product(page).keys() == {"name", "price", "currency"}


@pytest.mark.parametrize("badge", ["NEW!", "SALE"])
def test_a_badge_before_the_name_is_no_brand(badge):
    assert read_product(make_page(f"{badge} Halvard HV-20 pressure washer", BUY)).get("brand", "Halvard") == "Halvard"


def test_a_heading_that_is_cut_short_beats_a_similar_products_whole_name():
    name = "Halvard {} pressure washer with patio brush, 8 m hose, 140 bar, foam lance and two nozzles, yellow"
    own, other = name.format("HV-20"), name.format("HV-35")
    filler = "<p>Washes paths and cars.</p>" * 40
    html = f'<title>{own}</title><h5><a href="/20">{own[:48]}...</a></h5>{BUY}{filler}<a href="/35">{other}</a><p>£99'
    offer = read_product(read_page(f'<meta charset="utf-8">{html}'.encode()))
    assert ("HV-20" in offer["name"], offer["price"]) == (True, "64.00")


@pytest.mark.parametrize(
    ("title", "byline", "text"),
    [
        ("Halvard HV-20 review", "", "It costs £64.00 in most shops, and it cleaned our whole yard in under an hour."),
        ("A month with the Halvard HV-20", "By Ruth Okafor",
         "We paid £64 for ours and have not regretted it once since the day it came."),
        ("Halvard HV-20 im Test", "12. März 2024",
         "Für 64,00 € bekommt man ein Gerät, das uns auch nach vielen Wochen noch gefällt."),
    ],
)  # fmt: skip
def test_an_article_about_a_product_is_none(title, byline, text):
    assert read_product(make_page(title, f"<p>{byline}</p><p>{text}</p>")) == {}


def test_a_basket_is_no_product():
    assert read_product(make_page("Shopping cart", f"<p>{LAMP}</p><p>Subtotal £64.00</p><button>Pay</button>")) == {}


def test_a_category_of_two_is_no_product():
    card = '<div><a href="/{0}"><h3>Lamp {0}</h3></a><p>£64.00</p><button>Add to basket</button></div>'
    assert read_product(make_page("Lamps", card.format("Orla") + card.format("Nessa"))) == {}
