from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf.document.html import read_page
from ecrf.mining.candidates.elements import ASIDE, CHROME, LINK, describe_elements

TAGS = ["<div>", "<nav>", "<section class='user-reviews'>", "<a href=x>", "</div>", "</nav>", "</section>", "</a>", "a"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(TAGS), max_size=40))
def test_elements_agree_with_a_walk_to_the_root(tags):
    page = read_page(("<p>a</p>" + "".join(tags)).encode())
    elements, chains = describe_elements(page), []
    for number, node in enumerate(page.nodes):
        chains.append([*(chains[node.parent] if node.parent >= 0 else ()), number])
    assert elements.depths == [len(chain) - 1 for chain in chains]
    paths = [tuple(page.nodes[node].tag for node in chain) for chain in chains]
    assert len(set(paths)) == len(set(elements.paths)) == len(set(zip(paths, elements.paths, strict=True)))
    for fragment in page.fragments:
        small = {
            page.nodes[node].tag
            for node in chains[fragment.node]
            if sum(node in chains[other.node] for other in page.fragments) <= 0.6 * len(page.fragments)
        }
        expected = CHROME * ("nav" in small) + ASIDE * ("section" in small) + LINK * ("a" in small)
        assert elements.marks[fragment.node] == expected
