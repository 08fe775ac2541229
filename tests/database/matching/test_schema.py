import pytest

from ecrf import EcrfError
from ecrf.database.matching import IDENTIFIER, TEXT, TITLE, YEAR
from ecrf.database.matching.schema import UNRELATED, Attribute, Schema

NAME = Attribute(name="name", role="key", matcher=TEXT)
OFFICE = Attribute(name="office", role="important", matcher=TEXT)
PERSON = Schema(name="person", attributes=(NAME, OFFICE, Attribute(name="ids.email", role="other", matcher=IDENTIFIER)))
BOOK = (
    Attribute(name="title", role="key", matcher=TITLE),
    Attribute(name="year", role="key", matcher=YEAR),
    Attribute(name="isbn", role="important", matcher=IDENTIFIER),
)
MILLS = {"title": "Water mills of the northern dales", "year": 1999}


def odds(schema, a, b, *, parsed=False):
    return schema.log_odds(schema.profile(a, parsed=False), schema.profile(b, parsed=parsed))


def books(**options):
    return Schema(name="book", attributes=BOOK, **options)


def test_a_schema_works_with_the_weights_of_its_roles():
    ann = {"name": ["Ann Reed"], "ids": {"email": "ann@example.org"}}
    assert odds(PERSON, ann, {"name": ["ANN REED"]}) > 1
    assert odds(PERSON, ann, {"name": ["Tom Baines"]}) < -1
    assert odds(PERSON, ann, {"name": ["Ann Reed"], "ids": {"email": "reed@example.com"}}) < -1


def test_absence_is_no_disagreement():
    schema = books()
    whole, undated, later = (
        schema.profile(record, parsed=False) for record in (MILLS, {"title": MILLS["title"]}, MILLS | {"year": 1950})
    )
    assert not schema.has_disagreement(whole, undated)
    assert schema.has_disagreement(whole, later)
    assert [(reason.field, reason.weight > 0) for reason in schema.explain(whole, later)] == [
        ("year", False),
        ("title", True),
    ]


def test_records_that_the_quick_test_rejects_are_not_compared():
    schema = books(is_unrelated=lambda a, b: True, compare_records=lambda a, b: pytest.fail("they were compared"))
    assert odds(schema, MILLS, MILLS) == UNRELATED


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
