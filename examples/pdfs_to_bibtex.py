"""Turn a folder of papers into one BibTeX library of them and of all that they cite, with each work in it once.

python examples/pdfs_to_bibtex.py FOLDER library.bib
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

import ecrf


def build_library(folder: Path, output: Path) -> int:
    """Return the number of entries. A PDF that cannot be read gets a warning, and the others are still read."""
    papers = sorted(folder.rglob("*.pdf"))
    # Give the database a path to keep it, and add more papers later.
    with ecrf.Database(":memory:") as database, ProcessPoolExecutor(2) as pool:
        headers = {header.source: header for header in ecrf.load("header").extract_files(papers, executor=pool)}
        database.add_many(headers.values())
        cited = ecrf.load("citation").extract_files(filter(None, headers), executor=pool)
        for source, references in groupby(cited, lambda reference: reference.source):
            database.add_many(references, listed_by=headers[source])
        return database.export(output, format="bibtex")


if __name__ == "__main__":  # Workers import this file on macOS and Windows, and must not run what follows.
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(f"Wrote {build_library(Path(sys.argv[1]), Path(sys.argv[2]))} entries.")
