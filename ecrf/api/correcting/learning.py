"""Trains on a person's corrections, and keeps the last few models that came of it."""

from __future__ import annotations

import tempfile
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.api.correcting.drafts import Draft
from ecrf.api.extractor import Extractor
from ecrf.api.models import load
from ecrf.datatypes import Example, Result
from ecrf.errors import InputError, LimitError, NotFoundError
from ecrf.extraction.model import Model
from ecrf.limits import MAX_LEARNT_CHARACTERS, MAX_LEARNT_MODELS

if TYPE_CHECKING:
    from ecrf.api.database import Database
    from ecrf.api.workers import Workers
    from ecrf.extraction.training import Progress

_POLL_SECONDS = 0.1


class Learner:
    """Adjusts extractors to corrections, in a worker. The extractors that it is given never change.

    A learnt model is known by a key, which depends only on its kind and its examples. Few are kept, so a caller keeps
    the corrections, and learns them again if `recall` fails. Threads may share a learner.
    """

    def __init__(self, workers: Workers, database: Database | None = None) -> None:
        self._workers, self._database = workers, database
        self._models: OrderedDict[tuple[str, str], Extractor] = OrderedDict()  # the last used at the end
        self._lock = threading.Lock()

    def learn(self, base: Extractor, drafts: Iterable[Draft], progress: Progress | None = None) -> str:
        """Train on top of `base` with the drafts that a person has checked, and return the model's key."""
        examples = _list_examples(drafts)
        if sum(len(example.text) for example in examples) > MAX_LEARNT_CHARACTERS:
            raise LimitError(
                f"the corrections have over {MAX_LEARNT_CHARACTERS:,} characters: download them for `ecrf train`"
            )
        key = blake2b(ascii(examples).encode(), digest_size=16).hexdigest()
        with suppress(NotFoundError):
            self.recall(base.kind, key)
            return key
        with _follow_progress(progress) as path:
            model = self._workers.run(_train, base._model, (examples, path), name="learning")
        learnt = load(Extractor(model), database=self._database)
        with self._lock:
            self._models[base.kind, key] = learnt
            while len(self._models) > MAX_LEARNT_MODELS:
                self._models.popitem(last=False)
        return key

    def recall(self, kind: str, key: str) -> Extractor:
        """Return the extractor that `learn` gave this key, or raise `NotFoundError` if it is no longer kept."""
        with self._lock:
            if (kind, key) not in self._models:
                raise NotFoundError("the learnt model is no longer kept: learn its corrections again")
            self._models.move_to_end((kind, key))
            return self._models[kind, key]


def list_corrections(extractor: Extractor, drafts: Iterable[Draft]) -> list[Result]:
    """Return what `Learner.learn` trains on, as results to write as XML for `ecrf train`."""
    return [
        Result(
            kind=extractor.kind,
            text=example.text,
            spans=example.spans,
            record={},
            confidence=1.0,
            runs=example.runs,
            page_size=example.page_size,
            shape=extractor.shape,
        )
        for example in _list_examples(drafts)
    ]


def pack_model(extractor: Extractor) -> bytes:
    """Return the content of an extractor's model file."""
    with tempfile.TemporaryDirectory(prefix="ecrf-") as folder:
        extractor.save(path := Path(folder, "model.ecrf"))
        return path.read_bytes()


def _list_examples(drafts: Iterable[Draft]) -> list[Example]:
    """Return an example for each text that a person has checked. Of several, the last counts."""
    examples = {draft.result.text: draft.to_example() for draft in drafts if draft.is_checked}
    if not any(example.spans for example in examples.values()):
        raise InputError("there is nothing to learn from: correct or confirm some labels first")
    return list(examples.values())


def _train(base: Model, task: tuple[Sequence[Example], Path]) -> Model:
    """Adjust a model, and add a line to a file at each step. This is the work that a worker does."""
    from ecrf.extraction.adjusting import ADJUSTING, adjust
    from ecrf.extraction.examples import gather_examples

    examples = gather_examples(base.kind, task[0])
    if base.kind.definition_json:
        from ecrf.kinds.custom.kind import add_plain_copies

        examples = add_plain_copies(examples)
    with task[1].open("a", encoding="utf-8", buffering=1) as steps:
        return adjust(base, base.kind, examples, ADJUSTING, progress=lambda *step: print(*step, file=steps))


@contextmanager
def _follow_progress(progress: Progress | None) -> Iterator[Path]:
    """Yield a file for a worker's steps, which a thread passes on. A task has no other way to speak before it ends."""

    def follow() -> None:
        while progress and not is_done.wait(_POLL_SECONDS):
            for line in path.read_text("utf-8").split("\n")[-2:-1]:
                stage, done, total = line.rsplit(" ", 2)
                progress(stage, int(done), int(total))

    with tempfile.TemporaryDirectory(prefix="ecrf-") as folder:
        (path := Path(folder, "steps")).touch()
        is_done, thread = threading.Event(), threading.Thread(target=follow)
        thread.start()
        try:
            yield path
        finally:
            is_done.set()
            thread.join()
