import pytest

from ecrf import EcrfWarning
from ecrf.document.office.reader import read_manuscript
from tests.document.office.writer import STRICT, WORD, docx, field, note_mark, notes, paragraph, run, table


def read(body, **parts):
    return read_manuscript(docx(body, **parts), None)


def texts(body, **parts):
    return [each.text for each in read(body, **parts).paragraphs]


BOX = f"<w:txbxContent>{paragraph('Box')}</w:txbxContent>"
CASES = {
    "tracked": (
        paragraph(f"<w:ins>{run('A')}</w:ins><w:del>{run('B')}</w:del><w:moveFrom>{run('C')}</w:moveFrom>"),
        ["A"],
    ),
    "deleted mark": (paragraph("Mo", "<w:rPr><w:del/></w:rPr>") + paragraph("ths"), ["Moths"]),
    "deleted row": (table(["A"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>") + paragraph("B"), ["B"]),
    "hidden": (paragraph(run("A", "<w:vanish/>") + run("B", '<w:vanish w:val="0"/>')), ["B"]),
    "signs": (
        paragraph('<w:r><w:noBreakHyphen/><w:softHyphen/><w:tab/><w:br/><w:sym w:font="Symbol" w:char="F06D"/></w:r>'),
        ["-\t\nμ"],
    ),
    "tab stops": (paragraph("A", "<w:tabs><w:tab/></w:tabs>"), ["A"]),
    "control": (f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph('A')}</w:sdtContent></w:sdt>", ["A"]),
    "prompt": (paragraph(f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here')}</w:sdt>"), [""]),
    "field": (paragraph(field("PAGE", run("7"))), ["7"]),
    "text box": (
        paragraph(
            f"{run('A')}<w:r><mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>"
            f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>{run('B')}"
        ),
        ["Box", "AB"],
    ),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("namespace", [WORD, STRICT])
def test_the_printed_text(body, expected, namespace):
    assert texts(body, namespace=namespace, main="document2") == expected


def style(name, content, parent=""):
    return f'<w:style w:styleId="{name}"><w:name w:val="{name}"/><w:basedOn w:val="{parent}"/>{content}</w:style>'


def test_styles_are_inherited():
    styles = '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/></w:rPr></w:rPrDefault></w:docDefaults>'
    styles += style("a", '<w:pPr><w:jc w:val="center"/></w:pPr><w:rPr><w:i/><w:b/></w:rPr>', "heading 2")
    styles += style("heading 2", '<w:rPr><w:b w:val="false"/></w:rPr>', "a") + style("c", "<w:rPr><w:i/></w:rPr>")
    content = run("A") + run("B", '<w:rStyle w:val="c"/><w:sz w:val="14pt"/>')
    [read_back] = read(paragraph(content, '<w:pStyle w:val="heading 2"/>'), styles=styles).paragraphs
    looks = [(each.format.size, each.format.bold, each.format.italic) for each in read_back.pieces]
    assert looks == [(11, False, True), (14, False, False)]
    assert (read_back.format.align, read_back.format.heading) == (0.5, 2)


def test_lists_count_on_until_they_are_restarted():
    numbering = """<w:abstractNum w:abstractNumId="0">
        <w:lvl w:ilvl="0"><w:start w:val="4"/><w:lvlText w:val="[%1]"/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1%2)"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""
    item = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="{}"/></w:numPr>'.format
    styled = '<w:pStyle w:val="a"/>'
    items = [styled, item(1, 1), item(1, 1), item(0, 2), item(1, 2), styled + item(0, 0), item(0, 3), item(0, 3)]
    body = "".join(paragraph("A", each) for each in items)
    printed = texts(body, numbering=numbering, styles=style("a", f"<w:pPr>{item(0, 1)}</w:pPr>"))
    assert printed == ["[4] A", "4a) A", "4b) A", "[5] A", "5a) A", "A", "[1] A", "[2] A"]


def test_notes_are_numbered_as_they_are_printed():
    body = paragraph(f"{note_mark(3)}<w:del>{note_mark(1)}</w:del>{note_mark(2)}{note_mark(2)}")
    settings = '<w:footnotePr><w:numFmt w:val="chicago"/></w:footnotePr>'
    manuscript = read(body, footnotes=notes("A", "B", run("C") + note_mark(3)), settings=settings)
    assert manuscript.to_text() == "*†\n\n* C\n\n† B"


def test_links():
    linked = f'<w:hyperlink r:id="link">{run("A")}</w:hyperlink>' + field(' HYPERLINK "b:c" ', run("B")) + run("C")
    assert [p.format.link for p in read(paragraph(linked)).paragraphs[0].pieces] == ["https://example.org/", "b:c", ""]


def test_an_embedded_file_is_not_left_out_silently():
    with pytest.warns(EcrfWarning, match="embedded in it was left out"):
        assert texts(paragraph("A") + '<w:altChunk r:id="link"/>') == ["A"]
