"""A catalogue as one HTML file, which loads nothing."""

from collections.abc import Iterator, Sequence

from ecrf.formats.writers.markup import escape_html, render_head
from ecrf.formats.writers.products.sheet import make_sheet
from ecrf.product_types import Product


def render_catalogue_page(products: Sequence[Product]) -> Iterator[str]:
    headings, rows = make_sheet(products)
    yield render_head("ecrf catalogue", "") + "<table>\n"
    for row in (headings, *rows):
        yield "<tr>" + "".join(f"<td>{escape_html(str(cell))}</td>" for cell in row) + "</tr>\n"
    yield "</table>\n</body>\n</html>\n"
