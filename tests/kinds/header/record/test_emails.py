import pytest

from ecrf.kinds.header.record.emails import read_emails

BOTH = "ann@cs.example.edu bo@cs.example.edu"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E-mail: ann@example.org.", "ann@example.org"),
        ("<ann@example.org>", "ann@example.org"),
        ("(ann@example.org)", "ann@example.org"),
        ("(e-mail: ann@example.org; bo@example.net).", "ann@example.org bo@example.net"),
        ("ann@example.org (A. Lee), bo@example.net (B.W.)", "ann@example.org bo@example.net"),
        ("ann@example.org\nbo@example.net", "ann@example.org bo@example.net"),
        ("ann@example.org\nb.wu@example.net", "ann@example.org b.wu@example.net"),
        ("ann@example.org. bo@example.net", "ann@example.org bo@example.net"),
        ("ann@example.org and bo@example.net", "ann@example.org bo@example.net"),
        ("{ann,bo}@cs.example.edu", BOTH),
        ("{ ann, bo } @ cs.example.edu", BOTH),
        ("[ann|bo]@cs.example.edu", BOTH),
        ("(ann; bo)@cs.example.edu", BOTH),
        ("<ann, bo>@cs.example.edu", BOTH),
        ("{ann*,\nbo†}\n@cs.example.edu", BOTH),
        ("ann, bo@cs.example.edu", BOTH),
        ("fann,bog@cs.example.edu", BOTH),
        ("fay, wong@example.org", "fay@example.org wong@example.org"),
        ("ann/bo@cs.example.edu", BOTH),
        ("ann,bo}@cs.example.edu", BOTH),
        ("{ann, bo@cs.example.edu}", BOTH),
        ("{ann@cs.example.edu, bo@cs.example.edu}", BOTH),
        ("{ann@cs, bo@ee}.example.edu", "ann@cs.example.edu bo@ee.example.edu"),
        ("{ann@, bo@}cs.example.edu", BOTH),
        ("ann@{cs,ee}.example.edu", "ann@cs.example.edu ann@ee.example.edu"),
        ("{ann,bo}.lee@example.org", "ann.lee@example.org bo.lee@example.org"),
        ("{ann,bo}@cs.example.edu, cy@example.org", BOTH + " cy@example.org"),
        ("ann [at] example [dot] org", "ann@example.org"),
        ("ann at example dot org", "ann@example.org"),
        ("ann.\nlee@example.org", "ann.lee@example.org"),
        ("ann@\nexample.org", "ann@example.org"),
        ("ann@cs.\nexample.edu", "ann@cs.example.edu"),
        ("ann@example.edu.\nau", "ann@example.edu.au"),
        ("ann@cs.exam\nple.edu", "ann@cs.example.edu"),
        ("ann@uni-\nexample.de", "ann@uni-example.de"),
        ("ann.mar-\nlowe@example.org", "ann.marlowe@example.org"),
        ("firstname.lastname@example.org", ""),
        ("{first.last}@example.org", ""),
        ("ann@", ""),
    ],
)
def test_addresses(text, expected):
    assert read_emails(text, words=frozenset({"marlowe", "wong"})) == expected.split()
