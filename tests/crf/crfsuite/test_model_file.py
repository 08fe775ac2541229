import io
import pickle
import struct
from itertools import product

import numpy as np
import pycrfsuite
import pytest

import ecrf
from ecrf import CRF, InputError, LimitError
from ecrf.crf.crfsuite import model_file
from ecrf.crf.crfsuite.string_table import Damage, pack_strings, read_strings
from tests.crf.crfsuite.conftest import train_crfsuite
from tests.crf.reference import toy_corpus

X, Y = toy_corpus(seed=1)
FORMS = [
    ["word:cat", "noun"],
    {"word": "cat", "noun": True, "verb": False},
    {"word": b"cat", b"noun": 1},
    {"word": {"cat": 0.5, "left": {"is": "the"}}, "size": -2.5},
    {"word": ["cat", "名前"], "near": {"a", "b"}},
    [b"\xff\xfe", "", "a b\n"],
    {},
]


def assert_tags_alike(crf, tagger, sequences):
    assert crf.classes_ == tagger.labels()
    for tokens in sequences:
        assert crf.predict_single(tokens) == tagger.tag(tokens)
        for t, row in enumerate(crf.predict_marginals_single(tokens)):
            assert row == pytest.approx({label: tagger.marginal(label, t) for label in row}, abs=1e-5)


def offset_of(content, chunk):
    return struct.unpack_from("<5I", content, 28)[chunk]


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd", "ap", "pa", "arow"])
def test_a_model_of_any_algorithm_tags_every_form_of_input_alike(algorithm, tmp_path):
    labels = ["N", "é", "N", "V", "é", "D", "V"]
    tagger = train_crfsuite(tmp_path / "a", [FORMS, *X], [labels, *Y], algorithm, max_iterations=5)
    sequences = [FORMS, FORMS[::-1], pycrfsuite.ItemSequence(FORMS[:5]), [], *([token] for token in FORMS), *X[:10]]
    assert_tags_alike(CRF.load(tmp_path / "a"), tagger, sequences)


def test_ties_go_to_the_same_labels(tmp_path):
    rng, labels = np.random.default_rng(0), list("zamb")
    sequences = [[[name] for name in names] for length in (1, 2, 4) for names in product("pq?", repeat=length)]
    for _ in range(10):
        states, transitions = rng.integers(-1, 2, (2, 4)), rng.integers(-1, 2, (4, 4))
        crf = CRF.from_weights(states, transitions, classes=labels, attributes=["p", "q"])
        (tmp_path / "a").write_bytes(model_file.pack_crfsuite(crf._model))
        tagger = pycrfsuite.Tagger()
        with tagger.open(str(tmp_path / "a")):
            assert CRF.load(tmp_path / "a").predict(sequences) == [tagger.tag(tokens) for tokens in sequences]


def test_a_loaded_model_is_inspected_saved_pickled_and_trained_further(theirs):
    path, tagger = theirs
    crf, info, stream = CRF.load(path), tagger.info(), io.BytesIO()
    assert crf.state_features_ == pytest.approx(info.state_features, abs=1e-6)
    assert crf.transition_features_ == pytest.approx(info.transitions, abs=1e-6)
    assert crf.attributes_ == list(info.attributes)
    crf.save(stream)
    for twin in CRF.load(io.BytesIO(stream.getvalue())), pickle.loads(pickle.dumps(crf)), CRF(model_filename=path):
        assert_tags_alike(twin, tagger, X[:5])
    crf.set_params(warm_start=True, max_iterations=1).fit(*toy_corpus())
    assert crf.objective_ is None or crf.objective_ == pytest.approx(CRF().fit(*toy_corpus()).objective_, rel=1e-4)
    assert crf.state_features_ == pytest.approx(info.state_features, abs=0.01)


def test_a_written_file_is_crfsuites_own_but_for_the_rounding_of_weights(theirs):
    content = theirs[0].read_bytes()
    written, end = model_file.pack_crfsuite(CRF.load(theirs[0])._model), offset_of(content, 1)
    assert written[:60] + written[end:] == content[:60] + content[end:]


@pytest.mark.parametrize("tokens", [[{}], [{}, {}], [["a"]]])
def test_a_model_with_hardly_any_weights(tokens, tmp_path):
    labels = ["x", "y"][: len(tokens)]
    tagger = train_crfsuite(tmp_path / "a", [tokens], [labels])
    assert_tags_alike(CRF.load(tmp_path / "a"), tagger, [[["a"], {}, ["b"]]])
    crf = CRF(model_filename=tmp_path / "b").fit([tokens], [labels])
    assert CRF.load(tmp_path / "b").predict([tokens]) == crf.predict([tokens])


def test_every_cut_is_refused(theirs):
    content = theirs[0].read_bytes()
    for damaged in *(content[:end] for end in (*range(4, 70), *range(70, len(content), 97))), content + b"\0":
        with pytest.raises(InputError, match="the CRFsuite model <stream> is damaged"):
            CRF.load(io.BytesIO(damaged))


def test_a_changed_byte_outside_the_weights_never_gives_another_model(theirs):
    content, crf = theirs[0].read_bytes(), CRF.load(theirs[0])
    end, rng, accepted = offset_of(content, 1), np.random.default_rng(0), 0
    # A feature's label and weight have no checksum.
    places = [*range(60), *(at for at in range(60, end) if (at - 60) % 20 < 8), *range(end, len(content))]
    for at in [at for at in places if content[at] or at % 41 == 0]:
        damaged = bytearray(content)
        damaged[at] ^= 1 << rng.integers(8)
        try:
            other = CRF.load(io.BytesIO(damaged))
        except ecrf.EcrfError:
            continue
        accepted += 1
        assert (other.state_features_, other.transition_features_) == (crf.state_features_, crf.transition_features_)
    assert accepted < 10  # in the chunks' sizes, flags and padding


@pytest.mark.parametrize(
    ("at", "patch", "message"),
    [
        (12, struct.pack("<I", 101), "version is unknown"),
        (20, struct.pack("<I", 0), "no labels"),
        (24, struct.pack("<I", 2**32 - 1), "lists of features"),
        (32, struct.pack("<I", 2**32 - 1), "outside the file"),
        (56, struct.pack("<I", 2**31), "number of its features"),
        (60, struct.pack("<I", 2), "type is unknown"),
        (68, struct.pack("<I", 3), "unknown label"),
        (60, struct.pack("<3Id", 0, 0, 0, 1) * 2, "listed twice"),
        *((72, struct.pack("<d", weight), "huge or not a number") for weight in (np.nan, -np.inf, 1e300)),
    ],
)
def test_damage_is_named(theirs, at, patch, message):
    content = bytearray(theirs[0].read_bytes())
    content[at : at + len(patch)] = patch
    with pytest.raises(InputError, match=message):
        CRF.load(io.BytesIO(content))


def test_a_name_that_is_listed_twice_is_damage():
    assert read_strings(memoryview(pack_strings([b"a", b""])), 2) == [b"a", b""]
    with pytest.raises(Damage, match="listed twice"):
        read_strings(memoryview(pack_strings([b"a", b"a"])), 2)


def test_too_many_labels(theirs, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_LABELS", 2)
    with pytest.raises(LimitError, match="3 labels, over the limit of 2"):
        CRF.load(theirs[0])


def test_a_label_that_is_not_utf_8(tmp_path):
    train_crfsuite(tmp_path / "a", [[["a"], ["b"]]], [[b"\xe9", b"x"]])
    with pytest.raises(InputError, match="not UTF-8"):
        CRF.load(tmp_path / "a")


def test_the_loader_of_extractors_points_to_the_right_one(theirs):
    with pytest.raises(InputError, match=r"ecrf\.CRF\.load"):
        ecrf.load(theirs[0])


def test_a_name_that_the_format_cannot_hold_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="NUL"):
        CRF(model_filename=tmp_path / "a").fit([[["a\0"], ["b"]]], [["x", "y"]])
    assert not list(tmp_path.iterdir())
