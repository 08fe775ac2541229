import io

import pytest

import ecrf
from benchmarks.generated.papers import invent_pdfs
from ecrf.api.serving.intake import store_uploads


def test_a_paper_without_references_is_still_added():
    [pdf] = invent_pdfs(1, pages=1, cited=0)
    [header] = ecrf.load("header").extract_file(io.BytesIO(pdf))
    with ecrf.Database(":memory:") as database:
        with pytest.warns(ecrf.EcrfWarning, match="only the paper was added"):
            first, again = store_uploads(database, ecrf.load("citation"), [(io.BytesIO(pdf), "a.pdf") for _ in "12"])
        assert [stored.record["title"] for stored in database] == [header.record["title"]]
    assert (first.new, first.errors, again.known) == (1, [], 1)
