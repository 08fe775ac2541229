import pytest

import ecrf

ARTICLE = "[1] K. Li, Org. Lett. 2003, 5, 12."
PEASANTRY = "Rodney Hilton, The English Peasantry (Oxford: Clarendon, 1975), 4."
HENRY = "William Shakespeare, Henry IV (London: Arden, 2002), 4."
CAPITAL = "Marx, Karl. Capital and Labour. London: Penguin, 1976."
BLOCH = "Marc Bloch, La société féodale, Paris, Albin Michel, 1939, p. 3."
STATUSES = (
    *("in preparation", "unpublished", "submitted", "private communication", "to appear", "unpublished results, 2003"),
    *("in Vorbereitung", "à paraître", "comunicación personal", "manuskript under arbete", "w przygotowaniu"),
)


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


@pytest.mark.parametrize(
    "texts",
    [
        *([ARTICLE, f"[2] K. Li, {status}."] for status in STATUSES),
        ["[1] K. Li, unpublished.", "[2] K. Li, unpublished."],
        [ARTICLE, "[2] Li, K. 2003, Org. Lett., 5, 40"],
        ["A. Oake, Fen (Ely) 2003, 1027–1036.", "A. Oake, Fen (Ely) 2003, 422–431."],
        ["1. 42 U.S.C. § 1983.", "2. 42 U.S.C. § 12101."],
        ["1. 29 C.F.R. § 1604.11 (2020).", "2. 29 C.F.R. § 1630.2."],
        ["1. 12 U.S.C. § 226.", "2. 12 C.F.R. § 226."],
        [CAPITAL, "Marx, Karl. Capital."],
        [CAPITAL, "Marx, K., Capital."],
        ["ACT 1181, “A review of drains in the fen”", "ACT 1299, “Peat”"],
        ["287 Stat. 886", "287 Stat. 20"],
        ["Oake A, Ferro B. Bread and ovens. London: Penguin; 1976.", "Oake A, Ferro B. Bread."],
        [PEASANTRY, "Hilton, The English Peasantry, rev. ed."],
        [CAPITAL, "Karl Marx. Capital."],
        ["Smith, J. Bread and ovens. London: Penguin, 1976.", "Smith, J. Ovens."],
        ["Smith JA. Bread and ovens. London: Penguin; 1976.", "Smith JA. Ovens."],
        [PEASANTRY, "Hilton, The English Peasantry Revisited, 3."],
        [PEASANTRY, "Hilton, The English Peasantry Revisited, op. cit., 3."],
        [BLOCH, "Bloch, La société féodale japonaise, p. 3."],
        *([HENRY, f"Shakespeare, Henry {numeral}, 12."] for numeral in ("V", "VI", "VIII")),
        [BLOCH, "M. Bloch, Les Rois thaumaturges, op. cit., p. 11."],
        [BLOCH, "E. Bloch, op. cit., p. 11."],
        [BLOCH, "Bloch, E., op. cit., p. 11."],
    ],
)
def test_a_like_text_is_not_tied(parser, texts):
    first, second = parser.extract_many(texts)
    assert (first.repeats, second.antecedent) == (None, None)
    assert second.repeats is None or "op. cit." in second.text


@pytest.mark.parametrize(
    "texts",
    [
        [HENRY, "Shakespeare, Henry IV, 12."],
        [PEASANTRY, "Hilton, English Peasantry, 3 (emphasis added)."],
        [CAPITAL, "Marx, Karl. Capital, p. 12."],
        [CAPITAL, "See Marx, Capital."],
        ["Alma Oake, Unpublished Letters (London: Fen Press, 1963).", "Oake, Unpublished Letters, 4."],
        [BLOCH, "M. Bloch, op. cit., p. 11."],
        ["M. Bloch, La société féodale, Paris, Albin Michel, 1939.", "Marc Bloch, op. cit., p. 11."],
        ["1. Marsh v. Board of Drainage, 347 U.S. 483 (1954).", "2. 347 U.S. at 491."],
    ],
)
def test_a_form_that_agrees_is_tied(parser, texts):
    assert [result.repeats for result in parser.extract_many(texts)] == [None, 1]


@pytest.mark.parametrize("given", ["K.", "Keith"])
def test_a_given_name_chooses_between_namesakes(parser, given):
    texts = [
        "Keith Thomas, Religion and the Decline of Magic (London: Penguin, 1971), 4.",
        "Hugh Thomas, The Spanish Civil War (London: Eyre, 1961), 8.",
        f"{given} Thomas, op. cit.",
    ]
    assert [result.repeats for result in parser.extract_many(texts)] == [None, None, 1]
