"""Two logistic regressions over the classes of a person's words: where the family name starts, and how sure that is."""

import math

from ecrf.text.names._words import classify, classify_all
from ecrf.text.names.model import get_model, remember
from ecrf.text.names.words import coarsen

_SURE = 0.98  # A name that is at least this likely counts as certain, so that a long plain list loses nothing.
_MAX_WORDS = 6  # of a given or family name, that are weighed

# The classes of a word and its neighbours, whether the next is the last word, and whether one letter is all before it.
Middle = tuple[str, str, str, bool, bool]
Reading = tuple[str, tuple[str, ...], tuple[str, ...]]  # a name's form, and the classes of its given and family names


def is_middle_name(words: list[str], i: int) -> bool:
    """Whether a word inside a name is a given name, as in "J. Edgar Hoover", and not as in "M. Vargas Llosa"."""
    return _weigh_middle(find_middle(words, i)) > 0


def find_middle(words: list[str], i: int) -> Middle:
    """Return what is weighed of the word at `i`, which is neither first nor last."""
    previous, own, following = map(classify, words[i - 1 : i + 2])
    return previous, own, following, i + 2 == len(words), i == 1 and len(words[0].rstrip(".")) == 1


def describe_middle(middle: Middle) -> list[str]:
    """Return the features of a word inside a name."""
    previous, own, following = map(coarsen, middle[:3])
    after_initial = (previous in "Ii") + middle[4]
    return [
        *(
            f"i{after_initial}",
            f"{after_initial}>{following}",
            f"{after_initial:d}w{middle[1][1:]}",
            f"{after_initial:d}n{middle[1][1]}",
            f"{middle[3]:d}l{own}",
        ),
        *(f"<{previous}{own}", f">{own}{following}", f"z{middle[2][1]}", f"={previous}{own}{following}"),
    ]


@remember
def _weigh_middle(middle: Middle) -> float:
    return get_model().middle.weigh(describe_middle(middle))


def find_reading(name: dict[str, str], form: str) -> Reading:
    """Return what is weighed of a person's name. `form` says how it was printed."""
    family = name.get("family") or name["literal"]
    return form, classify_all(name.get("given", ""))[:_MAX_WORDS], classify_all(family)[:_MAX_WORDS]


def describe_reading(reading: Reading) -> list[str]:
    """Return the features of a name as it was split."""
    form, given, family = reading
    order = form[0]
    outline = "".join(map(coarsen, given)) + "," + "".join(map(coarsen, family))
    shapes = "".join([each[0] for each in (*given, ",", *family)])
    features = [f"{form} {len(given)} {len(family)}", f"{order}={outline}", f"{form}s{shapes}"]
    for role, classes in (("g", given), ("f", family)):
        for i, each in enumerate(classes):
            place = role + ("o" if len(classes) == 1 else "a" if i == 0 else "z" if i == len(classes) - 1 else "m")
            features += (f"{order}{place}:{each}", f"{place}/{each[1:3]}", f"{form}{place}{coarsen(each)}")
    return features


@remember
def rate_reading(reading: Reading) -> float:
    """Return the probability that a name is one person's, with the right given and family names and nothing else."""
    probability = 1 / (1 + math.exp(-get_model().reading.weigh(describe_reading(reading))))
    return 1.0 if probability >= _SURE else probability
