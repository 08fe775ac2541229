import json

from hypothesis import example, given
from hypothesis import strategies as st


def test_keys_and_values(result, written):
    assert json.loads(written(result, "jsonl")) == {
        "source": "in.txt",
        "text": "Berg, Z. Reading DNA.",
        "spans": [
            {"label": "author", "start": 0, "end": 7, "confidence": 0.99},
            {"label": "title", "start": 9, "end": 20, "confidence": 0.5},
        ],
        "record": result.record,
        "confidence": 0.5,
    }


@given(st.text())
@example('"\\\n\x85\u2028\u2029')
def test_any_text_stays_on_one_line(titled, written, text):
    [line] = written(titled(text, label=text), "jsonl").splitlines()
    row = json.loads(line)
    assert row["text"] == row["source"] == row["record"]["title"] == row["spans"][0]["label"] == text
