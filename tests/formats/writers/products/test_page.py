"""The catalogue's page, as it behaves in a browser."""

from dataclasses import replace

from ecrf.product_types import Catalogue, Offer


def list_names(page):
    return page.locator("#products tbody th").all_text_contents()


def list_headings(page):
    return page.locator("#products thead button").all_text_contents()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def test_amounts_sort_in_one_unit_and_prices_within_their_currency(open_page, kettles):
    page = open_page(kettles)
    press(page, "Weight (g)")
    assert list_names(page) == ["Dahlia", "Aster", "Birch", "Cedar"]
    press(page, "Weight (g)")
    assert list_names(page) == ["Birch", "Aster", "Dahlia", "Cedar"]
    assert page.locator("[aria-sort=descending]").text_content() == "Weight (g)"
    press(page, "Lowest price")
    assert list_names(page) == ["Birch", "Aster", "Cedar", "Dahlia"]


def test_the_search_and_the_filters_narrow_the_list(open_page, kettles):
    page = open_page(kettles)
    page.get_by_label("Weight min").press_sequentially("900")
    assert list_names(page) == ["Aster", "Birch"]
    page.get_by_label("Search").fill("GLASS emeraude")
    assert list_names(page) == ["Birch"]
    assert page.get_by_role("status").text_content().startswith("1 of 4 products")
    press(page, "Clear filters")
    page.get_by_label("Finish contains").fill("cop")
    assert list_names(page) == ["Cedar"]


def test_a_range_of_prices_needs_a_currency(open_page, kettles):
    page = open_page(kettles)
    assert page.get_by_label("Lowest price max").is_hidden()
    page.get_by_label("Currency").select_option("GBP")
    assert list_names(page) == ["Aster", "Cedar"]
    page.get_by_label("Lowest price max").fill("19")
    assert list_names(page) == ["Cedar"]


def test_ticked_products_are_compared_by_keyboard_on_a_narrow_screen(open_page, kettles):
    page = open_page(kettles, width=360)
    page.get_by_label("Tick Aster").focus()
    for key in ("Space", "Tab", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".differs th").all_text_contents() == ["≠ Lowest price", "≠ Brand", "≠ Weight"]
    assert page.locator(".comparison tbody th:visible").count() == 7
    page.get_by_label("Show only differences (3").press("Space")
    assert page.locator(".comparison tbody th:visible").count() == 3
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.ariaLabel") == "Tick Birch"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_name_opens_offers_and_disagreements(open_page, kettles):
    page = open_page(kettles)
    press(page, "Aster")
    assert page.locator(".offers td:nth-child(2)").all_text_contents() == ["100.00 EUR", "99.50 EUR", "20.00 GBP"]
    page.get_by_label("Show only disagreements (1)").press("Space")
    assert page.locator(".features tbody td:visible").all_text_contents() == [
        "900 gbut 950 g in shop3/1.html",
        "1, 2, 3",
    ]


def test_columns_can_be_added_and_a_dropped_one_filters_no_more(open_page, kettles):
    page = open_page(kettles)
    page.get_by_label("Weight min").fill("1000")
    press(page, "Columns")
    for name in ("Whistle", "Weight"):
        page.get_by_role("checkbox", name=name).press("Space")
    assert list_headings(page) == [
        *("Name", "Lowest price", "Brand", "Offers", "Key features", "Volume (l)", "Finish", "Whistle")
    ]
    assert len(list_names(page)) == 4


def test_mixed_goods_get_the_columns_of_what_is_searched_for_and_are_drawn_in_parts(open_page, make_product):
    page = open_page([make_product(n, f"kind{n % 10} {n}", features={f"Size {n % 10}": f"{n} cm"}) for n in range(150)])
    assert list_headings(page) == ["Name", "Key features"]
    assert len(list_names(page)) == 100
    press(page, "Show more (50 left)")
    assert len(list_names(page)) == 150
    page.get_by_label("Search").fill("kind7")
    assert list_headings(page)[-1] == "Size 7 (cm)"


def test_text_stays_text_and_only_web_addresses_are_links(open_page, make_product):
    text = '</script><!--<img src="x.png" onerror="console.log(1)">&amp;'
    sources = "javascript://shop.example/", "https://www.shop.example/a"
    offers = tuple(Offer(source=source, name=text, sku=text) for source in sources)
    products = [replace(make_product(n, text, features={text: text}, brand=text), offers=offers) for n in (1, 2)]
    page = open_page(products)
    assert list_names(page) == [text, text]
    page.locator("#products tbody button").first.press("Enter")
    assert page.locator(".features tbody tr").text_content() == text * 2
    assert [link.get_attribute("href") for link in page.locator("a, img").all()] == [sources[1]]


def test_an_empty_catalogue_says_so(open_page):
    assert open_page(Catalogue(products=())).get_by_role("status").text_content().strip() == "0 products."
