import io

import pytest

from ecrf.document.text import CHUNK_BYTES
from ecrf.formats.readers.source import Source


@pytest.mark.parametrize("ends", ["\r\n", "\r", "\r\r\n", "\n\r", "\r\n\n"])
@pytest.mark.parametrize("shift", range(3))
def test_line_ends_are_the_same_across_two_chunks(ends, shift):
    text = f"{'a' * (CHUNK_BYTES - shift)}{ends}b{ends}"
    assert list(Source("library", io.BytesIO(text.encode())).lines()) == text.splitlines()
