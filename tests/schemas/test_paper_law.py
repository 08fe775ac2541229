"""Which cases and acts are one work. The records are invented and model-labelled."""

import pytest

from benchmarks.accuracy.linking import link
from ecrf.schemas.paper_law import are_different_law


def case(**rest):
    return {"type": "legal_case", "title": "R (Lowe) v Harbour Board", "issued": {"date-parts": [[2019]]}, **rest}


def reported(reporter, volume, page, **rest):
    return case(**{"container-title": reporter, "volume": volume, "page": page}, **rest)


def code(name, volume):
    return {"type": "legislation", "container-title": name, "volume": volume, "section": "1983"}


def act(title="Canal Tolls Act 1974", **rest):
    return {"type": "legislation", "title": title, **rest}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (case(authority="UKSC", number="41"), case(authority="EWHC, QB", number="41")),
        (case(authority="EWHC", number="41"), case(authority="EWHC", number="42")),
        (case(authority="Supreme Court"), case(authority="Court of Appeal")),
        (case(authority="2d Cir."), case(authority="9th Cir.")),
        (case(number="18-1187"), case(number="18-1188")),
        (reported("F.3d", "12", "100"), reported("F. 3d", "12", "140")),
        (reported("F.3d", "12", "100"), reported("F.3d", "13", "100")),
        (code("U.S.C.", "42"), code("U.S.C.", "28")),
        (code("U.S.C.", "42"), code("C.F.R.", "42")),
        (act(), act("Canal Tolls Act 1975")),
        (act(number="c. 8"), act(number="c. 9")),
    ],
)
def test_other_judgments_and_acts_stay_apart(a, b):
    assert are_different_law(a, b)
    assert are_different_law(b, a)
    assert len(set(link([a, b], ["a", "b"]))) == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (case(authority="UKHL", number="4"), reported("AC", "1", "61", authority="HL")),
        (case(authority="UKSC", number="41"), case(authority="Supreme Court", number="2019/0192")),
        (case(authority="2d Cir."), case(authority="2nd Cir")),
        (case(authority="ECJ", number="C-6/90"), case(authority="EuGH", number="C-6/90")),
        (reported("U.S.", "12", "100"), reported("S. Ct.", "74", "686")),
        (reported("U.S.", "12", "100"), reported("US", "12", "100-120")),
        (code("U.S.C.", "42"), code("U.S.C.A.", "42")),
        (act(), act("Canal Tolls Act", number="c. 8")),
        (act(number="241/90"), act(number="241/1990")),
    ],
)
def test_other_ways_to_cite_one_are_no_difference(a, b):
    assert not are_different_law(a, b)
    assert not are_different_law(b, a)
