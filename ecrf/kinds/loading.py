"""Opens the kinds and models that users name: shipped ones by their name, and their own by a file or an `ecrf.Kind`.

The code of users' kinds is imported only when one is met.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ecrf.errors import EcrfError, InputError, NotFoundError
from ecrf.extraction.additions import NO_ADDITIONS, Additions, additions_of, extend_kind
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import ModelFile
from ecrf.kinds.registry import KINDS, find_kind, load_shipped_model

if TYPE_CHECKING:
    from ecrf.kinds.custom.definition import Kind


def is_kind_file(kind: object) -> bool:
    return isinstance(kind, str | os.PathLike) and os.fspath(kind).lower().endswith(".toml")


def open_kind(kind: Kind | str | os.PathLike[str], additions: Additions = NO_ADDITIONS) -> KindSpec:
    """Return a shipped kind by its name, or assemble a user's, with what training has added to it."""
    if isinstance(kind, str) and not is_kind_file(kind):
        return extend_kind(find_kind(kind), additions)
    from ecrf.kinds.custom.kind import assemble_kind

    return assemble_kind(read_definition(kind), additions)


def read_definition(kind: object) -> Kind:
    """Return the `Kind` that was given, or read the one in a .toml file."""
    from ecrf.kinds.custom.definition import Kind
    from ecrf.kinds.custom.kind_file import read_kind

    if isinstance(kind, Kind):
        return kind
    if isinstance(kind, str | os.PathLike) and is_kind_file(kind):
        return read_kind(kind)
    raise InputError(f"{kind!r:.80} describes no kind: give an ecrf.Kind, or the path of a .toml file")


def open_model(
    model: Model | str | os.PathLike[str], definition: Kind | None = None, *, may_grow: bool = False
) -> Model:
    """Open a shipped model by its kind's name, or a model file. A model that is open already is taken as it is.

    `definition` replaces the one that the model of a user's kind holds. It brings the functions, which no file keeps.
    With `may_grow` it may have more attributes, for the model to be trained on.
    """
    if isinstance(model, str) and model in KINDS and not _is_older_model_file(model):
        model = load_shipped_model(model)
    elif not isinstance(model, Model):
        model = _read_model_file(model, definition, may_grow)
    if definition is None:
        return model
    if model.kind.definition_json is None:
        reads = f"the shipped kind {model.kind.name}" if model.kind.name == definition.name else model.kind.name
        yours = f"your own {definition.name}" if model.kind.name == definition.name else definition.name
        raise InputError(f"the model reads {reads}, not {yours}: give a model of the same kind")
    kind = _restore_kind(model.kind.definition_json, definition, additions_of(model.kind), may_grow)
    return Model(kind, model.chain, model.featuriser.windows, model.featuriser.lexicon)


def _is_older_model_file(name: str) -> bool:
    """Whether a kind's name is also that of a model file here. A file could be called "product" before a kind was."""
    if name != "product" or not os.path.isfile(name):
        return False
    try:
        ModelFile(name)
    except EcrfError:  # such as a saved page
        return False
    return True


def _read_model_file(path: str | os.PathLike[str], definition: Kind | None, may_grow: bool) -> Model:
    if not isinstance(path, str | os.PathLike) or not os.path.lexists(path):
        raise NotFoundError(
            f"{path}: there is no such kind or model file: give {' or '.join(KINDS)}, or a model's path"
        )
    if is_kind_file(path):
        raise InputError(f"{path}: this is a kind, not a model: make one with `ecrf train {path} CORPUS -o MODEL`")
    file = ModelFile(path)
    try:
        additions = file.read_additions()
        if file.description is None:
            return file.build(extend_kind(find_kind(file.kind_name), additions))
        return file.build(_restore_kind(file.description, definition, additions, may_grow))
    except EcrfError as error:
        raise type(error)(f"{path}: cannot use this model: {error}") from None


def _restore_kind(description: object, definition: Kind | None, additions: Additions, may_grow: bool) -> KindSpec:
    from ecrf.kinds.custom.kind import restore_kind

    return restore_kind(description, definition, additions, may_grow=may_grow)
