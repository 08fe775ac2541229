"""The level that each matcher gives. The values are invented and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.matching import EDITION, IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR
from ecrf.text.folding import fold

MILLS = "Water mills of the northern dales"
MANY = ["Ann Reed", "Li Wei", "Omar Haddad"]
LEVELS = {
    TITLE: [
        (MILLS, "WATER-MILLS OF THE NORTHERN DALES.", "same"),
        (MILLS, f"{MILLS} (extended abstract)", "same"),
        (MILLS, f"Tutorial on {MILLS}", "same"),
        ("Ovens: a social history", "A social history: ovens", "same"),
        (MILLS, "Water mills of the nortern dales", "misspelt"),
        ("The colour of fibre optic centres", "The color of fiber optic centers", "misspelt"),
        ("Mining large data sets", "Mining large dota sets", "doubtful"),
        (MILLS, "Water mills of thexnorthern dales", "doubtful"),
        ("Water mills", "Water Mills", "short"),
        ("Guest editorial", "Guest Editorial", "short"),
        ("Mills", "mills", "one word"),
        ("Letter from the editor", "Letter from the Editor", "generic"),
        (MILLS, f"{MILLS}: a survey of sites", "subtitle"),
        (MILLS, "Water mills of the north...", "cut"),
        (MILLS, f"Ann Reed {MILLS}", "headed"),
        ("Water mills", "Water mills: a survey of sites", "slight"),
        (MILLS, "Water mills of the high northern dales", "inserted"),
        (MILLS, "Water hills of the northern dales", "lookalike"),
        (MILLS, f"{MILLS}, part 2", "part"),
        (MILLS, f"{MILLS}, 2nd edition", "part"),
        (MILLS, "Water mills of the coastal dales", "reworded"),
        ("Scaling symmetric sparse matrices", "Scaling asymmetric sparse matrices", "reworded"),
        (MILLS, "Water wheels of the northern valleys", "rephrased"),
        (MILLS, "A grammar of spoken Welsh", "different"),
        (f"{MILLS} I", f"{MILLS} II", "numbered"),
        (MILLS, f"Corrigendum: {MILLS}", "notice"),
    ],
    NAMES: [
        (MANY, ["Wei, L.", "Haddad, O.", "Reed, A."], "same"),
        ([{"family": "Berg", "given": "Jan", "non-dropping-particle": "van der"}], ["J. Vanderberg"], "same one"),
        (["Li Wei"], ["Wei Li"], "same one"),
        (["José García Márquez"], ["J. Garcia"], "same one"),
        (["Wei Wang 0003"], ["Wei Wang"], "same one"),
        (MANY, ["A. Reed"], "fewer"),
        (MANY, ["O. Haddad"], "among"),
        (MANY, ["Ann Reed", "Li Wei", "Tom Baines"], "most"),
        (MANY, ["Ann Reed", "Eva Novak", "Tom Baines"], "some"),
        (["Ann Reed"], ["Tom Reed"], "namesake"),
        (["Li Wei"], ["Lu Wen"], "different"),
    ],
    VENUE: [
        ("Journal of Applied Physiology", "J. Appl. Physiol.", "same"),
        ("Proc. 12th Int. Conf. on Machine Learning", "Machine Learning Conference", "same"),
        ("JACM", "Journal of the ACM", "acronym"),
        ("SIGMOD Record", "ACM SIGMOD Record", "within"),
        ("Water Power Systems", "Water Power Engineering", "overlap"),
        ("VLDB Journal", "Very Large Data Bases", "namesake"),
        ("Symposium on Computational Geometry", "Discrete and Computational Geometry", "namesake"),
        ("SIGMOD", "Conference on Management of Data", "unclear"),
        ("MFCS", "Electronic Colloquium on Computational Complexity (ECCC)", "different"),
        ("Food History", "Soil Science", "different"),
        ("Journal of Soil Science", "Conference on Soil Science", "other sort"),
    ],
    YEAR: [({"date-parts": [[1999, 5]]}, "May 1999", "same"), (1999, 2000, "adjacent"), (1999, 2001, "different")],
    PAGES: [
        ("311-318", "pp. 311–8", "same"),
        ("311-318", "311318", "same"),
        ("311-318", "311", "start"),
        ("12:1-12:30", "12", "start"),
        ("1-2", "1", "front"),
        ("311-318", "312-318", "overlap"),
        ("311-318", "1-8", "unpaged"),
        ("311-318", "318-325", "different"),
    ],
    NUMBER: [("Vol. XII", "012", "same"), ("3-4", "4", "same"), ("2", "Spring", "unclear"), ("2", "3", "different")],
    EDITION: [("2nd", "Second", "same"), ("rev.", "revised", "unclear"), ("2", "3rd", "different")],
    IDENTIFIER: [
        ("https://doi.org/10.5555/AB%2F1.", "doi:10.5555/ab/1", "same"),
        ("10.5555/1&lt;2&gt;", "10.5555/1<2>", "same"),
        ("arXiv:1706.03762v5", "1706.03762", "same"),
        ("10.5555/abc123", "10.5555/abc", "cut"),
        ("10.5555/a1", "10.4444/b2", "other issuer"),
        ("10.5555/a1", "10.5555/a2", "different"),
    ],
    TEXT: [
        (["York", "Leeds"], "LEEDS", "same"),
        ("Department of Physics", "Departmnet of Physics", "similar"),
        ("York", "York, England", "within"),
        ("Building A, room 1204", "Building A, room 1205", "different"),
    ],
}
each_matcher = pytest.mark.parametrize("matcher", LEVELS, ids=lambda matcher: matcher.name)

# Words that set off the special cases, so that random texts share some.
WORDS = "of the a I II part 2nd edition erratum : (to) ... α C++ 1999 J. conf salt slat fourth 图像 теория"
texts = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=7).map(" ".join)


@pytest.mark.parametrize(("matcher", "a", "b", "level"), [(m, *row) for m, rows in LEVELS.items() for row in rows])
def test_level(matcher, a, b, level):
    x, y = matcher.prepare(a), matcher.prepare(b)
    assert (matcher.compare(x, y), matcher.compare(y, x)) == (level, level)


@each_matcher
def test_every_level_has_an_example(matcher):
    assert set(matcher.levels) - {level for _, _, level in LEVELS[matcher]} <= {"later"}  # "later" takes one value


@each_matcher
@given(before=texts, shared=texts, after=texts)
def test_any_texts_get_one_level_in_either_order(matcher, before, shared, after):
    x, y = matcher.prepare(f"{before} {shared}"), matcher.prepare(f"{shared} {after}")
    if x and y:
        assert matcher.compare(x, y) == matcher.compare(y, x)
        assert matcher.compare(x, y) in matcher.levels


@each_matcher
@pytest.mark.parametrize("value", ["", "N/A", "--", []])
def test_a_placeholder_says_nothing(matcher, value):
    assert not matcher.prepare(value)
    assert not matcher.key(value)


@pytest.mark.parametrize(("a", "b", "level"), LEVELS[TITLE])
def test_the_quick_rejection_agrees_with_the_comparison(a, b, level):
    assert TITLE.is_clearly_different(fold(a), fold(b)) == (level == "different")
