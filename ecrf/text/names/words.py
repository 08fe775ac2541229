"""Sorts the words of names into classes, which are all that the model's judgements see.

A class is three characters, such as "CG-" for "Nadia" and "CFW" for "Baker":

1. The shape: `I` initials with stops, `i` one or two bare capitals, `T` three, `U` more, `C` capitalised, `M` with a
   capital inside, `l` in lower case, `P` a capitalised particle, `J` a suffix, `9` with a digit, `.` an abbreviation.
2. Its use in people's names: `G` given, `H` mostly given, `A` either, `E` mostly family, `F` family, `S` a Spanish
   family name, `g` and `f` a rare given and family name, `-` none, `?` not in the lexicon.
3. Its other use: `O` a kind of organisation, `N` typical of their names, `o` found in some, `p` a place, `W` a common
   word, `w` a rarer one, `-` none. For a word that is not in the lexicon, `0` to `3` say how much its letters
   look like an ordinary word's.

A particle or other short linking word is a class of its own: "l=-van", "l=Oof".
"""

from bisect import bisect
from functools import lru_cache

from ecrf.text.folding import fold
from ecrf.text.names.model import get_model, remember
from ecrf.text.patterns import lazy, word_set

PARTICLES = word_set(
    "van von vom de der den del della delle dei degli di da das do dos du des la le las los lo ten ter te zu zum zur "
    "af av al el bin ben ibn abu op het 't st. st saint mac mc"
)
SUFFIXES = word_set("Jr Jr. JR. jr jr. Sr Sr. Jnr Jnr. Snr II III IV 2nd 3rd 4th 2d 3d II. III. Esq Esq.")
_TITLED_EXCEPTIONS = SUFFIXES | {particle.title() for particle in PARTICLES}
GIVEN, FAMILY = "GHg", "EFSf"  # uses in names
_LETTER_STEPS = (-1.5, 0.5, 2.5)  # log-odds
_LETTERS = lazy(r"[^\W\d_]+")


@lru_cache(maxsize=1 << 14)
def is_initial(word: str) -> bool:
    """Whether a word is one or more initials: "J", "J.", "JW", "J.-P.", "Yu." or "Y.-j.", but not "LEE" or "Li"."""
    if word.isalpha():
        return len(word) <= 2 and word.isupper()
    if word in SUFFIXES or word == "St." or "'" in word or "’" in word or not word.lstrip("-")[:1].isupper():
        return False
    longest = max(map(len, _LETTERS.findall(word)), default=9)
    return longest == 1 or (longest == 2 and ("." in word or word.isupper()))


@remember
def classify(word: str) -> str:
    """Return a word's class."""
    word = word.strip('()[],;:*†‡"“”')
    if word.isalpha() and word.istitle() and len(word) > 2 and word not in _TITLED_EXCEPTIONS:  # most words
        return "C" + _find_uses(word)
    if word in PARTICLES:
        return f"l=-{word}"
    if word[1:2] == "." and word[0].isupper() and not is_initial(word):  # "A.B.Oake"
        return "I--"
    shape = _find_shape(word)
    if shape in "J9":
        return f"{shape}--"
    if shape in "Ii" and len(word.rstrip(".")) == 1:
        return f"{shape}--"
    uses = _find_uses(word)
    if shape in "Ii":  # "AG" and "U.S." may be more than initials
        return f"{shape}-o" if uses[1] in "ON" else f"{shape}--"
    if shape == "C" and len(word) == 2 and uses[0] != "-":  # "Sá" is not "SA"
        return f"C{uses[0]}-"
    if shape == "l" and len(word) <= 3 and uses[1] in "ON":
        return f"l=O{word}"
    return shape + uses


def classify_all(text: str) -> tuple[str, ...]:
    """Return the class of each word of a text."""
    return tuple(map(classify, text.split()))


@remember
def coarsen(word_class: str) -> str:
    """Return one letter for a class, so that runs of words can be features."""
    shape, name, other = word_class[0], word_class[1], word_class[2]
    if shape in "IiJ9.":
        return shape
    if name == "=" or shape == "P":
        return "&" if other == "O" and name == "=" else "v"
    if name in "-?":
        if shape in "lT" and other not in "ON":
            return shape
        return {"O": "O", "N": "N", "p": "p", "0": "u", "1": "u", "2": "x"}.get(other, "W")
    if other in "ON":
        return "Q"
    if name in "SA":
        return name
    return "G" if name in GIVEN else "B" if other in "Wo" else "F"


def _find_shape(word: str) -> str:
    if word in SUFFIXES:
        return "J"
    if not word.isalpha() and any(map(str.isdigit, word)):
        return "9"
    if is_initial(word) and word[1:] not in ("f.", ".g."):  # "Cf." and "E.g." are not like "Th." and "Y.-j."
        return "I" if "." in word else "i"
    if word.lower() in PARTICLES:
        return "P"
    if word.isupper():
        return "T" if len(word) == 3 else "U"
    if word.endswith("."):
        return "."
    if word.islower():
        return "l"
    return "M" if word.isalpha() and word[1:] != word[1:].lower() and not word.startswith(("Mc", "Mac")) else "C"


def _find_uses(word: str) -> str:
    """Return the last two characters of a class. A compound that is not listed goes by its longest part."""
    if word >= "\u0530":  # the model knows no script after Cyrillic
        return "?0"
    model, folded = get_model(), word.lower() if word.isascii() and word.isalpha() else fold(word)
    if " " in folded:
        if uses := model.look_up(folded.replace(" ", "")):
            return uses
        folded = max(folded.split(), key=lambda part: len(part.encode()))
    return model.look_up(folded) or f"?{bisect(_LETTER_STEPS, model.weigh_letters(folded))}"
