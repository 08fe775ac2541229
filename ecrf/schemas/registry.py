"""The table of the shipped kinds of stored object."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema

PRODUCT_KIND = "product"
# Each name that users may give, and where its schema is defined. It is imported, with its matchers, on first use.
SCHEMAS = {
    **dict.fromkeys(("paper", "papers"), "ecrf.schemas.paper:PAPER"),
    **dict.fromkeys(("person", "people", "persons"), "ecrf.schemas.person:PERSON"),
    **dict.fromkeys((PRODUCT_KIND, "products"), "ecrf.schemas.product:PRODUCT"),
}


def load_schema(name: str) -> Schema:
    """Return the schema that one of the names in `SCHEMAS` stands for."""
    schema: Schema = resolve_name(SCHEMAS[name])
    return schema


def is_product(schema: Schema) -> bool:
    """Return whether a schema is that of a catalogue's products, and not of a user's kind that has the same name."""
    return schema.name == PRODUCT_KIND and schema is load_schema(PRODUCT_KIND)
