import pytest

from ecrf.formats.items import as_text
from ecrf.formats.readers.people import parse_names, split_spaced_names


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
