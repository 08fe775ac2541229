import math

import pytest

from ecrf import EcrfError
from ecrf.database.matching import CONFLICT, EDITION, IDENTIFIER, NAMES, TEXT, TITLE, YEAR
from ecrf.database.matching.schema import UNRELATED, Attribute, Schema, Weights

NAME = Attribute(name="name", role="key", matcher=NAMES)
OFFICE = Attribute(name="office", role="important", matcher=TEXT)
PERSON = Schema(name="person", attributes=(NAME, OFFICE, Attribute(name="ids.email", role="other", matcher=IDENTIFIER)))
BOOK = (
    Attribute(name="title", role="key", matcher=TITLE),
    Attribute(name="year", role="key", matcher=YEAR),
    Attribute(name="edition", role="important", matcher=EDITION),
    Attribute(name="isbn", role="important", matcher=IDENTIFIER),
)
MILLS = {"title": "Water mills of the northern dales", "year": 1999}


def odds(schema, a, b, *, parsed=False):
    return schema.log_odds(schema.profile(a, parsed=False), schema.profile(b, parsed=parsed))


def books(**options):
    return Schema(name="book", attributes=BOOK, **options)


def test_a_schema_works_without_fitting():
    ann = {"name": ["Ann Reed"], "ids": {"email": "ann@example.org"}}
    assert odds(PERSON, ann, {"name": ["A. Reed"]}) > 1
    assert odds(PERSON, ann, {"name": ["Tom Baines"]}) < -1
    assert odds(PERSON, ann, {"name": ["Ann Reed"], "ids": {"email": "reed@example.com"}}) < -1


def test_log_odds_are_the_prior_plus_the_levels_of_shared_attributes():
    schema = books(
        imported_weights=Weights(prior=-2, levels={"title": {"same": 3}, "year": {"same": 0.5}}),
        parsed_weights=Weights(prior=-1, levels={"title": {"same": 2}}),
    )
    assert odds(schema, MILLS, MILLS) == 1.5
    assert odds(schema, MILLS, {"title": MILLS["title"]}) == 1
    assert odds(schema, MILLS, MILLS, parsed=True) == 1 + YEAR.levels["same"]
    profile = schema.profile(MILLS, parsed=False)
    assert schema.probability(profile, profile) == pytest.approx(1 / (1 + math.exp(-1.5)))


def test_no_agreement_outweighs_a_conflict():
    first = MILLS | {"isbn": "0-00-1", "edition": "2"}
    assert odds(books(), first, first | {"edition": "3"}) == CONFLICT


def test_only_an_identifier_relates_unlike_titles():
    other = {"title": "A grammar of spoken Welsh", "year": 1999}
    assert odds(books(), MILLS, other) == UNRELATED
    assert odds(books(), MILLS | {"isbn": "0-00-1"}, other | {"isbn": "0001"}) > UNRELATED


def test_a_veto_level_holds_for_imports_that_share_no_identifier():
    schema = books(imported_weights=Weights(prior=9, levels={}))
    other = MILLS | {"title": "Water mills of the coastal dales"}
    assert odds(schema, MILLS, other) < 0 < odds(schema, MILLS, other, parsed=True)
    assert odds(schema, MILLS | {"isbn": "1"}, other | {"isbn": "1"}) > 0


def test_a_schemas_own_veto_caps_the_odds_but_never_raises_them():
    schema = books(veto=lambda levels, a, b: levels.get("year") != "same")
    assert odds(schema, MILLS, {"title": MILLS["title"]}) == -1
    assert odds(schema, MILLS, MILLS | {"year": 1950}) == odds(books(), MILLS, MILLS | {"year": 1950}) < -1
    assert odds(schema, MILLS, MILLS) > 1


def test_exact_keys_need_every_part_of_a_blocking_key():
    schema = books(blocking_keys=(("title", "year"),))
    assert schema.exact_keys(MILLS | {"isbn": "0-00-1"}) == ["ty|water mills of the northern dales|1999", "isbn|0001"]
    assert schema.exact_keys({"isbn": "0001", "year": 1999}) == ["isbn|0001"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attributes": (OFFICE,)}, "no key attribute"),
        ({"attributes": (NAME, NAME)}, "two attributes called 'name'"),
        ({"attributes": (NAME, Attribute(name="x", role="main", matcher=TEXT))}, "the role 'main'"),
        ({"attributes": (NAME,), "blocking_keys": (("name", "room"),)}, "a blocking key names 'room'"),
    ],
)
def test_a_wrong_schema_is_refused(options, message):
    with pytest.raises(EcrfError, match=message):
        Schema(name="person", **options)
