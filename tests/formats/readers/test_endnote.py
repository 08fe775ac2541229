import pytest

TAGGED = """\
%0 Book Section
%A Reed, Ann
%A Mill Study Group,
%E Oake, Bo
%T Rye, <i>Secale</i>, and CO<sub>2</sub>
%B Milling
%D 2001
%8 Mar 4
%P 11-19
%K flour
rye
%+ Mill Lab
Oven Lab
%X One.

Two.
%U https://example.org/a
%> a.pdf
"""
XML = """<xml><records><record><database name="My.enl">My.enl</database><rec-number>4</rec-number>
<ref-type>5</ref-type><contributors><authors><author><style face="normal">Reed, Ann</style></author>
<author>Mill Study Group,</author></authors><secondary-authors><author>Oake, Bo</author></secondary-authors>
</contributors><auth-address>Mill Lab&#xD;Oven Lab</auth-address><titles><title>
  <style face="normal">Rye, </style>
  <style face="italic">Secale</style>
  <style face="normal">, and CO</style>
  <style face="subscript">2</style>
</title><secondary-title>Milling</secondary-title></titles><pages>11-19</pages>
<keywords><keyword>flour</keyword><keyword>rye</keyword></keywords><abstract>One.&#xD;Two.</abstract>
<dates><year>2001</year><pub-dates><date>Mar 4</date></pub-dates></dates><urls><pdf-urls><url>a.pdf</url></pdf-urls>
<related-urls><url>https://example.org/a</url></related-urls></urls></record></records></xml>"""


@pytest.mark.parametrize("text", [TAGGED, TAGGED.replace("\n", "\n\n"), XML], ids=["tagged", "double-spaced", "XML"])
def test_a_chapter(read, text):
    [entry] = read(text).entries
    assert entry.record == {
        **{"type": "chapter", "title": "Rye, Secale, and CO₂", "container-title": "Milling", "page": "11-19"},
        "author": [{"family": "Reed", "given": "Ann"}, {"literal": "Mill Study Group"}],
        **{"editor": [{"family": "Oake", "given": "Bo"}], "issued": {"date-parts": [[2001, 3, 4]]}},
        **{"keyword": "flour; rye", "abstract": "One. Two.", "URL": "https://example.org/a"},
        "custom": {"affiliation": "Mill Lab; Oven Lab", "file": "a.pdf"},
    }
    assert entry.original.type == "Book Section"
    assert "Rye, <i>Secale</i>, and CO<sub>2</sub>" in dict(entry.original.fields).values()


def test_the_name_of_a_type_outranks_its_number(read):
    assert read(XML.replace("<ref-type>", '<ref-type name="Thesis">')).records[0]["type"] == "thesis"


def test_records_whose_type_comes_late_or_not_at_all(read):
    text = "%T A\n%0 Book\n%A Reed, A.\n\n%A Oake, B.\n%T B\n%J Mills\n\n"
    text += "%T C\n%D 1999\n\n%0 Map\n%A Dale, D.\n%T D\n\n%A Hill, C.\n%T E"
    records = read(text).records
    assert [(record["title"], record["type"], len(record.get("author", ()))) for record in records] == [
        *[("A", "book", 1), ("B", "article-journal", 1), ("C", "document", 0), ("D", "map", 1), ("E", "document", 1)]
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("%0 Edited Book\n%A Oake, Bo", {"type": "book", "editor": [{"family": "Oake", "given": "Bo"}]}),
        ("%0 Book\n%P 327", {"type": "book", "number-of-pages": "327"}),
        ("%0 Report\n%N TR-7", {"type": "report", "number": "TR-7"}),
        ("%0 Grant\n%T Walls", {"type": "document", "title": "Walls", "custom": {"type": "Grant"}}),
    ],
)
def test_fields_that_depend_on_the_type(read, text, values):
    assert read(text).records == [values]
