"""Who is one person, and what their record then holds."""

import pytest

import ecrf
from ecrf.database.matching.decision import MATCH_PROBABILITY, NEAR_MISS_PROBABILITY
from ecrf.schemas.person import PERSON
from tests.database.invented import author, header, paper

MILL = "Department of Botany, Mill Lane University, Leeds, UK"
MAIL = "ann@mill.example"


def ann(name="Ann Reed", **details):
    return author(name, **details)


def people(*headers):
    with ecrf.Database(":memory:") as db:
        for each in headers:
            db.add(each)
        return list(db.objects(kind="person"))


def joined(first, second):
    """Whether the first authors are one person, which must not depend on the order."""
    [answer] = {len(people(*order)[0].mentions) == 2 for order in ((first, second), (second, first))}
    return answer


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (ann(), ann(), False),
        (ann(email=MAIL), ann(email=MAIL.upper()), True),
        (ann(email=MAIL), ann("A. Reed", email=MAIL), True),
        (ann(email=MAIL), ann("Annie Reed", email=MAIL), True),
        (ann(email=MAIL), ann("Bo Lind", email=MAIL), False),  # a shared mailbox
        (ann(email=MAIL), ann("Tom Reed", email=MAIL), False),
        (ann(email=MAIL), ann(email="ann@fen.example"), False),
        (ann(affiliation=MILL), ann("ANN REED", affiliation="Mill Lane Univ."), True),
        (ann(affiliation=MILL), ann("Ann B. Reed", affiliation="Dept. of Botany, Mill Lane University"), True),
        (ann(affiliation=MILL), ann(affiliation="Department of Botany Mill Lane University Leeds"), True),
        (ann(affiliation=MILL, email=MAIL), ann(affiliation=MILL, email="reed@post.example"), True),
        (ann(affiliation=MILL, email=MAIL), ann(affiliation=MILL, email="reed2@mill.example"), False),
        (ann(affiliation=MILL), ann("A. Reed", affiliation=MILL), False),
        (ann(affiliation=MILL), ann("Amy Reed", affiliation=MILL), False),
        (ann(affiliation=MILL), ann("Bo Lind", affiliation=MILL), False),
        (ann("Ann B. Reed", affiliation=MILL), ann("Ann C. Reed", affiliation=MILL), False),
        (ann("Wei Zhang", affiliation=MILL), ann("Wei Zheng", affiliation=MILL), False),
        (ann("Wei Li", affiliation=MILL), ann("Wei Ming Li", affiliation=MILL), False),
        (ann(affiliation=MILL), ann(affiliation="Department of Botany, Fen University, Leeds, UK"), False),
        (ann(affiliation=MILL), ann(affiliation="School of Law, Mill Lane University, Leeds, UK"), False),
        (ann(affiliation="Department of Botany"), ann(affiliation="Department of Botany"), False),
        (ann(affiliation="Department of Botany, UK"), ann(affiliation="Department of Botany, Fen Univ., UK"), False),
        (ann(affiliation="University of Fen, Ely, UK"), ann(affiliation="University of Fen, Lynn, UK"), False),
        (ann(affiliation="Millsoft Research"), ann(affiliation="Millsoft Research, Leeds"), True),
        (ann(affiliation="Institute of Physics, Ely"), ann(affiliation="Institute of Physics, Fen University"), False),
        ({"literal": "王伟", "affiliation": ["北京大学"]}, {"literal": "王伟", "affiliation": ["北京大学"]}, True),
        ({"literal": "王伟", "affiliation": ["北京大学"]}, {"literal": "王芳", "affiliation": ["北京大学"]}, False),
    ],
)
def test_the_authors_of_two_papers(first, second, expected):
    assert joined(header(1, [first]), header(2, [second])) == expected


@pytest.mark.parametrize(
    ("name", "coauthors", "expected"),
    [
        ("Ann Reed", ["Bo Lind"], True),
        ("Ann Reed", ["B. Lind"], False),
        ("Ann Reed", ["Di Marsh"], False),
        ("A. Reed", ["Bo Lind"], False),
        ("A. Reed", ["Cy Holt", "Bo Lind"], True),
        ("Anna Reed", ["Cy Holt", "Bo Lind"], False),
    ],
)
def test_coauthors_are_evidence(name, coauthors, expected):
    first = header(1, list(map(author, ["Ann Reed", "Bo Lind", "Cy Holt"])))
    assert joined(first, header(2, list(map(author, [name, *coauthors])))) == expected


def test_the_same_paper_is_evidence():
    assert joined(header(1, [ann()]), header(1, [ann("A. Reed")], source="copy.pdf"))


def test_the_record_gathers_distinct_values():
    [person] = people(
        header(1, [ann("A. Reed", email=MAIL, affiliation="FEN UNIVERSITY")]),
        header(2, [ann(email=MAIL.upper(), affiliation=MILL)]),
        header(3, [ann() | {"email": [MAIL, "a-r@fen.example", "a.r@fen.example"], "affiliation": ["Fen University"]}]),
    )
    assert person.record == {
        "name": ["Ann Reed", "A. Reed"],
        "affiliation": ["Fen University", MILL],
        "email": [MAIL, "a-r@fen.example", "a.r@fen.example"],
    }
    assert person.provenance["affiliation"] == (1, 2, 3)


def test_any_mention_of_a_prolific_author_is_evidence():
    many = [header(n, [ann(email=MAIL), *paper(n)["author"]]) for n in range(30)]
    later = [header(100 + n, [ann(), paper(n)["author"][0]]) for n in range(0, 30, 3)]
    assert len(people(*many, *later)[0].mentions) == 40


def test_one_is_found_among_many_namesakes():
    many = [header(n, [ann(affiliation=f"{paper(n)['author'][0]['family']} University")]) for n in range(40)]
    found = people(*many, header(99, many[17].record["author"]))
    assert [len(each.mentions) for each in found] == [1] * 17 + [2] + [1] * 22


def test_an_explanation_names_the_context_plainly():
    records = ({"name": [name], "_context": {"paper": 1, "coauthor": ["Bo Lind"]}} for name in ("Ann Reed", "A. Reed"))
    reasons = PERSON.explain(*(PERSON.profile(record, parsed=True) for record in records))
    assert {(reason.field, reason.finding) for reason in reasons} == {
        ("name", "the same as far as initials show"),
        ("paper", "the same"),
        ("coauthor", "one is shared"),
    }


@pytest.mark.parametrize(
    ("names", "details", "low", "high"),
    [
        (["A. Reed"], {}, 0, NEAR_MISS_PROBABILITY),  # Too many to review.
        (["Ann Reed"], {"designation": ["Professor"]}, NEAR_MISS_PROBABILITY, 0.5),
        (["Ann Reed"], {"address": ["Leeds, UK"]}, NEAR_MISS_PROBABILITY, MATCH_PROBABILITY),
        (["Ann Reed"], {"phone": ["555 0100"]}, MATCH_PROBABILITY, 1),
        (["Ann Reed"], {"url": ["mill.example/~ann"]}, MATCH_PROBABILITY, 1),
        (["Amy Reed"], {"affiliation": [MILL], "_context": {"paper": 1, "coauthor": ["Bo Lind", "Cy Holt"]}}, 0, 0.5),
        (["Bo Lind", "B. Lind"], {"email": [MAIL], "affiliation": [MILL]}, 0, 0.5),
    ],
)
def test_what_shared_details_are_worth(names, details, low, high):
    a, b = (PERSON.profile({"name": each, **details}, parsed=True) for each in (["Ann Reed"], names))
    assert low <= PERSON.probability(a, b) <= high
