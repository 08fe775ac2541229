"""Turn a folder of papers into one BibTeX library of them and of all that they cite, with each work in it once.

python examples/pdfs_to_bibtex.py FOLDER library.bib
"""

import sys
from pathlib import Path

import ecrf


def build_library(folder: Path, output: Path) -> int:
    """Return the number of entries. A PDF that cannot be read gets a warning, and the others are still read."""
    papers = sorted(folder.rglob("*.pdf"))
    # Give the database a path to keep it, and add more papers later.
    with ecrf.Database(":memory:") as database:
        database.ingest("header", papers, executor=2)  # so that a paper without a reference list is kept too
        database.ingest("citation", papers, executor=2)
        return database.export(output, format="bibtex")


if __name__ == "__main__":  # Workers import this file on macOS and Windows, and must not run what follows.
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(f"Wrote {build_library(Path(sys.argv[1]), Path(sys.argv[2]))} entries.")
