import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.api import lines
from ecrf.document import text
from ecrf.document.detect import open_document
from ecrf.kinds.citation.kind import CITATION
from ecrf.limits import MAX_BLOCK_CHARACTERS

REFERENCES = [f"Müller, K. ({1990 + n}). Learning from examples. Machine Learning, {n}(1), 1-20." for n in range(4)]


@pytest.mark.parametrize("one_per_line", [False, True])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), (None, "\r")])
def test_a_long_line_costs_only_itself(one_per_line, encoding, end):
    parser, errors = ecrf.load("citation"), []
    content = end.join([*REFERENCES[:2], "", "é" * (MAX_BLOCK_CHARACTERS + 1), *REFERENCES[2:]])
    options = {"one_per_line": one_per_line, "source": "a.txt", "on_error": errors.append}
    if encoding:
        results = list(parser.extract_file(io.BytesIO(content.encode(encoding)), **options))
    else:
        results = list(parser.extract_text(content, **options))
    assert [result.text for result in results] == REFERENCES
    assert [result.number for result in results] == ([1, 2, 4, 5] if one_per_line else [1, 2, 3, 4])
    assert [str(error).partition(";")[0] for error in errors] == ["a.txt:4: the line is longer than 250,000 characters"]


@given(st.lists(st.text("ab", min_size=1, max_size=12), min_size=1), st.sampled_from(["\n", "\r", "\r\n"]))
def test_lines_are_clipped_wherever_chunks_end(written, end):
    with pytest.MonkeyPatch.context() as patch, open_document(io.BytesIO(end.join(written).encode())) as document:
        patch.setattr(lines, "MAX_BLOCK_CHARACTERS", 8)
        patch.setattr(text, "CHUNK_BYTES", 5)
        items = list(lines.find_in_text_file(CITATION, document, None, True, None))
    assert [getattr(item, "text", None) for item in items] == [line if len(line) <= 8 else None for line in written]
