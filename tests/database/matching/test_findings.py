"""What each matcher finds. The values are invented and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.matching import IDENTIFIER, NAMES, NUMBER, PAGES, TITLE, VENUE, YEAR, spelling
from ecrf.database.matching.titles import compare_titles

MILLS = "Water mills of the northern dales"
MANY = ["Ann Reed", "Li Wei", "Omar Haddad"]
# Two values, and a finding on them. "" says that nothing counts against them.
FINDINGS = {
    TITLE: [
        (MILLS, "WATER-MILLS OF THE NORTHERN DALES.", "the same"),
        (MILLS, f"{MILLS} (extended abstract)", "the same"),
        (MILLS, f"{MILLS}. [Review] [61 refs]", "the same"),
        (MILLS, f"{MILLS}.[Erratum appears in Rural Hist. 2001;3:9]", "the same"),
        (MILLS, "Watermillsofthenorthern dales", "the same"),
        ("TNF-α in septic shock", "TNF-alpha in septic shock", "the same"),
        ("Ovens: a social history", "A social history: ovens", "shared words"),
        (MILLS, "Water mills of the nortern dales", spelling.SLIP),
        (MILLS, "Watermilsofthenorthern dales", spelling.SLIP),
        ("The colour of fibre optic centres", "The color of fiber optic centers", spelling.VARIANT),
        (MILLS, "Water hills of the northern dales", spelling.LOOKALIKE),
        ("Sheep farming in Iceland", "Sheep farming in Ireland", spelling.LOOKALIKE),
        ("Dosing of entecavir", "Dosing of entecivil", spelling.SIMILAR),
        ("Dosing of linagliptin", "Dosing of linagliptan", spelling.UNKNOWN),
        ("Migration to Wales", "Migration from Wales", spelling.SMALL_WORD),
        ("Hypokalaemia after surgery", "Hyperkalaemia after surgery", spelling.LOOKALIKE),
        ("Therapy of HER2+ cancer", "Therapy of HER2- cancer", "a word is replaced"),
        ("Falls at <65 years of age", "Falls at >65 years of age", "a word is replaced"),
        (MILLS, f"{MILLS}: statistical analysis plan", "one is a notice, reply or protocol"),
        (f"{MILLS} I", f"{MILLS} II", spelling.NUMBER),
        ("Editorial", "Editorial.", "that of a regular column"),
        ("Keynote address", "Keynote Address", "that of many works"),
        (MILLS, f"{MILLS}: a survey of sites", "one has a further clause"),
        (MILLS, f"{MILLS} [German]", "one has a note in brackets"),
        (MILLS, "Water mills of the north...", "one is cut in the middle of a word"),
        (MILLS, f"Okafor Nakamura {MILLS}", "one has stray names or venue words"),
        (MILLS, "Water mills of the high northern dales", "one has a further word inside"),
        ("Healing in smoking patients", "Healing in non-smoking patients", "one has a negation"),
        (MILLS, f"{MILLS}, part 2", "one names a part, sequel or edition"),
        (MILLS, f"{MILLS} (2. Aufl.)", "one names a part, sequel or edition"),
        (MILLS, "Water mills of the coastal dales", "a word is replaced"),
        ("From French into German", "From German into French", "the same words in another order"),
        (MILLS, "Wassermühlen nördlicher Täler", "in different languages"),
        (MILLS, f"Corrigendum: {MILLS}", "one is a notice, reply or protocol"),
        (MILLS, f"{MILLS} Response", "one is a notice, reply or protocol"),
        (MILLS, f"{MILLS} AUTHORS REPLY", "one is a notice, reply or protocol"),
    ],
    NAMES: [
        (MANY, ["Wei, L.", "Haddad, O.", "Reed, A."], ""),
        ([{"family": "Berg", "given": "Jan", "non-dropping-particle": "van der"}], ["J. Vanderberg"], "shared names"),
        (["Li Wei"], ["Wei Li"], ""),
        (["José García Márquez"], ["J. Garcia"], ""),
        (["Wei Wang 0003"], ["Wei Wang"], ""),
        (MANY, [{"literal": "ReedA.WeiL.HaddadO."}], ""),
        (MANY, ["A. Reed"], "one has names that the other lacks"),
        (MANY, ["O. Haddad"], "one lacks the other's first author"),
        (MANY, ["Ann Reed", "Eva Novak", "Tom Baines"], "each has names that the other lacks"),
        (["Ann Reed"], ["Tom Reed"], "each has names that the other lacks"),
        (["Li Wei"], ["Tom Baines"], "none in common"),
        (["Tom Reed", "Li Wei"], ["Eva Reed", "Omar Haddad"], "none in common"),
        (
            ["Li Wei"],
            [{"literal": "Stroke Trial Investigators"}],
            "none in common, but one list may be misread or a body",
        ),
    ],
    VENUE: [
        ("Journal of Applied Physiology", "J. Appl. Physiol.", "the same name"),
        ("Proc. 12th Int. Conf. on Machine Learning", "Machine Learning Conference", "the same name"),
        ("Soil Journal", "Soil Journal. Conference: 12th Meeting on Tillage", ""),
        ("JACM", "Journal of the ACM", "one name is short for the other"),
        ("SIGMOD Record", "ACM SIGMOD Record", "one name is short for the other"),
        ("VLDB Journal", "Very Large Data Bases", "only one is named as a periodical"),
        ("SIGMOD", "Conference on Management of Data", "one may be a nickname"),
        ("Proceedings of the", "Conference on Management of Data", "one is cut too short to tell"),
        (
            "ICSS 2017: Feeding Towns by Better Tillage",
            "International Conference on Soil Science",
            "one name is short for the other",
        ),
        ("European Conference on Soils", "Americas Conference on Soils", "two different meetings or journals"),
        ("Food History", "Soil Science", "different names"),
        ("Journal of Soil Science", "Conference on Soil Science", "a meeting and a periodical"),
    ],
    YEAR: [
        ({"date-parts": [[1999, 5]]}, "May 1999", ""),
        ({"date-parts": [[1999, 5, 4]]}, {"date-parts": [[1999, 1, 1]]}, ""),
        ({"date-parts": [[1999, 5, 4]]}, {"date-parts": [[1999, 5, 11]]}, "another day"),
        ({"date-parts": [[1999, 1]]}, {"date-parts": [[1999, 2]]}, "another month"),
        (1999, 2000, "another year"),
        (1999, 2001, "more than a year apart"),
    ],
    PAGES: [
        ("311-318", "pp. 311–8", "the same last page"),
        ("311-318", "311-8; discussion 319", "the same last page"),
        ("43-48", "4348", "the same last page"),
        ("1-9", "19-29", "one is numbered from page 1"),
        ("311-318", "311", "the same first page"),
        ("12:1-12:30", "12", "the same first page"),
        ("1-2", "1", "both start on page 1"),
        ("S34-S42", "Suppl-42", "overlapping"),
        ("311-318", "1-8", "one is numbered from page 1"),
        ("311-318", "e1002", "an article number and pages"),
        ("311-318", "318-325", "two ranges that do not overlap"),
        ("880-887", "A89", "other pages"),
    ],
    NUMBER: [
        ("Vol. XII", "012", "the same"),
        ("3-4", "4", "the same"),
        ("2nd", "Second", "the same"),
        ("2", "Spring", ""),
        ("2", "3", "different"),
        ("HL-18-18", "HL-18-3", "different"),
        ("5", "Suppl 1", "different, with a supplement"),
    ],
    IDENTIFIER: [
        ("https://doi.org/10.5555/AB%2F1.", "doi:10.5555/ab/1", "the same"),
        ("10.5555/1&lt;2&gt;", "10.5555/1<2>", "the same"),
        ("arXiv:1706.03762v5", "1706.03762", "the same"),
        ("10.5555/abc123", "10.5555/abc", "the same but for a cut or punctuation"),
        ("10.5555/a10", "10.5555/a104", "different"),
        ("10.5555/a1", "10.4444/b2", "from different issuers"),
    ],
}
each_matcher = pytest.mark.parametrize("matcher", FINDINGS, ids=lambda matcher: matcher.name)

# Words that set off the special cases, so that random texts share some.
WORDS = "of the a I II part 2nd edition erratum : (to) ... α C++ 1999 J. conf salt slat fourth 图像 теория 1-9 e7"
texts = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=7).map(" ".join)


@pytest.mark.parametrize(("matcher", "a", "b", "finding"), [(m, *row) for m, rows in FINDINGS.items() for row in rows])
def test_finding(matcher, a, b, finding):
    x, y = matcher.prepare(a), matcher.prepare(b)
    findings = matcher.compare(x, y)
    assert findings == matcher.compare(y, x)
    assert findings.get(finding) if finding else min(findings.values(), default=0) >= 0


def test_words_that_the_other_record_has_in_another_field_are_no_difference():
    clean, spoilt = TITLE.prepare(MILLS), TITLE.prepare(f"{MILLS}, Rural Studies")
    assert min(compare_titles(clean, spoilt).values()) < 0
    assert min(compare_titles(clean, spoilt, " rural studies ").values()) == 0


@each_matcher
@given(before=texts, shared=texts, after=texts)
def test_any_texts_get_the_same_bounded_findings_in_either_order(matcher, before, shared, after):
    x, y = matcher.prepare(f"{before} {shared}"), matcher.prepare(f"{shared} {after}")
    if x and y:
        assert matcher.compare(x, y) == matcher.compare(y, x)
        assert all(abs(value) < 5 for value in matcher.compare(x, y).values())


@each_matcher
@pytest.mark.parametrize("value", ["", "N/A", "--", []])
def test_a_placeholder_says_nothing(matcher, value):
    assert not matcher.prepare(value)
    assert not matcher.key(value)
