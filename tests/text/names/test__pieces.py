import re
from random import Random

from ecrf.text.names._pieces import split_groups, split_pieces

STOP_WITHOUT_SPACE = re.compile(r"\.(?=[^\W\d_]{2}|[^\W\d_]['’])(?![^\W\d_]{2}\.)")
CONJUNCTION = re.compile(
    r"[;&/|•…،؛]|\. ?\. ?\.| [-–—·] |(?<=[a-zß-ÿ]{3})\. (?=[A-ZÀ-Þ][\w'’-]+,)|"
    r"(?<![\w'’-])(?:and|And|AND|und|with|et|och|og|en|dan|и|та|και|ve|u\.)(?![\w'’-])"
)


def invent_texts(pieces):
    random = Random(0)
    return ["".join(random.choices(pieces, k=random.randrange(12))) for _ in range(5000)]


def split_slowly(text):
    parts = STOP_WITHOUT_SPACE.sub(". ", text).split(",")
    pieces = [[raw.strip('()[]:*†‡"“”\\') for raw in part.split()] for part in parts]
    for words in filter(None, [[word for word in words if word.strip(".-–—_'’")] for words in pieces]):
        last = words[-1]
        has_stop = last[-1] == "." and len(last) > 3 and last[:-1].replace("-", "").isalpha() and last[-3] != "-"
        yield [*words[:-1], last[:-1] if has_stop else last]


def test_pieces_are_split_as_stripping_each_word_would():
    for text in invent_texts([*"aaaЯ²1 ,,\t\u00a0\u3000\0()[]:*†‡\"“”\\....--–—_'’", "Oake", "Yu"]):
        assert split_pieces(text) == list(split_slowly(text)), text


def test_groups_are_split_as_the_pattern_would():
    words = ["and", "And", "AND", "und", "with", "et", "och", "og", "en", "dan", "и", "та", "και", "ve", "u."]
    for text in invent_texts([*words, *";&/|•…،؛-–—·'’_1\0É", *" ." * 12, *["Oake", ". Lee,", ". É,", " - "] * 3]):
        assert split_groups(text) == CONJUNCTION.split(text), text
