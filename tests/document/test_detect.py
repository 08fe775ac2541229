import io

import pytest

from ecrf.document.detect import open_document

PAGE = "<!DOCTYPE html>\n<p>Ann Reed"


def detect_type(data, name=None):
    with open_document(io.BytesIO(data), name) as document:
        assert document.read_content() == data
        return document.type and document.type.key


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "before",
    [
        "",
        "\r\n ",
        "HTTP/1.0 200 OK\r\nServer: x\r\n\r\n",
        "<!-- saved -->\n",
        "<?xml version='1.0'?>",
        "---\na: b\n---\n",
    ],
)
def test_a_page_is_detected_by_its_content(before, encoding):
    assert detect_type((before + PAGE).encode(encoding)) == "html"


def test_a_page_is_detected_by_its_name_unless_it_is_a_pdf():
    assert detect_type(b"Ann Reed", "ann.HTM") == "html"
    assert detect_type(b"%PDF-1.4", "ann.html") == "pdf"


@pytest.mark.parametrize("text", ["<i>Mills</i>, by A. Reed", "A. Reed. The <html> tag. 1999.", "Note: this\n<3 mills"])
def test_text_with_a_tag_is_text(text):
    assert detect_type(text.encode()) is None
