import textwrap
from random import Random

import pytest

import ecrf
from ecrf.kinds.citation.works.find import find_works

STYLES = {
    "APA": [
        "Adler, R. (2001). Bread and ovens. Food History, 3(1), 1–20.",
        "Baines, T. (2004). Mills of the north. York: Ouse Press.",
        "Corwin, L., & Dey, S. (2010). Yeast at sea. Maritime Studies, 9, 77–91. https://doi.org/10.5555/ms.2010.9",
        "van Eck, P. (2015). Rye. In M. Frost (Ed.), Grains of Europe (pp. 3–30). Leiden: Brill.",
    ],
    "Vancouver": [
        "Ames RT, Boll K. Noise on hospital wards. J Nurs. 2011;20:33-9.",
        "Chu L. Earplugs and sleep. Sleep Res. 2014;8:101-7.",
        "Devlin M, Eze P, Fry A, et al. Night lighting. Lancet. 2019;393:55.",
    ],
    "given names first": [
        "Pia Olsson and Quentin Roux. 2017. Typos in the wild. In Proceedings of the Text Workshop, pages 1–9.",
        "Rosa Silva. 2009. Keyboards and Their Errors. MIT Press.",
        "Theo Ulrich, Vera Wolf, and Xin Yang. 2015. Learning edit costs. Information Systems, 33(4):1–29.",
    ],
    "MLA": [
        "Moreau, Claire. The Salt Road. Harbor Books, 2001.",
        '---. "Carts and Tolls." Trade History, vol. 5, no. 1, 2004, pp. 3-22.',
        "Nash, Peter. Mules. Drover Press, 1996.",
    ],
    "bullets": [
        "• R. Voss and A. Lind. Ice on wires. Cold Regions Sci., 14:1–12, 2016",
        "• R. Voss. Galloping cables. J. Wind Eng., 7:90–99, 2018",
    ],
    "Chinese": [
        "王小明, 李华. 城市雨水管网的优化设计[J]. 给水排水, 2018, 44(3): 12-17.",
        "张伟. 桥梁结构健康监测[M]. 北京: 科学出版社, 2015.",
        "陈静, 刘洋, 赵磊. 基于深度学习的裂缝识别[J]. 土木工程学报, 2020, 53(6): 88-95.",
    ],
}


def texts(*lines):
    return [result.text for result in ecrf.load("citation").extract_text("\n".join(lines))]


def cores(text):
    return [text[part.core_start : part.core_end].rstrip(".,; ") for part in find_works([text])[0]]


@pytest.mark.parametrize("style", STYLES)
def test_a_paragraph_is_cut_into_its_references(style):
    assert texts(" ".join(STYLES[style])) == STYLES[style]


@pytest.mark.parametrize("width", [50, 72])
@pytest.mark.parametrize("style", ["APA", "Vancouver", "given names first"])
def test_a_wrapped_paragraph_is_cut_in_mid_line(style, width):
    lines = textwrap.wrap(" ".join(STYLES[style]), width, break_on_hyphens=False)
    assert [text.replace("\n", " ") for text in texts(*lines)] == STYLES[style]


def test_a_heading_on_the_same_line_is_no_part_of_a_work():
    assert cores("Works Cited " + " ".join(STYLES["MLA"])) == [text.rstrip(".") for text in STYLES["MLA"]]


def test_a_long_paragraph_among_other_lines_is_cut():
    assert texts(*STYLES["Vancouver"], " ".join(STYLES["APA"])) == STYLES["Vancouver"] + STYLES["APA"]


def test_a_paragraph_of_a_thousand_references_is_cut():
    assert texts(" ".join(STYLES["APA"] * 250)) == STYLES["APA"] * 250


@pytest.mark.parametrize(
    "pieces",
    [
        ["[3] ", "R. Imai, Phys. Lett. B 700, 1 (2011)", ". ", "T. Kraus, Nucl. Phys. B 850, 44 (2012)", "."],
        ["(2) (a) ", "Ruiz, P.; Kemp, A. Org. Lett. 2009, 11, 40", ". (b) ", "Ito, K. Synlett 2012, 23, 918", "."],
        ["See ", "Ann Tate, The Flood (Stroud, 1998), 4", "; cf. ", "ibid., 19", "; ", "Hollis, Bridges, 77", "."],
        ["Voir ", "J. Morel, Les Ponts, Paris, 1990", " ; ", "L. Roy, « Le gué », Annales, 12, 1957, p. 9", "."],
        ["Vgl. ", "Ebd., S. 4", ". Zu den Zöllen siehe auch ", "Uta Kern, Brücken am Main, Mainz 1988, S. 17", "."],
    ],
)
def test_numbers_signals_and_prose_are_left_out_of_the_works(pieces):
    assert cores("".join(pieces)) == pieces[1::2]


@pytest.mark.parametrize(
    "text",
    [
        "Hollis, M. (2009). Bridge reopens after repairs. The Northern Echo. Retrieved 4 June 2015.",
        "Tate, Ann. 1998. The Flood of 1771 and the Bridges of Durham. Stroud: Sutton. Reprint, London: Cairn, 2004.",
        "Chu L. Earplugs and sleep in intensive care. Sleep Res. 2014 Mar;8:101-7. Epub 2013 Dec 1. PMID: 24000002.",
        "K. Aoki. 2019. Creep of joints. In Proceedings of the 2019 Conference on Welding. ACM, New York, 1–9.",
        "SOUZA, A.; LIMA, B. C.; PRADO, D. Solos do cerrado. 2. ed. Goiânia: Editora Vale, 2004.",
        "R. Imai, Phys. Lett. B 700, 1 (2011); erratum ibid. 702, 88 (2012).",
        "V. Orlov, Zh. Eksp. Teor. Fiz. 41, 12 (1961) [Sov. Phys. JETP 14, 9 (1962)].",
        "Ruiz, P.; Kemp, A. Amides. In Peptide Methods; Hale, J., Ito, K., Eds.; Wiley: New York, 2009; pp 1–30.",
        "ISO 4410:2016; Steel Wire Ropes; Test Methods. ISO: Geneva, Switzerland, 2016.",
        "[Reyes and Cobb 1994] M. Reyes and T. Cobb, 1994, Ap. J. 401, 17",
        "山田太郎, 佐藤花子. 河川の水質変化. 水環境学会誌. 2010, 33(2), 45-52.",
    ],
)
def test_one_reference_that_looks_like_several_stays_whole(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "* * *",
        "The mill opened in 1901 and was sold soon after. It burned down in 1950. Nothing is left of it.",
        "12 Die Zahl der Mühlen ist nicht bekannt, da die Akten 1944 verbrannt sind.",
        "Je remercie Anne Morel de m’avoir signalé ce document.",
    ],
)
def test_a_note_that_cites_nothing_has_no_work(text):
    assert find_works([text]) == [[]]


def test_the_parts_of_any_text_are_in_order_and_lose_only_white_space():
    random, words = Random(0), " ".join(text for style in STYLES.values() for text in style).split()
    words += ["; ", " ; ", "See", "ibid.,", "(b)", "\n", "«", "»", "———."] * 8
    drawn = [" ".join(random.choices(words, k=random.randint(1, 60))).strip() for _ in range(300)]
    found = find_works(drawn)
    assert sum(len(parts) > 1 for parts in found) > 30
    for text, parts in zip(drawn, found, strict=True):
        for part in parts:
            assert part.start <= part.marker_end <= part.core_start < part.core_end <= part.end
            assert 0 <= part.confidence <= 1
        assert not parts or "".join("".join(text[p.start : p.end] for p in parts).split()) == "".join(text.split())
