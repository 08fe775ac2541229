import pytest

import ecrf

CHILD = "@inproceedings{a, title = {Flour}, crossref = {ws}}\n"
PARENT = "@proceedings{ws, title = {The {M}ill Workshop}, year = 1999}\n"
LINKED = {"@": "inproceedings", "title": "Flour", "crossref": "ws"}
ALONE = {"@": "inproceedings", "title": "Flour", "booktitle": "The {M}ill Workshop", "year": "1999"}
SET = "@set{both, entryset = {x, y}} @book{x, title = {Oats}} @book{y, title = {Barley}}"


@pytest.mark.parametrize("text", [CHILD + PARENT, PARENT + CHILD])
def test_a_crossref_is_kept_and_its_parent_follows(shelf, text):
    shelf.add(text)
    assert list(shelf.bibtex()) == ["a", "ws"]
    assert shelf.bibtex()["a"] == LINKED


def test_a_child_without_its_parent_gets_what_it_inherited(shelf):
    shelf.add(CHILD + PARENT)
    assert shelf.bibtex([1]) == {"a": ALONE}


@pytest.mark.parametrize("changes", [{"issued": "2001"}, {"DOI": "10.5555/ws"}, {"title": None}])
def test_an_edit_of_the_parent_does_not_reach_the_child(shelf, changes):
    shelf.add(CHILD + PARENT)
    shelf.set(2, changes)
    assert shelf.bibtex()["a"] == ALONE


def test_a_crossref_follows_a_renamed_parent(shelf):
    shelf.add(CHILD + PARENT)
    shelf.set(2, {"citation-key": "mills"})
    assert shelf.bibtex()["a"] == LINKED | {"crossref": "mills"}


def test_a_crossref_keeps_to_its_own_files_parent(shelf):
    shelf.add("@proceedings{ws, title = {Weaving}, year = 1950}", "other.bib")
    shelf.add(CHILD + PARENT)
    with pytest.warns(ecrf.EcrfWarning, match="ws as ws-2"):
        assert shelf.bibtex()["a"] == LINKED | {"crossref": "ws-2"}


def test_a_cleared_value_is_not_inherited_again(shelf):
    shelf.add(CHILD + PARENT)
    shelf.set(1, {"issued": None})
    assert shelf.bibtex()["a"] == {name: value for name, value in ALONE.items() if name != "year"}


def test_xdata_comes_back_unless_another_file_has_its_key(shelf):
    shelf.add("@xdata{p, publisher = {Elm}} @book{a, title = {Oats}, xdata = {p}}", "a.bib")
    shelf.add("@xdata{p, publisher = {Oak}} @book{b, title = {Barley}, xdata = {p}}", "b.bib")
    assert shelf.bibtex() == {
        "p": {"@": "xdata", "publisher": "Elm"},
        "a": {"@": "book", "title": "Oats", "xdata": "p"},
        "b": {"@": "book", "title": "Barley", "publisher": "Oak"},
    }


def test_a_set_is_written_only_with_its_members(shelf):
    shelf.add(SET)
    assert shelf.bibtex()["both"] == {"@": "set", "entryset": "x, y"}
    assert list(shelf.bibtex([1])) == ["x"]
    shelf.set(1, {"citation-key": "oats"})
    assert shelf.bibtex()["both"]["entryset"] == "oats,y"


def test_each_preamble_is_written_once_and_defines_no_command_again(shelf):
    shelf.add(r'@preamble{"\newcommand{\x}{1}"} @book{a, title = {Oats}} @book{b, title = {Barley}}', "a.bib")
    shelf.add(r'@preamble{"\newcommand{\x}{2}"} @book{c, title = {Rye}}', "b.bib")
    preambles = [line for line in shelf.text("bib").splitlines() if "@preamble" in line]
    assert preambles == [r"@preamble{{\newcommand{\x}{1}}}", r"@preamble{{\providecommand{\x}{2}}}"]
