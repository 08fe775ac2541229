"""Invented headers. `<label:text>` is a span, `^text^` is raised, and a tab starts the next column."""

import random
import re

import pytest

from ecrf.datatypes import Block, Run, Span
from ecrf.kinds.header.record import build_record

LABELS = {
    **{"t": "title", "a": "author", "m": "marker", "o": "affiliation", "p": "address", "e": "email"},
    **{name: name for name in ("phone", "fax", "url", "degree", "abstract", "keywords", "date", "identifier", "note")},
}


def header(source, *, boxes=False):
    text, spans, runs = "", [], []
    left, top, raised, opened = 0, 0, False, None
    for token in re.findall(r"<\w+:|[>^\n\t]|[^<>^\n\t]+", source):
        if token[0] == "<":
            opened = (LABELS[token[1:-1]], len(text))
        elif token == ">":
            spans.append(Span(*opened, len(text)))
        elif token == "^":
            raised = not raised
        elif token == "\n":
            text, left, top = text + "\n", 0, top + 12
        elif token == "\t":
            text, left = text + " ", (left // 200 + 1) * 200
        else:
            box = (left, top, left + 5 * len(token), top + 10) if boxes else None
            runs.append(Run(len(text), len(text) + len(token), box=box, raised=raised))
            text, left = text + token, left + 5 * len(token)
    return Block(text, runs=tuple(runs) if boxes or "^" in source else ()), spans


def record(source, **options):
    return build_record(*header(source, **options))


def lists(source, attribute, **options):
    return " / ".join("; ".join(author.get(attribute, [])) for author in record(source, **options)["author"])


def test_a_whole_header():
    source = (
        "<t:Sorting Pebbles\nby Touch><m:*>\n<a:Ann Lee><m:1,†>, <degree:PhD> and <a:Bo van Dam><m:2>\n"
        "<m:1><o:Elm University>, <p:Oakton, Canada>\n<m:2><o:Fir Labs>\n"
        "<abstract:Abstract. We sort peb-\nbles with infor-> 1\n<abstract:mation from touch.>\n"
        "<keywords:Keywords: pebbles; touch, active.>\n"
        "<m:†>Corresponding author. Tel. +<phone:1 555 0100>, <fax:Fax: +1 555 0101>, <e:x7@example.org>, "
        "<url:https://example.org/\n~x7>\nReceived <date:3 May 2020>; published <date:4 June 2021>\n"
        "<identifier:https://doi.org/10.5555/peb.12> <identifier:arXiv:2106.01234v2>"
    )
    ann = {"affiliation": ["Elm University, Oakton, Canada"], "address": ["Oakton, Canada"], "degree": ["PhD"]}
    ann |= {"email": ["x7@example.org"], "phone": ["+1 555 0100"], "fax": ["+1 555 0101"]}
    assert record(source) == {
        "type": "article",
        "title": "Sorting Pebbles by Touch",
        "author": [
            {"family": "Lee", "given": "Ann", "url": ["https://example.org/~x7"], **ann},
            {"family": "van Dam", "given": "Bo", "affiliation": ["Fir Labs"]},
        ],
        "affiliation": ["Elm University, Oakton, Canada", "Fir Labs"],
        "email": ["x7@example.org"],
        "abstract": "We sort pebbles with information from touch.",
        "keyword": "pebbles, touch, active",
        "issued": {"date-parts": [[2021, 6, 4]]},
        "DOI": "10.5555/peb.12",
        "custom": {"arxiv": "2106.01234v2"},
    }


@pytest.mark.parametrize(
    ("source", "key", "expected"),
    [
        ("<t:Pebbles^1,*^>", "title", "Pebbles"),
        ("<t:Pebbles †>", "title", "Pebbles"),
        ("<t:Faster than A*>", "title", "Faster than A*"),
        ("<t:Pebbles in C#>", "title", "Pebbles in C#"),
        ("<t:Pebbles^1^ and Sand in R^3^>", "title", "Pebbles and Sand in R3"),
        ("<t:Pebbles and Ca^2+^>", "title", "Pebbles and Ca2+"),
        ("<t:Dating by ^14^C>", "title", "Dating by 14C"),
        ("<m:^13^><t:C NMR of Peat>", "title", "13C NMR of Peat"),
        ("<t:^99m^ Tc in Bone>", "title", "99mTc in Bone"),
        ("[^18^<t:F]FDG in Fat>", "title", "[18F]FDG in Fat"),
        ("<t:Pebbles\n\nA Field Guide>", "title", "Pebbles: A Field Guide"),
        ("<t:Pebbles>\n<a:Ann Lee>\n<t:Cailloux>", "title", "Pebbles"),
        ("<abstract:Abstract—We sort.>", "abstract", "We sort."),
        ("<abstract:A B S T R A C T\nWe sort.>", "abstract", "We sort."),
        ("<abstract:Abstract algebra sorts.>", "abstract", "Abstract algebra sorts."),
        ("<keywords:Index Terms—sand, pebbles>", "keyword", "sand, pebbles"),
        ("<keywords:Sand\nWet pebbles>", "keyword", "Sand, Wet pebbles"),
        ("<date:Received 1 May 2019; Accepted 2 June 2020>", "issued", {"date-parts": [[2020, 6, 2]]}),
        ("<date:March 1998>", "issued", {"date-parts": [[1998, 3]]}),
        ("<note:See doi:10.5555/other.>", "DOI", None),
        ("<e:{ann,>\n<e:bo}@example.org>", "email", ["ann@example.org", "bo@example.org"]),
        ("ann.<e:lee@example>.org", "email", ["ann.lee@example.org"]),
        ("<e:Ann@example.org> <e:ann@example.org>", "email", ["Ann@example.org"]),
        (
            "<o:Dept. of Sand>\n<o:Elm University>\n<o:Fir Labs>",
            "affiliation",
            ["Dept. of Sand, Elm University", "Fir Labs"],
        ),
        ("<o:Elm Inc.>\n<p:1 Oak Road>\n<p:Oakton.>", "affiliation", ["Elm Inc., 1 Oak Road, Oakton"]),
        (
            "<a:Ann Lee>\n<o:Dept. of Sand, Elm University>\nCorrespondence: A. Lee, <o:Elm University>, <p:Box 4>",
            "affiliation",
            ["Dept. of Sand, Elm University"],
        ),
    ],
)
def test_fields(source, key, expected):
    assert record(source).get(key) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a:ANN McKAY>, <a:JW O'NEIL>, <a:WEI LI>", "Ann|McKay JW|O'Neil Wei|Li"),
        ("<a:Ann Lee^a,b^>, <a:Bo Wu1,2*>, <a:Cy Fox†>", "Ann|Lee Bo|Wu Cy|Fox"),
        ("<a:Ann Lee, Bo Wu and Cy Fox>", "Ann|Lee Bo|Wu Cy|Fox"),
        ("<a:Ann Lee^1^ Bo Wu^2^>", "Ann|Lee Bo|Wu"),
        ("<a:Ann Lee a,*, Bo Wu b>", "Ann|Lee Bo|Wu"),
        ("<a:Dr. Ann Lee, PhD, Bo Wu, Member, IEEE>", "Ann|Lee Bo|Wu"),
        ("<a:Lee, Ann>; <a:Bo Wu, Jr.>; <a:Cy\nFox>", "Ann|Lee Bo|Wu Cy|Fox"),
        ("<a:Ann Lee   Bo Wu>, <a:Cy   Fox>", "Ann|Lee Bo|Wu Cy|Fox"),
        ("<a:Ann Leea>, <a:Bo Rochaa>\n<o:aElm>", "Ann|Lee Bo|Rocha"),
        ("<a:Bo Rocha>^a^\na <o:Elm>", "Bo|Rocha"),
        ("<a:Bo Rocha> a\na <o:Elm>", "Bo|Rocha"),
        ("<a:Wei Li>^1^, <a:Wei Li>^2^", "Wei|Li Wei|Li"),
        ("<a:Ann Lee>\n<o:Elm University, Oakton>\nPlease write to <a:A. Lee>", "Ann|Lee"),
    ],
)
def test_names(source, expected):
    assert " ".join(f"{name['given']}|{name['family']}" for name in record(source)["author"]) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a:Ann Lee>, <a:Bo Wu>\n<o:Elm>", "Elm / Elm"),
        ("<a:Ann Lee>^1,2*^, <a:Bo Wu>^2^\n^1^<o:Elm>\n^2^<o:Fir>", "Elm; Fir / Fir"),
        ("<a:Ann Lee>1-3, <a:Bo Wu>2\n1 <o:Elm>\n2 <o:Fir>\n3 <o:Oak>", "Elm; Fir; Oak / Fir"),
        ("<a:Ann Lee¹>, <a:Bo Wu²>\n<o:¹Elm ²Fir>", "Elm / Fir"),
        ("<a:Ann Lee> b,*, <a:Bo Wu> a\n<o:a Elm\nb Fir>", "Fir / Elm"),
        ("<a:Ann Lee2>, <a:Bo Wu1>\n<o:1Elm, 2Fir>", "Fir / Elm"),
        ("<a:Ann Lee>**, <a:Bo Wu>*\n*<o:Elm>\n**<o:Fir>", "Fir / Elm"),
        ("<a:Ann Lee>†‡ <a:Bo Wu>‡\n†<o:Elm> ‡<o:Fir>", "Elm; Fir / Fir"),
        ("^2^<a:Ann Lee>, ^1^<a:Bo Wu>\n^1^<o:Elm>\n^2^<o:Fir>", "Fir / Elm"),
        ("<a:Ann Lee>^2^, <a:Bo Wu>^1^\n<o:Elm>^1^, <o:Fir>^2^", "Fir / Elm"),
        ("<a:Ann Lee>, <degree:MD>^2^, <a:Bo Wu>, PhD^1^\n^1^<o:Elm>\n^2^<o:Fir>", "Fir / Elm"),
        ("<a:Ann Lee>^1^, <a:Bo Wu>^2^\n^1^<o:Elm>", "Elm / "),
        ("<a:Ann Lee>^*^, <a:Bo Wu>\n<o:Elm>\n^*^Now at <o:Fir>", "Elm; Fir / Elm"),
        ("<a:Ann Lee>\n<a:Bo Wu>\n<o:Elm>\n<a:Cy Fox>\n<o:Fir>", "Elm / Elm / Fir"),
        (
            "<a:Ann Lee>^1[0000-0001-2345-6789],2^, <a:Bo Wu>^2[0000-0001-2345-678X]^\n^1^ <o:Elm>\n^2^ <o:Fir>",
            "Elm; Fir / Fir",
        ),
        ("<a:Ann Lee>^1☯¤a^, <a:Bo Wu>^2^*\n\n<o:1 Elm, 2 Fir>\n\n¤a Current address: <o:Oak>", "Elm; Oak / Fir"),
        (
            "<a:Ann Lee>^1^, <a:Bo Wu>^2^\n\n1 <o:Elm>, <p:Oakton, 2> <o:Fir>, <p:2 Ash Road>",
            "Elm, Oakton / Fir, 2 Ash Road",
        ),
        ("<a:Ann Lee>^1^ | <a:Bo Wu>^2^\n\n^1^<o:Elm>\n\n^2^<o:Fir>\n\nCorrespondence\nBo Wu, <o:Oak>", "Elm / Fir"),
        ("1^st^ <a:Ann Lee>\n<o:Elm>\n\n2^nd^ <a:Bo Wu>\n<o:Fir>", "Elm / Fir"),
        ("<a:1st Ann Lee>\n<o:Elm>\n\n<a:2nd Bo Wu>\n<o:Fir>", "Elm / Fir"),
        ("<a:Ann Lee>^ab^, <a:Bo Wu>^b^\n^a^<o:Elm>\n^b^<o:Fir>", "Elm; Fir / Fir"),
        ("<a:Ann Lee>^12^, <a:Bo Wu>^2^\n^1^<o:Elm>\n^2^<o:Fir>", "Elm; Fir / Fir"),
        ("<a:Ann Lee>^∗†^, <a:Bo Wu>^†^\n^∗^<o:Elm>\n<e:k1@x.org>\n^†^<o:Fir>", "Elm; Fir / Fir"),
        ("<a:Ann Lee>, <a:Bo Wu>^1^\n<o:Elm>, ^1^<o:Fir>", "Elm / Fir"),
        (
            "<a:Ann Lee>^1^, <a:Bo Wu>^2^\n<o:Units of ^1^Sand and ^2^Clay, Elm>, <p:Oakton>",
            "Units of Sand, Elm, Oakton / Units of Clay, Elm, Oakton",
        ),
        ("<a:Ann Leeb>,*, <a:Bo Wua>,b\n<o:aElm>\n<o:bFir>", "Fir / Elm; Fir"),
        ("<a:Ann Lee>b, <a:Bo Rocha>a\na<o:Elm>\nb<o:Fir>", "Fir / Elm"),
        ("<a:Ann Lee>   <a:Bo Wu>\n<o:Elm>   <o:Fir>", "Elm / Fir"),
        (
            "<a:Ann Lee>, <a:Bo Wu>, <a:Cy Fox>\nB. Wu is with <o:Elm>.\nA. Lee and C. Fox are with <o:Fir>.",
            "Fir / Elm / Fir",
        ),
        ("<a:Ann Lee>, <a:Bo Wu>\nFrom <o:Elm> (Wu) and <o:Fir> (Lee, Wu)", "Fir / Elm; Fir"),
    ],
)
def test_affiliations_by_mark_name_and_order(source, expected):
    assert lists(source, "affiliation") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a:Ann Lee>\t<a:Bo Wu>\n<o:Elm>\t<o:Fir>\n<p:Oakton>\t<p:Ashby>", "Elm, Oakton / Fir, Ashby"),
        ("<a:Ann Lee>\t<a:Bo Wu>\t<a:Cy Fox>\n\t<o:Elm>", "Elm / Elm / Elm"),
        ("<a:Ann Lee>\t<a:Bo Wu>\n\t<o:Elm>\n<a:Cy Fox>\n<o:Fir>", "Elm / Elm / Fir"),
        ("<a:Ann Lee>, <a:Bo Wu>\t<a:Cy Fox>\n<o:Elm>\t<o:Fir>", "Elm / Elm / Fir"),
    ],
)
def test_affiliations_by_column(source, expected):
    assert lists(source, "affiliation", boxes=True) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a:Ann Lee>, <a:Bo Wu>\n<e:{wub,alee}@x.org>", "alee@x.org / wub@x.org"),
        ("<a:Ann Lee>, <a:Bo Wu>\n<e:{k1,k2}@x.org>", "k1@x.org / k2@x.org"),
        ("<a:Ann Lee> <e:k1@x.org>\n<a:Bo Wu> <e:k2@x.org>", "k1@x.org / k2@x.org"),
        ("<a:Ann Lee>, <a:Bo Wu>\n<e:k1@x.org> (B. Wu), <e:k2@x.org> (A.L.)", "k2@x.org / k1@x.org"),
        ("<a:Ann Lee>*, <a:Bo Wu>\n* Correspondence: <e:k1@x.org>", "k1@x.org / "),
        ("<a:Ann Lee>*, <a:Bo Wu>*\n*Correspondence:\nBo Wu\n<e:k1@x.org>", " / k1@x.org"),
        ("<a:Ann Lee>, <a:Bo Wu>\n\nA. Lee (*) · B. Wu\n<o:Elm>\n<e:k1@x.org>", "k1@x.org / "),
        ("<a:Ann Lee>, <a:Bo Wu>\n<e:lab@x.org>", " / "),
    ],
)
def test_whose_email(source, expected):
    assert lists(source, "email") == expected


def test_any_labelling_gives_a_record_of_the_text_alone():
    generator = random.Random(5)
    words = re.findall(r"\S+", "Ann Lee Wu, and 1 2* † a (B.W.) {x,y}@e.org @ } Elm. Correspondence: ² - , ß PhD 2020")
    for _ in range(500):
        pieces = [
            "".join(w + generator.choice(["", " ", " ", "\n", "\t", "^"]) for w in generator.choices(words, k=3))
            for _ in range(8)
        ]
        source = "".join(f"<{generator.choice([*LABELS, *'aaooe'])}:{piece}>" for piece in pieces)
        block, spans = header(source, boxes=generator.random() < 0.5)
        found = build_record(block, spans)
        for author in found.get("author", []):
            assert set(author.get("affiliation", [])) <= set(found.get("affiliation", []))
            assert set(author.get("email", [])) <= set(found.get("email", []))
        assert "\0" not in repr(found).replace("\\x00", "\0")


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("[<t:Re] Sorting Pebbles>", "[Re] Sorting Pebbles"),
        ("[¬<t:Rp] Sorting Pebbles>", "[¬Rp] Sorting Pebbles"),
        ("(<t:Un)sorted Pebbles (Again>)", "(Un)sorted Pebbles (Again)"),
        ("“<t:Pebbles” by Touch>", "“Pebbles” by Touch"),
        ("“<t:Sorting Pebbles>”", "Sorting Pebbles"),
    ],
)
def test_a_title_keeps_the_brackets_that_it_pairs(source, title):
    assert record(source)["title"] == title


def test_an_unlabelled_date_of_acceptance_is_the_last_resort():
    page = "<t:Sorting Wet Pebbles>\n\nReceived: 26 January 2016\nAccepted: 1 November 2017\nPublished: xx xx xxxx"
    assert record(page)["issued"] == {"date-parts": [[2017, 11, 1]]}


def test_a_doi_that_ends_a_reference_yields_to_another():
    cited = "Lee, A. (2000). Sand. Shores, 68(2),\n343-369. <identifier:10.5555/sand>"
    assert record(cited + "\n\nDOI\n<identifier:10.5555/own>")["DOI"] == "10.5555/own"
    assert record("Cite as: " + cited)["DOI"] == "10.5555/sand"


@pytest.mark.parametrize(
    ("before", "own"),
    [
        ("A replication of\n\nLee, A., and Wu, B. (2000). Sand and its uses. Shores, 68(2), 343-369.", False),
        ("1 A. Lee, B. Wu. The uses of wet sand. Shores 68, 2000.", False),
        ("Lee, A., and Wu, B. (2000). Sorting wet pebbles. Northern Shores, 68(2), 343-369.", True),
        ("How to cite\n\nLee, A., and Wu, B. (2000). Sand and its uses. Shores, 68(2), 343-369.", True),
        ("A. Lee et al. Int. J. Shores (2000) 68:343", True),
    ],
)
def test_the_only_doi_may_be_another_works(before, own):
    assert ("DOI" in record(f"<t:Sorting Wet Pebbles>\n\n{before} <identifier:10.5555/sand>")) == own
