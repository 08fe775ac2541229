import io
import json

import pytest

import ecrf
from ecrf.formats.writers.table import WRITERS

OF_PAPERS = {name: writer.extensions for name, writer in WRITERS.items() if name != "vcard"}


@pytest.mark.parametrize(
    ("format", "extension"), [(name, e) for name, extensions in OF_PAPERS.items() for e in extensions]
)
def test_the_extension_picks_the_format(tmp_path, result, written, format, extension):
    path = tmp_path / f"out{extension.upper()}"
    assert ecrf.write(iter([result, result]), path) == 2
    assert path.read_bytes().decode("utf-8-sig") == written([result, result], format)


@pytest.mark.parametrize("format", OF_PAPERS)
def test_results_are_written_as_they_come(result, format):
    stream, sizes = io.StringIO(), []

    def results():
        for _ in range(4):
            sizes.append(stream.tell())
            yield result

    ecrf.write(results(), stream, format=format)
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize("format", OF_PAPERS)
def test_an_empty_record_and_half_a_surrogate_pair_can_be_written(tmp_path, titled, format):
    empty = ecrf.Result(kind="citation", text="", spans=(), record={}, confidence=0.0)
    assert ecrf.write([empty, titled("caf\udce9")], tmp_path / "out", format=format) == 2
    assert "caf" in (tmp_path / "out").read_text("utf-8")


def test_a_stream_gets_json_lines_by_default(result):
    ecrf.write(result, stream := io.StringIO())
    assert json.loads(stream.getvalue())["text"] == result.text


def test_wrong_arguments_change_nothing(tmp_path, result):
    path = tmp_path / "out.bib"
    path.write_text("old")
    with pytest.raises(ecrf.EcrfError, match="but got a dict"):
        ecrf.write([result, result.record], path)
    with pytest.raises(ecrf.EcrfError, match="no format 'mods'"):
        ecrf.write(result, path, format="mods")
    with pytest.raises(ecrf.EcrfError, match="the extension names no format"):
        ecrf.write(result, tmp_path / "out.docx")
    with pytest.raises(ecrf.EcrfError, match="text mode"):
        ecrf.write(result, io.BytesIO())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.bib", "old")]


@pytest.mark.parametrize("format", ["csl", "bibtex", "ris"])
def test_a_reference_without_fields_keeps_its_text(written, format):
    stray = ecrf.Result(kind="citation", text="see\nabove", spans=(), record={"type": "document"}, confidence=0.0)
    assert "see above" in written([stray], format)


@pytest.mark.parametrize(("format", "text"), [("bibtex", "{caf{?}}"), ("ris", "caf\ufffd")])
def test_half_a_surrogate_pair_is_not_escaped_into_a_command(tmp_path, titled, format, text):
    ecrf.write(titled("caf\udce9"), tmp_path / "out", format=format)
    assert text in (tmp_path / "out").read_text("utf-8")


@pytest.mark.parametrize("format", ["jsonl", "csv", "text"])
def test_products_may_be_named_by_their_paths(request, written, format):
    folder = request.config.rootpath / "examples" / "shops"
    mined = ecrf.mine(folder)
    assert written([(folder, mined)], format) == written([(str(folder), mined)], format) != written(mined, format)


def test_a_kinds_name_is_no_extractor(result):
    with pytest.raises(ecrf.EcrfError, match="the extractor is a str"):
        ecrf.write(result, io.StringIO(), extractor="citation")
