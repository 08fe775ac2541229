import io

import ecrf
from ecrf.formats.writers import terminal


def write_text(products, **options):
    ecrf.write(products, stream := io.StringIO(), format="text", **options)
    return stream.getvalue()


def test_a_product_shows_its_offers_marks_and_disagreements(kettles):
    assert [" ".join(line.split()) for line in write_text(kettles[0]).splitlines()] == [
        *("product 1 Aster", "brand Norvik", "offers 100.00 EUR, crawl/shop1/1.html", "99.50 EUR, crawl/shop2/1.html"),
        *("20.00 GBP, crawl/shop3/1.html", "Weight *! 900 g (but 950 g in crawl/shop3/1.html)", "Volume 1.5 l"),
        *("Finish Steel; Glass", "", "* important ! the pages disagree"),
    ]


def test_only_a_terminal_gets_a_brief_list_and_it_says_so(monkeypatch, make_product):
    product = make_product(1, "\x1b[2J", features={f"Part {number}": "tin\x07" for number in range(20)})
    assert write_text(product).count("tin") == 20
    monkeypatch.setattr(terminal, "detect_screen", lambda stream: terminal.Screen(coloured=False, width=80))
    brief = write_text(product)
    assert brief.count("tin") == 8
    assert "and 12 more features" in brief
    assert brief.replace("\n", "").isprintable()
    assert write_text(product, details=True).count("tin") == 20
