import io
import random
import shutil
from pathlib import Path

import pytest

import ecrf
from ecrf.api.stored_products import StoredCatalogue
from ecrf.database.search.candidates import CandidateIndex
from tests.api.shop import DRILL, KETTLE, LAMP, add, crawl, dump, mine, page, prices, values

FIRST = [
    page("a/1.html", KETTLE, {"Power": "2200 W", "Colour": "Red"}, sku="A1"),
    page("b/1.html", KETTLE, {"Power": "2200 W", "Weight": "1.1 kg"}, sku="B7"),
    page("https://shop.example/drill", DRILL, {"Voltage": "18 V"}),
]


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ecrf.Database("shop.db") as database:
        yield database


def save(*paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def test_the_catalogue_grows_and_keeps_its_ids(db):
    assert crawl(db, *FIRST) == [1, 1, 2]
    assert crawl(db, page("lamp", LAMP), page("c/1.html", DRILL, {"Chuck": "13 mm"})) == [3, 2]
    kettle, drill, lamp = db.products()
    assert (kettle.record, [offer.sku for offer in kettle.offers]) == (KETTLE, ["A1", "B7"])
    assert values(kettle) == {"power": "2200 W", "colour": "Red", "weight": "1.1 kg"}
    assert (values(drill), lamp.features) == ({"voltage": "18 V", "chuck": "13 mm"}, ())
    assert list(StoredCatalogue("shop.db").read_products([2, 1, 2])) == [kettle, drill]


def test_the_same_crawl_changes_nothing_and_needs_no_mining(db):
    save("a/1.html", "b/1.html")
    crawl(db, *FIRST)
    before, catalogue = dump(db), StoredCatalogue(db)
    assert add(catalogue, FIRST) == [1, 1, 2]
    assert not any(catalogue.needs_mining(source) for source, _, _ in FIRST)
    catalogue.save_features(mine([page("a/1.html", KETTLE, {"Power": "1 W"})]), catalogue.load_vocabulary())
    assert dump(db) == before


def test_a_page_that_is_crawled_again_replaces_its_offer_and_keeps_decisions(db, monkeypatch):
    crawl(db, *FIRST)
    db.set(1, name="Kettle; the big one")
    assert db.split(1, [2]) == 3
    monkeypatch.delattr(CandidateIndex, "remove")  # Its time grows with the database.
    again = [
        page("b/1.html", KETTLE, {"Power": "2400 W"}, sku="B7", price="17.50", availability="OutOfStock"),
        page("a/1.html", KETTLE, sku="A1", price="19.00", name=f"Sale: {KETTLE['name']}"),
    ]
    assert crawl(db, *again) == [3, 1]
    first, second = db.products(1, 3)
    assert (first.record["name"], prices(db)[1]) == ("Kettle; the big one", [("a/1.html", "19.00")])
    assert ([offer.availability for offer in second.offers], values(second)) == (["OutOfStock"], {"power": "2400 W"})


def test_a_change_of_features_alone_is_stored(db):
    crawl(db, page("lamp", LAMP, {"Shade": "Linen"}))
    crawl(db, page("lamp", LAMP, {"Shade": "Paper"}))
    assert [values(each) for each in db.products()] == [{"shade": "Paper"}]


@pytest.mark.parametrize("source", ["crawl/1.html", "https://shop.example/deal", "a name"])
def test_a_name_that_passes_to_another_product_loses_nothing(db, source):
    save("crawl/1.html")
    weeks = [page(source, KETTLE, {"Power": "2 kW"}), page(source, DRILL), page(source, KETTLE, {"Power": "3 kW"})]
    assert [crawl(db, each) for each in weeks[:2]] == [[1], [2]]
    assert values(*db.products(1)) == {"power": "2 kW"}
    assert crawl(db, weeks[2], page(source, DRILL, price="5")) == [1, 2]
    assert prices(db) == {1: [(source, "20.00")], 2: [(source, "5")]}


@pytest.mark.parametrize("source", ["1.html", "https://shop.example/deal"])
@pytest.mark.parametrize(
    ("old", "new", "sku", "is_replaced"),
    [
        ("Blue mug", "Red teapot", "000", False),
        ("Corvane KT-4410 Kettle", "Corvane KT-4420 Kettle", "", False),
        ("Corvane KT-4410 Kettle", "Corvane KT-4420 Kettle", "1", False),
        ("Oak dining table", "Oak dining chair", "", False),
        ("Corvane KT-4410 Kettle", "Kettle Corvane KT4410, 1.7 l", "48213", True),
        ("Oak dining table", "Oak dining table - sold out", "48213", True),
        ("Mug", "MUG", "", True),
    ],
)
def test_only_the_same_offer_is_replaced(db, source, old, new, sku, is_replaced):
    for name in (old, new):
        crawl(db, page(source, {"name": name, "sku": sku}))
    assert [offer.name for each in db.products() for offer in each.offers] == [old, new][is_replaced:]


def test_a_product_may_have_many_pages(db):
    pages = [page(f"{n}.html", KETTLE, {"Power": "2200 W"}, sku=f"K{n}X", price=f"{20 + n}") for n in range(40)]
    assert {id_ for start in range(0, 40, 4) for id_ in crawl(db, *pages[start : start + 4])} == {1}
    assert [each.id for each in db.search("k39x")] == [1]


def test_a_gtin_that_many_products_share_joins_none_even_in_a_smaller_crawl(db):
    names = ["Corvane KT-4410 Kettle", "Halden HD-72 Drill", "Mirelle Arc Lamp", "Oak dining table", "Wool socks"]
    pages = [page(name, {"name": name, "gtin": DRILL["gtin"]}) for name in names]
    assert crawl(db, *pages) == [1, 2, 3, 4, 5]
    before = dump(db)
    assert crawl(db, *pages[:2]) == [1, 2]
    assert dump(db) == before


def test_a_file_name_may_pass_to_another_shop_but_an_address_does_not(db):
    for sku in ("A1", "B7"):
        crawl(db, page("1.html", KETTLE, sku=sku), page("https://shop.example/k", KETTLE, sku=sku))
    [kettle] = db.products()
    offers = [(offer.source, offer.sku) for offer in kettle.offers]
    assert offers == [("1.html", "A1"), ("https://shop.example/k", "B7"), ("1.html (2)", "B7")]


def test_a_path_means_its_file_from_any_folder(db, tmp_path, monkeypatch):
    save("crawl/1.html", "other/crawl/1.html")
    crawl(db, page("crawl/1.html", KETTLE))
    monkeypatch.chdir("other")
    crawl(db, page("crawl/1.html", KETTLE, price="30"))
    crawl(db, page("../crawl/1.html", KETTLE, price="10"))
    assert prices(db) == {1: [("crawl/1.html", "10"), (str((tmp_path / "other/crawl/1.html").resolve()), "30")]}


def test_a_crawl_may_move_with_its_database(db, tmp_path, monkeypatch):
    save("here/crawl/1.html")
    monkeypatch.chdir("here")
    with ecrf.Database("shop.db") as first:
        crawl(first, page("crawl/1.html", KETTLE))
    monkeypatch.chdir(shutil.copytree(tmp_path / "here", tmp_path / "there"))
    with ecrf.Database("shop.db") as second:
        crawl(second, page("crawl/1.html", KETTLE, price="10"))
        assert prices(second) == {1: [("crawl/1.html", "10")]}


def test_features_follow_their_pages(db):
    crawl(db, *FIRST)
    before = list(db.products())
    db.merge(1, 2)
    [merged] = db.products()
    assert (len(merged.offers), set(values(merged))) == (3, {"power", "colour", "weight", "voltage"})
    assert db.split(1, [3]) == 2
    assert list(db.products()) == before
    assert db.remove(source=["https://shop.example/drill", "b/1.html"]) == (1, 2)
    add(StoredCatalogue(db), [page("lamp", LAMP)])  # It takes the row of a removed mention.
    assert [values(each) for each in db.products()] == [{"power": "2200 W", "colour": "Red"}, {}]


def test_an_interrupted_crawl_is_completed_by_running_it_again(db, monkeypatch):
    whole = ecrf.Database(":memory:")
    crawl(whole, *FIRST)
    with monkeypatch.context() as patch:
        patch.setattr("ecrf.database.features.write_vocabulary", lambda *_: exec("raise KeyboardInterrupt"))
        with pytest.raises(KeyboardInterrupt):
            crawl(db, *FIRST)
    assert [each.features for each in db.products()] == [(), ()]
    crawl(db, *FIRST)
    assert list(db.products()) == list(whole.products())


def test_two_crawls_at_once_do_not_mix_their_attributes(db):
    slow = StoredCatalogue(db)
    add(slow, FIRST)
    vocabulary = slow.load_vocabulary()
    crawl(db, page("lamp", LAMP, {"Shade": "Linen"}))
    with pytest.raises(ecrf.EcrfError, match="another crawl was stored meanwhile"):
        slow.save_features(mine(FIRST), vocabulary)


def test_edits_outrank_the_pages_until_they_are_undone(db):
    crawl(db, *FIRST)
    assert db.set(1, brand="Corvane Ltd", mpn=None) == [("brand", "Corvane", "Corvane Ltd"), ("mpn", "KT-4410", None)]
    assert crawl(db, page("c/1.html", KETTLE)) == [1]
    db.rematch()
    assert next(db.products(1)).record == {"name": KETTLE["name"], "brand": "Corvane Ltd"}
    db.unset(1, "brand", "mpn")
    assert next(db.products(1)).record == KETTLE
    for field in ("price", "sku", "Power"):
        with pytest.raises(ecrf.EcrfError, match=r"cannot be set.*name, brand, mpn"):
            db.set(1, {field: "3"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, [1]) for text in ("kettle corvane", "KT-4410", "kt4410", "kt 4410", "b7")),
        *((text, [2]) for text in ("0012345678905", "12345678905", "00012345678905", "cordless")),
        *((text, [3]) for text in ("LMP/88213", "88213", "mirele arc flor lamp bras")),
        *((text, []) for text in ("8821", "KT-441", "toaster")),
    ],
)
def test_search(db, text, expected):
    crawl(db, *FIRST, page("lamp", LAMP))
    assert [each.id for each in db.search(text)] == expected


def test_a_table_of_pairs_still_fits_after_a_new_price(db):
    crawl(db, *FIRST)
    db.export_doubts("pairs.csv", doubts=[db.compare(1, 2)])
    header, row = Path("pairs.csv").read_text("utf-8").splitlines()
    assert all(text in row for text in (KETTLE["name"], "https://shop.example/drill"))
    Path("pairs.csv").write_text(f"{header}\nyes{row}\n", "utf-8")
    crawl(db, *(page(source, offer | {"price": "1"}, price="1") for source, offer, _ in FIRST))
    assert (db.settle("pairs.csv").merged, len(db)) == (1, 1)


def test_products_are_the_default_kind_only_when_alone(db):
    crawl(db, *FIRST)
    exported, written = io.StringIO(), io.StringIO()
    assert db.export(exported) == ecrf.write(db.products(), written) == len(db) == 2
    assert exported.getvalue() == written.getvalue()
    paper = db.add(ecrf.Result(kind="citation", text="On fens", spans=(), record={"title": "On fens"}, confidence=1))
    assert [each.kind for each in db] == ["paper"]
    with pytest.raises(ecrf.EcrfError, match="is a paper, not a product"):
        list(db.products(paper))


def test_a_database_holds_a_catalogue_or_a_users_kind_called_product(db):
    kind = ecrf.Kind(name="product", attributes={"label": {"role": "key"}})
    own = ecrf.Result(kind="product", text="Rake", spans=(), record={"label": ["Rake"]}, confidence=1, definition=kind)
    crawl(db, *FIRST)
    with pytest.raises(ecrf.EcrfError, match="it holds a catalogue"):
        db.add(own)
    assert (db.own_kinds(), len(db)) == ([], 2)
    with ecrf.Database("own.db") as other:
        other.set(other.add(own), label="Rake; Hoe")
        with pytest.raises(ecrf.EcrfError, match="your own kind called product"):
            StoredCatalogue(other)
        assert ([each.record for each in other.objects(kind="product")], len(other)) == (
            [{"label": ["Rake", "Hoe"]}],
            0,
        )


@pytest.mark.parametrize("seed", range(8))
def test_each_page_keeps_its_latest_offer_whatever_happens(seed):
    rng, db, latest = random.Random(seed), ecrf.Database(":memory:"), {}
    for step in range(25):
        ids = [each.id for each in db]
        action = rng.choice(["crawl", "crawl", "merge", "split", "remove", "set", "rematch"]) if ids else "crawl"
        if action == "crawl":
            chosen = [(f"{rng.randrange(3)}.html", rng.choice([KETTLE, DRILL, LAMP])) for _ in range(3)]
            crawl(
                db, *(page(name, offer, {"Step": f"{step}"}, price=f"{step}") for name, offer in dict(chosen).items())
            )
            latest |= {(name, offer["name"]): f"{step}" for name, offer in dict(chosen).items()}
        elif action == "merge":
            db.merge(rng.choice(ids), rng.choice(ids))
        elif action == "split" and len((stored := db.get(rng.choice(ids))).mentions) > 1:
            db.split(stored.id, [rng.randint(1, len(stored.mentions))])
        elif action == "remove":
            for mention in (stored := db.get(rng.choice(ids))).mentions:
                del latest[mention.source, mention.record["name"][0]]
            db.remove(stored.id)
        elif action == "set":
            db.set(rng.choice(ids), brand="Edited")
        elif action == "rematch":
            db.rematch()
        products = list(db.products())
        offers = [((each.source.split()[0], each.name), each.price) for product in products for each in product.offers]
        assert sorted(offers) == sorted(latest.items())
        assert all(set(each.features[0].sources) == {offer.source for offer in each.offers} for each in products)


def test_a_folder_or_a_shops_address_stands_for_the_pages_below_it(db):
    save("a/1.html", "b/1.html", "ab/deep/1.html")
    crawl(db, *FIRST, page("ab/deep/1.html", LAMP))
    assert [each.id for each in db.products(source="ab")] == [3]
    for slip in ("", "/", "https://", "https://shop", "c"):
        with pytest.raises(ecrf.EcrfError, match="nothing came from"):
            db.remove(source=slip)
    shutil.rmtree("a")
    assert db.remove(source=["a/", "https://shop.example"]) == (1, 2)
    assert prices(db) == {1: [("b/1.html", "20.00")], 3: [("ab/deep/1.html", "20.00")]}
