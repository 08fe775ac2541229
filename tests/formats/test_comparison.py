from ecrf.formats.comparison import compare_records
from ecrf.object_types import Reason


def test_main_fields_come_first_and_paths_are_left_out():
    first = {"note": "Lent", "volume": "3", "title": "Peat", "custom": {"file": "/home/ann/a.pdf", "shelf": "Q"}}
    rows = compare_records(first, {"title": "Peat bogs"}, [], is_csl=True)
    expected = [("title", True), ("volume", True), ("note", False), ("custom.shelf", False)]
    assert [(row.key, row.is_main) for row in rows] == expected
    assert rows[0].values == ([("Peat", False)], [("Peat ", False), ("bogs", True)])
    assert rows[1].values == ([("3", False)], [])


def test_every_reason_stands_by_its_field_or_in_a_row_of_its_own():
    reasons = [
        Reason("venue", "the same name", 1.0),
        Reason("URL", "the same", 1.0),
        Reason("trial", "different", -2.0),
    ]
    record = {"collection-title": "Fen Papers", "URL": "https://fen.example/1"}
    rows = compare_records(record, record, reasons, is_csl=True)
    assert [(row.key, row.reasons, row.is_main) for row in rows] == [
        (key, [reason], True) for key, reason in zip(("collection-title", "URL", "trial"), reasons, strict=True)
    ]


def test_records_of_lists_show_all_their_attributes():
    reason = Reason("name", "the same", 2.0)
    first = {"name": ["Ann Reed"], "_context": {"coauthor": ["Bo Lind"]}}
    rows = compare_records(first, {"name": ["Ann Reed"], "custom": ["x"]}, [reason], is_csl=False)
    assert [(row.key, row.reasons, row.is_main) for row in rows] == [("name", [reason], True), ("custom", [], True)]
