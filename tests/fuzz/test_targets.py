import random
import zipfile

import pytest

import ecrf
from ecrf.document.html import read_page
from ecrf.kinds.custom.pages import find_page_blocks
from tests.fuzz.guard import cpu_limit
from tests.fuzz.mutation import repeated
from tests.fuzz.runs import fault, try_mutation
from tests.fuzz.targets import LABELS, TARGETS, TOKENS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@pytest.mark.parametrize("target", TARGETS)
def test_a_changed_sample_gives_a_result_or_a_clear_error(target, folder):
    function, samples = TARGETS[target]
    if not target.startswith("model"):
        function(samples[0], folder)  # A sample that was refused would leave most of the code untried.
    rng = random.Random(0)
    for _ in range(2 if target.startswith(("save", "import", "mine", "model-c", "model-h")) else 6):
        found, data = try_mutation(target, rng, folder)
        assert found is None, data


def test_a_crash_is_a_finding(folder, monkeypatch):
    monkeypatch.setitem(TARGETS, "names", (lambda data, folder: int(data), []))
    assert fault("names", b"a", folder).startswith("ValueError")


# Each of these took minutes. The cap is a guard against that, and no measure of speed.
@pytest.mark.parametrize(
    ("target", "head", "unit", "tail", "length"),
    [
        ("homepage", "<p ", "a§ ", ">a", 1_000_000),
        ("homepage", "<div>" * 200_000, "</b>", "a", 800_000),
        ("homepage", "<svg>" * 990, "<g/>", "<p>a", 40_000),
        ("styles", "p.a," * 3000 + "p{", "color: red;", "}</style><p class=a>a", 20_000),
        ("corpus", "<dataset><!--", "a\n", "--></dataset>", 600_000),
        ("pdf-list", "", "[1] A. Oake. Moths§ and wings. Moth Journal, 1999.\n", "", 40_000),
        ("kind", "a", ".a", " = 1", 200_000),
    ],
    ids=lambda value: str(value)[:12],
)
def test_repetitive_input_takes_linear_time(target, head, unit, tail, length, folder):
    assert fault(target, repeated(head, unit, tail, length), folder) is None


def test_costly_selectors_are_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr("ecrf.document.html.selectors.MAX_SELECTOR_STEPS", 10_000)
    selector, page = "i" + " div" * 12 + " p", tmp_path / "a.html"
    page.write_text(f"<style>{'div {color: red}' * 100}</style>{'<div>' * 100}<p><b>a")
    with cpu_limit(20), pytest.warns(ecrf.EcrfWarning, match="too costly"):
        assert read_page(page).fragments[0].look == ecrf.Look(bold=True)
    page.write_text(f"<style>{selector}, {selector[2:]} b {{color: red}}</style>{'<div>' * 100}<p>a<b>b")
    with cpu_limit(20):  # A sheet's selectors never backtrack, but a kind's do.
        assert [fragment.look.colour for fragment in read_page(page).fragments] == [0, 0xFF0000]
    kind = ecrf.Kind(name="a", attributes={"a": {"role": "key"}}, selector=selector)
    with cpu_limit(20), pytest.raises(ecrf.EcrfError, match="too costly"):
        ecrf.train(kind, page)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"selector": "*|"}, "picks no elements"),
        ({"patterns": {"a": "a{%s}" % ("9" * 5000)}}, "repeats"),
        ({"patterns": {"a": "(?x)a{ 200000 }"}}, "repeats"),
        ({"patterns": {"a": "(?x)((a{60}) # b\n{60}) # c\n{60}"}}, "repeats"),
    ],
)
def test_a_kind_that_trips_a_parser_is_refused(entries, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        ecrf.Kind(name="a", attributes={"a": {"role": "key"}}, **entries)


def test_a_corpus_of_terminal_codes_has_no_text(tmp_path):
    (tmp_path / "a").write_text("\x1b[0m")
    with pytest.raises(ecrf.EcrfError, match="no text"):
        ecrf.evaluate("citation", tmp_path / "a")


def test_a_malformed_address_is_no_local_link():
    page = b"<a href='http://[a'>a</a><a href=b>b</a>"
    assert [block.text for block in find_page_blocks(":local-link", page, "a.html")] == ["b"]


def test_a_penalty_beyond_floats_is_refused():
    with pytest.raises(ecrf.EcrfError, match="c1 is"):
        ecrf.CRF(c1=10**400).fit(TOKENS, LABELS)


def test_a_model_whose_option_is_a_list_is_damaged(tmp_path):
    ecrf.CRF(c2=2.5).fit(TOKENS, LABELS).save(tmp_path / "a")
    with zipfile.ZipFile(tmp_path / "a") as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"c2":2.5', b'"c2":[]'))
    with pytest.raises(ecrf.EcrfError, match="damaged"):
        ecrf.CRF.load(tmp_path / "b")
