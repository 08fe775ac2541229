import json

import pytest
import rispy

import ecrf

MILLS = "author = {Reed, Ann}, title = {Water mills of the northern dales}, year = 1999"
MILLS_RIS = "TY  - JOUR\nAU  - Reed, Ann\nTI  - Water mills of the northern dales\nPY  - 1999\n"


def test_bibtex_comes_back_with_its_latex(shelf):
    fields = {
        **{"author": r"M{\"u}ller, Al and others", "title": r"A $\frac{1}{2}$ of {Wales} in \ce{H_2O}"},
        **{"subtitle": "α", "journaltitle": "Grain", "note": r"\cite{a_b} \url{http://x.example/a_b}", "shelf": "5%"},
        "pages": "",
    }
    shelf.add("@online{k, month = jan, " + "".join(f"{name} = {{{text}}}," for name, text in fields.items()) + "}")
    assert shelf.bibtex() == {"k": {"@": "online", "month": "January", **fields}}


def test_an_undefined_macro_comes_back_as_a_macro(shelf):
    with pytest.warns(ecrf.EcrfWarning):
        shelf.add("@article{k, journal = jfh # { Letters}}")
    assert "journal = jfh # { Letters}," in shelf.text("bib")


def test_only_signs_that_would_stop_tex_are_escaped(shelf):
    shelf.add(r"@book{k, title = {R&D_1 50% $a_1$ \& more}, abstract = {5% & #1}, note = {$5 \{}, url = {a%20_b}}")
    assert shelf.bibtex()["k"] == {
        **{"@": "book", "title": r"R\&D\_1 50\% $a_1$ \& more", "abstract": r"5\% & \#1"},
        **{"note": r"\$5 {\textbraceleft}", "url": "a%20_b"},
    }


def test_an_edit_changes_its_own_fields_alone(shelf):
    shelf.add(r"""@article{k, title = {{Rye}}, subtitle = {Two}, journaltitle = {\emph{Grain}}, date = {1999-04},
        note = {N}, url = {https://doi.org/10.5555/a}, location = {Hull}, shelf = {B4}}""")
    shelf.set(1, {"title": "Oats & rye", "issued": "2001", "note": None, "URL": None, "publisher-place": "York"})
    assert shelf.bibtex()["k"] == {
        **{"@": "article", "title": r"Oats \& rye", "journaltitle": r"\emph{Grain}", "year": "2001"},
        **{"doi": "10.5555/a", "location": "York", "shelf": "B4"},
    }


def test_a_new_type_renames_the_fields_that_depend_on_it(shelf):
    shelf.add(r"@article{k, title = {Rye}, journal = {The {M}ill}}")
    shelf.set(1, {"type": "paper-conference"})
    assert shelf.bibtex()["k"] == {"@": "inproceedings", "title": "Rye", "booktitle": "The {M}ill"}


def test_merged_bibtex_keeps_each_entrys_own_text(shelf):
    shelf.add(rf"""@article{{a, {MILLS}, keywords = {{mills, {{R}}ye}}, annote = {{See $x$}}, file = {{:a.pdf:PDF}},
          shelf = {{B4}}}}
        @article{{b, {MILLS}, keywords = {{rye; oats}}, annotation = {{\emph{{Good}}}}, file = {{b.pdf}},
          journal = {{{{R}}ural Studies}}, shelf = {{C1}}, owner = {{me}}}}""")
    [entry] = shelf.bibtex().values()
    assert {name: entry[name] for name in entry.keys() - {"@", "author", "title", "year"}} == {
        **{"keywords": "mills, {R}ye, oats", "annote": r"See $x$; \emph{Good}", "file": ":a.pdf:PDF;b.pdf"},
        **{"journal": "{R}ural Studies", "shelf": "B4; C1", "owner": "me", "ids": "b"},
    }


def test_a_repeated_field_is_written_once_and_nothing_is_lost(shelf):
    shelf.add("@book{k, title = {One}, title = {Two}, keywords = {a}, keywords = {b}}")
    assert shelf.bibtex()["k"] == {"@": "book", "title": "One", "title-": "Two", "keywords": "a, b"}


def test_ris_comes_back_line_for_line(shelf):
    text = "TY  - EJOUR\nT1  - <i>Rye</i>\nKW  - a, b\nN1  - one\nN1  - two\nZZ  - odd\nA1  - Reed,A.\nER  - \n\n"
    shelf.add(text, "a.ris")
    assert shelf.text("ris") == text


def test_merged_ris_keeps_every_repeated_tag(shelf):
    shelf.add(f"{MILLS_RIS}KW  - a\nAD  - Elm; Hull\nUR  - http://a.example\nN1  - one\nER  - \n", "a.ris")
    shelf.add(f"{MILLS_RIS}KW  - a\nKW  - b\nAD  - Oak; Hull\nZZ  - odd\nN1  - two\nJF  - Grain\nER  - \n", "b.ris")
    assert sorted(shelf.text("ris").splitlines()[4:-2]) == [
        *("AD  - Elm; Hull", "AD  - Oak; Hull", "JF  - Grain", "KW  - a", "KW  - b", "N1  - one", "N1  - two"),
        *("UR  - http://a.example", "ZZ  - odd"),
    ]


@pytest.mark.parametrize("changes", [{"event-title": "Fair"}, {"type": "book"}, {"container-title": "Oats"}])
def test_an_edited_ris_record_is_read_back_as_it_is(shelf, new_shelf, changes):
    shelf.add("TY  - CONF\nTI  - Rye\nT2  - Mills\nA2  - Reed, Ann\nER  - \n", "a.ris")
    shelf.set(1, changes)
    second = new_shelf()
    second.add(shelf.text("ris"), "b.ris")
    assert second.database.get(1).record == shelf.database.get(1).record


def test_csl_comes_back_and_what_the_schema_refuses_is_moved(shelf):
    kept = {"id": 7, "type": "book", "title": "<i>Rye</i>", "volume": 3, "categories": ["a"], "note": "a\nb"}
    kept["author"] = [{"family": "Berg", "non-dropping-particle": "van", "given": "JD"}]
    shelf.add(json.dumps([kept | {"issued": "May 1999", "shelf": {"row": 2}, "license": "MIT"}]), "a.json")
    moved = {"issued": {"date-parts": [[1999, 5]]}, "custom": {"shelf": {"row": 2}, "license": "MIT"}}
    assert shelf.csl() == [kept | moved]


def test_a_flat_item_in_an_array_becomes_csl(shelf):
    shelf.add('[{"id": "k", "type": "article", "authors": ["Ann Reed"], "year": 1999, "venue": "Grain"}]', "a.json")
    assert shelf.csl() == [{"id": "k"} | shelf.database.get(1).record]


def test_what_is_the_users_own_goes_to_each_formats_field(shelf, new_shelf):
    lines = "KW  - a\nKW  - b, c\nL1  - a.pdf\nL1  - b.pdf\nAD  - Elm\nAN  - 7\nDB  - Embase\n"
    shelf.add(f"{MILLS_RIS}UR  - http://a.example\nUR  - http://b.example\n{lines}ZZ  - odd\nER  - \n", "a.ris")
    [entry] = shelf.bibtex().values()
    assert (entry["keywords"], entry["file"], "zz" in entry) == ("a, {b, c}", "a.pdf;b.pdf", False)
    second = new_shelf()
    second.add(shelf.text("bib"))
    expected = f"UR  - http://a.example\nUR  - http://b.example\n{lines}".splitlines()
    assert sorted(second.text("ris").splitlines()[5:-2]) == sorted(expected)


def stored_by_format_1(source, custom):
    record = {"title": "Rye", "URL": "http://a.example", "custom": custom}
    mention = ecrf.Mention(record, source, "k", parsed=False)
    return ecrf.Object(id=1, kind="paper", record=record, mentions=(mention,), provenance={})


def test_a_mention_without_an_original_keeps_the_fields_of_its_own_format(written):
    assert "shelf = {B4}" in written(stored_by_format_1("a.BIB", {"shelf": "B4"}), "bibtex")
    assert "shelf" not in written(stored_by_format_1("a.csv", {"shelf": "B4"}), "bibtex")
    old = stored_by_format_1("a.ris", {"L1": "a.pdf", "UR": "http://b.example", "ZZ": "odd"})
    [entry] = rispy.loads(written(old, "ris"))
    assert (entry["file_attachments1"], entry["notes"]) == ("a.pdf", ["custom.ZZ: odd"])
    assert entry["urls"] == ["http://a.example", "http://b.example"]
    assert "file = {a.pdf}" in written(old, "bibtex")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        *(("bibtex", "{Reed, A. and others}"), ("ris", "AU  - et al.\r\n"), ("csl", ', {"literal": "others"}]')),
        *(("text", "Reed, A.; et al."), ("html", "Reed, A.; et al.")),
    ],
)
def test_a_cut_list_is_written_as_each_format_does(written, format, text):
    record = {"author": [{"family": "Reed", "given": "A."}], "custom": {"et-al": "author"}}
    output = written(ecrf.Result(kind="citation", text="", spans=(), record=record, confidence=1.0), format)
    assert text in output
    assert "et-al" not in output


def test_money_does_not_come_back_as_maths(shelf):
    shelf.add("@book{k, title = {US$ 5 or US$ 10}}")
    assert shelf.bibtex()["k"]["title"] == r"US\$ 5 or US\$ 10"


def test_files_that_differ_in_case_both_come_back(shelf):
    shelf.add(f"@article{{a, {MILLS}, file = {{A.pdf}}}}\n@article{{b, {MILLS}, file = {{a.pdf}}}}")
    assert shelf.bibtex()["a"]["file"] == "A.pdf;a.pdf"


def test_a_semicolon_in_a_path_passes_through_both_formats(shelf, new_shelf):
    shelf.add(f"{MILLS_RIS}L1  - Reed; 1999 - Mills.pdf\nL1  - b.pdf\nER  - \n", "a.ris")
    (other := new_shelf()).add(shelf.text("bib"))
    assert "L1  - Reed; 1999 - Mills.pdf\nL1  - b.pdf\n" in other.text("ris")


def test_a_field_of_several_urls_is_parted_when_one_changes(shelf):
    shelf.add(f"{MILLS_RIS}UR  - http://a.test; http://b.test\nER  - \n", "a.ris")
    shelf.set(1, {"URL": "http://c.test"})
    assert shelf.ris()[0]["urls"] == ["http://c.test", "http://b.test"]


def test_values_that_ris_would_misread_for_the_type_become_notes(shelf, new_shelf):
    shelf.add("@phdthesis{k, title = {Rye}, pages = 12, volume = {Two}}")
    (other := new_shelf()).add(shelf.text("ris"), "a.ris")
    assert other.csl()[0].items() >= {"page": "12", "volume": "Two"}.items()


def test_biber_accepts_a_suffix_beside_a_comma(shelf, typeset):
    name = {"family": "Reed, Hale", "given": "Al", "suffix": "Jr., PhD"}
    shelf.add(json.dumps([{"type": "book", "title": "Rye", "author": [name]}]), "a.json")
    shelf.text("bib")
    assert typeset(shelf.folder / "export.bib") == 1
