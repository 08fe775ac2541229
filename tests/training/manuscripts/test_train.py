from random import Random

from ecrf.kinds.citation.in_manuscript.features import describe_lines
from ecrf.kinds.citation.in_text.lines import nonblank_lines
from training.lists.text import Filler
from training.manuscripts.sections import Material
from training.manuscripts.train import fit_section_model

REFERENCES = [f"Oake, A. ({1990 + n}). Counting moths. Moth Letters, {n}, 3–9." for n in range(1, 9)]
PROSE = ["We have counted the moths since 1921, and it is clear that they prefer the older lamps."]


def test_the_recipe_learns_where_a_list_starts():
    random = Random(0)
    material = Material([REFERENCES], [PROSE], Filler(random, ["Light traps and nocturnal insects"], ["Finch"]))
    features = describe_lines(list(nonblank_lines(enumerate(PROSE + REFERENCES[:3]))), "heading")
    assert fit_section_model(material, random, 40).predict([features]) == [["other", "listed", "listed", "listed"]]
