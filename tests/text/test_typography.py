import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.text.typography import mend
from training.shared.sources import read_citations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Eﬃcient ﬁltering of ﬂow", "Efficient filtering of flow"),
        ("soft\u00ad\nware and zero\u200bwidth", "software and zerowidth"),
        (" two\n  lines\u00a0here ", "two lines here"),
        ("W¨urzburg, Math´ematiques, Fran¸cois, Nu˜nez, Dvoˇr´ak", "Würzburg, Mathématiques, François, Nuñez, Dvořák"),
        ("Garc´ıa, Mu\u0308ller", "García, Müller"),
        ("O´Neil on Crohn´s `disease'", "O´Neil on Crohn´s `disease'"),
        ("configu-\nration of a Net-\r\nwork", "configuration of a Network"),
        ("self- hosted, evidence- based, real- time", "self-hosted, evidence-based, real-time"),
        ("state-of-the- art", "state-of-the-art"),
        ("k- means, DNA- binding, IL- 6, 351- 364", "k-means, DNA-binding, IL-6, 351-364"),
        ("Oyama- Reed, X- M., Mc- Avery, PROCEED- INGS", "Oyama-Reed, X-M., McAvery, PROCEEDINGS"),
        ("pre- and post-war, 2- and 3-fold", "pre- and post-war, 2- and 3-fold"),
        ("Kinder- und Jugendhilfe", "Kinder- und Jugendhilfe"),
        ("Peat - a survey – 1815– 1870", "Peat - a survey – 1815–1870"),
    ],
)
def test_mend(text, expected):
    assert mend(text) == expected


@given(st.text() | st.text("ab1 -–\n`´¨ﬁ\u00ad\u0308\u00a0"))
def test_mended_text_is_on_one_line(text):
    assert "\n" not in mend(text)


def test_share_of_breaks_mended_in_titles_that_the_word_list_never_saw(data):
    titles = [row["fields"].get("title", "") for row in read_citations(data) if row["split"] == "dev"]
    words = [word for title in titles if "- " not in title for word in title.split()]
    solid = [word for word in words if re.fullmatch("[A-Za-z][a-z]{6,}", word)]
    compounds = [word for word in words if re.fullmatch("[A-Za-z]+-[a-z]+", word)]
    joined = sum(mend(f"{word[: len(word) // 2]}-\n{word[len(word) // 2 :]}") == word for word in solid)
    kept = sum(mend(word.replace("-", "-\n")) == word for word in compounds)
    print(f"{joined} of {len(solid)} words, {kept} of {len(compounds)} compounds")
    assert joined / len(solid) >= 0.98
    assert kept / len(compounds) >= 0.77
