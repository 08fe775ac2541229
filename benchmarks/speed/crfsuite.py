"""The CRFsuite models that usaddress and probablepeople install, opened by ecrf: agreement and speed beside theirs."""

import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.generated.contacts import invent_addresses, invent_names
from benchmarks.speed.timing import GENERATED, call_timer, peer_table, race
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Cells, Table
from ecrf import CRF

# {name: (package, the model's file, the type that its `parse` takes)}
MODELS = {
    "usaddress": ("usaddress", "usaddr.crfsuite", None),
    **{
        f"probablepeople, {kind}": ("probablepeople", f"{kind}_learned_settings.crfsuite", kind)
        for kind in ("generic", "person", "company")
    },
}


@dataclass(frozen=True)
class Parser:
    """One of the packages' models, in their tagger and in ecrf, with invented texts for it."""

    package: Any
    their_parse: Callable[[str], list[tuple[str, str]]]
    tagger: Any
    crf: CRF
    texts: list[str]

    def list_features(self) -> list[Any]:
        return [self.package.tokens2features(self.package.tokenize(text)) for text in self.texts]

    def parse(self, text: str) -> list[tuple[str, str]]:
        """Do as the package's `parse`, with ecrf as the tagger."""
        tokens = self.package.tokenize(text)
        return list(zip(tokens, self.crf.predict_single(self.package.tokens2features(tokens)), strict=True))


def load_parser(name: str, text_count: int) -> Parser:
    module, file, kind = MODELS[name]
    package = importlib.import_module(module)
    crf = CRF.load(Path(package.__file__).with_name(file))
    if kind is None:
        return Parser(package, package.parse, package.TAGGER, crf, invent_addresses(text_count))
    return Parser(package, lambda text: package.parse(text, kind), package.TAGGERS[kind], crf, invent_names(text_count))


def measure_agreement(parser: Parser, X: list[Any]) -> Cells:
    """Count the texts that the two taggers label differently, and find the largest gap between their marginals."""
    labels, differing, gap = parser.crf.classes_, 0, 0.0
    for tokens, path, marginals in zip(X, parser.crf.predict(X), parser.crf.predict_proba(X), strict=True):
        differing += parser.tagger.tag(tokens) != path
        theirs = [[parser.tagger.marginal(label, t) for label in labels] for t in range(len(tokens))]
        gap = max(gap, float(np.abs(marginals - theirs).max()))
    return {"texts": len(X), "tokens": sum(map(len, X)), "labelled differently": differing, "marginals' gap": gap}


def time_models(setting: Setting) -> Iterator[Table]:
    """Compare each model's labels and marginals, and time the two that the packages use by default."""
    if not all(map(setting.has_peer, ("usaddress", "probablepeople"))):
        raise SkipJob(setting.skipped.pop())
    for name in MODELS:
        parser = load_parser(name, setting.size(5000, 20))
        X = parser.list_features()
        yield Table("CRFsuite's models in ecrf", {name: measure_agreement(parser, X)})
        if MODELS[name][2] in (None, "generic"):
            yield from _time_parser(name, parser, X)


def _time_parser(name: str, parser: Parser, X: list[Any]) -> Iterator[Table]:
    tagging = {
        f"{name}: tagging, a batch": call_timer(lambda: parser.crf.predict(X)),
        f"{name}: tagging, a call a text": call_timer(lambda: list(map(parser.crf.predict_single, X))),
    }
    parsing = {f"{name}: the whole parse": call_timer(lambda: list(map(parser.parse, parser.texts)))}
    yield peer_table(race(tagging, call_timer(lambda: list(map(parser.tagger.tag, X)))), GENERATED, "python-crfsuite")
    times = race(parsing, call_timer(lambda: list(map(parser.their_parse, parser.texts))))
    yield peer_table(times, GENERATED, parser.package.__name__)
