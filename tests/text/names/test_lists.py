import lzma
import re
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ecrf.text.names import lists, split_name, split_names, split_plain_list, split_rated_names
from ecrf.text.names.model import get_model, use_model
from ecrf.text.typography import mend

# family/given/suffix, or {literal}
LISTS = {
    "Smith, John, and Mary Jones": "Smith/John | Jones/Mary",
    "Smith, John, Mary Jones, and Li Wei": "Smith/John | Jones/Mary | Wei/Li",
    "Wei Li, Yu Ma, and Bo An": "Li/Wei | Ma/Yu | An/Bo",
    "Li, Wei, Ma, Yu, and An, Bo": "Li/Wei | Ma/Yu | An/Bo",
    "Di Wu, Le Song, Bin Yu, and Al Gore": "Wu/Di | Song/Le | Yu/Bin | Gore/Al",
    "Wu, Di, Song, Le, and Yu, Bin": "Wu/Di | Song/Le | Yu/Bin",
    "Wu, Di and Yu, Bin": "Wu/Di | Yu/Bin",
    "Kim, Ben": "Kim/Ben",
    "Van Jacobson and Ben Della Rosa": "Jacobson/Van | Della Rosa/Ben",
    "Ludwig van Beethoven and Jean de La Fontaine": "van Beethoven/Ludwig | de La Fontaine/Jean",
    "Beethoven, L. van, & Berg, A. van den": "van Beethoven/L. | van den Berg/A.",
    "Van der Berg AB, De Souza C, d'Alembert J, al-Rashid M, El Amin K": (
        "Van der Berg/AB | De Souza/C | d'Alembert/J | al-Rashid/M | El Amin/K"
    ),
    "van 't Hoff, J. H., & 's Gravesande, W.": "van 't Hoff/J. H. | 's Gravesande/W.",
    "J. H. van't Hoff and G. 't Hooft": "van't Hoff/J. H. | 't Hooft/G.",
    "Martin Luther King, Jr. and John Doe III": "King/Martin Luther/Jr. | Doe/John/III",
    "King, Martin Luther, Jr., and John Doe": "King/Martin Luther/Jr. | Doe/John",
    "King Jr., M. L., & Doe III, J.": "King/M. L./Jr. | Doe/J./III",
    "W. T. Harlan Jr., C. Pemberly, and J. Doe, III": "Harlan/W. T./Jr. | Pemberly/C. | Doe/J./III",
    "Harlan WT Jr, Doe J 3rd, Roe RA II": "Harlan/WT/Jr | Doe/J/3rd | Roe/RA/II",
    "Ibáñez Roldán, Lucía Amparo": "Ibáñez Roldán/Lucía Amparo",
    "Whitlow Grange, Tessa Jane": "Whitlow Grange/Tessa Jane",
    "Whitlow Grange, Tessa J., and Owen Maddock": "Whitlow Grange/Tessa J. | Maddock/Owen",
    "Ortega y Gasset, José": "Ortega y Gasset/José",
    "José Ortega y Gasset": "Ortega y Gasset/José",
    "Ana Pérez y Luis Soto": "Pérez/Ana | Soto/Luis",
    "Tobias Elm, Priya Sundaral": "Elm/Tobias | Sundaral/Priya",
    "Tobias Elm, Priya Sundaral, Owen Maddock": "Elm/Tobias | Sundaral/Priya | Maddock/Owen",
    "Tobias Elm, Priya Sundaral and Owen Maddock": "Elm/Tobias | Sundaral/Priya | Maddock/Owen",
    "Smith J, Jones K, and others": "Smith/J | Jones/K",
    "Smith, J., Jones, K., . . . Brown, L.": "Smith/J. | Jones/K. | Brown/L.",
    "Smith, J., Jones, K., … & Brown, L.": "Smith/J. | Jones/K. | Brown/L.",
    "Smith, J., Jones, K., & al.": "Smith/J. | Jones/K.",
    "Smith, J. et. al.": "Smith/J.",
    "J.-P.Serre, H.Th.Jongen and Yu.I.Manin": "Serre/J.-P. | Jongen/H.Th. | Manin/Yu.I.",
    "Serre,J.-P., Kim,H.-j. and Li,X.": "Serre/J.-P. | Kim/H.-j. | Li/X.",
    "Serre J.-P., Kim H.J., Li X.": "Serre/J.-P. | Kim/H.J. | Li/X.",
    "Chen X, He Y, An J, Do TH, Le QV, Ng AY": "Chen/X | He/Y | An/J | Do/TH | Le/QV | Ng/AY",
    "CHEN X, HE Y, LI JW, WANG ABC": "CHEN/X | HE/Y | LI/JW | WANG/ABC",
    "O'Neil JWKL, MacDonald IV, Smith JR": "O'Neil/JWKL | MacDonald/IV | Smith/JR",
    "Smith, JR, Jones, II": "Smith/JR | Jones/II",
    "Smith AB, Jones C.": "Smith/AB | Jones/C",
    "JWK Pell, M Halvard": "Pell/JWK | Halvard/M",
    "OECD/FAO": "{OECD} | {FAO}",
    "WHO & UNICEF": "{WHO} | {UNICEF}",
    "American Peat Association & Royal Fen Society": "{American Peat Association} | {Royal Fen Society}",
    "Bank RA, Service RF, Church GM": "Bank/RA | Service/RF | Church/GM",
    "Page, L., & Press, W. H.": "Page/L. | Press/W. H.",
    "Иванов И.И., Петров П.П.": "Иванов/И.И. | Петров/П.П.",
    "И. И. Иванов, П. П. Петров": "Иванов/И. И. | Петров/П. П.",
    "Иванов Иван Петрович": "Иванов/Иван Петрович",
    "Παπαδόπουλος, Γ., & Νικολάου, Α.": "Παπαδόπουλος/Γ. | Νικολάου/Α.",
    "محمد علي، أحمد حسن": "علي/محمد | حسن/أحمد",
    "陆思远, 韩若溪, 邵明川, 等": "{陆思远} | {韩若溪} | {邵明川}",
    "森園健一・早瀬美和ほか": "{森園健一} | {早瀬美和}",
    "ジョン・スミス・早瀬美和": "{ジョン・スミス} | {早瀬美和}",
    "Oßwald, Rainer / Thiemig, Karla / von Arx, Urs": "Oßwald/Rainer | Thiemig/Karla | von Arx/Urs",
    "Rainer Oßwald/Karla Thiemig": "Oßwald/Rainer | Thiemig/Karla",
    "BRANDÃO FILHO, J. C.; SILVA NETO, Ana de": "BRANDÃO FILHO/J. C. | de SILVA NETO/Ana",
    "DUVERNAY Agnès, LE GALL Jean-Yves et ROY Luc": "DUVERNAY/Agnès | LE GALL/Jean-Yves | ROY/Luc",
    "Lemarchal H. et Cazeneuve B.": "Lemarchal/H. | Cazeneuve/B.",
    "Hélène LEMARCHAL et Benoît DE LA TOUR": "LEMARCHAL/Hélène | DE LA TOUR/Benoît",
    "Ferris, JN. Oake, JM. Young, L": "Ferris/JN | Oake/JM | Young/L",
    "Marais (Fl.), Tour (S.), Sol (R. P.)": "Marais/Fl. | Tour/S. | Sol/R. P.",
    "NOVÝ, Ján a kol": "NOVÝ/Ján",
    "OAKE, Cara L., Mark HUNT, Ada D. FERRO": "OAKE/Cara L. | HUNT/Mark | FERRO/Ada D.",
    "Oake, A. H., etal": "Oake/A. H.",
    "C. Oake et al. [ LUMEN Collaboration ]": "Oake/C. | {LUMEN Collaboration}",
    "Oake SD, Cook DJ, for the Fenland Lung Group": "Oake/SD | Cook/DJ | {Fenland Lung Group}",
    "C. Oake,and Ben Ferro": "Oake/C. | Ferro/Ben",
    "Ana Gómez Soto and Luis Mar": "Gómez Soto/Ana | Mar/Luis",
    "Mario Vargas Llosa": "Vargas Llosa/Mario",
    "J. Edgar Maddock and M. Vargas Llosa": "Maddock/J. Edgar | Vargas Llosa/M.",
    "Cara T. Oake, W. Richard Ferro, and Ida Mar": "Oake/Cara T. | Ferro/W. Richard | Mar/Ida",
    "OakeC, FerroBJ, van der BergJ-P, LiX, et al.": "Oake/C | Ferro/BJ | van der Berg/J-P | Li/X",
    "OakeC.J. and FerroB.": "Oake/C.J. | Ferro/B.",
    "SchneiderKH": "Schneider/KH",
    "LI Wei, McDONALD Ian, de LA TOUR Anne": "LI/Wei | McDONALD/Ian | de LA TOUR/Anne",
    "MA Scott, JK Oake": "Scott/MA | Oake/JK",
    "Schneider Anna, Moretti Giovanni": "Schneider/Anna | Moretti/Giovanni",
    "Ribeiro de Sá, M. R.": "Ribeiro de Sá/M. R.",
    "Luc ROY": "ROY/Luc",
}
SINGLE_LITERALS = [
    "OECD",
    "Eurostat",
    "Google",
    "OpenAI",
    "Plato",
    "R Core Team",
    "Centers for Disease Control and Prevention",
    "Centers for Disease Control and Prevention (CDC)",
    "National Heart, Lung, and Blood Institute",
    "The Cochrane Collaboration",
    "Intergovernmental Panel on Climate Change [IPCC]",
    "Food and Agriculture Organization of the United Nations",
    "Harbour Health Canada",
    "Public Health England",
    "Amnesty International",
    "Human Rights Watch",
    "Transport Scotland",
    "European Court of Auditors",
    "Deutsche Bundesbank",
    "Statistisches Bundesamt",
    "Umweltbundesamt",
    "BRASIL. Ministério da Saúde",
    "Gouvernement du Québec",
    "Banco de España",
    "Haute Autorité de santé",
    "Fenland Hospital",
    "Coastal Water Utilities",
    "Marine Stewardship Partners",
    "GBD 2019 Diseases and Injuries Collaborators",
    "1000 Peat Genomes",
    "Johnson & Johnson Ltd",
    "Anonymous",
    "U.S. Department of Health and Human Services, Office of Care",
]


def shown(names):
    return " | ".join(f"{{{name['literal']}}}" if "literal" in name else "/".join(name.values()) for name in names)


@pytest.mark.parametrize(("text", "expected"), LISTS.items())
def test_lists(text, expected):
    assert shown(split_names(text)) == expected


@pytest.mark.parametrize("text", SINGLE_LITERALS)
def test_a_body_or_a_single_word_stays_whole(text):
    assert split_names(text) == [{"literal": text}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Whitlow Grange, Tobias Elm", {"family": "Whitlow Grange", "given": "Tobias Elm"}),
        ("Owen J. van Maddock", {"family": "van Maddock", "given": "Owen J."}),
        ("Harlan, Jr., W. T.", {"family": "Harlan", "given": "W. T.", "suffix": "Jr."}),
        ("Fen  Research Council", {"literal": "Fen Research Council"}),
        ("森園 健一", {"literal": "森園 健一"}),
        (" , . ", {}),
    ],
)
def test_one_name(text, expected):
    assert split_name(text) == expected


@pytest.mark.parametrize("text", [text for text in (*LISTS, *SINGLE_LITERALS) if not text.isascii()])
def test_decomposed_letters_are_read_as_composed(text):
    decomposed = unicodedata.normalize("NFD", text)
    assert split_rated_names(decomposed) == split_rated_names(text)
    assert split_name(decomposed) == split_name(text)


@pytest.mark.parametrize(
    "text", ["Smith J, Lee KH", "Smith AB", "Oake, C., & Ferro, B. J.", "C. Oake et al.", "Nadia Maddock", "Oake, Anne"]
)
def test_a_plain_list_is_certain(text):
    assert split_rated_names(text)[1] == 1


@pytest.mark.parametrize(
    "text",
    ["Oake, C., B. Ferro, and A. Lee", "Oake, C.; Ferro, B.; & Lee, A.", "C .Oake ,B. Ferro et A. Lee"],
)
def test_further_separators_and_an_inverted_first_name_are_plain(text):
    assert shown(split_plain_list(text)) == "Oake/C. | Ferro/B. | Lee/A."


@pytest.mark.parametrize(
    "others",
    [
        *(
            "Et al",
            "et.al",
            "etalii",
            "et. alia",
            "ET AL",
            "& al",
            "and 3 others",
            "a OTHERS",
            "and colleagues",
            "a kol",
        ),
        *("u. a", "u.a", "e.a", "et coll", "etc", "y otros", "y col", "e outros", "и др", "и соавт", "та ін", "i in"),
        *("m.fl", "ve ark", "vd", "dkk"),
    ],
)
def test_every_word_for_others_cuts_a_list_short(others):
    assert lists.is_cut_short(f"C. Oake {others}")
    assert shown(split_names(f"C. Oake {others}")) == "Oake/C."


def test_lists_with_initials_do_not_load_the_model(monkeypatch):
    monkeypatch.setattr(lists, "read_list", None)
    use_model(get_model())  # which forgets the words' classes
    monkeypatch.setattr("ecrf.text.names._words.get_model", None)
    assert shown(split_names("Smith J, Lee KH, et al.")) == "Smith/J | Lee/KH"


@pytest.mark.parametrize(
    "text",
    [
        *("See Cara Maddock", "Vgl. Hans Oake", "Compare Oake, C.", "Voir Anne Ferro et Luc Tour", "See also C. Oake"),
        *("Cf. Cara Maddock", "Cf. C. Oake"),
        *("Cara Oake Ben Ferro Ida Maddock", "Oake, Cara. Learning", "C. Oake and B. Ferro Measuring the"),
    ],
)
def test_an_implausible_name_is_doubtful(text):
    assert split_rated_names(text)[1] < 0.5


def test_a_list_that_recurs_gives_names_of_its_own():
    split_rated_names("Tessa Whitlow Grange")[0][0].clear()
    assert split_rated_names("Tessa Whitlow Grange")[0] == split_names("Tessa Whitlow Grange")


def test_an_unsure_split_is_not_certain():
    assert split_rated_names("Tessa Whitlow Grange")[1] < 0.9


FAMILIES = ["Oake", "Li", "van der Berg", "O'Dorran", "Ashby-Korr", "Ruiz Olmedal", "Żak", "McAvery"]
CONVENTIONS = {
    "dotted, first": lambda family, letters: f"{'. '.join(letters)}. {family}",
    "glued, first": lambda family, letters: f"{'.'.join(letters)}.{family}",
    "inverted": lambda family, letters: f"{family}, {'. '.join(letters)}.",
    "dotted, last": lambda family, letters: f"{family} {'.'.join(letters)}.",
    "bare, last": lambda family, letters: f"{family} {letters}",
}


@pytest.mark.parametrize("convention", CONVENTIONS)
@given(
    people=st.lists(st.tuples(st.sampled_from(FAMILIES), st.text("ABJKMÉ", min_size=1, max_size=3)), min_size=1),
    separator=st.sampled_from([", ", "; ", " and ", ", & "]),
)
def test_a_printed_list_is_read_back(convention, people, separator):
    names = split_names(separator.join(CONVENTIONS[convention](*person) for person in people))
    assert [(name["family"], re.sub("[. ]", "", name["given"])) for name in names] == people


WORDS = [*FAMILIES, *"森・,;.()-'&  ", "A", "A.", "JW", "Jr.", "III", "van", "and", "y", "Group", "of", "et al."]


@example("III, 0")
@given(st.text() | st.lists(st.sampled_from(WORDS)).map("".join) | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gives_names_without_empty_parts(text):
    assert all(name and all(name.values()) for name in split_names(text))
    assert all(split_name(text).values())
    names, confidence = split_rated_names(text)
    assert names == split_names(text)
    assert 0 <= confidence <= 1


def umass_lists(path):
    """Each author list as printed, with the family names that the corpus tags in it."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            authors = re.search("<authors>(.*?)</authors>", line)
            if authors and (people := re.findall("<person>(.*?)</person>", authors[1])):
                text = re.sub(r" ([,.;:)])", r"\1", " ".join(re.sub(r"</?[\w-]+>", "", authors[1]).split()))
                yield text, ["".join(re.findall("<person-last>(.*?)</person-last>", person)) for person in people]


def letters(text):
    return "".join(filter(str.isalpha, mend(text)))


@pytest.mark.parametrize(("part", "floor"), [("training", 0.98), ("dev", 0.97)])
def test_share_of_real_lists_with_every_family_name_right(data, part, floor):
    right = [
        [letters(name.get("family") or name["literal"]) for name in split_names(mend(text))]
        == [*map(letters, families)]
        for text, families in umass_lists(data / "citations" / "umass" / f"{part}.docs.xz")
    ]
    print(f"{sum(right)} of {len(right)}")
    assert len(right) > 600
    assert sum(right) / len(right) >= floor


def test_confidence_foretells_which_real_lists_are_right(data):
    sure, doubtful = [], []
    for text, families in umass_lists(data / "citations" / "umass" / "training.docs.xz"):
        names, confidence = split_rated_names(mend(text))
        is_right = [letters(name.get("family") or name["literal"]) for name in names] == [*map(letters, families)]
        (sure if confidence >= 0.95 else doubtful).append(is_right)
    print(f"sure: {sum(sure)} of {len(sure)}; doubtful: {sum(doubtful)} of {len(doubtful)}")
    assert sum(sure) / len(sure) >= 0.99
    assert len(doubtful) < 0.1 * len(sure)
    assert sum(doubtful) / len(doubtful) < 0.8
