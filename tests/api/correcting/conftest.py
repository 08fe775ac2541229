import io

import pytest

import ecrf
from ecrf.api.correcting.corrector import Corrector


class Editor(Corrector):
    """A corrector that takes words in place of offsets."""

    def paste(self, text, **options):
        [listing] = self.read([io.StringIO(text)], **options)
        return listing

    def mark(self, draft, label, words):
        start = draft.result.text.index(words)
        return self.relabel(draft, label, start, start + len(words))

    def show(self, draft):
        return [(span.label, draft.result.text[span.start : span.end]) for span in draft.result.spans]


@pytest.fixture(scope="session")
def make_editor():
    return Editor


@pytest.fixture(scope="session")
def editor():
    return Editor(ecrf.load("citation"))


@pytest.fixture(scope="session")
def notes():
    return (
        "1. On the drains see C. Oake, Peat and its Uses (Ely: Fen Press, 1999), 45; and R. Fenn, “Tide Mills,” "
        "Journal of Fenland Studies 12 (2004): 3-19, who disagrees with him.\n2. Ibid., 7.\n3. Oake, Peat, 50."
    )
