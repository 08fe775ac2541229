"""Remake the lexicon and the weights with which records are matched: python -m training.matching DATA

It takes about five minutes, and needs the word lists of Debian's packages wamerican-large and wbritish-large.
"""

import argparse
from pathlib import Path

from ecrf.database.matching import lexicon
from ecrf.database.matching.schema import ROLE_WEIGHTS
from ecrf.schemas.paper import PAPER
from ecrf.schemas.person import PERSON
from ecrf.schemas.product import PRODUCT
from training.matching import papers, people, products, roles
from training.matching.fitting import write_weights
from training.matching.lexicon import DICTIONARIES, build_lexicon, read_dictionaries
from training.shared.sources import read_dblp, read_shippable_citations

RECIPES = {
    "papers": (papers.fit, PAPER.weights),
    "people": (people.fit, PERSON.weights),
    "products": (products.fit, PRODUCT.weights),
    "roles": (roles.fit, ROLE_WEIGHTS),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.matching", description="Remake the matching models.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/, linking/, products/ and references/")
    parser.add_argument("--only", choices=RECIPES, help="refit only these weights, with the lexicon as it is")
    arguments = parser.parse_args()
    if not arguments.only:
        if missing := [path for path in DICTIONARIES if not path.exists()]:
            parser.error(f"{missing[0]} is missing; install wamerican-large and wbritish-large")
        sources = read_dblp(arguments.data), read_shippable_citations(arguments.data), read_dictionaries()
        lexicon.PATH.write_bytes(build_lexicon(*sources))
    for name, (fit, path) in RECIPES.items():
        if arguments.only in (None, name):
            write_weights(fit(arguments.data), path)
            print(f"{path}: {path.stat().st_size:,} bytes")
