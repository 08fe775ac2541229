import pytest

from ecrf.errors import EcrfWarning
from ecrf.kinds.citation.in_text import paragraphs, split_list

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
    return [block.text for block in split_list(lines)]


@pytest.mark.parametrize("style", STYLES)
def test_a_paragraph_is_cut_into_its_references(style):
    assert texts(" ".join(STYLES[style])) == STYLES[style]


def test_a_heading_on_the_same_line_is_set_aside():
    with pytest.warns(EcrfWarning, match="set aside 1 line"):
        assert texts("Works Cited " + " ".join(STYLES["MLA"])) == STYLES["MLA"]


def test_a_long_paragraph_among_other_lines_is_cut():
    assert texts(*STYLES["Vancouver"], " ".join(STYLES["APA"])) == STYLES["Vancouver"] + STYLES["APA"]


def test_a_paragraph_of_a_thousand_references_is_cut():
    assert texts(" ".join(STYLES["APA"] * 250)) == STYLES["APA"] * 250


@pytest.mark.parametrize(
    "text",
    [
        "Hollis, M. (2009). Bridge reopens after repairs. The Northern Echo. Retrieved 4 June 2015.",
        "Tate, Ann. 1998. The Flood of 1771 and the Bridges of Durham. Stroud: Sutton. Reprint, London: Cairn, 2004.",
        "Chu L. Earplugs and sleep in intensive care. Sleep Res. 2014 Mar;8:101-7. Epub 2013 Dec 1. PMID: 24000002.",
        "K. Aoki. 2019. Creep of joints. In Proceedings of the 2019 Conference on Welding. ACM, New York, 1–9.",
        "[3] R. Imai, Phys. Lett. B 700, 1 (2011). T. Kraus and U. Lenz, Nucl. Phys. B 850, 44 (2012).",
        "The mill opened in 1901 and was sold soon after. It burned down in 1950. Nothing is left of it.",
    ],
)
def test_one_entry_with_several_years_stays_whole(text):
    assert texts(text) == [text]


def test_years_in_ranges_and_identifiers_do_not_call_for_the_model():
    text = "Ames R. Wards, 1914–1918. J Nurs. 2011;20:1990-9, in a special issue. doi:10.5555/jn.2011.20"
    assert not paragraphs.may_hold_several(text, 2)
    assert paragraphs.may_hold_several(text + " Accessed 3 May 2020.", 2)
