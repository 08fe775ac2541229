"""The classes of the words of names, which are all that the model's judgements see. `_words` sorts words into them.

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

from ecrf.text.names.model import remember
from ecrf.text.patterns import word_set

PARTICLES = word_set(
    "van von vom de der den del della delle dei degli di da das do dos du des la le las los lo ten ter te zu zum zur "
    "af av al el bin ben ibn abu op het 't st. st saint mac mc"
)
SUFFIXES = word_set("Jr Jr. JR. jr jr. Sr Sr. Jnr Jnr. Snr II III IV 2nd 3rd 4th 2d 3d II. III. Esq Esq.")
GIVEN, FAMILY = "GHg", "EFSf"  # uses in names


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
