"""What is fuzzed. Each target takes a file's bytes and a scratch folder, and uses the result as a program would."""

import io
import json
import random
import textwrap
import zipfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import ecrf
from ecrf.crf.model_file import read_model
from ecrf.document.html import read_page
from ecrf.formats.corpora import read_corpus
from ecrf.formats.readers import read_library
from ecrf.kinds.custom.kind_file import read_kind
from ecrf.text.names import split_name, split_names
from tests.document.office import writer as office
from tests.document.pdf import writer
from tests.document.test_warc import record
from tests.fuzz.mutation import changed_array, changed_value

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SAMPLES = Path(__file__).parent / "samples"
REFERENCES = [
    "S. Chaudhuri and L. Gravano. Evaluating top-k selection queries. In Proc. VLDB, pp. 397-410, Sept. 1999.",
    "Shannon, C. E., & van Dam, A., Jr. (1948a). “A theory,” Bell J., 27(3), 379–423. https://doi.org/10.1002/j.15",
    "Oake AB, Finch C, et al. Moths. In: Reed D (ed.) Wings. 2nd ed. Oslo: Fjord Press; 2001. arXiv:1706.03762",
]
TOKENS = [[{"word": "a", "size": 0.5}, {"word": "b"}, {"word": "c"}], [{"word": "b"}]]
LABELS = [["x", "y", "z"], ["y"]]


def _saved(data, folder, name):
    (folder / name).write_bytes(data)
    return folder / name


def _write(things, *formats):
    for format in ("jsonl", "csv", "html", "text", *formats):
        ecrf.write(things, io.TextIOWrapper(io.BytesIO(), "utf-8"), format=format)


def _fresh_database(folder):
    for path in folder.glob("fuzz.db*"):
        path.unlink()
    return ecrf.Database(folder / "fuzz.db")


@cache
def _extractor(kind):
    if kind != "offer":
        return ecrf.load(kind)
    return ecrf.train(EXAMPLES / "offers/offer.toml", EXAMPLES / "offers/labelled.txt", max_iterations=20)


def extract(kind, name, data, folder, *, one_per_line=False):
    results = list(_extractor(kind).extract_file(_saved(data, folder, name), one_per_line=one_per_line))
    _write(results, "xml", *{"homepage": ["vcard"], "offer": []}.get(kind, ["csl", "bibtex", "ris", "tei"]))


def paper(kind, data, folder):
    rows = [row for line in data.decode("utf-8", "replace").split("\n") for row in textwrap.wrap(line, 100) or [""]]
    pages = (writer.lines(40, 50, rows[start : start + 80], 7) for start in range(0, len(rows), 80))
    extract(kind, "a.pdf", writer.pdf(*pages), folder)


def manuscript(file_type, data, folder):
    """The bytes are the file's text: all of an RTF file, or the main part of a sound archive."""
    part = {"docx": "word/document.xml", "odt": "content.xml"}.get(file_type)
    for kind in "citation", "header":
        extract(kind, f"a.{file_type}", office.replace_part(file_type, part, data) if part else data, folder)


def _read_main_part(file_type, part):
    return [zipfile.ZipFile(office.SAMPLES / f"libreoffice.{file_type}").read(part)]


def save(kind, name, data, folder):
    """Twice, so that the second meets the first as evidence and as a match."""
    with _fresh_database(folder) as database:
        extractor = ecrf.load(_extractor(kind), database=database)
        for source in "ab":
            database.add_many(list(extractor.extract_file(_saved(data, folder, name), source=source)))
        _write(list(database.objects(kind={"homepage": "person", "offer": "offer"}.get(kind, "paper"))))


def library(name, data, folder):
    list(read_library(_saved(data, folder, name)))


def imported(name, data, folder):
    with _fresh_database(folder) as database:
        for copy in "ab":
            database.import_file(_saved(data, folder, copy + name))
        _write(list(database.objects()), "csl", "bibtex", "ris", "tei")
        _write(list(database.objects(kind="person")), "vcard")
        ecrf.load("citation", database=database).extract(REFERENCES[1])


@cache
def _library(folder):
    database = ecrf.Database(folder / "library.db")
    database.import_file(EXAMPLES / "library.bib")
    return database


def search(data, folder):
    text = data.decode("utf-8", "surrogateescape")
    _library(folder).search(text)
    _library(folder).search(where=dict.fromkeys(("author", "title", "year"), text))
    ecrf.load("citation", database=_library(folder)).extract(text)


def mine(data, folder):
    pages = [_saved(data, folder, "a.html"), _saved(data + b"<p>b", folder, "b.html"), EXAMPLES / "shops/lenswick.html"]
    _write(ecrf.mine(pages, lexicon="camera"))


def catalogue(data, folder):
    found = ecrf.catalogue([_saved(data, folder, "a"), EXAMPLES / "crawl/homewell/1041.html"])
    assert not [message for message in found.failures.values() if "failed with" in message]
    _write(found)


def names(data, folder):
    text = data.decode("utf-8", "surrogateescape")
    split_names(text)
    split_name(text)


def corpus(data, folder):
    read_corpus(_saved(data, folder, "corpus"))


def training(data, folder):
    ecrf.evaluate("citation", _saved(data, folder, "corpus"))
    ecrf.train("citation", folder / "corpus", max_iterations=1)


def kind_file(data, folder):
    kind = read_kind(_saved(data, folder, "kind.toml"))
    example = ecrf.Example("Tart tin, 28 cm", (ecrf.Span(next(iter(kind.attributes)), 0, 8),))
    list(ecrf.train(kind, [example], max_iterations=1).extract_file(EXAMPLES / "offers/shop.html"))


def styles(data, folder):
    read_page(b"<style>%s</style><div class='a b' id=c><p lang=en style='%s'>x<b>y</b></div><p>z" % (data, data[:80]))


@cache
def _model_parts(kind, folder):
    (ecrf.CRF().fit(TOKENS, LABELS) if kind == "crf" else _extractor(kind)).save(folder / "whole.ecrf")
    return read_model(folder / "whole.ecrf")


def model(kind, data, folder):
    """The bytes only seed the changes. The archive is sound, so the changed JSON and arrays reach the model."""
    rng, (metadata, arrays) = random.Random(data), _model_parts(kind, folder)
    if rng.random() < 0.5:
        name = rng.choice(sorted(arrays))
        with np.errstate(all="ignore"):
            arrays = arrays | {name: changed_array(arrays[name], rng)}
    elif rng.random() < 0.9:
        metadata = changed_value(metadata, rng)
    layout = {name: {"dtype": array.dtype.str, "shape": list(array.shape)} for name, array in arrays.items()}
    header = {"format": "ecrf-model", "version": 1, "metadata": metadata, "arrays": layout}
    with zipfile.ZipFile(folder / "model.ecrf", "w") as archive:
        archive.writestr("model.json", json.dumps(changed_value(header, rng) if rng.random() < 0.15 else header))
        for name, array in arrays.items():
            archive.writestr(f"arrays/{name}", array.tobytes())
    if rng.random() < 0.1:  # the archive's own directory
        content = bytearray((folder / "model.ecrf").read_bytes())
        content[-rng.randrange(1, 500)] = rng.randrange(256)
        _saved(content, folder, "model.ecrf")
    if kind == "crf":
        _use_crf(ecrf.CRF.load(folder / "model.ecrf"), folder)
    else:
        extractor = ecrf.load(folder / "model.ecrf", database=_library(folder) if rng.random() < 0.3 else None)
        _write([extractor.extract(f"{REFERENCES[0]}\nTart tin, £65.50, ann@oake.org")], "xml")


@cache
def _crfsuite_model(folder):
    ecrf.CRF(model_filename=folder / "whole.crfsuite").fit(TOKENS, LABELS)
    return (folder / "whole.crfsuite").read_bytes()


def crfsuite_model(data, folder):
    """The bytes only seed the changes. Most keep the file's length, or the header would refuse them all."""
    rng, content = random.Random(data), bytearray(_crfsuite_model(folder))
    used = [place for place, byte in enumerate(content) if byte]
    for _ in range(rng.choice((1, 1, 2, 5))):
        place, number = rng.choice(used), rng.choice((0, 1, 2, 2**31, 2**32 - 1, rng.randrange(len(content))))
        patch = rng.choice((number.to_bytes(4, "little"), rng.randbytes(1)))
        content[place : place + len(patch)] = patch
    _use_crf(ecrf.CRF.load(io.BytesIO(content[: rng.randrange(len(content)) if rng.random() < 0.1 else None])), folder)


def _use_crf(crf, folder):
    crf.predict(TOKENS), crf.predict_marginals(TOKENS), crf.predict_nbest(TOKENS, n=3), repr(crf), crf.size_
    crf.state_features_, crf.transition_features_, crf.save(folder / "again.ecrf"), crf.fit(TOKENS, LABELS)


def _read(*paths):
    return [(SAMPLES / path if (SAMPLES / path).exists() else EXAMPLES / path).read_bytes() for path in paths]


_REFERENCES = [text.encode() for text in REFERENCES]
_CORPORA = _read("corpus.xml", "corpus.jsonl", "corpus.txt")
_LIBRARIES = {suffix: _read(f"library.{suffix}") for suffix in ("bib", "ris", "csv", "json", "jsonl", "xml")}
# {name: (function, samples)}
_SHOP_PAGES = _read("crawl/brightmart/fk-210.html", "crawl/homewell/1187.html")
TARGETS = {
    "citation": (partial(extract, "citation", "a.txt", one_per_line=True), _REFERENCES),
    "list": (partial(extract, "citation", "a.txt"), [*_read("references.txt"), b"\n".join(_REFERENCES)]),
    "publications": (partial(extract, "citation", "a.html"), _read("publications.html")),
    "header": (partial(extract, "header", "a.txt"), _read("header.txt")),
    "pdf-list": (partial(paper, "citation"), _read("references.txt")),
    "pdf-header": (partial(paper, "header"), _read("header.txt")),
    "docx": (partial(manuscript, "docx"), _read_main_part("docx", "word/document.xml")),
    "odt": (partial(manuscript, "odt"), _read_main_part("odt", "content.xml")),
    "rtf": (partial(manuscript, "rtf"), [(office.SAMPLES / "libreoffice.rtf").read_bytes()]),
    "homepage": (partial(extract, "homepage", "a.html"), _read("homepage.html")),
    "offer": (partial(extract, "offer", "a"), _read("offers/shop.html", "offers/new.txt")),
    "save-citation": (partial(save, "citation", "a.txt"), _REFERENCES),
    "save-header": (partial(save, "header", "a.txt"), _read("header.txt")),
    "save-homepage": (partial(save, "homepage", "a.html"), _read("homepage.html")),
    "save-offer": (partial(save, "offer", "a.txt"), _read("offers/new.txt")),
    "search": (search, [b"Shannon theory of communication 1948", _REFERENCES[1]]),
    "mine": (mine, _read("shops/pixelbarn.html", "shops/shutterhof.html")),
    "catalogue": (catalogue, [*_SHOP_PAGES, b"".join(map(record, "ab", _SHOP_PAGES))]),
    "names": (names, ["Oake, A. B., de la Cruz, J.-P., Jr., 李明 and the Moth Group (eds.)".encode(), *_REFERENCES]),
    "corpus": (corpus, _CORPORA),
    "training": (training, _CORPORA),
    "kind": (kind_file, _read("offers/offer.toml")),
    "styles": (styles, _read("styles.css")),
    **{suffix: (partial(library, f"a.{suffix}"), samples) for suffix, samples in _LIBRARIES.items()},
    **{f"import-{suffix}": (partial(imported, f".{suffix}"), samples) for suffix, samples in _LIBRARIES.items()},
    "model-crfsuite": (crfsuite_model, [b"a b c d"]),
    **{
        f"model-{kind}": (partial(model, kind), [b"a b c d"])
        for kind in ("crf", "offer", "citation", "header", "homepage")
    },
}
