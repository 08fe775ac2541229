import gzip
import io
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from ecrf.document.warc import Capture, Damage, read_captures
from ecrf.errors import EcrfError

HTML = ("Content-Type", "text/html")


def record(name, content=None, *headers, status="200 OK", kind="response", date="2026-01-02T03:04:05Z"):
    """One record, as warcio writes it."""
    file = io.BytesIO()
    writer, content = WARCWriter(file, gzip=False), page(name) if content is None else content
    writer.write_record(
        writer.create_warc_record(
            f"http://shop.invalid/{name}",
            kind,
            io.BytesIO(content),
            length=len(content),
            http_headers=StatusAndHeaders(status, list(headers or [HTML]), "HTTP/1.1") if status else None,
            warc_content_type="" if status else "text/html",
            warc_headers_dict={"WARC-Date": date, "WARC-Record-ID": f"<urn:test:{name}>"},
        )
    )
    return file.getvalue()


def page(name):
    return f"<h1>Page {name}</h1>\r\n\r\nWARC/1.0 is a format.".encode() if name == "a" else f"<h1>{name}</h1>".encode()


def read(data):
    """Each capture's name, and "damage" for each damaged record."""
    found = list(read_captures(io.BytesIO(data), "crawl.warc"))
    return ["damage" if isinstance(each, Damage) else each.address.rpartition("/")[2] for each in found]


PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(map(gzip.compress, records)),
    "as a whole": lambda records: gzip.compress(b"".join(records)),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_only_pages_are_read(pack):
    records = [
        record("a"),
        record("moved", status="301 Moved"),
        record("lost", status="404 Not Found"),
        record("logo", b"\x89PNG", ("Content-Type", "image/png")),
        record("again", kind="revisit"),
        record("saved", kind="resource", status=None),
        record("b"),
    ]
    assert read(pack(records)) == ["a", "saved", "b"]


def test_the_content_is_decoded_as_the_server_sent_it():
    packed = gzip.compress("<p>Цена".encode("cp1251"))
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    headers = [
        ("Content-Type", "TEXT/HTML; charset=windows-1251"),
        *(("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")),
    ]
    assert list(read_captures(io.BytesIO(record("a", chunked, *headers)), "crawl.warc")) == [
        Capture("http://shop.invalid/a", "2026-01-02T03:04:05Z", "<p>Цена".encode("cp1251"), "cp1251")
    ]


FAULTS = {
    "too long": lambda data: data.replace(b"Content-Length: ", b"Content-Length: 1"),
    "too short": lambda data: data.replace(b"<h1>", b"<h1>more"),
    "no length": lambda data: data.replace(b"Content-Length", b"Content"),
    "no signature": lambda data: b"????" + data[4:],
    "cut": lambda data: data[:100],
    "unknown packing": lambda data: record("b", b"(\xb5/\xfd", HTML, ("Content-Encoding", "zstd")),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_damaged_record_costs_only_itself(pack, fault, capsys):
    assert read(pack([record("a"), fault(record("b")), record("c")])) == ["a", "damage", "c"]
    assert capsys.readouterr() == ("", "")


def test_a_damaged_gzip_member_costs_only_itself():
    first, second, third = (gzip.compress(record(name), mtime=0) for name in "abc")
    for damaged in second[:60] + bytes(20) + second[80:], second[:-30], b"??" + second[2:]:
        assert read(first + damaged + third) == ["a", "damage", "c"]
    assert read(first + second[:-30]) == ["a", "damage"]


def test_a_fault_in_a_file_packed_as_a_whole_keeps_the_records_before_it():
    packed = gzip.compress(b"".join(record(str(number)) for number in range(300)), mtime=0)
    found = read(packed[: len(packed) // 2])
    assert found == [*map(str, range(len(found) - 1)), "damage"]
    assert len(found) > 100


@given(st.integers(0, 1500), st.binary(max_size=8), st.integers(0, 30), st.sampled_from(list(PACKINGS.values())))
def test_any_damage_gives_pages_or_messages(start, inserted, removed, pack):
    data = pack([record(name) for name in "abc"])
    for found in read_captures(io.BytesIO(data[:start] + inserted + data[start + removed :]), "crawl.warc"):
        assert isinstance(found, Capture) or str(found.error).startswith("crawl.warc, record ")


def test_a_file_that_unpacks_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("ecrf.document.warc.UNPACKED_ALLOWANCE", 0)
    with pytest.raises(EcrfError, match="unpacks to over"):
        read(gzip.compress(record("a", bytes(1 << 20))))


def test_a_space_in_an_address_is_mended_quietly(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])  # as in a program that does not log
    assert read(record("a_b").replace(b"/a_b", b"/a b")) == ["a%20b"]
    assert capsys.readouterr().err == ""
