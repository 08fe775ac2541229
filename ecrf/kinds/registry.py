"""The table of the shipped kinds, and their trained models."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from zlib import crc32

from ecrf.errors import EcrfError, NotFoundError
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import ModelFile

# Each kind's name, and that of its KindSpec in NAME/kind.py, which is imported on first use. Its model is beside it.
KINDS = {"citation": "CITATION", "header": "HEADER", "homepage": "HOMEPAGE", "product": "PRODUCT"}


def find_kind(name: str) -> KindSpec:
    """Return the shipped kind of this name."""
    if name not in KINDS:
        raise NotFoundError(
            f"there is no kind {name!r}: this version has {', '.join(KINDS)}; a .toml file describes another"
        )
    kind: KindSpec = getattr(import_module(f"ecrf.kinds.{name}.kind"), KINDS[name])
    return kind


@cache
def load_shipped_model(name: str) -> Model:
    """Return the shipped model of a kind. A process loads it once."""
    model = ModelFile(_model_path(name)).build(find_kind(name))
    return _ShippedModel(model.kind, model.chain, model.featuriser.windows, model.featuriser.lexicon)


class _ShippedModel(Model):
    """A model that every installation has, and so is pickled as its name and its file's checksum."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.kind.name, _checksum(self.kind.name))


def _unpickle(name: str, checksum: int) -> Model:
    if checksum != _checksum(name):
        raise EcrfError(f"the {name} model here differs from the one that was pickled: install one ecrf everywhere")
    return load_shipped_model(name)


def _model_path(name: str) -> Path:
    return Path(__file__).parent / name / "model.ecrf"


@cache
def _checksum(name: str) -> int:
    return crc32(_model_path(name).read_bytes())
