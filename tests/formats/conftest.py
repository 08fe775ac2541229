import io

import pytest

import ecrf


@pytest.fixture
def article():
    return {
        "type": "article-journal",
        "author": [
            {"family": "van der Berg", "given": "Zoë"},
            {"family": "King", "given": "M. L.", "suffix": "Jr."},
            {"literal": "Food and Drug Administration"},
        ],
        "title": "Reading DNA",
        "container-title": "Nature",
        "issued": {"date-parts": [[1999, 4, 25]]},
        "volume": "12",
        "issue": "3",
        "page": "45-67",
        "DOI": "10.1000/a_b",
        "URL": "https://example.org/a%20b?c=1&d=~2#e",
        "custom": {"arxiv": "1706.03762"},
    }


@pytest.fixture
def result(article):
    spans = (ecrf.Span("author", 0, 7, 0.99), ecrf.Span("title", 9, 20, 0.5))
    text = "Berg, Z. Reading DNA."
    return ecrf.Result(kind="citation", text=text, spans=spans, record=article, confidence=0.5, source="in.txt")


@pytest.fixture(scope="session")
def titled():
    """Makes a result whose text, one span, title and source are all the given text."""

    def titled(text, label="title"):
        spans = (ecrf.Span(label, 0, len(text)),)
        return ecrf.Result(kind="citation", text=text, spans=spans, record={"title": text}, confidence=1.0, source=text)

    return titled


@pytest.fixture(scope="session")
def written():
    def written(results, format):
        stream = io.StringIO(newline="")
        ecrf.write(results, stream, format=format)
        return stream.getvalue()

    return written
