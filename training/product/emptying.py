"""Makes a page without a product from a real one with a product, since few real listings and help pages are at hand.

The shop's header and footer stay. Between them come a category's name, and then the page's recommendations, which make
a listing, or its paragraphs, which make a page of text.
"""

from collections import Counter
from dataclasses import replace
from random import Random

from ecrf.document.html import Page
from ecrf.document.html.blocks import find_enclosing_links
from ecrf.kinds.product.blocks import index_lines, trace_path
from ecrf.kinds.product.lines import choose_lines, find_heading
from training.product.real import strip_markup

_FOOTER_LINES, _CRUMB_LINES = 25, 12
_LEAST_CARDS = 4


def remove_product(page: Page, random: Random) -> Page:
    """Return the page with menu entries as its heading and title, and without its product or its markup."""
    lines, firsts = page.lines(), index_lines(page)
    heading = find_heading(page, lines, firsts, [page.title])
    entries = [line for line in lines[:heading] if 4 < len(line) < 30 and line.replace(" ", "").isalpha()]
    name = " ".join(random.choices(entries or ["Offers"], k=random.choice((1, 1, 2, 3))))
    below = [number for number in choose_lines(lines, heading).priced if number > heading + 25]
    paths = {number: trace_path(page, page.fragments[firsts[number]].node) for number in below}
    copies = Counter(paths.values())
    cards = [number for number in below if copies[paths[number]] >= _LEAST_CARDS]
    if cards and random.random() < 0.8:
        body = {near for number in cards for near in range(number - 3, number + 2)}
    else:
        body = {number for number in range(heading + 1, len(lines)) if len(lines[number]) > 120}
    links = find_enclosing_links(page)  # A page may end with its product's table, which is no part of the footer.
    last = range(max(len(lines) - _FOOTER_LINES, heading + 60), len(lines))
    footer = [number for number in last if links[page.fragments[firsts[number]].node] >= 0]
    own = lines[heading][:20].lower()
    kept = [n for n in (*range(heading - _CRUMB_LINES), *sorted(body.union(footer))) if n < len(lines)]
    rows = {n: page.fragments[firsts[n] : firsts[n + 1]] for n in kept if own not in lines[n].lower()}
    rows[heading] = [page.fragments[firsts[heading + 1] - 1]._replace(text=name, spaced=False)]
    fragments = [fragment._replace(line=line) for line, n in enumerate(sorted(rows)) for fragment in rows[n]]
    return replace(strip_markup(page), fragments=fragments, title=f"{name} | {page.source.split('/')[1]}")
