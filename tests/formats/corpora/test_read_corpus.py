import gzip
import json
import lzma
import warnings

import pytest

from ecrf import EcrfError, EcrfWarning
from ecrf.formats.corpora import read_corpus

TEXT = "Müller, K. Q&A. 1999."
FIELDS = [("author", "Müller, K."), ("title", "Q&A."), ("date", "1999.")]
SPANS = [[0, 10, "author"], [11, 15, "title"], [16, 21, "date"]]
TAGGED = "<author> Müller, K. </author> <title> Q&A. </title> <date> 1999. </date>\n"
CORPORA = {
    "xml": """<?xml version="1.0" encoding="UTF-8"?>
<dataset>
  <sequence>
    <author>Müller,
      K.</author>
    <title>Q&amp;A.</title><date>1999.</date>
  </sequence>
</dataset>
""",
    "lines": TAGGED,
    "lists": json.dumps({"text": TEXT, "spans": SPANS[::-1]}) + "\n",
    "floats": json.dumps({"text": TEXT, "spans": [[float(a), float(b), c] for a, b, c in SPANS]}) + "\n",
    "objects": json.dumps({"text": TEXT, "spans": [{"label": c, "start": a, "end": b} for a, b, c in SPANS]}) + "\n",
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name)

    return read


def fields(example):
    return [(span.label, example.text[span.start : span.end]) for span in example.spans]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("corpus", CORPORA.values(), ids=CORPORA)
@pytest.mark.filterwarnings("ignore:.*read as cp125")
def test_every_format_gives_the_same_example(read, corpus, save):
    [example] = read(save(corpus))
    assert (example.text, fields(example)) == (TEXT, FIELDS)


@pytest.mark.parametrize(("suffix", "compress"), [(".gz", gzip.compress), (".xz", lzma.compress)])
def test_compressed_corpora(read, suffix, compress):
    packed = compress(TAGGED.encode())
    assert fields(read(packed, f"c{suffix}")[0]) == FIELDS
    for damaged in (packed[:-9], packed[:6] + b"not packed"):
        with pytest.raises(EcrfError, match=f"c{suffix}: "):
            read(damaged, f"c{suffix}")


def test_examples_know_their_line(read):
    assert [example.origin[-8:] for example in read(f"{TAGGED}\n{TAGGED}")] == ["corpus:1", "corpus:3"]


def test_text_between_tags_is_kept_unlabelled(read):
    [example] = read("[1] <author> A. Cau </author>, in <title>X</title>.")
    assert example.text == "[1] A. Cau, in X."
    assert fields(example) == [("author", "A. Cau"), ("title", "X")]


def test_a_rare_open_tag_is_a_warning(read):
    with pytest.warns(EcrfWarning, match="corpus:31: <author> is not closed"):
        examples = read(TAGGED * 30 + "<author> A. Cau <title> X </title>")
    assert fields(examples[-1]) == [("author", "A. Cau"), ("title", "X")]


GOOD_JSON = CORPORA["lists"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<dataset>\n<sequence>\n<title>X</sequence>\n</dataset>", ":3: .*<title> is not closed"),
        ("<dataset>\n<sequence><title>X</title></sequence>", ":2: .*<dataset> is not closed"),
        ("<dataset>\n\n<sequence><title>Q & A</title></sequence></dataset>", ":3: .*&amp;"),
        ("<dataset>\n<sequence><title><date>1</date></title></sequence></dataset>", ":2: <date> opens inside <title>"),
        ("<dataset>\n<title>X</title></dataset>", ":2: <title> is outside"),
        ("<dataset>\nstray</dataset>", ":2: the text 'stray'"),
        ('<dataset>\n<sequence><char code="9999999"/></sequence></dataset>', ":2: <char>"),
        ('<!DOCTYPE d [<!ENTITY a "aa">]>\n<dataset/>', ":1: .*DOCTYPE"),
        ("<dataset/>", ": the corpus holds no examples"),
        (TAGGED + "A plain reference.", ":2: the line has no tags"),
        (TAGGED + "<title> X </date>", ":2: </date> closes"),
        (TAGGED + "<title> X", ":2: <title> is not closed"),
        (GOOD_JSON + '{"text": "a"', ":2: malformed JSON"),
        (GOOD_JSON + '{"text": "a"}', ":2: the text or the list of spans is missing"),
        (GOOD_JSON + '{"text": "a", "spans": [[0, 2, "title"]]}', ":2: title at 0-2"),
        (GOOD_JSON + '{"text": "a", "spans": [["title", 0]]}', ":2: .* is not a span"),
        (GOOD_JSON + '{"text": "abc", "spans": [[0, 2, "a"], [1, 3, "b"]]}', ":2: a at 0-2 overlaps"),
        pytest.param(GOOD_JSON + '{"text": ' + "[" * 100_000, ":2: malformed JSON", id="deep"),
        (GOOD_JSON + '{"text": "abc", "spans": [[0, 1.5, "title"]]}', ":2: .* is not a span"),
        (f"[\n{GOOD_JSON}]", ":1: this is a JSON array"),
        ("", ": there is no text"),
    ],
)
def test_a_malformed_corpus_names_its_line(read, content, message):
    with pytest.raises(EcrfError, match=f"corpus{message}"):
        read(content)


@pytest.mark.parametrize(
    ("name", "count"),
    [("anystyle/core.xml.xz", 1514), ("parscit/cora.tagged.txt", 500), ("parscit/iconip.tagged.txt", 74)],
)
def test_published_corpora_come_in_whole(data, name, count):
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        examples = read_corpus(data / "citations" / name)
    assert len(examples) == count
    assert all(example.spans for example in examples)
