"""Which papers are one work, under the shipped weights. The records are invented and model-labelled."""

import random
from itertools import permutations

import pytest

from benchmarks.accuracy.linking import link
from ecrf.database.matching.schema import UpperBound
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_name

TITLE = "Effects of dietary salt on blood pressure in adult rats"
PLACE = {"volume": "12", "issue": "3", "page": "311-318"}


def paper(title=TITLE, by="Marta Okafor; Jan de Vries", year=2004, venue="Journal of Applied Physiology", **rest):
    record = {
        "title": title,
        "author": by and [split_name(name) for name in by.split("; ")],
        "issued": year and {"date-parts": [[year]]},
        "container-title": venue,
    }
    return {key: value for key, value in (record | rest).items() if value}


def book(title, **rest):
    return paper(title, **{"venue": "", "type": "book", "publisher": "Ouse Press"} | rest)


def joined(a, b, parsed):
    first, second = link([a, b], ["a", "b"] if parsed else ())
    return first == second


TOGETHER = {
    "case and punctuation": (paper(), paper(TITLE.upper() + ".")),
    "typos": (paper(), paper("Efects of dietary salt on blood presure in adult rats")),
    "lost spaces": (paper(), paper("Effects of dietarysalt on bloodpressure in adult rats")),
    "typos at spaces": (paper(), paper("Effects of dietary salt onzblood presurein adult rats")),
    "cut within a word": (paper(), paper("Effects of dietary salt on blood pressure i")),
    "markup": (
        paper("Growth of <i>E. coli</i> in CO<sub>2</sub> &amp; air"),
        paper("Growth of E. coli in CO2 and air"),
    ),
    "spelling": (paper("Modelling the behaviour of tumours"), paper("Modeling the behavior of tumors")),
    "Greek letter": (paper("TNF-α and β-cell death in diabetes"), paper("TNF-alpha and beta-cell death in diabetes")),
    "lost Greek letter": (
        paper("The role of TNF-α in septic shock", **PLACE),
        paper("The role of TNF-? in septic shock", **PLACE),
    ),
    "typo in a numeral": (paper("A fourth-generation query language"), paper("A foruth-generation query language")),
    "truncated": (paper(), paper("Effects of dietary salt on blood pre...")),
    "no subtitle": (
        paper("Bread and ovens in northern towns: a social history"),
        paper("Bread and ovens in northern towns"),
    ),
    "one-word main title": (paper("Ovens: a social history of baking", **PLACE), paper("Ovens", **PLACE)),
    "section's name": (paper(), paper(f"Research Commentary—{TITLE}")),
    "section's name, run on": (paper(), paper(f"ORIGINAL ARTICLE {TITLE}")),
    "footnote mark": (paper(**PLACE), paper(f"{TITLE}1", **PLACE)),
    "spaced footnote mark": (paper(**PLACE), paper(f"{TITLE} 1", **PLACE)),
    "translation added": (paper(), paper(f"{TITLE} [Wirkung von Kochsalz auf den Blutdruck erwachsener Ratten]")),
    "translated, one DOI": (paper(DOI="10.5555/a1"), paper("Kochsalz und Blutdruck bei Ratten", DOI="10.5555/A1")),
    "acronym added": (
        paper("Enterprise resource planning (ERP) in firms"),
        paper("Enterprise resource planning in firms"),
    ),
    "acronym for words": (
        paper("Adoption of ERP systems in small firms"),
        paper("Adoption of enterprise resource planning systems in small firms"),
    ),
    "retitled": (paper(**PLACE), paper("Effects of dietary sodium on blood pressure in grown rats", **PLACE)),
    "numerals": (paper("Rural credit, Part II"), paper("Rural credit: part 2")),
    "initials and et al.": (paper(), paper(by="M. Okafor")),
    "inverted names": (paper(), paper(by="Okafor M; Vries J de")),
    "umlauts": (paper(by="Jörg Müller"), paper(by="Joerg Mueller")),
    "abbreviated venue": (paper(**PLACE), paper(venue="J. Appl. Physiol.", page="311-8")),
    "venue's acronym": (paper(venue="PNAS"), paper(venue="Proceedings of the National Academy of Sciences")),
    "venue's subtitle": (paper(venue="Food Quarterly"), paper(venue="Food Quarterly: Journal of the Baking Society")),
    "no venue": (paper(**PLACE), paper(venue="")),
    "no year": (paper(), paper(year=0)),
    "no author": (paper(), paper(by="")),
    "no title": (paper(**PLACE), paper("", venue="J Appl Physiol", volume="12", page="311")),
    "online first": (paper(**PLACE), paper(year=2003, page="1-8")),
    "online long before": (paper(DOI="10.5555/a1", **PLACE), paper(year=2002, DOI="https://doi.org/10.5555/a1")),
    "wrong year": (paper(**PLACE), paper(year=2014, **PLACE)),
    "an archive's own DOI": (paper(DOI="10.5555/a1", **PLACE), paper(DOI="10.4444/2077", **PLACE)),
    "one editorial": (paper("Editorial", **PLACE), paper("Editorial.", venue="J Appl Physiol", **PLACE)),
    "one edition": (
        book("Principles of soil science", edition="2"),
        book("Principles of Soil Science", edition="Second"),
    ),
    "translated, same pages": (
        paper(f"[{TITLE}]", **PLACE),
        paper("Kochsalz und Blutdruck erwachsener Ratten", **PLACE),
    ),
    "a database's notes": (paper(**PLACE), paper(f"{TITLE}. [Review] [40 refs] [French]", **PLACE)),
    "retracted": (paper(**PLACE), paper(f"{TITLE} (Retracted article. See vol. 14, pg. 7, 2006)", **PLACE)),
    "authors in the title": (paper(), paper(f"J. de Vries. {TITLE}", "M. Okafor", year=0)),
    "venue in the title": (paper(), paper(f"{TITLE}, Journal of Applied Physiology", venue="")),
    "title run together": (paper(), paper("Effectsofdietarysaltonbloodpresure in adult rats", year=0)),
    "names run together": (paper(**PLACE), paper(author=[{"literal": "OkaforM.de VriesJ."}], **PLACE)),
    "a body for the authors": (paper(**PLACE), paper(author=[{"literal": "Salt Study Group"}], **PLACE)),
    "one DOI, and a day for a volume": (
        paper(DOI="10.5555/a1", **PLACE),
        paper(DOI="10.5555/a1", volume="17", page="17"),
    ),
    "a wrong volume": (paper(volume="12", page="S311"), paper(volume="1", page="S311")),
    "garbled pages": (paper(volume="12", page="S34-S42"), paper(volume="12", page="Suppl-42")),
    "two databases' links and days": (
        paper(URL="https://one.example/7", issued={"date-parts": [[2004, 3, 9]]}, **PLACE),
        paper(URL="https://two.example/9", issued={"date-parts": [[2004, 6, 15]]}, **PLACE),
    ),
    "Chinese": (
        paper("基于深度学习的图像分割方法研究", "王伟", venue="计算机学报"),
        paper("基于深度学习的图像分割方法研究。", "王伟", venue=""),
    ),
    "Russian": (
        paper("Теория упругости тонких пластин", "А. Иванов"),
        paper("Теория упругости тонких пластин", "Алексей Иванов"),
    ),
}

APART = {
    "editions": (book("Principles of soil science", edition="2"), book("Principles of soil science", edition="3")),
    "editions in titles": (
        book("Principles of soil science, 2nd edition"),
        book("Principles of soil science, third edition"),
    ),
    "a later edition": (book("Principles of soil science"), book("Principles of soil science", edition="2", year=2009)),
    "a later edition, undated": (
        book("Principles of soil science"),
        book("Principles of soil science", edition="2", year=0),
    ),
    "edition in one title": (
        book("Principles of soil science (2nd ed.)"),
        book("Principles of soil science", edition="3"),
    ),
    "volumes": (
        book("A history of the northern mills", volume="1"),
        book("A history of the northern mills", volume="2"),
    ),
    "parts": (paper(f"{TITLE}. Part I"), paper(f"{TITLE}. Part II")),
    "lettered parts": (paper(f"{TITLE}, Part A"), paper(f"{TITLE}, Part B")),
    "part and whole": (paper(), paper(f"{TITLE} II")),
    "named parts": (paper(f"{TITLE}: theory"), paper(f"{TITLE}: experiments")),
    "sequel": (paper(), paper(f"{TITLE} revisited")),
    "chapters": (
        paper("Soils of the uplands", venue="A handbook of soils", type="chapter", DOI="10.5555/book", page="11-30"),
        paper("Soils of the lowlands", venue="A handbook of soils", type="chapter", DOI="10.5555/book", page="31-52"),
    ),
    "chapters without pages": (
        paper("Drainage and tillage", venue="A handbook of soils", type="chapter", DOI="10.5555/book"),
        paper("Lime in acid ground", venue="A handbook of soils", type="chapter", DOI="10.5555/book"),
    ),
    "chapter and book": (
        book("A handbook of soils"),
        paper("Introduction", venue="A handbook of soils", type="chapter"),
    ),
    "chapter named as its book": (
        book("A handbook of soils"),
        paper("A handbook of soils", venue="A handbook of soils", type="chapter", page="1-20"),
    ),
    "erratum": (paper(), paper(f"Erratum to: {TITLE}")),
    "erratum, at the end": (paper(), paper(f"{TITLE} [Erratum]")),
    "erratum, by its locator": (paper(), paper(f"{TITLE} (vol 12, pg 311, 2004)")),
    "correction": (paper(), paper(f"Author Correction: {TITLE}")),
    "retraction": (paper(), paper(f"Retraction note: {TITLE}")),
    "comment and reply": (paper(f"Comment on “{TITLE}”"), paper(f"Reply to comment on “{TITLE}”")),
    "a book's review": (book("A history of the northern mills"), paper("A history of the northern mills", "Ann Reed")),
    "editorials of two issues": (
        paper("Editorial", volume="12", issue="1"),
        paper("Editorial", volume="12", issue="2"),
    ),
    "editorials on page 1": (paper("Editorial", issue="1", page="1-2"), paper("Editorial", issue="2", page="1-2")),
    "editorials of two years": (paper("Editorial"), paper("Editorial", year=2005)),
    "editorials of two journals": (paper("Editorial"), paper("Editorial", venue="Food History")),
    "editorials of two editors": (paper("Editorial"), paper("Editorial", "Ann Reed")),
    "editorials, no issue": (paper("Editorial"), paper("Editorial.", venue="J Appl Physiol")),
    "a column": (
        paper("Notes from the salt marsh", volume="12", issue="1"),
        paper("Notes from the salt marsh", volume="12", issue="2"),
    ),
    "another word": (paper(), paper(TITLE.replace("rats", "mice"))),
    "another word, a letter apart": (paper(), paper(TITLE.replace("rats", "cats"))),
    "another word, in one issue": (paper(**PLACE), paper(TITLE.replace("rats", "mice"), volume="12", issue="3")),
    "two other words": (paper(), paper("Effects of dietary sugar on blood pressure in young rats")),
    "opposites": (paper("Treating hypertension in pregnancy"), paper("Treating hypotension in pregnancy")),
    "a prefix": (paper("Supervised learning of word senses"), paper("Unsupervised learning of word senses")),
    "a negation": (
        paper("Salt does raise blood pressure in rats"),
        paper("Salt does not raise blood pressure in rats"),
    ),
    "with and without": (paper("Learning word senses with labels"), paper("Learning word senses without labels")),
    "one more word": (paper("Learning in neural networks"), paper("Learning in recurrent neural networks")),
    "a number": (paper("Diet in type 1 diabetes"), paper("Diet in type 2 diabetes")),
    "a year": (paper("Cancer statistics, 2003"), paper("Cancer statistics, 2004")),
    "a letter": (paper("Vitamin D and bone loss in the old"), paper("Vitamin E and bone loss in the old")),
    "the letter A": (
        paper("Vaccines against hepatitis A in children"),
        paper("Vaccines against hepatitis B in children"),
    ),
    "Greek letters": (paper("The role of interferon-α in lupus"), paper("The role of interferon-γ in lupus")),
    "a sign": (paper("Numerical recipes for C programmers"), paper("Numerical recipes for C++ programmers")),
    "compounds": (paper("Uptake of nitrate by barley roots"), paper("Uptake of nitrite by barley roots")),
    "countries": (paper("Rural credit and farm size in Austria"), paper("Rural credit and farm size in Australia")),
    "word order": (paper("Translating from French into German"), paper("Translating from German into French")),
    "one Chinese word": (
        paper("基于深度学习的图像分割方法研究", "王伟"),
        paper("基于深度学习的图像分类方法研究", "王伟"),
    ),
    "other authors": (paper("A survey of machine learning"), paper("A survey of machine learning", "Ann Reed; Li Wei")),
    "meeting and journal": (paper(), paper(venue="Proceedings of the Conference on Nutrition", year=2003)),
    "thesis and article": (
        paper(by="Marta Okafor", type="article-journal"),
        paper(by="Marta Okafor", venue="", type="thesis"),
    ),
    "a column that opens each issue": tuple(
        paper("Notes from the salt marsh", volume="12", issue=n, page="1-2") for n in "12"
    ),
    "a preposition": (paper("Migration to Wales after the war"), paper("Migration from Wales after the war")),
    "two drugs": (paper("Dapagliflozin in heart failure"), paper("Canagliflozin in heart failure")),
    "a protocol": (paper(), paper(f"{TITLE}: study protocol")),
    "a meeting's abstract": (paper(**PLACE), paper(volume="12", page="A89")),
    "a data set": (paper(type="article-journal"), paper(venue="", type="dataset")),
    "a preprint": (paper(type="article-journal", **PLACE), paper(venue="bioRxiv", type="article")),
    "two days": tuple(paper(issued={"date-parts": [[2004, month, 9]]}) for month in (3, 9)),
    "two web pages": tuple(paper(venue="", type="webpage", URL=f"https://salt.example/{n}") for n in (41, 77)),
    "two reports": tuple(paper(venue="", type="report", number=f"SL-04-{n}") for n in (1, 3)),
    "two laws": tuple(
        paper(f"Upland {word} trespass", "", venue="Stat.", type="legislation", number="7")
        for word in ("civil", "criminal")
    ),
    "a supplement's DOI": (
        paper(page="A77", DOI="10.5555/suppl1"),
        paper("Potassium intake of nursing mothers", page="A77", DOI="10.5555/suppl1"),
    ),
    "two DOIs": (paper(DOI="10.5555/a1"), paper(DOI="10.5555/a2")),
    "untitled, other pages": (paper("", **PLACE), paper("", volume="12", page="402-409")),
    "untitled, no pages": (paper(), paper("")),
    "abstracts on one page": (paper(page="311"), paper("Potassium intake of nursing mothers", page="311")),
}


@pytest.mark.parametrize("parsed", [False, True], ids=["imported", "parsed"])
@pytest.mark.parametrize("case", TOGETHER)
def test_mentions_of_one_work_join(case, parsed):
    assert all(joined(*pair, parsed) for pair in permutations(TOGETHER[case]))


@pytest.mark.parametrize("parsed", [False, True], ids=["imported", "parsed"])
@pytest.mark.parametrize("case", APART)
def test_other_works_stay_apart(case, parsed):
    assert not any(joined(*pair, parsed) for pair in permutations(APART[case]))


@pytest.mark.parametrize("case", [*TOGETHER.items(), *APART.items()], ids=lambda case: case[0])
def test_every_finding_has_a_fitted_weight(case):
    evidence = PAPER.compare(*(PAPER.profile(record, parsed=False) for record in case[1]))
    assert all(findings.keys() <= PAPER.model.rows[field].keys() for field, findings in evidence.items())


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (paper(venue="bioRxiv", year=2003, type="article"), True),
        (paper(venue="Proceedings of the Salt Meeting", year=2002, type="paper-conference"), True),
        (paper(by="Marta Okafor", venue="", type="thesis"), True),
        (paper(venue="", type="dataset"), False),
        (paper(venue="Food History", type="article-journal"), False),
        (paper(TITLE.replace("rats", "mice"), venue="bioRxiv", type="article"), False),
        (paper(by="Ann Reed", venue="bioRxiv", type="article"), False),
        (paper(venue="bioRxiv", year=1984, type="article"), False),
    ],
)
def test_versions_have_one_title_and_authors_and_state_two_sorts(other, expected):
    profiles = (PAPER.profile(record, parsed=False) for record in (paper(type="article-journal", **PLACE), other))
    assert PAPER.are_versions(*profiles) == expected


def test_a_bound_is_never_below_the_log_odds():
    rng = random.Random(0)
    choices = {
        "title": ["Water mills of the upper valley", "Water mills of the lower valley", "Water mills", "Editorial"],
        "author": [[{"family": name} for name in names.split()] for names in ("Adler Baines", "Adler", "Corvin")],
        "issued": [{"date-parts": [[year]]} for year in (2001, 2002, 2009)],
        "container-title": ["Rural Studies", "Journal of Mills"],
        "volume": ["3", "4"],
        "page": ["11-19", "40-52"],
        "DOI": ["10.5555/a", "10.5555/b"],
    }
    bounded = 0
    for _ in range(2000):
        records = [{key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.8} for _ in "ab"]
        a, b = (PAPER.profile(record, parsed=rng.random() < 0.2) for record in records)
        exact, floor = PAPER.log_odds(a, b), rng.uniform(-6, 6)
        odds = PAPER.log_odds(a, b, floor)
        bounded += isinstance(odds, UpperBound)
        assert exact - 1e-9 <= odds < floor if isinstance(odds, UpperBound) else odds == exact
    assert bounded > 100


@pytest.mark.parametrize(
    ("changes", "parsed", "is_unrelated"),
    [
        ({}, False, True),
        ({}, True, False),
        ({"page": "311-319"}, False, False),
        ({"page": "311"}, False, False),
        ({"by": "M. Okafor"}, False, False),
        ({"by": ""}, False, False),
    ],
)
def test_a_first_page_alone_does_not_relate_two_imported_papers(changes, parsed, is_unrelated):
    other = paper("Scheduling freight on narrow railways", **PLACE | {"by": "Ines Brandt", "page": "311-330"} | changes)
    profiles = PAPER.profile(paper(**PLACE), parsed=False), PAPER.profile(other, parsed=parsed)
    assert PAPER.is_unrelated(*profiles) is is_unrelated


@pytest.mark.parametrize(
    ("untitled", "low", "high"),
    [
        (paper("", by="", **PLACE), 0, 0.1),
        (paper("", by="", venue=""), 0, 0.1),
        (paper("", **PLACE), 0.1, 0.5),
        (paper("", venue="", number="TR-16-022"), 0.1, 0.5),
        (paper("", venue=TITLE), 0.5, 1),
    ],
)
def test_authors_and_a_year_do_not_join_a_title_to_a_place(untitled, low, high):
    a, b = (PAPER.profile(record, parsed=True) for record in (paper(venue=""), untitled))
    assert low < PAPER.probability(a, b) == PAPER.probability(b, a) < high
