import json
import pickle

import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict

import ecrf


@pytest.mark.parametrize("crf", [ecrf.CRF(), ecrf.sklearn_crfsuite.CRF()], ids=["lists", "arrays"])
@pytest.mark.parametrize("folds", [KFold(3), KFold(5), LeaveOneOut()], ids=["3", "5", "single"])
@pytest.mark.parametrize("lengths", [(2, 2, 1, 3, 3, 3, 2), (2,) * 7])
def test_cross_val_predict(crf, folds, lengths):
    y = [list("abc"[:length]) for length in lengths]
    X = [[[label] for label in labels] for labels in y]
    assert cross_val_predict(crf.set_params(c2=0.01, max_iterations=9), X, y, cv=folds).tolist() == y


def test_the_list_is_otherwise_a_plain_one(model, toy):
    X, y = toy[0][:1] * 2, toy[1][:1] * 2
    found = model.predict(X)
    assert (repr(found), json.dumps(found), pickle.loads(pickle.dumps(found))) == (repr(y), json.dumps(y), y)
    assert (found == y) is True
    for function in np.array, np.concatenate, np.unique, np.shape, lambda rows: np.concatenate([rows, rows], 1):
        assert repr(function(found)) == repr(function(y))


def test_the_array_is_otherwise_a_plain_one(toy):
    X, y = toy[0][:1] * 2, np.array(toy[1][:1] * 2, object)
    found = ecrf.sklearn_crfsuite.CRF().fit(*toy).predict(X)
    for function in repr, np.concatenate, np.hstack, np.unique, y.__eq__, lambda rows: (rows == y).all():
        assert repr(function(found)) == repr(function(y))
    assert pickle.loads(pickle.dumps(found)).tolist() == y.tolist()
