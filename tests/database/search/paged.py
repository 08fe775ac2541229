"""Segments that are held in memory, for the tests of the kernels."""

from contextlib import suppress

import numpy as np

from ecrf.database.search import _ngrams


class DamageError(Exception):
    pass


class Paged:
    """A segment whose pages hold rubbish until they are loaded."""

    def __init__(self, content):
        self.content, self.memory = content, np.full(len(content), 0xA5, np.uint8)
        self.loaded = np.zeros(-(-len(content) // _ngrams.PAGE_BYTES), np.uint8)

    def load(self, page):
        part = slice(page * _ngrams.PAGE_BYTES, (page + 1) * _ngrams.PAGE_BYTES)
        self.memory[part], self.loaded[page] = self.content[part], 1

    def make_damage_error(self):
        return DamageError()


def damaged(content, random):
    content = content.copy()
    for _ in range(random.choice([1, 3, 50])):
        at = random.randrange(random.choice([12, len(content)]))
        content[at : at + random.choice([1, 4, 64])] = random.choice([0, 255, random.randrange(256)])
    return content[: random.choice([len(content)] * 4 + [0, random.randrange(len(content))])]


def check_damage(content, kernel, random):
    """Assert that a kernel either refuses or answers on damaged copies of a segment, and is none the worse for it."""
    sound, answered = kernel([Paged(content)]), 0
    for _ in range(1000):
        with suppress(DamageError):
            answered += len(kernel([Paged(damaged(content, random))])) == len(sound)
    assert 0 < answered < 1000
    assert kernel([Paged(content)]) == sound
