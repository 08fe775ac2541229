import gzip
import io
import json
import lzma
import pickle
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from ecrf import CRF, EcrfError
from ecrf.crf import model_file
from ecrf.crf.model_file import read_model, write_model

# Written by CRF.save in format 1. Never regenerate it: it stands for the files that users hold.
VERSION_1 = Path(__file__).with_name("version1.ecrf")
X = [[{"word": "the", "first": True}, {"word": "run", "length": 0.75}, {"word": "walk"}]]

with zipfile.ZipFile(VERSION_1) as stored:
    MEMBERS = {name: stored.read(name) for name in stored.namelist()}
HEADER = json.loads(MEMBERS["model.json"])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.ecrf"


def write_archive(path, changes, compression=zipfile.ZIP_STORED):
    """The stored model with some members replaced, under checksums that are right."""
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in (MEMBERS | changes).items():
            if content is not None:
                archive.writestr(name, content)


def works_or_is_refused(path):
    """Any other exception, or a crash, fails the test."""
    try:
        model = CRF.load(path)
    except EcrfError as error:
        message = str(error)
    else:
        assert len(model.predict(X)[0]) == len(model.predict_nbest(X, 2)[0][0][0]) == 3
        assert np.isfinite([*model.predict_proba(X)[0].ravel(), *model.state_features_.values()]).all()
        return
    assert str(path) in message


def test_a_version_1_file_still_means_the_same():
    model = CRF.load(VERSION_1)
    assert repr(model) == "CRF(c1=0.1, c2=0.5)"
    assert model.predict_nbest(X, 1) == [[(["D", "N", "V"], pytest.approx(-0.546664, abs=1e-5))]]
    assert model.state_features_["word:the", "D"] == pytest.approx(1.771069, abs=1e-6)


def test_a_saved_model_is_the_same_model(model, path):
    model.save(path)
    content, loaded = path.read_bytes(), CRF.load(str(path))
    assert loaded.predict_marginals(X) == model.predict_marginals(X)
    assert loaded.state_features_ == model.state_features_
    assert (loaded.get_params(), loaded.n_iter_) == (model.get_params(), model.n_iter_)
    loaded.save(path)
    assert path.read_bytes() == content


def test_the_progress_callback_is_not_saved(toy, path):
    CRF(progress=lambda _: None).fit(*toy).save(path)
    assert CRF.load(path).progress is None


def test_arrays_of_any_layout_come_back_equal_and_read_only(path):
    arrays = {"big": np.arange(6, dtype=">i4").reshape(2, 3).T, "empty": np.zeros((0, 4)), "flags": np.ones(999, bool)}
    write_model(path, {"名": [1, None]}, arrays)
    metadata, loaded = read_model(path)
    assert metadata == {"名": [1, None]}
    for name, array in arrays.items():
        assert_array_equal(loaded[name], array)
        assert not loaded[name].flags.writeable


def test_a_failed_save_leaves_the_old_file(path):
    path.write_bytes(b"old")
    with pytest.raises(EcrfError, match="holds only numbers"):
        write_model(path, {}, {"objects": np.array([None])})
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("content", [b"", b"text\n", b"%PDF-1.7\n\xff\0", b"\x80\x04K\x01.", b"PK\x05\x06" + bytes(18)])
def test_other_files_are_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(EcrfError, match="is not an ecrf model"):
        CRF.load(path)


def test_a_missing_file_or_a_folder(model, tmp_path):
    for path in tmp_path / "missing", tmp_path:
        with pytest.raises(EcrfError, match="cannot read the model"):
            CRF.load(path)
    with pytest.raises(EcrfError, match="cannot write"):
        model.save(tmp_path / "missing" / "model")


def test_a_newer_format_asks_for_an_upgrade(path):
    write_archive(path, {"model.json": json.dumps({"format": "ecrf-model", "version": 2})})
    with pytest.raises(EcrfError, match=r"format 2.*upgrade ecrf"):
        CRF.load(path)


def test_an_extractors_model_points_to_its_own_loader(path):
    write_model(path, {"content": "extractor"}, {})
    with pytest.raises(EcrfError, match=r"ecrf\.load"):
        CRF.load(path)


def test_a_file_that_would_unpack_hugely_is_refused_and_never_written(path, monkeypatch):
    monkeypatch.setattr(model_file, "UNPACKED_ALLOWANCE", 1000)
    write_archive(path, {"arrays/weights": bytes(1 << 20)}, zipfile.ZIP_DEFLATED)
    with pytest.raises(EcrfError, match="would unpack to"):
        read_model(path)
    write_model(path, {}, {"zeros": np.zeros(1 << 20, np.uint8)})
    assert len(read_model(path)[1]["zeros"]) == 1 << 20


@pytest.mark.parametrize("name", MEMBERS)
def test_a_missing_or_short_member(path, name):
    for content in None, MEMBERS[name][:-8]:
        write_archive(path, {name: content})
        with pytest.raises(EcrfError, match="damaged"):
            CRF.load(path)


def test_a_header_nested_without_end(path):
    write_archive(path, {"model.json": "[" * 200_000})
    with pytest.raises(EcrfError, match="damaged"):
        CRF.load(path)


def test_a_cut_or_a_changed_byte_anywhere_never_gives_another_model(path):
    content, original = VERSION_1.read_bytes(), CRF.load(VERSION_1)
    for at, byte in enumerate(content):
        path.unlink(missing_ok=True)  # Some file systems flush a file that is overwritten, which is slow.
        path.write_bytes(content[:at] + bytes([byte ^ 1 << at % 8]) + content[at + 1 :])
        try:
            model = CRF.load(path)
        except EcrfError:
            continue
        assert model.state_features_ == original.state_features_  # The byte was a date or the like.
        assert model.transition_features_ == original.transition_features_
    for size in range(0, len(content), 7):
        path.write_bytes(content[:size])
        with pytest.raises(EcrfError):
            CRF.load(path)


@settings(max_examples=300)
@given(st.sampled_from(sorted(MEMBERS)), st.integers(0, 1000), st.binary(min_size=1, max_size=4))
def test_damage_that_the_checksums_miss(path, name, at, patch):
    content = MEMBERS[name]
    at %= len(content)
    write_archive(path, {name: (content[:at] + patch + content[at + len(patch) :])[: len(content)]})
    works_or_is_refused(path)


def replacements(node, value):
    """Copies of a JSON tree, with `value` in place of each of its parts in turn."""
    yield value
    if isinstance(node, dict):
        yield from (node | {key: changed} for key in node for changed in replacements(node[key], value))
    elif isinstance(node, list):
        for at, item in enumerate(node):
            yield from ([*node[:at], changed, *node[at + 1 :]] for changed in replacements(item, value))


@pytest.mark.parametrize("value", [None, -1, 0, 10**30, float("inf"), "", "|O", "<i8", [], [[]], ["D"], {}])
def test_a_wrong_value_anywhere_in_the_header(path, value):
    for header in replacements(HEADER, value):
        write_archive(path, {"model.json": json.dumps(header)})
        works_or_is_refused(path)


class Trickle(io.RawIOBase):
    """A stream that cannot seek, and moves a hundred bytes at a time."""

    def __init__(self):
        self.content = bytearray()

    def write(self, data):
        self.content += data[:100]
        return len(data[:100])

    def read(self, size):
        piece, self.content = self.content[:100], self.content[100:]
        return bytes(piece)


def test_streams_hold_the_same_bytes_as_files_and_stay_open(model, path):
    model.save(path)
    model.save(stream := Trickle())
    assert (stream.content, model.size_) == (path.read_bytes(), path.stat().st_size)
    assert CRF.load(stream).state_features_ == model.state_features_
    assert not stream.closed
    with gzip.open(path, "wb") as file:
        file.write(b"prefix")
        model.save(file)
    with gzip.open(path) as file:
        file.read(6)
        assert CRF.load(file).state_features_ == model.state_features_


def test_streams_that_will_not_do(model, monkeypatch):
    (closed := io.BytesIO()).close()
    for call in model.save, CRF.load:
        for stream, message in (io.StringIO(), "binary stream"), (3, "binary stream"), (closed, "closed file"):
            with pytest.raises(EcrfError, match=message):
                call(stream)
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 10)
    with pytest.raises(EcrfError, match="over 10 bytes"):
        CRF.load(io.BytesIO(bytes(11)))


def test_a_file_never_names_another_to_read_or_write(toy, path, tmp_path):
    CRF(model_filename=tmp_path / "a").fit(*toy).save(path)
    assert CRF.load(path).model_filename is None
    metadata = HEADER["metadata"] | {"options": {"model_filename": str(tmp_path / "a")}}
    write_archive(path, {"model.json": json.dumps(HEADER | {"metadata": metadata})})
    with pytest.raises(EcrfError, match="damaged"):
        CRF.load(path)


def test_what_is_mistaken_for_a_model_is_named(model, path):
    content = VERSION_1.read_bytes()
    for source, message in (
        (content, "such as io.BytesIO"),
        ("a\0", "give a path"),
        (io.BytesIO(), "rewind"),
        (io.BytesIO(gzip.compress(content)), "gzip"),
        (io.BytesIO(pickle.dumps(model)), "pickle"),
    ):
        with pytest.raises(EcrfError, match=message):
            CRF.load(source)
    with lzma.open(VERSION_1) as file, pytest.raises(EcrfError, match="cannot read"):
        CRF.load(file)
    with path.open("wb") as file, pytest.raises(EcrfError, match="another mode"):
        CRF.load(file)


def test_targets_that_cannot_be_written(model):
    with tempfile.NamedTemporaryFile("w") as text, VERSION_1.open("rb") as read_only:
        for target, message in (text, "binary"), (read_only, "another mode"), (b"a", "a path"), ("a\0", "a path"):
            with pytest.raises(EcrfError, match=message):
                model.save(target)


def test_a_pickle_of_the_first_release_opens(model, toy):
    arrays = model._model.to_arrays()
    names = {name: arrays[name] for name in ("names", "name_lengths")}
    old = CRF.__new__(CRF)
    old.__getstate__ = lambda: {"c2": 0.5, "_chain": model._model.chain, "_names": names, "n_iter_": 3, "objective_": 1}
    twin = pickle.loads(pickle.dumps(old))
    assert (repr(twin), twin.state_features_) == ("CRF(c2=0.5)", model.state_features_)
    assert twin.predict(toy[0]) == model.predict(toy[0])
