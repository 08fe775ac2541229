"""Manuscripts go wherever other documents do."""

import io
import shutil

import pytest

import ecrf
from tests.document.office.writer import SAMPLES, TYPES, plain


@pytest.mark.parametrize("executor", [None, 2])
def test_a_folder_is_read_past_its_bad_files_and_types_are_told_by_content(tmp_path, executor):
    for file_type, name in zip(TYPES, ("a.rtf", "b.txt", "c.doc"), strict=True):
        shutil.copy(SAMPLES / f"libreoffice.{file_type}", tmp_path / name)
    (tmp_path / "a.docx").write_bytes((SAMPLES / "libreoffice.docx").read_bytes()[:5000])
    (tmp_path / "b.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    (tmp_path / "~$a.docx").write_bytes(b"lock")
    errors = []
    results = ecrf.load("citation").extract_files([tmp_path], executor=executor, on_error=errors.append)
    assert [result.source[-5:] for result in results] == [
        name for name in ("a.rtf", "b.txt", "c.doc") for _ in range(5)
    ]
    damaged, old = map(str, errors)
    assert "a.docx: the document is damaged" in damaged
    assert "b.doc: this is an old Office document" in old
    assert "save it as .docx" in old


@pytest.mark.parametrize("file_type", TYPES)
def test_saved_references_are_linked_to_the_header(tmp_path, file_type):
    with ecrf.Database(tmp_path / "a.db") as database:
        list(database.ingest(ecrf.load("citation"), [SAMPLES / f"libreoffice.{file_type}"]))
        [paper] = [each for each in database.objects() if "cites" in each.links]
    assert (paper.record["title"], len(paper.links["cites"])) == ("Counting Moths by the Light of Harbour Lamps", 5)


@pytest.mark.parametrize("file_type", TYPES)
def test_another_kind_reads_the_text(file_type):
    lines = ["Ann Reed", "Professor of Zoology", "University of Northwick", "Email: ann@example.org"]
    homepage = ecrf.load("homepage")
    [result] = homepage.extract_file(io.BytesIO(plain(file_type, lines)))
    assert result.record == next(homepage.extract_file(io.StringIO("\n".join(lines)))).record
    assert result.record["name"] == ["Ann Reed"]
