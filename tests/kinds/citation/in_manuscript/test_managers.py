import base64
import io
import json
from xml.sax.saxutils import quoteattr

import pytest

import ecrf
from tests.document.office.writer import code, docx, field, mark, note_mark, notes, odt, paragraph, paragraphs, run

ITEM = {
    **{"type": "article-journal", "title": "Light traps and nocturnal insects", "container-title": "Moth Letters"},
    **{"author": [{"family": "Sęk", "given": "Łucja"}], "issued": {"date-parts": [[1999]]}},
    **{"volume": "12", "page": "45-67", "DOI": "10.5555/ml.12"},
}
ENDNOTE = """<EndNote><Cite><Author>Sęk</Author><record><rec-number>3</rec-number>
<ref-type name="Journal Article">17</ref-type><contributors><authors><author>Sęk, Łucja</author></authors>
</contributors><titles><title>Light traps and nocturnal insects</title><secondary-title>Moth Letters</secondary-title>
</titles><pages>45-67</pages><volume>12</volume><dates><year>1999</year></dates>
<electronic-resource-num>10.5555/ml.12</electronic-resource-num></record></Cite></EndNote>"""
PRINTED = "Sęk, Ł. (1999). Light traps and nocturnal insects. Moth Lett., 12, 45–67."
TYPED = "Sęk, Ł. (1999). Wings of the coast. Oslo: Fjord Press."
CITING = run("(Sęk, 1999)")


def citation(*items):
    return json.dumps({"citationItems": [{"id": 1, "locator": "5", "itemData": {"id": 1} | each} for each in items]})


def zotero(*items, result=CITING):
    return field(f" ADDIN ZOTERO_ITEM CSL_CITATION {citation(*items)} ", result)


def encode(text):
    return base64.encodebytes(text.encode()).decode()


DATA = f"<w:fldData>{encode(ENDNOTE + chr(0))}</w:fldData>"
TAG = "MENDELEY_CITATION_v3_" + encode(citation(ITEM)).replace("\n", "")
FIELDS = {
    "zotero": zotero(ITEM),
    "simple": f"<w:fldSimple w:instr={quoteattr('ADDIN ZOTERO_ITEM ' + citation(ITEM))}>{CITING}</w:fldSimple>",
    "mendeley desktop": field(f"ADDIN CSL_CITATION {citation(ITEM)}", CITING),
    "mendeley cite": f'<w:sdt><w:sdtPr><w:tag w:val="{TAG}"/></w:sdtPr><w:sdtContent>{CITING}</w:sdtContent></w:sdt>',
    "endnote": field(f" ADDIN EN.CITE {ENDNOTE}", CITING),
    "endnote data": "".join(
        [mark("begin"), code(" ADDIN EN.CITE "), mark("begin", DATA), code(" ADDIN EN.CITE.DATA "), mark("end")]
    )
    + mark("separate")
    + CITING
    + mark("end"),
}


def extract(data):
    return list(ecrf.load("citation").extract_file(io.BytesIO(data)))


def sentence(cited):
    return run("It has long been known that moths are drawn to lamps ") + cited + run(".")


@pytest.mark.parametrize("cited", FIELDS.values(), ids=FIELDS)
def test_a_work_is_one_result_with_its_record(cited):
    stated, typed = extract(docx(paragraphs(*[sentence(cited)] * 5, "References", PRINTED, TYPED)))
    assert (stated.text, stated.record, stated.confidence) == (PRINTED, ITEM, 1)
    assert typed.record["title"] == "Wings of the coast"


def test_fields_of_the_other_types():
    name = quoteattr(f"ZOTERO_ITEM CSL_CITATION {citation(ITEM)} RNDa1b2c3d4e5")
    marked = f"<text:reference-mark-start text:name={name}/>[1]<text:reference-mark-end text:name={name}/>"
    escaped = citation(ITEM).replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}")
    rtf = r"{\rtf1 Moths fly {\field{\*\fldinst {ADDIN %s}%s}{\fldrslt [1]}}.}"
    for data in (
        odt(f"<text:p>Moths fly {marked}.</text:p>"),
        (rtf % (f"CSL_CITATION {escaped}", "")).encode(),
        (rtf % ("EN.CITE", r"{\*\datafield 0001" + ENDNOTE.encode().hex() + "}")).encode(),
    ):
        [result] = extract(data)
        assert result.record == ITEM
        assert result.text == "Łucja Sęk. Light traps and nocturnal insects. Moth Letters, 12, 45-67, 1999."


def test_a_style_without_titles_keeps_its_numbers():
    lines = ["[1] Ł. Sęk, Moth Lett. 13, 2 (1999).", "[2] Ł. Sęk, Moth Lett. 12, 45 (1999)."]
    typed, stated = extract(docx(paragraphs(sentence(zotero(ITEM)), "References", *lines)))
    assert (typed.record["volume"], stated.record) == ("13", ITEM | {"citation-number": "2"})


def test_records_are_told_apart_by_content():
    sequel = ITEM | {"volume": "13", "DOI": "10.5555/ml.13"}
    results = extract(docx(paragraph(sentence(zotero(ITEM, sequel, ITEM | {"container-title": "Moth Lett."})))))
    assert [result.record for result in results] == [ITEM, sequel]


def test_what_is_typed_beside_a_field_in_a_note_is_read():
    beside = run("; see also Dora Reed, Lamps of the North (Leeds: Aire Press, 1987), 45.")
    footnotes = notes(zotero(ITEM, result=run(PRINTED)) + beside, zotero(ITEM, result=run("Ibid., 46.")))
    results = extract(docx(paragraph(sentence(note_mark(1) + note_mark(2))), footnotes=footnotes))
    assert [result.record["title"] for result in results] == [ITEM["title"], "Lamps of the North"]


def test_a_deleted_or_hidden_citation_gives_nothing():
    gone = f"<w:del>{zotero(ITEM)}</w:del>" + zotero(ITEM, result=run("[1]", "<w:vanish/>"))
    assert [result.text for result in extract(docx(paragraphs(sentence(gone), "References", TYPED)))] == [TYPED]


@pytest.mark.parametrize("payload", ['{"citationItems": [{"id', '{"citationItems": [{"id": 1}, 2]}', '{"a":' * 5000])
def test_the_printed_text_stands_in_for_a_damaged_record(payload):
    body = paragraphs(sentence(field(f"ADDIN CSL_CITATION {payload}", CITING)), "References", PRINTED)
    with pytest.warns(ecrf.EcrfWarning, match="no record could be read from 1 of its 1 citation fields"):
        assert [result.record["container-title"] for result in extract(docx(body))] == ["Moth Lett."]
