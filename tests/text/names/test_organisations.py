import pytest

from ecrf.text.names import is_organisation, split_names
from training.shared.sources import read_citations, read_dblp, read_lists

ORGANISATIONS = [
    *("Ajuntament de Torreblava", "Comune di Pratofosco", "Câmara Municipal de Vale Escuro", "Ville de Brémont"),
    *("Ayuntamiento de Peñaclara", "Gemeente Veenhorst", "Stadt Moorhausen", "Tessary Instruments", "Fenwick, Inc"),
    *("Ministry of Peat, Water and Forests", "Bundesamt für Moore und Heiden", "Institut national des tourbières"),
    *("Rijksdienst voor Veen en Water", "4C Wetland Consortium", "W3C", "Johns Hopkins University", "U.S. Congress"),
]
PEOPLE = [
    *(
        "May Church",
        "Grace Young",
        "Ann Baker",
        "Wei Wang",
        "Rose Hill",
        "Mark Price",
        "Maria de la Rosa",
        "Bill Banks",
    ),
    *("Church, May", "Pierre de Vallon", "Anna di Pietro", "Board, J.", "R. F. Service", "Smith AG", "Victoria Park"),
]


@pytest.mark.parametrize("text", ORGANISATIONS)
def test_an_organisation_stays_whole(text):
    assert split_names(text) == [{"literal": text}]


@pytest.mark.parametrize("text", PEOPLE)
def test_a_person_is_no_organisation(text):
    assert [list(name) for name in split_names(text)] == [["family", "given"]]
    assert not is_organisation(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Oake C, Ferro B; Fenland Heart and Lung Study Group",
            ["Oake", "Ferro", "Fenland Heart and Lung Study Group"],
        ),
        ("Instituto Nacional de Turberas, Ruiz, A., & Soto, B.", ["Instituto Nacional de Turberas", "Ruiz", "Soto"]),
        ("Cara Oake, Ben Ferro, and the Peat Genome Consortium", ["Oake", "Ferro", "Peat Genome Consortium"]),
        ("Department of Peat; Royal Fen Society", ["Department of Peat", "Royal Fen Society"]),
    ],
)
def test_mixed_lists(text, expected):
    assert [name.get("family") or name["literal"] for name in split_names(text)] == expected


def test_a_very_long_list_is_weighed_without_overflow():
    assert len(split_names("; ".join(["Royal Fen Society", "Oake, C."] * 2000))) == 4000


def test_share_of_real_institutions_that_have_no_person(data):
    rows = [row for row in read_citations(data) + read_lists(data) if row["split"] == "dev"]
    fields = {row["text"][a:b].strip(" .,") for row in rows for a, b, label in row["spans"] if label == "institution"}
    right = [all("literal" in name for name in split_names(text)) for text in fields]
    print(f"{sum(right)} of {len(right)}")
    assert len(right) > 30
    assert sum(right) / len(right) >= 0.85


def test_share_of_held_out_people_who_are_taken_for_organisations(data):
    from training.names.sources import is_held_out

    people = {name for record in read_dblp(data)[::20] for name in record["authors"] if " " in name}
    wrong = ["literal" in split_names(name)[0] for name in people if is_held_out(name)]
    print(f"{sum(wrong)} of {len(wrong)}")
    assert len(wrong) > 4000
    assert sum(wrong) / len(wrong) <= 0.008
