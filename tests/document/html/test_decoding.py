import pytest

from ecrf import EcrfWarning
from ecrf.document.html import read_page

RUSSIAN = "Привет, это моя домашняя страница"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("declared", "actual"),
    [("koi8-r", "koi8-r"), ("latin1", "utf-8"), ("koi8-r", "utf-16"), ("iso-2022-jp", "iso-2022-jp")],
)
def test_a_declaration_holds_unless_the_page_is_plainly_unicode(declared, actual):
    assert read_page(f"<meta charset={declared}><p>{RUSSIAN}".encode(actual)).lines() == [RUSSIAN]


@pytest.mark.parametrize("head", ["", "<meta charset=utf-8>", f"<script>{'x = 1; ' * 20_000}</script>"], ids=len)
@pytest.mark.parametrize(("line", "encoding"), [("Où est la crème brûlée à 5 € ?", "cp1252"), (RUSSIAN, "cp1251")])
def test_a_guessed_encoding_is_named(head, line, encoding):
    with pytest.warns(EcrfWarning, match=f"read as {encoding}; .* add a <meta charset>"):
        assert read_page(f"{head}<p>{line}".encode(encoding)).lines() == [line]


@pytest.mark.parametrize("head", ["", "\ufeff", "<meta charset=utf-8>"])
@pytest.mark.parametrize("line", ["it’s", RUSSIAN])
def test_one_stray_byte_costs_one_character(head, line):
    with pytest.warns(EcrfWarning, match="some bytes are not UTF-8"):
        assert read_page(f"{head}<p>{line}".encode() + b" \xa9 2001").lines() == [f"{line} © 2001"]


def test_a_page_may_be_cut_off_anywhere_in_a_declaration(capfd):
    tag = b'<META http-equiv="Content-Type" content="text/html; charset=koi8-r" charset = \'koi8-r\' />'
    for end in range(2, len(tag)):
        assert read_page(b"<p>Walls</p>" + tag[:end]).lines() == ["Walls"]
    assert capfd.readouterr().err == ""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("declared", "actual"), [("utf-8", "utf-8"), ("koi8-r", "koi8-r")])
def test_every_prefix_of_a_page_gives_a_prefix_of_its_text(declared, actual, capfd):
    head = f"<!DOCTYPE html><meta charset={declared}><p>A".encode()
    body = f"<a href=\"x>y\" title='z'>{RUSSIAN}</a><style>a{{color:red}}</style><script>a<b</script><meta name=a>end"
    page = head + body.encode(actual)
    for end in range(len(head), len(page) + 1):
        assert f"A{RUSSIAN} end".startswith(" ".join(read_page(page[:end]).lines()))
    assert capfd.readouterr().err == ""


def test_a_panic_of_the_scanner_leaves_the_encoding_to_be_detected(monkeypatch):
    def panic(data):
        raise type("PanicException", (BaseException,), {})

    monkeypatch.setattr("ecrf.document.html.decoding.html_body_declared_encoding", panic)
    assert read_page(b"<meta charset=latin1><p>Walls").lines() == ["Walls"]
