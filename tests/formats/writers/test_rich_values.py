import json

LATEX = r"\textit{E. coli} in H\textsubscript{2}O of {Wales}, \textbf{10\textsuperscript{5}}"
RICH = '<i>E. coli</i> in H<sub>2</sub>O of <span class="nocase">Wales</span>, <b>10<sup>5</sup></b>'


def test_latex_becomes_rich_text_and_plain_text(shelf):
    shelf.add(f"@book{{k, title = {{{LATEX}}}, subtitle = {{{{\\em A}} $2^{{n}}$}}}}")
    assert shelf.csl()[0]["title"] == f"{RICH}: <i>A</i> 2<sup>n</sup>"
    assert shelf.ris()[0]["title"] == "E. coli in H₂O of Wales, 10⁵: A 2^n"


def test_rich_text_becomes_latex(shelf):
    shelf.add(json.dumps([{"id": "k", "title": RICH}]), "a.json")
    assert shelf.bibtex()["k"]["title"] == LATEX


def test_the_tags_of_other_formats_become_latex(shelf):
    shelf.add("TY  - JOUR\nID  - k\nTI  - <i>Rye</i> & CO<inf>2</inf>\nKW  - <b>Rye</b>\nER  - \n", "a.ris")
    assert shelf.bibtex()["k"]["title"] == r"\textit{Rye} \& {CO}\textsubscript{2}"


def test_an_edited_value_has_no_markup(shelf):
    shelf.add(r"@book{k, title = {\emph{Rye}}}")
    shelf.set(1, {"title": "Rye"})
    assert shelf.csl()[0]["title"] == "Rye"
