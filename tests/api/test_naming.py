import random

import pytest

from ecrf.api.naming import name_apart


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a.ris", "b.ris", "a.ris", "a.ris"], ["a.ris", "b.ris", "a (2).ris", "a (3).ris"]),
        (["v1.2/a.html.GZ"] * 2, ["v1.2/a.html.GZ", "v1.2/a (2).html.GZ"]),
        (["v1.2/export"] * 2, ["v1.2/export", "v1.2/export (2)"]),
        (["a.ris", "a.ris", "a (2).ris"], ["a.ris", "a (3).ris", "a (2).ris"]),
    ],
)
def test_a_repeat_is_numbered_before_its_extension(names, expected):
    assert name_apart(names) == expected


def test_the_names_always_differ():
    generator = random.Random(0)
    for _ in range(100):
        names = generator.choices(["a", "a (2)", "a (2) (2)", "a (3)", ""], k=8)
        assert len(set(name_apart(names))) == len(names)
