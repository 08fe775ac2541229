TEXT = """\
RT Book, Section
SR Print(0)
ID 7
A1 Reed,A.B.
T1 Stones
A2 Oake,B.
T2 Milling
YR 2001
SP 11
OP 19
K1 flour
AB Mills of the
UK were counted.
PMID 123
"""


def test_a_chapter(read):
    library = read(TEXT)
    assert library.ids == ["7"]
    assert library.records[0] == {
        **{"type": "chapter", "title": "Stones", "container-title": "Milling", "page": "11-19", "keyword": "flour"},
        **{"author": [{"family": "Reed", "given": "A.B."}], "editor": [{"family": "Oake", "given": "B."}]},
        **{"issued": {"date-parts": [[2001]]}, "abstract": "Mills of the UK were counted.", "PMID": "123"},
        "custom": {"SR": "Print(0)"},
    }
