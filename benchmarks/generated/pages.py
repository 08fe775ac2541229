"""Invented web pages: researchers' homepages, and shops' pages of one product or of many."""

from html import escape
from pathlib import Path
from random import Random

from benchmarks.generated.papers import invent_records
from benchmarks.generated.words import Zipf, draw_sentence, invent_words, vocabulary
from training.homepage.facts import FACULTY_POSTS, SUBJECTS, FactInventor

_STYLE = "<style>body { font: 15px sans-serif } h1 { font-size: 2em } .name { font-weight: bold }</style>"
_SHEETS = (
    ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("<ul>{}</ul>", "<li><b>{}:</b> {}</li>"),
    ("<div>{}</div>", '<div><div class="name">{}</div><div>{}</div></div>'),
)
_FEATURES = {"Resolution": "20.1 megapixels", "Optical zoom": "12x", "Screen size": "3 in", "Weight": "260 g"}
_UNITS = ("mm", "g", "MB", "fps", "mAh", "s", "Hz")

_Features = list[tuple[str, str]]  # names and values


def write_homepages(folder: Path, count: int, *, publications: int = 15) -> list[Path]:
    """Write homepages that each have contact details, some prose and a list of publications."""
    random, words, works = Random(0), vocabulary(), invent_records(count * publications)
    invent, pages = FactInventor(random), []
    for number in range(count):
        name = invent.name()
        items = "".join(
            '<li><a href="paper.pdf">{title}</a><br>{}<br><i>{venue}</i>, {year}</li>'.format(
                ", ".join(work["authors"]), **work
            )
            for work in works[number::count]
        )
        body = (
            f"{_menu(words, random, 8)}<h1>{name}</h1><p>{random.choice(FACULTY_POSTS)}<br>"
            f"Department of {escape(random.choice(SUBJECTS))}<br>{invent.university()}</p>"
            f"<p>Email: {name.split()[-1].lower()}@example.org<br>Phone: +44 1632 960{invent.digits(3)}</p>"
            f"<h2>About</h2><p>I received my Ph.D. from {invent.university()} in {invent.year()}.</p>"
            f"{_prose(words, random, 4)}<h2>Publications</h2><ul>{items}</ul>"
        )
        pages.append(_write(folder / f"homepage-{number}.html", name, body))
    return pages


def write_shops(folder: Path, count: int) -> list[Path]:
    """Write shop pages. Each prints 40 of a camera's 60 features in its own markup, among menus, offers and reviews."""
    random, words = Random(0), vocabulary()
    features = list(_FEATURES.items()) + [
        (word.title(), f"{random.randint(2, 900)} {random.choice(_UNITS)}") for word in invent_words(56, random)
    ]
    pages = []
    for number in range(count):
        stated, menu = random.sample(features, 40), _menu(words, random, 150)
        body = _render_product("Orvalo K7 camera, 20.1 megapixels", features[:8], stated, number, words, random)
        body = _nest(menu + body, random)
        pages.append(_write(folder / f"shop-{number}.html", "Orvalo K7", body))
    return pages


def write_crawl(folder: Path, count: int, *, shops: int = 10) -> list[list[Path]]:
    """Write a crawl in which each product is in three of the shops, and return each product's pages.

    The products are of eight kinds, each with 40 features of its own. A shop has one menu and one template.
    """
    random, words = Random(0), vocabulary()
    menus, brands = [_menu(words, random, 150) for _ in range(shops)], invent_words(30, random)
    kinds = [
        (noun, [(word.title(), random.choice(_UNITS)) for word in invent_words(40, random)])
        for noun in invent_words(8, random)
    ]
    products: list[list[Path]] = []
    for start in range(0, count, 3):
        noun, attributes = random.choice(kinds)
        name = f"{random.choice(brands).title()} {random.choice('KMTX')}{100 + start} {noun}"
        features = [(attribute, f"{random.randint(2, 900)} {unit}") for attribute, unit in attributes]
        products.append([])
        for shop in random.sample(range(shops), min(3, count - start)):
            body = _render_product(name, features[:8], random.sample(features, 30), shop, words, random)
            path = folder / f"shop-{shop}" / f"{start}.html"
            path.parent.mkdir(parents=True, exist_ok=True)
            products[-1].append(_write(path, name, _nest(menus[shop] + body, Random(shop))))
    return products


def _render_product(name: str, chief: _Features, stated: _Features, shop: int, words: Zipf, random: Random) -> str:
    """Return the markup of a product, with selling points from its `chief` features, and reviews and other offers."""
    outer, row = _SHEETS[shop % len(_SHEETS)]
    sheet = outer.format("".join(row.format(*feature) for feature in stated))
    points = "".join(f"<li>{value} {feature.lower()}</li>" for feature, value in random.sample(chief, 4))
    offers = "".join(
        f'<div><a href="offer">{draw_sentence(words, random, 2, 4)}</a> ${random.randint(5, 900)}.99</div>'
        for _ in range(20)
    )
    return (
        f"<h1>{name}</h1><ul>{points}</ul>"
        f"<p>${random.randint(300, 399)}.99, with free shipping</p><h2>Specifications</h2>{sheet}"
        f"<h2>Reviews</h2>{_prose(words, random, 10)}<h2>Customers also viewed</h2>{offers}"
    )


def _nest(body: str, random: Random) -> str:
    for tag in random.choices(("div", "section", "main", "article", "center"), k=4):
        body = f"<{tag}>{body}</{tag}>"
    return body


def _menu(words: Zipf, random: Random, count: int) -> str:
    links = [f'<li><a href="{at}">{draw_sentence(words, random, 1, 3)}</a></li>' for at in range(count)]
    return f"<nav><ul>{''.join(links)}</ul></nav>"


def _prose(words: Zipf, random: Random, count: int) -> str:
    return "".join(f"<p>{'. '.join(draw_sentence(words, random, 8, 20) for _ in range(3))}.</p>" for _ in range(count))


def _write(path: Path, title: str, body: str) -> Path:
    page = f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{title}</title>{_STYLE}<body>{body}</html>'
    path.write_text(page, encoding="utf-8")
    return path
