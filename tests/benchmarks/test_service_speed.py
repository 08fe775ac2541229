import pytest

from benchmarks.speed import service


def test_each_route_is_timed_by_each_client(tiny):
    pytest.importorskip("uvicorn")
    one, many = service.time_service(tiny)
    assert len(one.rows) == len(many.rows) == 4
    for row in one.rows.values():
        assert row["times the empty one"] == pytest.approx(row["ms"] / row["empty ms"])
    assert many.title == "10 citations a request"
    assert {"processCitationList, by requests", "/v1/extract/citation, by http.client"} < set(many.rows)


def test_a_refusal_is_not_timed_as_an_answer():
    with pytest.raises(RuntimeError, match=r"/v1/extract/citation answered 503: .*busy"):
        service._time_request(lambda request: (503, b"busy"), service.ask_ecrf, ["A. Oake. Peat. 1999."])
