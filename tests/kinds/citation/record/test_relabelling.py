import pytest

from ecrf.kinds.citation.record.build import build_record

YEAR = {"date-parts": [[1975]]}


@pytest.mark.parametrize("name", ["{author Ada Quill}, {title Hard Tolls}", "{title Brandt v. Lowe}"])
@pytest.mark.parametrize(
    "numbers",
    [
        "{pages 1957, 1960}",
        "{date 1957}, {date 1960}",
        *(f"{{{label} 1957}}, {{pages 1960}}" for label in ("pages", "volume", "issue", "date")),
    ],
)
def test_a_pinpoint_follows_the_first_page(name, numbers, labelled):
    record = build_record(*labelled(f"{name}, {{volume 88}} {{container Fen L. Rev}}. {numbers} ({{date 1975}})."))
    assert [record.get(key) for key in ("volume", "page", "locator", "issued")] == ["88", "1957", "1960", YEAR]
    assert record.keys().isdisjoint(("note", "issue"))


@pytest.mark.parametrize(
    "marked",
    [
        "{volume 88} {container Fen Review} {pages 157}, {date 1975}.",
        "{container Fen Review} {volume 88}, {issue 3}, {pages 157} ({date 1975}).",
    ],
)
def test_a_year_or_an_issue_makes_no_pinpoint(marked, labelled):
    record = build_record(*labelled(marked))
    assert (record["page"], record["issued"], record.get("locator")) == ("157", YEAR, None)


@pytest.mark.parametrize(
    ("marked", "section", "issued"),
    [
        ("§ {date 1983}.", "1983", None),
        ("{date § 1983}.", "1983", None),
        ("§§ {date 1981, 1983}.", "1981, 1983", None),
        ("§§ {pages 1981}, {date 1983}.", "1981, 1983", None),
        ("§ {date 1983 (1975}).", "1983", YEAR),
        ("§ {pages 1983}, {date 1975}.", "1983", YEAR),
    ],
)
def test_a_number_after_a_section_sign_is_no_year(marked, section, issued, labelled):
    record = build_record(*labelled("{volume 46} {container U.S.C.} " + marked))
    assert (record["section"], record.get("issued")) == (section, issued)


def test_a_neutral_citation_names_a_court_and_no_reporter(labelled):
    record = build_record(*labelled("{title Lowe v Brandt} [{date 1975}] {container EWCA Civ} {pages 238}."))
    assert record == {
        **{"type": "legal_case", "title": "Lowe v Brandt", "issued": YEAR},
        **{"authority": "EWCA Civ", "number": "238"},
    }
