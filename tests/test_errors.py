"""An error's class tells bad input, an unknown name, a limit, the store and the surroundings apart."""

import io
import os
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ecrf
from ecrf import EcrfError, InputError, LimitError, NotFoundError, StoreBusyError, StoreError, limits
from ecrf.mining import results as mining_results

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
GOOD = "A. Oake. Counting moths. Moth Journal, 1999."
LONG = "moth " * (limits.MAX_BLOCK_CHARACTERS // 5 + 1)
KIND = 'name = "a"\n[attributes]\na = {role = "key"}\n'


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).write_text(text)
    return name


def raised_by(call):
    with pytest.raises(EcrfError) as caught:
        call()
    return type(caught.value)


@pytest.mark.parametrize("error_type", [InputError, NotFoundError, LimitError, StoreError, StoreBusyError])
def test_every_error_is_still_a_value_error_and_can_be_pickled(error_type):
    error = pickle.loads(pickle.dumps(error_type("cause; remedy")))
    assert (type(error), str(error)) == (error_type, "cause; remedy")
    assert isinstance(error, EcrfError)
    assert isinstance(error, ValueError)


@pytest.mark.parametrize(
    ("expected", "call"),
    [
        (InputError, lambda: ecrf.load("citation").extract(None)),
        (LimitError, lambda: ecrf.load("citation").extract(LONG)),
        (NotFoundError, lambda: ecrf.load("recipe")),
        (InputError, lambda: ecrf.load(save("a.ecrf", "no model"))),
        (InputError, lambda: list(ecrf.load("citation").extract_many([GOOD], executor=-2))),
        (LimitError, lambda: list(ecrf.load("citation").extract_many([GOOD], executor=limits.MAX_JOBS + 1))),
        *((InputError, lambda c2=c2: ecrf.CRF(c2=c2).fit([[["a"]]], [["x"]])) for c2 in (-1, "1", float("nan"))),
        (InputError, lambda: ecrf.train(save("a.toml", KIND + "[patterns]\nb = '('"), [])),
        (LimitError, lambda: ecrf.train(save("a.toml", KIND + "[patterns]\nb = 'a{9999999}'"), [])),
        (InputError, lambda: ecrf.write([], "absent/a.jsonl")),
    ],
)
def test_the_class_of_a_refusal(expected, call):
    error_type = raised_by(call)
    assert next(each for each in (NotFoundError, InputError, LimitError) if issubclass(error_type, each)) is expected


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
def test_a_full_disk_is_no_fault_of_the_input():
    result = ecrf.load("citation").extract(GOOD)
    assert raised_by(lambda: ecrf.write(result, "/dev/full", format="jsonl")) is EcrfError


@pytest.mark.parametrize("executor", [None, 2])
def test_a_text_or_file_keeps_its_class_through_workers(executor):
    errors = []
    list(ecrf.load("citation").extract_many([GOOD, LONG, None], executor=executor, on_error=errors.append))
    files = [save("deep.html", "<div>" * 2 * limits.MAX_PAGE_DEPTH + "a"), save("empty.html", "<p>")]
    list(ecrf.load("homepage").extract_files(files, executor=executor, on_error=errors.append))
    assert list(map(type, errors)) == [LimitError, InputError] * 2


LIBRARIES = {
    "a.bib": f"@string{{m = {{{'a' * (limits.MAX_MACRO_CHARACTERS + 1)}}}}}\n@book{{a, title = {{b}}}}\n@book{{c,",
    "a.csv": "title,year\nMoths,1999\n" + "a," * limits.MAX_TABLE_COLUMNS + 'a\n"Peat,1998\n',
    "a.jsonl": '{"title": "a"}\n{"title": ' + "[" * 100_000 + "]" * 100_000 + '}\n{"title": \n',
    "a.xml": f"<dblp>\n<article>{'<i>' * 300}{'</i>' * 300}</article>\n<article><title></article>\n</dblp>",
}


@pytest.mark.parametrize("name", LIBRARIES)
def test_an_entry_past_a_limit_is_told_from_a_malformed_one(name):
    imported, merged = [], []
    with ecrf.Database(":memory:") as database:
        database.import_file(save(name, LIBRARIES[name]), on_error=imported.append)
    ecrf.dedupe([name, "absent.ris"], executor=2, on_error=merged.append)
    assert list(map(type, imported)) == [LimitError, InputError]
    assert list(map(type, merged)) == [LimitError, InputError, InputError]


def test_a_product_with_too_much_text(monkeypatch):
    monkeypatch.setattr(mining_results, "MAX_MINED_FRAGMENTS", 3)
    assert raised_by(lambda: ecrf.mine(EXAMPLES / "shops")) is LimitError


def test_unknown_ids_sources_and_kinds():
    with ecrf.Database(":memory:") as database:
        database.import_file(EXAMPLES / "library.bib")
        database.remove(1)
        calls = [
            lambda: database.get(1),
            lambda: database.explain(10**6),
            lambda: database.merge(2, 10**6),
            lambda: database.remove(source="absent.bib"),
            lambda: database.stats(kind="recipe"),
        ]
        assert set(map(raised_by, calls)) == {NotFoundError}


@pytest.mark.parametrize(
    "statement",
    [
        "PRAGMA user_version = 99",
        "PRAGMA application_id = 1",
        "DROP TABLE mentions",
        "UPDATE mentions SET record = '{'",
        "UPDATE pages SET checksum = checksum + 1",
    ],
)
def test_a_damaged_store(statement):
    def use():
        with ecrf.Database("a.db") as database:
            list(database), database.search("programming")

    with ecrf.Database("a.db") as database:
        entries = "".join(f"@book{{k{n}, title = {{Programming {n}}}, year = {1000 + n}}}\n" for n in range(300))
        database.import_file((io.BytesIO(entries.encode()), "a.bib"))
    use()
    with closing(sqlite3.connect("a.db", isolation_level=None)) as other:
        other.execute(statement)
    assert raised_by(use) is StoreError


def test_a_locked_store_is_busy_until_it_is_freed():
    result = ecrf.load("citation").extract(GOOD)
    with ecrf.Database("a.db", timeout=0.01) as database, closing(sqlite3.connect("a.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert raised_by(lambda: database.add(result)) is StoreBusyError
        other.execute("ROLLBACK")
        assert database.add(result) == 1
