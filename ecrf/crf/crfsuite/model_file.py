"""CRFsuite's model file. Numbers are little-endian uint32, and offsets count from the file's start.

    header  "lCRF", size, "FOMC", version, the numbers of features (or 0), labels and attributes, the chunks' offsets
    "FEAT"  size, count, and for each feature: type, source, target label and a float64 weight
    "CQDB"  the labels: see `string_table`
    "CQDB"  the attributes
    "LFRF"  size, count, the offset of each label's list, and the lists: a length and the numbers of its transitions
    "AFRF"  the same for each attribute's state features

A state feature has type 0 and an attribute as its source. A transition has type 1 and a label.
"""

import os
import struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ecrf.crf.chain import MAX_WEIGHT
from ecrf.crf.crfsuite.string_table import Damage, pack_strings, read_strings, read_words, require
from ecrf.crf.model_file import CRFSUITE_MAGIC
from ecrf.crf.named_chain import NamedChain
from ecrf.crf.sequences import Offsets, offsets_of
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_LABELS

_HEADER = struct.Struct("<4sI4s9I")
_CHUNK = struct.Struct("<4s2I")
_TYPE, _VERSION = b"FOMC", 100
_FEATURE = np.dtype([("type", "<u4"), ("source", "<u4"), ("target", "<u4"), ("weight", "<f8")])
_STATE, _TRANSITION = 0, 1
_SPARE_LABELS = 2  # "LFRF" has this many more offsets than there are labels, and they are 0.


def read_crfsuite(file: IO[bytes], name: str) -> NamedChain:
    """Validate a file from `open_model`, and return its weights in float32. `name` is for messages."""
    try:
        return _read(file, name)
    except Damage as error:
        raise InputError(f"the CRFsuite model {name} is damaged: {error}; fetch or train it again") from None


def _read(file: IO[bytes], name: str) -> NamedChain:
    header, length = file.read(_HEADER.size), file.seek(0, os.SEEK_END)
    require(len(header) == _HEADER.size, "its header is cut short")
    _, size, model_type, version, feature_count, label_count, attribute_count, *offsets = _HEADER.unpack(header)
    require((model_type, version) == (_TYPE, _VERSION), "its type or version is unknown")
    require(size == length, f"it has {length:,} bytes, and its header says {size:,}")
    require(label_count, "it has no labels, as after training on no sequences")
    if label_count > MAX_LABELS:
        raise LimitError(f"{name} has {label_count:,} labels, over the limit of {MAX_LABELS:,}; train it with fewer")
    file.seek(0)
    content = memoryview(file.read(size))
    tags = b"FEAT", b"CQDB", b"CQDB", b"LFRF", b"AFRF"
    chunks = [_find_chunk(content, tag, offset) for tag, offset in zip(tags, offsets, strict=True)]
    features = _read_features(chunks[0], label_count)
    require(feature_count in (0, len(features)), "its features disagree with the header")
    _check_lists(chunks[3], offsets[3], features, _TRANSITION, label_count)
    _check_lists(chunks[4], offsets[4], features, _STATE, attribute_count)
    try:
        labels = [label.decode() for label in read_strings(chunks[1], label_count)]
    except UnicodeDecodeError:
        raise InputError(f"{name} has a label that is not UTF-8; train it again from text in UTF-8") from None

    states, steps = features[features["type"] == _STATE], features[features["type"] == _TRANSITION]
    transitions = np.zeros((label_count, label_count))
    transitions[steps["source"], steps["target"]] = steps["weight"]
    attributes = read_strings(chunks[2], attribute_count)
    return NamedChain.from_pairs(labels, attributes, states["source"], states["target"], states["weight"], transitions)


def _find_chunk(file: memoryview, tag: bytes, offset: int) -> memoryview:
    require(_HEADER.size <= offset <= len(file) - _CHUNK.size, f"its chunk {tag.decode()} lies outside the file")
    found, size, _ = _CHUNK.unpack_from(file, offset)
    require(found == tag and _CHUNK.size <= size <= len(file) - offset, f"its chunk {tag.decode()} is broken")
    return file[offset : offset + size]


def _read_features(chunk: memoryview, label_count: int) -> NDArray[Any]:
    _, size, count = _CHUNK.unpack_from(chunk)
    require(size == _CHUNK.size + count * _FEATURE.itemsize, "the number of its features is wrong")
    features = np.frombuffer(chunk, _FEATURE, count, _CHUNK.size)
    require((features["type"] <= _TRANSITION).all(), "a feature's type is unknown")
    require((features["target"] < label_count).all(), "a feature has an unknown label")
    require((np.abs(features["weight"]) <= MAX_WEIGHT).all(), "a weight is huge or not a number")
    codes = np.sort((features["source"].astype(np.int64) * 2 + features["type"]) * label_count + features["target"])
    require(np.diff(codes).all(), "a feature is listed twice")
    return features


def _check_lists(chunk: memoryview, start: int, features: NDArray[Any], feature_type: int, source_count: int) -> None:
    """Check that each source lists exactly its own features, since CRFsuite finds them by these lists alone."""
    cause = "its lists of features disagree with the features"
    words = read_words(chunk, 0, len(chunk) // 4)
    slot_count = words[2]
    require(source_count <= slot_count <= len(words) - 3 and not words[3 + source_count : 3 + slot_count].any(), cause)
    heads, misalignments = np.divmod(words[3 : 3 + source_count] - start, 4)
    require(not misalignments.any() and ((heads >= 3 + slot_count) & (heads < len(words))).all(), cause)
    lengths, expected = words[heads], np.flatnonzero(features["type"] == feature_type)
    require((heads + lengths < len(words)).all() and lengths.sum() == len(expected), cause)
    listed = words[np.repeat(heads + 1 - offsets_of(lengths)[:-1], lengths) + np.arange(len(expected))]
    require(np.array_equal(np.sort(listed), expected), cause)
    require(np.array_equal(features["source"][listed], np.repeat(np.arange(source_count), lengths)), cause)


def pack_crfsuite(model: NamedChain) -> bytes:
    """Return the file that CRFsuite would write for these weights."""
    chain, attributes = model.chain, model.list_names()
    labels = [label.encode("utf-8", "surrogatepass") for label in chain.labels]
    if (unfit := next((name for name in (*labels, *attributes) if b"\0" in name), None)) is not None:
        raise InputError(
            f"CRFsuite's format cannot hold the NUL in {unfit!r:.40}; use `save` in place of model_filename"
        )
    _, label_ids, weights = chain.to_weights()
    counts, (sources, targets) = chain.to_arrays()["counts"], chain.transitions.nonzero()
    features = np.empty(len(weights) + len(sources), _FEATURE)
    features["type"] = np.repeat([_STATE, _TRANSITION], [len(weights), len(sources)])
    features["source"] = np.concatenate([np.repeat(np.arange(len(counts)), counts), sources])
    features["target"] = np.concatenate([label_ids, targets])
    features["weight"] = np.concatenate([weights, chain.transitions[sources, targets]])

    try:
        head = _CHUNK.pack(b"FEAT", _CHUNK.size + features.nbytes, len(features))
        chunks = [head + features.tobytes(), pack_strings(labels), pack_strings(attributes)]
        chunks[-1] += bytes(-sum(map(len, chunks)) % 4)  # The lists are aligned.
        for tag, lengths, first, spare in (
            (b"LFRF", np.bincount(sources, minlength=len(labels)), len(weights), _SPARE_LABELS),
            (b"AFRF", counts.astype(np.int64), 0, 0),
        ):
            chunks.append(_pack_lists(tag, _HEADER.size + sum(map(len, chunks)), lengths, first, spare))
        *offsets, size = (_HEADER.size + offsets_of([len(chunk) for chunk in chunks])).tolist()
        header = _HEADER.pack(CRFSUITE_MAGIC, size, _TYPE, _VERSION, 0, len(labels), len(attributes), *offsets)
    except (OverflowError, struct.error):
        raise LimitError("CRFsuite's format holds at most 4 GiB; use `save` in place of model_filename") from None
    return b"".join([header, *chunks])


def _pack_lists(tag: bytes, start: int, lengths: Offsets, first_feature: int, spare: int) -> bytes:
    """Return a chunk of lists of these lengths, which between them count up from `first_feature`."""
    bounds = offsets_of(lengths)
    lists = np.insert(first_feature + np.arange(bounds[-1]), bounds[:-1], lengths)
    slot_count = len(lengths) + spare
    offsets = start + _CHUNK.size + 4 * (slot_count + bounds[:-1] + np.arange(len(lengths)))
    words = np.concatenate([offsets, np.zeros(spare, np.int64), lists]).astype("<u4")
    return _CHUNK.pack(tag, _CHUNK.size + words.nbytes, slot_count) + words.tobytes()
