import pickle
import random
import subprocess
import sys
from dataclasses import replace

import pytest

import ecrf
from benchmarks.accuracy.alignment import score_across, score_unseen_kinds
from benchmarks.accuracy.products import compute_scores
from ecrf.mining.vocabulary import Vocabulary
from training.mining.gold import lexicon_path, read_products, unpack_pages


def list_ids(product):
    return [row.attribute for rows in product.tuples.values() for row in rows]


def test_a_feature_has_one_id_and_name_however_shops_word_it(make_product):
    products = [
        make_product("12 MP | Resolution=12 MP | Screen Size=2.7 in", "Display Size=2.7 in"),
        make_product("Display Size=3 in", "Screen Size=3 in"),
        make_product("14.1 MP | Display size (cm)=6.4"),
    ]
    vocabulary = Vocabulary()
    assert list(map(list_ids, vocabulary.line_up(products))) == [
        ["resolution", "resolution", "display_size", "display_size"],
        ["display_size", "display_size"],
        ["resolution", "display_size"],
    ]
    assert vocabulary.names == {"resolution": "Resolution", "display_size": "Display Size"}


def test_one_name_in_two_sections_is_two_attributes(make_product):
    pages = ["Battery/Type=Li-ion | Display/Type=LCD", "Battery/Type=NiMH", "Display/Type=OLED", "Battery type=NiMH"]
    lined_up = Vocabulary().line_up(list(map(make_product, pages)))
    battery, display = list_ids(lined_up[0])
    assert list(map(list_ids, lined_up[1:])) == [[battery], [display], [battery]]
    assert [feature.name for feature in lined_up[0].features] == ["Battery type", "Type (Display)"]


def test_one_name_for_two_kinds_of_amount_is_two_attributes(make_product):
    vocabulary = Vocabulary()
    vocabulary.line_up([make_product(f"Capacity={value}") for value in ("1.7 l", "500 ml", "64 GB")])
    assert list(vocabulary.names.values()) == ["Capacity", "Capacity (storage)"]


def test_unrelated_products_share_only_equal_names(make_product):
    shelf = make_product("Shelf depth=30 cm | Wood=Oak | Drawers=2 | Weight=25 kg | Finish=Oiled | Legs=Steel")
    shirt = make_product("Sleeve=31 cm | Fabric=Linen | Pockets=2 | Weight=140 g | Collar=Round | Fit=Loose")
    assert set.intersection(*(set(list_ids(one)) for one in Vocabulary().line_up([shelf, shirt]))) == {"weight"}


def test_another_product_is_no_bridge(make_product):
    both, linked = make_product("Optical Zoom=5x | Digital Zoom=5x"), make_product("Optical Zoom=4x", "Digital Zoom=4x")
    assert list(map(list_ids, Vocabulary().line_up([linked, both]))) == [["optical_zoom", "digital_zoom"]] * 2
    vocabulary = Vocabulary()
    vocabulary.line_up([linked])
    assert list(map(list_ids, vocabulary.line_up([both, linked]))) == [["optical_zoom", "digital_zoom"]] * 2


def test_one_page_with_both_names_does_not_split_an_attribute(make_product):
    products = [make_product(f"Screen Size={n} in", f"Display Size={n} in") for n in range(10, 25)]
    *usual, odd = Vocabulary().line_up([*products, make_product("Screen Size=9 in | Display Size=9 in")])
    assert len({attribute for product in usual for attribute in list_ids(product)}) == 1
    assert len(odd.features) == 2


def test_a_nameless_feature_keeps_its_id_when_it_gets_a_name(make_product):
    vocabulary = Vocabulary()
    first = vocabulary.line_up([make_product("900 W")])[0]
    assert first.features[0].name == "Power (W)"
    vocabulary = Vocabulary.from_json(vocabulary.to_json())
    second = vocabulary.line_up([make_product("750 W | Wattage=750 W")])[0]
    assert (set(list_ids(second)), second.features[0].name) == (set(list_ids(first)), "Wattage")


def test_a_product_with_no_tuples(make_product):
    empty = replace(make_product("Colour=Red"), tuples={"a": ()}, features=())
    assert Vocabulary().line_up([empty]) == [empty]


def invent_crawl(make_product, seed):
    rng = random.Random(seed)
    names = ["Type=", "Lid/Type=", "Base/Type=", "Zoom=", "Digital zoom=", "Height (cm)=", "重量=", "+=", "", "*"]
    values = ["4x", "4", "0", "-3 °C", "Yes", "✓", "Steel", "4 cm", "40 mm", "1-5 kg", "2 x 3", "½", "(", "鋼鉄製"]

    def invent_page():
        return " | ".join(rng.choice(names) + rng.choice(values) for _ in range(rng.randint(1, 8)))

    return [make_product(*(invent_page() for _ in range(rng.randint(1, 3)))) for _ in range(12)]


def test_a_growing_vocabulary_loses_no_tuple_and_no_id(make_product):
    for seed in range(8):
        crawl, vocabulary = invent_crawl(make_product, seed), Vocabulary()
        for batch in (crawl[:5], crawl[5:6], crawl[6:]):
            known, vocabulary = set(vocabulary.names), Vocabulary.from_json(vocabulary.to_json())
            for before, after in zip(batch, vocabulary.line_up(batch), strict=True):
                features = {feature.attribute: feature for feature in after.features}
                for source, rows in after.tuples.items():
                    assert [row.value for row in rows] == [row.value for row in before.tuples[source]]
                    assert all(row.value in features[row.attribute].values[source] for row in rows)
                    named = {(row.attribute, row.feature) for row in rows if row.feature}
                    assert len(named) == len(dict(named))
            assert known <= set(vocabulary.names)
            assert len(set(vocabulary.names.values())) == len(vocabulary.names)


def test_the_result_does_not_depend_on_the_hash_seed(make_product, monkeypatch):
    crawl = invent_crawl(make_product, 0)
    program = "import pickle, sys; from ecrf.mining.vocabulary import Vocabulary as V; "
    program += "print(ascii(V().line_up(pickle.load(sys.stdin.buffer))), end='')"
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    run = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(crawl), capture_output=True, check=True)
    assert run.stdout.decode() == ascii(Vocabulary().line_up(crawl))


def test_the_floor_on_unseen_kinds():
    assert score_unseen_kinds(24, seed=1)["F1"] >= 96


def test_the_floors_on_real_pages(data, tmp_path):
    unpack_pages(data, tmp_path, ["camera"])
    gold, lexicon = read_products(data, "dev", "camera"), lexicon_path(data, "camera")
    run = list(ecrf.mine_many([[tmp_path / page["page"] for page in one["pages"]] for one in gold], lexicon=lexicon))
    assert score_across(gold, [run])["F1"] >= 85
    assert compute_scores(gold, [list(one.tuples.values()) for one in run])["aligned"] >= 85


@pytest.mark.parametrize(
    "pages",
    [
        ("Front pockets=2", "Inner pockets=2"),
        ("Optical Zoom=5x", "Digital Zoom=5x"),
        ("5x optical zoom | Optical Zoom=5x", "Digital Zoom=5x"),
        ("Seat height=45 cm", "Seat width=45 cm"),
        ("Blade=3.5 in", "Handle length=3.5 in"),
        ("3.5 in | Blade=3.5 in", "Handle length=3.5 in"),
        ("Sugar=12 g", "Protein=12 g"),
        ("Charging time=2 h", "Running time=2 h"),
        ("Lining=Cotton", "Outer fabric=Cotton"),
        ("Frame colour=Black", "Lens colour=Black"),
    ],
)
def test_one_equal_everyday_value_does_not_join_other_names(make_product, pages):
    one, two = [make_product(*pages)], [make_product(f"{page} | Brand=Oake | Washable=No") for page in pages]
    for crawl in (one, two):
        rows = [row for product in Vocabulary().line_up(crawl) for page in product.tuples.values() for row in page]
        assert len({row.attribute for row in rows if f"{row.feature}={row.value}" in " ".join(pages)}) == 2


def test_other_names_join_if_they_agree_on_several_products(make_product):
    products = [make_product(f"Cord length={n} m", f"Cable length={n} m") for n in (2, 3, 5)]
    assert len({attribute for product in Vocabulary().line_up(products) for attribute in list_ids(product)}) == 1


@pytest.mark.parametrize(
    "page",
    [
        "250 g | Salt=1.4 g",
        "40 cm | Depth=55 cm",
        "*One Touch Start | Guarantee=one year",
        "*Quiet night mode | Heating programs=Eco mode, Boost",
        "*Microphone Yes | Foldable=Yes",
    ],
)
def test_a_unit_or_a_stray_word_does_not_put_a_phrase_in_a_row(make_product, page):
    for crawl in ([make_product(page)], list(map(make_product, page.split(" | ")))):
        assert len({attribute for product in Vocabulary().line_up(crawl) for attribute in list_ids(product)}) == 2


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("Flavour=Mint", "Flavor=Lemon", 1),
        ("Fibre=3 g", "Fiber=11 g", 1),
        ("Lid colour=Red", "Lid Color=Green", 1),
        ("Wi-Fi=Yes", "WiFi=No", 1),
        ("Screen size=5 in", "Screensize=11 in", 1),
        ("Batteries=AA", "Battery=Li-ion", 1),
        ("Stabilisation=Optical", "Stabilization=Digital", 1),
        ("Length=30 cm", "Lenght=2 m", 1),
        ("Width=30 cm", "Weight=30 g", 2),
        ("Height=30", "Weight=31", 2),
        ("Vitamin A=2 mg", "Vitamin E=9 mg", 2),
        ("Sole=Rubber", "Sale=Winter", 2),
        ("Contrast=High", "Contract=Monthly", 2),
        ("Filter=Paper", "Filler=Down", 2),
        ("Plate=30 cm", "Palate=Fruity", 2),
    ],
)
def test_spellings_of_one_name_line_up(make_product, first, second, count):
    together, in_turn = Vocabulary(), Vocabulary()
    together.line_up([make_product(first), make_product(second)])
    for page in (first, second):
        in_turn.line_up([make_product(page)])
    assert len(together.names) == len(in_turn.names) == count
