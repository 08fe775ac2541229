import pytest

from ecrf.formats.items import as_text
from ecrf.formats.readers.people import build_name, parse_names, split_spaced_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ruth AdlerTom B. McBainesÉva van Corvin", "Adler, Ruth; McBaines, Tom B.; van Corvin, Éva"),
        ("R. AdlerT. BainesJing LiWei Zhang", "Adler, R.; Baines, T.; Li, Jing; Zhang, Wei"),
        ("Adler, RuthBaines, Tom B.Corvin, Mia", "Adler, Ruth; Baines, Tom B.; Corvin, Mia"),
        ("Adler, R.B.Dos Baines, T.-J.van Corvin, M.", "Adler, R.B.; Dos Baines, T.-J.; van Corvin, M."),
        ("Adler, R. Baines, T.", "Adler, R.; Baines, T."),
        ("Adler R.Baines T.", "Adler, R.; Baines, T."),
        ("Adler,null;J. -P. Baines", "Adler; Baines, J.-P."),
        ("R Adler, T Baines, ...", "Adler, R; Baines, T; et al."),
        ("R Adler, T Baines…", "Adler, R; Baines, T; et al."),
    ],
)
def test_lists_as_exports_write_them(text, names):
    assert as_text(parse_names(text)) == names


@pytest.mark.parametrize(
    "text",
    [
        *("JoAnn B. Adler", "Ruth MacAdler Baines", "Ruth DeWitt", "Adler, JoAnn", "Adler, R. Mia, Jr."),
        *("The BioMill Study Group", "Gabriel José García Márquez"),
    ],
)
def test_one_name_stays_one(text):
    assert (len(parse_names(text)), split_spaced_names(text)) == (1, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Adler R, Baines TM; MILLS Group.", "Adler, R; Baines, TM; MILLS Group"),
        ("Adler R, van Dam K Jr, Li X, et al; Mills Inc.", "Adler, R; van Dam, K, Jr; Li, X; Mills Inc.; et al."),
        ("Lloyd Webb, Anna R; Li, X", "Lloyd Webb, Anna R; Li, X"),
        ("R. Adler, T. Baines, M. Corvin", "Adler, R.; Baines, T.; Corvin, M."),
        ("Ruth A. Adler, Tom B. Baines, Mia C. Corvin", "Adler, Ruth A.; Baines, Tom B.; Corvin, Mia C."),
        ("Ruth Adler MD, PhDTom Baines MScMia CorvinWei Li", "Adler, Ruth; Baines, Tom; Corvin, Mia; Li, Wei"),
        ("Prof. Dr. Ruth AdlerDr. med. Tom Baines", "Adler, Ruth; Baines, Tom"),
        ("Adler MD, Baines RN", "Adler, MD; Baines, RN"),
    ],
)
def test_people_beside_groups_initials_and_degrees(text, expected):
    assert as_text(parse_names(text)) == expected


@pytest.mark.parametrize(("family", "given"), [("Reed, Jr.", "Al"), ("Reed Jr.", "Al"), ("Reed", "Al, Jr.")])
def test_a_suffix_leaves_the_part_that_it_was_typed_in(family, given):
    assert build_name(family, given) == {"family": "Reed", "given": "Al", "suffix": "Jr."}


def test_a_repeated_list_shares_no_name_with_the_first():
    parse_names("Voss, Ida; Hale, Tom")[0]["family"] = "Changed"
    assert parse_names("Voss, Ida; Hale, Tom")[0] == {"family": "Voss", "given": "Ida"}


@pytest.mark.parametrize("separator", ["; ", " and "])
def test_a_plain_list_has_initials_however_they_are_spaced(separator):
    people = [("O'Dwyer", "J.-P."), ("McAdler", "R.M."), ("Baines-Corvin", "Tom A."), ("Müller", "Jörg")]
    names = parse_names(separator.join(map(", ".join, people)))
    assert names == [{"family": family, "given": given} for family, given in people]
