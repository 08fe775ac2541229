import pytest

from ecrf.document.office.reader import read_manuscript

FONTS = rb"{\fonttbl{\f0 Times;}{\f1\fcharset204{\*\panose 02}Arial;}{\f2\fcharset128 Mincho;}{\f3\fcharset2 Symbol;}}"
CASES = {
    "code page": (rb"\ansicpg1250 S\'eak", "Sęk"),
    "mac": (rb"\mac caf\'8e", "café"),
    "unknown code page": (b"\\ansicpg9 caf\xe9", "café"),
    "fonts": (FONTS + rb"\'e9{\f1 \'c8}{\f2 \'95\\\'89\'e9}{\f3 b}\f1\plain\'e9", "éИ表蛾βé"),
    "fallbacks": (rb"\u321\'4c\uc2\u322 lla{\uc0\u233 b}\u233??c", "Łłaébéc"),
    "surrogates": (rb"\u-10179?\u-8704?\u-10179?.", "😀\ufffd."),
    "two versions": (rb"{\upr{?}{\*\ud{\u1048?}}}", "И"),
    "signs": (b"a\\-b\\_c\\~d\\endash e\\{\\}\r\nf\\line g\\\nh", "ab-c\xa0d–e{}f\ng\n\nh"),
    "not printed": (rb"{\info{\title T}}{\header H\par}{\*\new N}{\*\annotation C}{\v V}{\pict\bin2 }}}A", "A"),
    "tracked": (rb"A{\deleted B\par}{\revised C}", "AC"),
    "lists": (FONTS + rb"{\listtext 1.\tab}A\par{\pntext\f3\'b7\tab}{\*\pn{\pntxtb x}}B\par C", "1. A\n\n• B\n\nC"),
    "table": (rb"\trowd\intbl A\cell B\cell\row\intbl C\cell D\cell\row\pard E", "A\tB\n\nC\tD\n\nE"),
    "text box": (rb"A{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box\par}}{\shprslt Box}}B", "Box\n\nAB"),
    "field": (rb"{\field{\*\fldinst IF {\field{\*\fldinst PAGE}{\fldrslt 1}}}{\fldrslt A}}", "A"),
    "notes": (rb"A\chftn{\footnote\ftnalt\chftn E}{\super\chftn{\footnote\chftn F}}", "Ai1\n\n1 F\n\ni E"),
    "own mark": (rb"A{\super *}{\footnote{\super *} F}", "A*\n\n* F"),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_the_printed_text(body, expected):
    assert read_manuscript(rb"{\rtf1" + b" " + body + b"}\0", None).to_text() == expected


def test_formats_end_with_their_groups():
    tables = rb"{\colortbl;\red255\green0\blue1;}{\stylesheet{Normal;}{\s1\b heading 1;}{\*\cs2 Strong;}}"
    first, second = read_manuscript(rb"{\rtf1" + tables + rb"\s1\qc{\fs30\cf1 A}B\par\pard C}", None).paragraphs
    assert [(piece.format.size, piece.format.colour) for piece in first.pieces] == [(15, 0xFF0001), (12, 0)]
    assert [(each.format.heading, each.format.align) for each in (first, second)] == [(1, 0.5), (0, 0)]
