import pytest

from ecrf.document.office.reader import read_manuscript
from tests.document.office.writer import odt


def read(body, styles=""):
    return read_manuscript(odt(body, styles), None).paragraphs


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('\n<text:p>\n A\n <text:span> B</text:span><text:s text:c="2"/>C<text:line-break/></text:p>', ["A B  C\n"]),
        ('<text:p><text:s text:c="999999999"/></text:p>', [" " * 20]),
        ('<text:section text:display="none"><text:p>A</text:p></text:section><text:p>B</text:p>', ["B"]),
        ("<text:p>A<draw:frame> <draw:image/> <svg:title>A moth</svg:title></draw:frame>B</text:p>", ["AB"]),
        ("<text:p>A<draw:custom-shape><text:p>Box</text:p></draw:custom-shape>B</text:p>", ["Box", "AB"]),
    ],
)
def test_the_printed_text(body, expected):
    assert [each.text for each in read(body)] == expected


def test_styles_are_inherited():
    styles = """<style:style style:name="a" style:family="paragraph">
        <style:text-properties fo:font-size="10pt" fo:font-weight="700"/></style:style>
        <style:style style:name="b" style:family="paragraph" style:parent-style-name="a">
        <style:text-properties fo:font-size="150%"/></style:style>
        <style:style style:name="c" style:family="text"><style:text-properties style:text-position="33% 58%"/>
        </style:style>"""
    [paragraph] = read('<text:p text:style-name="b"><text:span text:style-name="c">A</text:span></text:p>', styles)
    format = paragraph.pieces[0].format
    assert (format.size, format.bold, format.raised) == (15, True, True)


def test_lists_start_again_unless_they_continue():
    styles = """<text:list-style style:name="a">
        <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
        <text:list-level-style-number text:level="2" style:num-format="i" text:display-levels="2"/></text:list-style>"""
    item = "<text:list-item {}><text:p>A</text:p>{}</text:list-item>".format
    listed = '<text:list text:style-name="a" {}>{}</text:list>'.format
    body = listed('xml:id="x"', item("", f"<text:p>B</text:p><text:list>{item('', '')}</text:list>"))
    body += listed("", item('text:start-value="7"', "")) + listed('text:continue-numbering="true"', item("", ""))
    body += listed('text:continue-list="x"', item("", "")) + listed("", item("", ""))
    assert [each.text for each in read(body, styles)] == ["1. A", "B", "1.i A", "7. A", "8. A", "2. A", "1. A"]
