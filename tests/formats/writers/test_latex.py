import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.formats.readers.latex import decode_latex
from ecrf.formats.writers.bibtex import render_records
from ecrf.formats.writers.latex import escape, escape_stray_signs


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("TNF-α ≤ −1", r"TNF-{$\alpha$} {$\leq$} {$-$}1"),
        ("CO₂ m² 10⁻³", r"CO\textsubscript{2} m² 10\textsuperscript{-3}"),
        ("λόγος Иванов 王 Nguyễn", "λόγος Иванов 王 Nguyễn"),
    ],
)
def test_symbols_are_spelled_and_words_are_kept(text, latex):
    assert escape(text) == latex


@given(st.text("aZ1 &%$#_{}~^\\<-`'αΩ≤−′₂⁴ễ王").map(lambda text: " ".join(text.split())))
def test_any_text_is_read_back_and_needs_no_mending(text):
    assert decode_latex(escape(text)) == text
    assert escape_stray_signs(escape(text), "%#&_^$") == escape(text)


def test_pdflatex_sets_any_character(tmp_path, typeset):
    codes = [*range(0xA1, 0x460), *range(0x1E00, 0x2300), *range(0x4E00, 0x4E10), *range(0xFF01, 0xFF5F), 0xFFFD]
    records = [{"title": " ".join(map(chr, codes[start : start + 100]))} for start in range(0, len(codes), 100)]
    records.append({"author": [{"family": "Nguyễn", "given": "Þór"}], "issued": {"literal": "à paraître"}})
    records.append({"title": "Rye", "title-short": "王", "language": "en_US"})
    (tmp_path / "any.bib").write_text("".join(render_records(records)), "utf-8")
    assert typeset(tmp_path / "any.bib") == len(records)


def test_the_preamble_is_made_anew_for_each_export(shelf, new_shelf):
    shelf.add("@book{k, title = {王 α}}")
    second = new_shelf()
    second.add(shelf.text("bib"))
    assert second.text("bib") == shelf.text("bib")
    assert shelf.text("bib").count("@preamble") == 1
    assert shelf.bibtex()["k"]["title"] == "王 α"
