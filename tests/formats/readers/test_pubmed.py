"""PubMed's tagged format, and its XML, which must give the same records."""

import pytest

ARTICLE = """\
PMID- 123
IS  - 1234-5678 (Print)
VI  - 7
IP  - 2
DP  - 1999 Nov-Dec
TI  - Flour dust and <i>Aspergillus</i> in
      water mills.
PG  - 11-9
LID - 10.5555/mill.7 [doi]
AB  - AIMS: To count. RESULTS: Odds were high:
      OR  - 1.5.
FAU - van Reed, Ann B Jr
AU  - van Reed AB Jr
AD  - Mill Lab, Leeds.
CN  - Mill Study Group
AU  - et al.
TA  - Food Hist
JT  - Food history
MH  - Flour/*history
OT  - dust
PMC - PMC12345
"""
ARTICLE_XML = """<PubmedArticle><MedlineCitation><PMID>123</PMID><Article><Journal><ISSN>1234-5678</ISSN>
<JournalIssue><Volume>7</Volume><Issue>2</Issue><PubDate><MedlineDate>1999 Nov-Dec</MedlineDate></PubDate>
</JournalIssue><Title>Food history</Title></Journal>
<ArticleTitle>Flour dust and <i>Aspergillus</i> in water <mml:mi>mills</mml:mi>.</ArticleTitle>
<Pagination><MedlinePgn>11-9</MedlinePgn></Pagination><ELocationID EIdType="doi" ValidYN="N">10.5555/x</ELocationID>
<Abstract><AbstractText Label="AIMS">To count.</AbstractText>
<AbstractText Label="RESULTS">Odds were high: OR - 1.5.</AbstractText></Abstract>
<AuthorList CompleteYN="N"><Author><LastName>van Reed</LastName><ForeName>Ann B</ForeName><Suffix>Jr</Suffix>
<AffiliationInfo><Affiliation>Mill Lab, Leeds.</Affiliation></AffiliationInfo></Author>
<Author ValidYN="N"><LastName>Read</LastName></Author>
<Author><CollectiveName>Mill Study Group</CollectiveName></Author></AuthorList></Article>
<MedlineJournalInfo><MedlineTA>Food Hist</MedlineTA></MedlineJournalInfo>
<CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName>Flour</DescriptorName>
<QualifierName MajorTopicYN="Y">history</QualifierName></MeshHeading></MeshHeadingList>
<KeywordList><Keyword>dust</Keyword></KeywordList></MedlineCitation><PubmedData><ReferenceList><Reference>
<ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.5555/mill.7</ArticleId><ArticleId IdType="pmc">PMC12345</ArticleId>
</ArticleIdList></PubmedData></PubmedArticle>"""
CHAPTER = """\
PMID- 124
PB  - Mill Press
PL  - Leeds
DP  - 2001 Mar 4
BTI - Milling
FED - Oake, Bo
ED  - Oake B
TI  - Stones
AU  - Reed AB
"""
CHAPTER_XML = """<PubmedBookArticle><BookDocument><PMID>124</PMID><Book><Publisher>
<PublisherName>Mill Press</PublisherName><PublisherLocation>Leeds</PublisherLocation></Publisher>
<BookTitle>Milling</BookTitle><PubDate><Year>2001</Year><Month>03</Month><Day>04</Day></PubDate>
<AuthorList Type="editors"><Author><LastName>Oake</LastName><ForeName>Bo</ForeName></Author></AuthorList></Book>
<ArticleTitle>Stones</ArticleTitle><AuthorList><Author><LastName>Reed</LastName><Initials>AB</Initials></Author>
</AuthorList></BookDocument></PubmedBookArticle>"""


@pytest.mark.parametrize(
    "text", [ARTICLE, ARTICLE_XML, f"<PubmedArticleSet>{ARTICLE_XML}</PubmedArticleSet>"], ids=range(3)
)
def test_an_article(read, text):
    [entry] = read(text).entries
    assert entry.record == {
        **{"type": "article-journal", "title": "Flour dust and Aspergillus in water mills", "page": "11-9"},
        "author": [{"family": "van Reed", "given": "Ann B", "suffix": "Jr"}, {"literal": "Mill Study Group"}],
        **{"container-title": "Food history", "container-title-short": "Food Hist", "volume": "7", "issue": "2"},
        **{"PMID": "123", "PMCID": "PMC12345", "DOI": "10.5555/mill.7", "ISSN": "1234-5678"},
        **{"issued": {"date-parts": [[1999, 11], [1999, 12]]}, "keyword": "Flour/*history; dust"},
        "abstract": "AIMS: To count. RESULTS: Odds were high: OR - 1.5.",
        "custom": {"affiliation": "Mill Lab, Leeds.", "et-al": "author"},
    }
    assert entry.id == entry.original.key == "123"
    assert "Flour dust and <i>Aspergillus</i> in water mills." in dict(entry.original.fields).values()


@pytest.mark.parametrize("text", [CHAPTER, CHAPTER_XML], ids=range(2))
def test_a_chapter(read, text):
    assert read(text).records == [
        {
            **{"type": "chapter", "title": "Stones", "container-title": "Milling", "PMID": "124"},
            **{"publisher": "Mill Press", "publisher-place": "Leeds", "issued": {"date-parts": [[2001, 3, 4]]}},
            **{"author": [{"family": "Reed", "given": "A B"}], "editor": [{"family": "Oake", "given": "Bo"}]},
        }
    ]


def test_a_short_name_may_come_before_the_full_one(read):
    assert read("PMID- 1\nAU  - Oake B\nFAU - Oake, Bo").records[0]["author"] == [{"family": "Oake", "given": "Bo"}]


@pytest.mark.parametrize(
    ("lines", "title"),
    [("TI  - Mills of the U.S.", "Mills of the U.S."), ("TI  - [Not Available].\nTT  - Moulins.", "Moulins")],
)
def test_titles(read, lines, title):
    assert read(f"PMID- 1\n{lines}").records[0]["title"] == title


def test_a_record_of_another_format_does_not_vanish_into_the_one_above(read):
    library = read(f"{CHAPTER}\n{ARTICLE}\nTY  - BOOK\nTI  - Walls\nER  -")
    assert (library.ids, library.damaged_lines) == (["124"], [11])
