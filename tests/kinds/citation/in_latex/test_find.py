"""The samples are what BibTeX, with the style of each file's name, and biber wrote for the invented works.bib."""

import io
import random
import re
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import ecrf
from ecrf.kinds.citation.in_latex import find
from ecrf.kinds.citation.in_text import find_in_text, routing

SAMPLES = Path(__file__).with_name("samples")
YEARS = {"osei1996": 1996, "osei2001": 2001, "varga:07": 2007, "Imber88": 1988, "ax": 2020}
TITLE = "Tides of the inner harbour: α-waves & CO₂ at 50% depth"
ITEM = r"\bibitem{oake} M.~Oake. \newblock {\em Bread and Ovens}. \newblock Ouse Press, York, 2004."
TEXT = "M. Oake. Bread and Ovens. Ouse Press, York, 2004."
LIST = f"\\begin{{thebibliography}}{{9}}\n{ITEM}\n\\end{{thebibliography}}\n"

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


def read(latex, source=None):
    return [(block.stated.get("citation-key"), block.text) for block in find_in_text(latex.split("\n"), source)]


def read_sample(parser, style):
    return {result.record["citation-key"]: result for result in parser.extract_file(SAMPLES / f"{style}.bbl")}


@pytest.mark.parametrize("style", sorted(path.stem for path in SAMPLES.glob("*.bbl")))
def test_each_style_gives_its_works_with_their_keys_and_no_tex(parser, style):
    results = read_sample(parser, style)
    assert {key: result.record["issued"]["date-parts"][0][0] for key, result in results.items()} == YEARS
    assert not re.search(r"[\\{}$@]|bib|\dem", "".join(result.text for result in results.values()))
    article, book = results["osei1996"].record, results["osei2001"].record
    assert (article["container-title"], article["volume"], article["page"][:3]) == ("Coastal Research", "14", "201")
    assert article.get("title") == (None if style in ("apsrev4-2", "rsc", "mnras") else TITLE)
    assert [name["family"] for name in book["author"][:2]] == ["Osei", "Müller-Lind"]
    if "cr_14" in (SAMPLES / f"{style}.bbl").read_text(encoding="utf-8"):
        assert article["DOI"] == "10.5555/cr_14.201"


@pytest.mark.parametrize("style", ["biber", "biblatex-bibtex"])
def test_biblatex_gives_the_records_that_importing_its_library_gives(parser, style):
    with ecrf.Database(":memory:") as db:
        db.import_file(SAMPLES / "works.bib")
        imported = {each.mentions[0].id: each.record for each in db.objects()}
    for key, result in read_sample(parser, style).items():
        assert result.confidence == 1
        assert result.record | {"custom": 0, "genre": 0} == imported[key] | {
            "citation-key": key,
            "custom": 0,
            "genre": 0,
        }


def test_old_biblatex_files_give_names_by_their_places():
    entry = r"""\entry{a}{book}{}\name{author}{1}{}{%
      {{hash=1}{Tour}{T\bibinitperiod}{Ann\bibnamedelima B.}{A\bibinitperiod}{de}{d\bibinitperiod}{}{}}%
    }\field{title}{Silt}\field{year}{1990}\field{endyear}{1992}\field{urlyear}{2020}\field{urlmonth}{3}
    \endentry
    """
    with pytest.warns(ecrf.EcrfWarning, match=r"a.bbl:9: an entry is cut off"):
        [block] = find_in_text((entry * 2 + r"\entry{b}{book}{}").split("\n"), "a.bbl")
    assert block.stated["author"] == [{"family": "de Tour", "given": "Ann B."}]
    assert (block.stated["issued"]["date-parts"][0], block.stated["accessed"]["date-parts"]) == ([1990], [[2020, 3]])


@pytest.mark.parametrize(
    "latex",
    [
        ITEM,
        LIST,
        LIST.replace("\n", " "),
        f"\\documentclass{{article}}\n\\begin{{document}}\nSome prose.\n{LIST}An appendix.\n\\end{{document}}\n{ITEM}",
        f"% \\bibitem{{old}} Gone, 1990.\n\\iffalse\n\\bibitem{{old}} Gone.\n\\fi\n{LIST}",
        f"\\begin{{comment}}\\bibitem{{old}} Gone.\\end{{comment}}\\verb|\\bibitem{{x}}|\n{LIST}",
        "\\let\\old\\bibitem\\renewcommand\\bibitem[1]{\\old{#1}}\n" + LIST,
        "\\newcommand{\\bi}{\\bibitem}\n" + LIST.replace("bibitem", "bi"),
        LIST.replace("{oake}", "[{Oake [et al.]}(2004)]%\n {oake}").replace("2004.", "2004.\n\n\\section*{Papers}"),
    ],
)
def test_a_list_is_found_wherever_it_stands(latex):
    assert read(latex) == [("oake", TEXT)]


def test_a_list_as_latex_gives_the_record_of_its_text(parser):
    [result] = parser.extract_file(io.BytesIO(LIST.replace("\n", "\r\n").encode("utf-16")))
    assert result.record == parser.extract(TEXT).record | {"citation-key": "oake"}


def test_text_around_a_pasted_list_is_set_aside_with_a_warning():
    with pytest.warns(ecrf.EcrfWarning, match="the text:1, 4: the text around the bibliography"):
        assert read(f"Dear Ann\n{ITEM}\n\nYours, Tom") == [("oake", TEXT)]


def test_a_bibliography_after_a_long_plain_list_follows_it(monkeypatch):
    monkeypatch.setattr(routing, "_HEAD_CHARACTERS", 60)
    blocks = list(find_in_text([TEXT] * 3 + LIST.split("\n"), None))
    assert [(block.number, block.text) for block in blocks] == [(number, TEXT) for number in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("latex", "source", "message"),
    [
        ("\\documentclass{article}\nText.\n\\bibliography{refs}", None, "give the .bbl file .* `ecrf db import`"),
        ("Text.\n\\printbibliography", "a.tex", "a.tex: its references are not in this file"),
        ("\\chapter{Tides}\nText.", "a.TEX", "no .bibitem; give the file that holds"),
        ("\\begin{thebibliography}{}\n\\end{thebibliography}", None, "cite a work"),
    ],
)
def test_latex_without_a_list_is_refused_with_the_remedy(latex, source, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        read(latex, source)


def test_an_empty_item_and_a_list_without_an_end_are_warned_of():
    with pytest.warns(ecrf.EcrfWarning) as caught:
        assert read(f"\\begin{{thebibliography}}{{}}\n\\bibitem{{none}}\n{ITEM}") == [("oake", TEXT)]
    assert [str(each.message)[:35] for each in caught] == [
        *("the text:3: the bibliography has no", "the text:2: an item has no text, an")
    ]


def test_too_long_a_source_is_refused(monkeypatch):
    monkeypatch.setattr(find, "MAX_LATEX_CHARACTERS", 100)
    with pytest.raises(ecrf.EcrfError, match="over 100 characters"):
        read(LIST * 2)


def test_only_the_first_work_of_an_item_takes_its_key_and_not_the_link_of_another(parser):
    item = r"""\bibitem{both} H. Osei, Coastal Res. \textbf{14}, 201 (1996);
        L. Varga and P. Nunn, \href{https://doi.org/10.5555/me.8}{Mar. Eng. \textbf{8}, 77 (2007)}."""
    found = [(r.record.get("citation-key"), r.record.get("DOI")) for r in parser.extract_text(item)]
    assert found == [("both", None), (None, None)]


def test_a_folder_gives_its_lists_and_leaves_out_the_other_files_of_a_project(parser, tmp_path):
    files = {"main.tex": "\\bibliography{a}\n% \\bibitem{a}", "one.tex": TEXT, "main.aux": TEXT, "main.log": TEXT}
    for name, text in (files | {"main.bbl": LIST, "own.tex": LIST, "other.log": TEXT}).items():
        (tmp_path / name).write_text(text)
    with pytest.warns(ecrf.EcrfWarning, match="main.aux and 3 more: left out, as LaTeX's files without"):
        assert [Path(path).name for path in parser.find_files(tmp_path)] == ["main.bbl", "other.log", "own.tex"]


def export_keys(items, path):
    ecrf.write(items, path)
    return re.findall(r"(?m)^@\w+\{(.*),|^  ids = \{(.*)\}", path.read_text(encoding="utf-8"))


def test_repeated_and_unusable_keys_are_changed_with_a_warning(parser, tmp_path):
    results = parser.extract_text("\n".join([ITEM, ITEM, ITEM.replace("{oake}", "{Oake 2004}")]))
    with pytest.warns(ecrf.EcrfWarning, match=r"\(oake as oake-2, Oake 2004 as oake2004bread\)"):
        assert [key for key, _ in export_keys(results, tmp_path / "a.bib")] == ["oake", "oake-2", "oake2004bread"]


def test_a_saved_key_is_exported_but_never_displaces_one_of_the_library(parser, tmp_path):
    other = r"\bibitem{KEY} T.~Imber. \newblock {\em Ropes and Knots}. \newblock Aire Press, Leeds, 1988."
    library = tmp_path / "library.bib"
    library.write_text("@book{mine, author={M. Oake}, title={Bread and Ovens}, publisher={Ouse Press}, year=2004}")
    with ecrf.Database(":memory:") as db:
        for latex in (ITEM, other.replace("KEY", "b"), other.replace("KEY", "later")):
            db.add_many(parser.extract_text(latex, source=latex[:12]))
        assert export_keys(db.objects(), tmp_path / "a.bib") == [("oake", ""), ("b", ""), ("", "later")]
        db.import_file(library)
        assert export_keys(db.objects(), tmp_path / "a.bib")[:2] == [("mine", ""), ("", "oake")]
        ecrf.write(db.objects(), tmp_path / "a.json")
    assert re.findall(r'"citation-key": "(\w+)"', (tmp_path / "a.json").read_text()) == ["mine", "b"]


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    rng = random.Random(1)
    sources = [path.read_text(encoding="utf-8") for path in sorted(SAMPLES.glob("*.bbl"))]
    read_count = 0
    for _ in range(200):
        source = rng.choice(sources)
        for _ in range(6):
            cut = rng.randrange(len(source))
            source = (
                source[:cut] + rng.choice([*"{}[]%\\#$", "\\else", "\\def", "\\url"]) + source[cut + rng.randrange(9) :]
            )
        with warnings.catch_warnings(action="ignore"), suppress(ecrf.EcrfError):
            read_count += bool(read(source[: rng.randrange(len(source) * 3)], "a.bbl"))
    assert read_count > 150


def test_spaces_at_the_ends_of_lines_change_nothing(parser):
    padded = parser.extract_text((SAMPLES / "biber.bbl").read_text(encoding="utf-8").replace("\n", "  \n"))
    assert [result.record for result in padded] == [result.record for result in read_sample(parser, "biber").values()]


def test_a_kind_that_reads_no_latex_asks_for_a_folders_pdfs(tmp_path):
    for name in "main.tex", "paper.txt":
        (tmp_path / name).write_text("Peat")
    with pytest.warns(ecrf.EcrfWarning, match="which the kind header cannot read; give a paper's PDF$"):
        assert ecrf.load("header").find_files(tmp_path) == [str(tmp_path / "paper.txt")]
