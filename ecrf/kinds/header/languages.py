"""Features that show where a header changes language, as it does between a title and its translation.

Each word votes for the languages that its script, letters, ending or use as a function word suggest. The votes are
rough. The CRF learns how far to trust them beside the look and length of the lines.
"""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import Phrases, find_phrases, roll
from ecrf.extraction.features.templates import Columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Each language's function words, endings (after "-") and letters (after "+"). Trained models depend on this table.
_SIGNS = {
    "en": """the of and for on with from to an by in a as at its is are between among through towards using how what why
        -ing -ed -ity -ies -ive -ous -ly -ship -ness -ogy -ic -ics -th -tion -tions -ment""",
    "de": """der die das und zur zum von vom für im in den dem ein eine einer eines über mit bei aus auf des als am an
        nach zwischen durch oder zu wie -ung -ngen -keit -heit -chen -sche -cher -haft -tät -tion +ä +ö +ü +ß""",
    "fr": """le les des du et au aux dans pour sur une à la de en un par chez entre est ou
        -ique -ques -eur -eurs -aux -aire -ité -ées -tion -tions -ment +é +è +ê +ç +œ +â +î""",
    "es": """el los las y en la de del para sobre una un por con su al a entre desde como
        -ción -sión -ones -dad -ades -nto -ico -ica -icos -icas -ado -ados +ñ +á +í +ó +ú +é""",
    "pt": """do da dos das em na no nas nos ao o os a as um uma e de para sobre com por pela pelo entre como à
        -ção -ões -dade -ades -nto -ico -ica -icos -icas -ado -ados -ais +ã +õ +ç +ê +á +í +ó +ú +é +â""",
    "it": """il di della delle dei degli nel nella sul sulla per tra ed e la le del un una in con da al alla gli
        -ione -ioni -ità -nto -ico -ica -iche -ale -ali -nti +ò +ù""",
    "nl": "het een van en voor op naar de bij met over in door uit -heid -ngen -sche -ijk -ijke -atie",
    "tr": """ve bir ile için üzerine göre olarak -ları -leri -ler -lar -nin -nın -esi -ası -inde -ında -lik
        +ı +ğ +ş +ç +ö +ü""",
    "slavic": "w z i na do dla oraz v ve pro u za -ych -ego -nia -cja -cji -ost +ł +ą +ę +ż +ś +ć +ń +č +ř +š +ž +ě +ý",
    "nordic": "och og av af för til till på i en ett som med om ja -ning -ngen -erna +å +ø +æ +ä +ö",
    "malay": "dan yang di pada dalam untuk dengan terhadap dari sebagai -kan -asi -nya",
}
# The first words of characters' Unicode names. Korean and Japanese both use Han, which is "CJK".
_SCRIPTS = ("CYRILLIC", "GREEK", "ARABIC", "HANGUL", "CJK")
_LANGUAGES = (*_SIGNS, *_SCRIPTS, "another script")
_SHIFTS = np.arange(len(_LANGUAGES))[:, None]
_ENGLISH = 1
_MIN_ENGLISH_LEVEL = 7  # of a word among the lexicon's titles, of which a few are in other languages
_TITLE_REACH = 800  # characters, within which a line of prose may be a title, and so its words vote
_OPENS_PIECE = re.compile(r"[(\[=|]|/\s|\s/|[)\]]\s*\n")
_LENGTH_RATIOS = (0.35, 0.7, 1.45, 2.8)


def _tabulate_signs() -> dict[str, int]:
    bits: dict[str, int] = {}
    for number, signs in enumerate(_SIGNS.values()):
        for sign in signs.split():
            bits[sign] = bits.get(sign, 0) | 1 << number
    return bits


_BITS = _tabulate_signs()


def vote_languages(element: str) -> int:
    """Return a bit for each language that a word may be in, or 0 if it shows none."""
    if not element.isalpha() or (len(element) == 1 and element.isascii() and element.isupper()):
        return 0
    word = element.replace("İ", "I").lower()
    if word[0] > "ͯ" and not (script := unicodedata.name(word[0], "").partition(" ")[0]).startswith("LATIN"):
        script = "CJK" if script in ("HIRAGANA", "KATAKANA") else script
        is_symbol = script in ("GREEK", "MATHEMATICAL") and len(word) < 3
        return 0 if is_symbol else 1 << _LANGUAGES.index(script if script in _SCRIPTS else _LANGUAGES[-1])
    bits = _BITS.get(word, 0)
    if not bits and len(word) > 5:
        bits = _BITS.get(f"-{word[-4:]}") or _BITS.get(f"-{word[-3:]}") or _BITS.get(f"-{word[-2:]}", 0)
    if not bits and not word.isascii():
        for letter in word:
            bits |= _BITS.get(f"+{letter}", 0)
    return bits


def opens_piece(gap: str) -> int:
    """Whether the gap has a slash, a bracket or another mark that may set off a translation."""
    return bool(_OPENS_PIECE.search(gap))


def describe_languages(elements: Elements, columns: Columns) -> Columns:
    """Compare the language and length of each piece of a line, and each part of a sub-block, with the one before.

    Lines and sub-blocks are cut into pieces and parts at slashes and brackets.
    """
    is_english = (columns["title_level"] >= _MIN_ENGLISH_LEVEL) & (columns["characters"] > 3) & columns["is_text"]
    votes = (columns["languages"] | is_english * _ENGLISH) >> _SHIFTS & 1  # [languages, N]
    for index in np.flatnonzero((columns["words"] > 1) & (elements.begin < _TITLE_REACH)).tolist():
        votes[:, index] = (np.array(list(map(vote_languages, elements.texts[index].split()))) >> _SHIFTS & 1).sum(1)
    is_cut = columns["cut_before"] > 0
    pieces = find_phrases(elements, is_cut | (columns["breaks_before"] > 0))
    parts = find_phrases(elements, is_cut | columns["opens_sub_block"])
    return _compare_groups("piece", pieces, votes, columns) | _compare_groups("part", parts, votes, columns)


def _compare_groups(prefix: str, groups: Phrases, votes: NDArray[np.int64], columns: Columns) -> Columns:
    """Return the columns PREFIX_... that say whether a group is in English, and how it differs from the one before."""
    totals = groups.total(votes)
    most = totals.max(axis=0)
    leaders = ((totals == most) << _SHIFTS).sum(axis=0) * (most > 0)  # a bit for each language with the most votes
    # A short last line may show no language. The line before it then stands in.
    earlier, earlier_most = (
        np.where(groups.opens_block, 0, roll(np.where((most > 0) | groups.opens_block, values, roll(values, 1)), 1))
        for values in (leaders, most)
    )
    # 1: no votes; 2: none before; 3: the same language; 4 to 6: another, by more and more votes. A script is sure.
    strength = np.where((leaders | earlier) >> len(_SIGNS), 3, np.minimum(np.minimum(most, earlier_most), 3))
    turn = np.where(leaders & earlier, 3, 3 + strength)
    turn = np.where(most == 0, 1, np.where(earlier == 0, 2, turn))
    length = groups.total(columns["characters"])
    values = {
        "turn": turn,
        "next_turn": groups.next(turn),
        "previous_turn": groups.previous(turn),
        "language": 1 + (most > 0) + (leaders & _ENGLISH == 0) * np.minimum(most, 2),  # none, English, or another
        "ratio": 1 + np.searchsorted(_LENGTH_RATIOS, length / np.maximum(groups.previous(length), 1)),
        "opened_by": columns["gap_before"][groups.first],
    }
    return groups.to_columns(prefix, values)
