import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.matching.model import CIRCUMSTANCES, STRICT, Model, read_parameters
from ecrf.database.matching.schema import ROLE_WEIGHTS
from ecrf.object_types import Reason
from ecrf.schemas.paper import PAPER
from ecrf.schemas.person import PERSON

PARAMETERS = {
    "bias": [-1.0, 0.5, 0.25],
    "output": [2.0],
    "weights": {
        CIRCUMSTANCES: {"parsed": [0.0, -1.0, 0.0]},
        "name": {"same": [3.0, 1.0, 0.0], "slip": [0.5, 0.25, 2.0]},
    },
}
EVIDENCE = {CIRCUMSTANCES: {"parsed": 1.0}, "name": {"same": 1.0, "slip": -2.0}}


def test_the_score_is_that_of_the_formula():
    assert Model(PARAMETERS, {}).score(EVIDENCE) == pytest.approx(-1 + 3 - 1 + 2 * math.tanh(0.5 - 1 + 1 - 0.5))


def test_a_difference_weighs_more_where_nothing_excuses_it():
    model, slip = Model(PARAMETERS, {}), {"name": {"slip": -1.0}}
    assert model.score(slip | {CIRCUMSTANCES: {STRICT: 1.0}}) == pytest.approx(model.score(slip) + 0.25 - 2)


def test_fields_that_share_weights_add_up():
    model = Model(PARAMETERS, {"alias": "name"})
    assert model.score({"name": {"same": 1.0}, "alias": {"same": 1.0}}) == model.score({"name": {"same": 2.0}})


def test_a_reason_weighs_what_the_odds_would_lose_without_it():
    model = Model(PARAMETERS, {})
    gain, loss = 3 - 2 * math.tanh(-1), -1 - 2 * math.tanh(0.5)
    assert model.explain(EVIDENCE) == [Reason("name", "same", round(gain, 1)), Reason("name", "slip", round(loss, 1))]
    assert model.weigh_disagreement(EVIDENCE) == pytest.approx(-loss)


@pytest.mark.parametrize("path", [PAPER.weights, PERSON.weights, ROLE_WEIGHTS], ids=lambda path: path.stem)
@given(data=st.data())
def test_more_agreement_never_lowers_the_shipped_odds(path, data):
    parameters = read_parameters(path)
    names = [(field, finding) for field, findings in parameters["weights"].items() for finding in findings]
    values = data.draw(st.dictionaries(st.sampled_from(names), st.floats(-2, 2), max_size=12))
    values[CIRCUMSTANCES, STRICT] = data.draw(st.sampled_from((0.0, 1.0)))
    raised = data.draw(st.sampled_from([name for name in names if name[0] != CIRCUMSTANCES]))

    def score(values):
        evidence = {}
        for (field, finding), value in values.items():
            evidence.setdefault(field, {})[finding] = value
        return Model(parameters, {}).score(evidence)

    assert score(values | {raised: values.get(raised, 0) + 1}) >= score(values) - 1e-9
