"""The attributes of a catalogue, each with one id and one name for all of its products."""

import json
from collections.abc import Sequence
from dataclasses import replace

from ecrf.product_types import Mined


class Vocabulary:
    """The attributes that have been met so far. It grows with each call of `line_up`."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by id

    def line_up(self, products: Sequence[Mined]) -> list[Mined]:
        """Return the products with this vocabulary's ids and names, and learn the attributes that are new."""
        for product in products:
            for feature in product.features:
                self.names.setdefault(feature.attribute, feature.name or feature.attribute)
        return [
            replace(product, features=tuple(replace(f, name=self.names[f.attribute]) for f in product.features))
            for product in products
        ]

    def to_json(self) -> str:
        """Return the vocabulary as JSON text."""
        return json.dumps({"names": self.names}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Vocabulary":
        """Restore a vocabulary from the text that `to_json` gave."""
        vocabulary = cls()
        vocabulary.names = json.loads(text)["names"]
        return vocabulary
