import pytest

from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import WEIGHTS_FOLDER, prior_weights, read_weights
from training.mining.importance import fit_importance
from training.mining.invented.facts import read_vocabulary
from training.mining.invented.products import find_important, invent_products


def test_the_unseen_vocabulary_shares_no_kind_language_or_markup_with_the_fitted_one():
    fitted, unseen = read_vocabulary("fitted"), read_vocabulary("unseen")
    for key in ("kinds", "languages"):
        assert set(fitted[key]).isdisjoint(unseen[key])
    for part, forms in unseen["markup"].items():
        assert not [form for form in forms if form in fitted["markup"][part]]


@pytest.mark.parametrize("vocabulary", ["fitted", "unseen"])
def test_every_label_is_on_its_page(vocabulary):
    products = invent_products(vocabulary, 18, bare_share=0.3)
    assert products == invent_products(vocabulary, 18, bare_share=0.3)
    for page in (page for product in products for page in product["pages"]):
        text = " ".join(read_page(page["html"].encode()).lines())
        assert all(label["value"] in text for label in page["tuples"])


def test_an_important_attribute_is_prominent_on_one_page_and_stated_on_two():
    def page(**sources):
        return {"tuples": [{"attr": attribute, "source": source} for attribute, source in sources.items()]}

    first = page(author="heading", size="highlight", weight="spec", identity="heading")
    assert find_important([first, page(author="spec", weight="bullet", identity="spec")]) == [{"attr": "author"}]
    assert find_important([first]) == [{"attr": "author"}, {"attr": "size"}]


def test_a_fit_on_invented_products_alone_learns_what_counts():
    fitted = fit_importance([], prior_weights(), invented_count=18)
    assert list(fitted) == list(read_weights(WEIGHTS_FOLDER / "importance.txt"))
    assert min(fitted["prominent.in_title"], fitted["prominent.in_byline"], fitted["important.prominent"]) > 1
    assert max(fitted["prominent.code"], fitted["prominent.opening"]) < 0
