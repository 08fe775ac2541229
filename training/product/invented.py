"""Writes whole invented pages: those of products, and listings, home pages, articles, help pages and errors."""

from html import escape
from random import Random
from typing import NamedTuple

from training.product.markup import write_list, write_meta, write_page_type, write_product
from training.product.offers import OfferWriter
from training.product.shops import Shop

_SORTS = {
    **{"product": 56, "bare product": 17, "sheet of a product": 8},
    **{"listing": 12, "home": 4, "help": 6, "article": 6, "missing": 2, "cart": 2},
}


class InventedPage(NamedTuple):
    """A page, and the values of its product by label. A page without a product has none."""

    html: str
    truth: dict[str, list[str]]


def invent_page(random: Random) -> InventedPage:
    """Invent a shop, and write one of its pages."""
    shop, truth = Shop(random), dict[str, list[str]]()
    sort = random.choices(list(_SORTS), list(_SORTS.values()))[0]
    is_bare = sort != "product" and (sort.endswith("product") or shop.chance(0.25))
    if sort.endswith("product"):
        goods = shop.invent_goods()
        writer = OfferWriter(shop, goods, is_bare=is_bare, is_sheet=sort == "sheet of a product")
        body = writer.write_body() + writer.write_markup()
        title, truth, path = (
            goods.name,
            writer.truth,
            shop.coin() + random.choice(("", f"-{goods.number}", f"/{goods.sku}", f"-{goods.mpn}")),
        )
        if goods.brand and goods.brand not in title and truth["brand"] and shop.chance(0.4):
            title = random.choice(("{} {}", "{1} - {0}", "{1} | {0}")).format(goods.brand, title)
        if not is_bare:
            body = _write_crumbs(shop, goods.brand if truth["brand"] else "", goods.name) + _add_recommendations(
                shop, body
            )
    else:
        title, body = _write_other(shop, sort)
        path = "" if sort == "home" else shop.coin() + f"-{random.randint(100, 99999)}" * shop.chance(0.25)
    forms = ("{0}", "{0} | {1}", "{0} - {1}", "{0} - {1}", "{1}: {0}", "{2} {0} | {1}", "{0} - {2} - {1}")
    full_title = random.choice(forms[: 2 if is_bare else None]).format(title, shop.name, shop.write_prose(1, 3))
    head = f"<title>{escape(shop.name if shop.chance(0.04) else full_title)}</title>"
    if not is_bare:
        head += f'<link rel="canonical" href="https://{shop.host}/{path}">' * shop.chance(0.75)
        head += write_meta("og:title", random.choice((title, full_title))) * shop.chance(0.6)
        head += write_meta("og:site_name", shop.name) * shop.chance(0.5)
    if not is_bare or shop.chance(0.35):
        body = _write_header(shop) + body + _write_footer(shop)
    elif shop.chance(0.5):
        menu = " ".join(shop.link(shop.say(cue)) for cue in ("home", "total"))
        body = f"<nav>{menu}</nav>{body}<footer>© {random.randint(2009, 2029)} {escape(shop.name)}</footer>"
    language = f' lang="{shop.language}"' * shop.chance(0.7)
    return InventedPage(f'<html{language}><head><meta charset="utf-8">{head}</head><body>{body}</body></html>', truth)


def _write_header(shop: Shop) -> str:
    random = shop.random
    limit = shop.write_money(random.choice((20, 35, 50, 100)) * shop.rate)
    parts = [f"<p>{shop.say('shipping', anew=True)} {shop.say('from').lower()} {limit}</p>" * shop.chance(0.5)]
    parts.append(f"<{(tag := 'h1' if shop.chance(0.1) else 'div')}>{shop.link(shop.name)}</{tag}>")
    total = shop.write_money(random.choice((0, 0, random.uniform(5, 90))) * shop.rate)
    parts.append(f"<div>{shop.link(shop.say('total'))} {total}</div>" * shop.chance(0.4))
    entries = [shop.pick("goods").capitalize() for _ in range(random.randint(2, 12))] + [shop.say("help", anew=True)]
    if shop.chance(0.3):
        entries += [shop.say("brand"), *(shop.invent_brand() for _ in range(random.randint(2, 6)))]
    menu = shop.wrap(random.choice(("nav", "ul")), "menu", "".join(f"<li>{shop.link(entry)}</li>" for entry in entries))
    return f"<header>{''.join(parts)}{menu}</header>"


def _write_footer(shop: Shop) -> str:
    links = "".join(f"<li>{shop.link(shop.say('help', anew=True))}</li>" for _ in range(shop.random.randint(1, 8)))
    notice = f"© {shop.random.randint(2009, 2025)} {shop.name}. {shop.coin()} {shop.write_code()}"
    return f"<footer><ul>{links}</ul><p>{notice}</p></footer>"


def _write_crumbs(shop: Shop, brand: str, name: str) -> str:
    steps = [shop.say("home"), *(shop.pick("goods").capitalize() for _ in range(shop.random.randint(1, 3)))]
    steps += [brand] * (bool(brand) and shop.chance(0.2))
    tag = shop.random.choice(("li", "span"))
    crumbs = "".join(
        f"<{tag}>{shop.link(step)} › </{tag}>" for step in steps
    ) + f"<{tag}>{escape(name)}</{tag}>" * shop.chance(0.6)
    return shop.wrap("ul", "crumb", crumbs) * shop.chance(0.75)


def _add_recommendations(shop: Shop, body: str) -> str:
    for _ in range(shop.random.choice((0, 1, 1, 2))):
        title = f"<h3>{shop.say('related', anew=True)}</h3>" * shop.chance(0.85)
        block = shop.wrap("section", "related", title + _write_cards(shop, shop.random.randint(1, 8)))
        body = block + body if shop.chance(0.08) else body + block
    if shop.chance(0.3):
        remark = f"{shop.write_prose(4, 14)} {shop.write_money(shop.random.uniform(5, 99) * shop.rate)}"
        body += shop.wrap("div", "review", f"<h3>{shop.say('reviews')}</h3><p>{shop.coin().title()}</p><p>{remark}</p>")
    return body


def _write_cards(shop: Shop, count: int) -> str:
    """Write a list of other products, each with whatever the shop prints on a card."""
    listed = [shop.invent_goods() for _ in range(count)]
    has_brand, has_code, has_stock, has_button, has_price = map(shop.chance, (0.3, 0.15, 0.25, 0.4, 0.92))
    tag, cards = shop.random.choice(("div", "h2", "h3", "p")), []
    for goods in listed:
        parts = [
            shop.wrap("div", "brand", escape(goods.brand)) * has_brand,
            shop.wrap(tag, "name", shop.link(goods.name)),
        ]
        parts.append(shop.wrap("div", "code", f"{shop.say('sku')}: {goods.sku}") * has_code)
        old = shop.wrap("del", "old", shop.write_money(goods.price * 1.3)) * shop.chance(0.25)
        price = shop.wrap("span", "price", shop.write_money(goods.price, in_pieces=True))
        parts.append(shop.wrap("div", "box", f"{old} {price}") * has_price)
        parts.append(shop.wrap("div", "stock", shop.say("InStock" if shop.chance(0.7) else "OutOfStock")) * has_stock)
        cards.append(shop.wrap("li", "card", "".join(parts) + shop.wrap("button", "buy", shop.say("buy")) * has_button))
    return shop.wrap("ul", "grid", "".join(cards)) + (write_list(shop, listed) if shop.chance(0.25) else "")


def _write_other(shop: Shop, sort: str) -> tuple[str, str]:
    """Return the title and the body of a page that shows no single product."""
    random = shop.random
    prose = [f"<p>{shop.write_prose(8, 45)}.</p>" for _ in range(random.randint(1, 8))]
    if sort == "listing":
        title, body = _write_listing(shop)
    elif sort == "home":
        title = random.choice((shop.name, shop.say("home"), shop.write_prose(2, 7)))
        body = prose[0] * shop.chance(0.5) + "".join(
            f"<h2>{shop.say('related', anew=True)}</h2>{_write_cards(shop, random.randint(3, 8))}"
            for _ in range(random.randint(0, 3))
        )
    elif sort == "cart":
        goods, title = shop.invent_goods(), shop.say("total", anew=True)
        item = shop.link(goods.name) if shop.chance(0.5) else escape(goods.name)
        body = f"<p>{item}</p><p>{shop.say('total', anew=True)} {shop.write_money(goods.price)}</p>"
    elif sort == "article":
        title, body = _write_article(shop, prose)
    elif sort == "missing":
        title, body = shop.say("missing"), f"<p>{shop.write_prose(4, 14)}.</p>{shop.link(shop.say('home'))}"
        body += _write_cards(shop, 4) * shop.chance(0.3)
    else:
        title = shop.say("shipping" if shop.chance(0.15) else "help", anew=True)
        costs = (
            f"<tr><td>{shop.write_prose(1, 3)}</td><td>{shop.write_money(random.randint(3, 20) * shop.rate)}</td></tr>"
            for _ in range(3)
        )
        prose.insert(1, f"<table>{''.join(costs)}</table>" * shop.chance(0.3))
        if shop.chance(0.2):  # sizes or opening hours
            rows = (f"<tr><td>{shop.write_prose(1, 2)}</td><td>{shop.write_measure()}</td></tr>" for _ in range(4))
            prose[: random.choice((0, len(prose)))] = [f"<table>{''.join(rows)}</table>"]
        body = "".join(f"<h2>{shop.write_prose(1, 6)}</h2>" * shop.chance(0.3) + paragraph for paragraph in prose)
        body += write_page_type("FAQPage") * shop.chance(0.1)
    tag = random.choices(("h1", "h2", "div"), (80, 12, 8))[0]
    heading = shop.wrap(tag, "name", escape(title)) * (sort != "home" or not body or shop.chance(0.5))
    page_type = write_meta(
        "og:type", "article" if sort == "article" else random.choice(("website",) * 9 + ("product",))
    )
    return title, heading + body + page_type * shop.chance(0.4)


def _write_article(shop: Shop, prose: list[str]) -> tuple[str, str]:
    """Return the title and the body of an article. It may review a product, and name its price in a sentence."""
    random, goods, title = shop.random, shop.invent_goods(), shop.write_prose(3, 9)
    if shop.chance(0.65):
        form = random.choice(("{0} {1}", "{1}: {0}", "{0} {1}: {2}", "{2} {0} {1}", "{0}: {2}"))
        title = form.format(goods.name, shop.say("article", anew=True), shop.write_prose(1, 4))
        sentence = f"{shop.write_prose(1, 12)} {shop.write_money(goods.price)} {shop.write_prose(10, 25).lower()}"
        prose[random.randrange(len(prose))] = f"<p>{sentence}.</p>"
    date = f"{random.randint(1, 28)} {shop.coin()} {random.randint(2005, 2029)}"
    writer = f"{shop.say(random.choice(('by', 'article')), anew=True)} {shop.coin().title()}"
    byline = random.choice(("", date, writer, f"{writer}, {date}"))
    return title, f"<p>{byline}</p>{''.join(prose)}" + write_page_type("Article") * shop.chance(0.35)


def _write_listing(shop: Shop) -> tuple[str, str]:
    random = shop.random
    goods = shop.pick("goods").capitalize()
    form = random.choice(("{0}", "{0}", "{0} {1}", "{2}", "{2} {0}", "{3}: {0}", "{0} ({4})", "{0}, {5} & {6}"))
    others = shop.say("listing", anew=True), random.randint(5, 400), shop.pick("goods"), shop.pick("goods")
    title = form.format(goods, shop.pick("traits"), shop.invent_brand(), *others)
    body = f"<p>{shop.write_prose(8, 40)}.</p>" * shop.chance(0.35)
    if shop.chance(0.7):
        facets = [
            shop.say(cue, anew=True)
            for cue in random.sample(("listing", "listing", "brand", "price", "property", "InStock"), 4)
        ]
        rows = (
            f"<h4>{facet}</h4>"
            + "".join(
                f"<li>{shop.link(shop.coin().title())} ({random.randint(1, 60)})</li>"
                for _ in range(random.randint(0, 5))
            )
            for facet in facets
        )
        body += shop.wrap("div", "filter", "".join(rows))
    body += _write_cards(shop, random.choice((2, 3, 4, 6, 8, 12, 16, 24)))
    if shop.chance(0.08):  # so that search engines show stars for the whole category
        body += write_product(shop, {"name": title, "lowPrice": "9.99", "highPrice": "250"}, "json-ld")
    return title, body + write_page_type("CollectionPage") * shop.chance(0.12)
