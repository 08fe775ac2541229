import io
import subprocess
import sys
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf import EcrfError, EcrfWarning
from ecrf.document.text import CHUNK_BYTES, decode_chunks

PLAIN = "Adler, R. (2001). Bread and ovens. Food History, 3(1), 1-20.\n"
REFERENCES = {
    "cp1252": "Sørensen, Å. & Müller, Z. (2001). “Über Brot”. Food History, 3(1), 1–20.\n",
    "cp1250": "Wałęsa, Ł. (2001). Chleb i piece w średniowieczu. Kraków.\n",
    "cp1251": "Иванов И. И. Хлеб и печи. М.: Наука, 2001. 200 с.\n",
    "cp932": "山田太郎 (2001). パンと窯の歴史. 東京: 岩波書店.\n",
    "gb18030": "张三, 李四. 面包与烤炉的历史[J]. 食品史, 2001, 3(1): 1-20.\n",
}


def decode(data, encoding=None):
    return "".join(text for text, _ in decode_chunks(io.BytesIO(data), encoding, "in.txt", "save it"))


@pytest.mark.parametrize(("before", "copies"), [(0, 1), (500, 1), (5000, 1), (0, 3000)])
@pytest.mark.parametrize("encoding", REFERENCES)
def test_a_code_page_is_found_and_named_wherever_its_letters_begin(encoding, before, copies):
    text = PLAIN * before + REFERENCES[encoding] * copies
    with pytest.warns(EcrfWarning, match=f"in.txt: not UTF-8, so read as {encoding}; .*--encoding") as caught:
        assert decode(text.encode(encoding)) == text
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@given(
    st.sampled_from(list(REFERENCES.values())),
    st.sampled_from([0, 1, 2000]),
    st.sampled_from([0, 2000]),
    st.sampled_from([0, 1, 2000]),
    st.integers(0x80, 0xFF),
)
def test_one_stray_byte_costs_one_character(reference, before, plain, after, byte):
    head, tail = reference * before + PLAIN * plain + "Caf", "s " + PLAIN * plain + reference * after
    stray = bytes([byte])
    assert decode(head.encode() + stray + tail.encode()) == head + stray.decode("cp1252", "replace") + tail


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@pytest.mark.parametrize("shift", range(5))
def test_a_stray_byte_at_the_end_of_a_chunk_or_a_file(shift):
    text = "Ж" + "a" * (CHUNK_BYTES - 2 - shift)
    assert decode(text.encode() + b"\xe9" + "Ж".encode() + b"\xe9") == f"{text}éЖé"


def test_the_warning_shows_where_a_stray_byte_is():
    with pytest.warns(EcrfWarning, match="in.txt: some bytes are not UTF-8.*York: Café Press"):
        decode(REFERENCES["cp1251"].encode() + b"York: Caf\xe9 Press")


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@pytest.mark.parametrize("copies", [5, 3000])
def test_files_of_two_encodings_may_be_joined(copies):
    old, new = REFERENCES["cp1252"] * copies, "Müller, Z. (2001). Über Brot und Öfen.\n"
    assert decode(old.encode("cp1252") + new.encode()) == old + new


def test_sound_utf8_is_not_mended_even_if_it_looks_garbled():
    text = "MÃ¼ller \x9b â€™" + "é" * CHUNK_BYTES
    with warnings.catch_warnings(action="error"):
        assert decode(text.encode()) == text


def test_sound_utf8_needs_no_library():
    code = (
        "import io, sys; from ecrf.document.text import read_lines; list(read_lines(io.BytesIO(b'\\xc3\\xa9')));"
        "print({'chardet', 'ftfy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_a_named_encoding_overrules_detection():
    assert decode("é".encode(), "cp1252") == "Ã©"
    assert decode("Хлеб".encode("koi8-r"), "koi8-r") == "Хлеб"


@pytest.mark.parametrize(
    ("data", "encoding"), [(b"\xd0\x96\xe9 b", "utf-8"), (b"\xff\xfe\x16\x04\x00\xd8 \x00b\x00", None)]
)
def test_what_a_known_encoding_forbids_costs_one_character(data, encoding):
    with pytest.warns(EcrfWarning, match="in.txt: not all of it is valid utf-"):
        assert decode(data, encoding) == "Ж\ufffd b"


def test_utf16_without_a_mark_needs_its_byte_order():
    with pytest.raises(EcrfError, match="not all of it is valid utf-16"):
        decode("Walls".encode("utf-16-le"), "utf-16")


@pytest.mark.parametrize("encodings", [("utf-16", "utf-8"), ("utf-8", "utf-16")])
def test_utf16_joined_to_another_encoding_is_refused(encodings):
    with pytest.raises(EcrfError, match=r"in\.txt: only part of it is UTF-16"):
        decode(b"".join(PLAIN.encode(encoding) for encoding in encodings))


def test_japanese_whose_bytes_are_all_ascii_is_utf16():
    text = "日本のうえに上がるものと本のはなしをする"
    assert decode(text.encode("utf-16")) == text
