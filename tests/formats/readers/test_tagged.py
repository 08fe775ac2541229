"""What holds for every format of tagged lines, on real exports."""

import json

import ecrf
from ecrf.formats.readers import Entry, read_library

SUFFIXES = (".ris", ".nbib", ".enw", ".ciw", ".xml")


def test_every_real_export_comes_in_whole(data, recwarn):
    expected = map(json.loads, (data / "exports" / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    counts = {each["file"]: each["records"] for each in expected if each["file"].endswith(SUFFIXES)}
    found = {name: [type(item) for item in read_library(data / "exports" / name)] for name in counts}
    assert found == {name: [Entry] * count for name, count in counts.items()}
    assert ["ovid-psycinfo.ris:26: skipped" in str(warning.message) for warning in recwarn] == [True]


def test_the_same_papers_from_two_databases_merge(data):
    with ecrf.Database(":memory:") as database:
        for name in ("embase.ris", "rayyan.ris"):
            database.import_file(data / "exports" / name)
        assert [len(each.mentions) for each in database.objects()] == [2] * 10
