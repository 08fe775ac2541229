import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
import rispy
from pybtex.database.input.bibtex import Parser

import ecrf

DOCUMENT = r"""\documentclass{article}
\usepackage[sorting=none]{biblatex}
\addbibresource{FILE}
\begin{document}\nocite{*}\printbibliography\end{document}
"""


class Shelf:
    """A database that takes libraries as text, and gives its exports as independent readers see them."""

    def __init__(self, database, folder):
        self.database, self.folder, self.set = database, folder, database.set

    def add(self, text, name="library.bib"):
        (self.folder / name).write_bytes(text.encode())
        assert self.database.import_file(self.folder / name).damaged == 0

    def text(self, extension, ids=None):
        path = self.folder / f"export.{extension}"
        self.database.export(path, objects=ids and map(self.database.get, ids))
        return path.read_text("utf-8")

    def bibtex(self, ids=None):
        entries = Parser(person_fields=()).parse_string(self.text("bib", ids)).entries
        return {key: {"@": entry.type, **entry.fields} for key, entry in entries.items()}

    def ris(self):
        return rispy.loads(self.text("ris"))

    def csl(self):
        return json.loads(self.text("json"))


@pytest.fixture
def new_shelf(tmp_path):
    with ExitStack() as stack:
        yield lambda: Shelf(stack.enter_context(ecrf.Database(":memory:")), tmp_path)


@pytest.fixture
def shelf(new_shelf):
    return new_shelf()


@pytest.fixture(scope="session")
def run():
    """Runs another program, which must report no error, and returns its output."""

    def run(folder, program, *arguments):
        if not shutil.which(program):
            (pytest.fail if os.environ.get("ECRF_REQUIRE_DATA") else pytest.skip)(f"{program} is not installed")
        done = subprocess.run(
            [program, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=900
        )
        errors = re.findall(r"(?m)^(?:!|ERROR).*\n(?:.*\n){0,4}", done.stdout)
        assert (errors, done.returncode) == ([], 0), done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def typeset(run):
    """Sets every entry of a BibTeX file with biber and pdflatex, and returns their number."""

    def typeset(path):
        path.with_name("all.tex").write_text(DOCUMENT.replace("FILE", path.name))
        latex = ("pdflatex", "-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "all")
        for command in (latex, ("biber", "all"), latex):
            run(path.parent, *command)
        return path.with_name("all.bbl").read_text("utf-8").count(r"\entry{")

    return typeset
