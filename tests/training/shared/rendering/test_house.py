import re
from itertools import islice
from random import Random

import pytest

from training.shared.rendering.house import STYLES, print_in_house_styles
from training.shared.rendering.items import Inventor
from training.shared.rendering.pieces import Form


@pytest.mark.parametrize("form", [Form.ENTRY, Form.NOTE, Form.SHORT])
def test_no_word_is_left_between_fields(pools, form):
    printed = islice(print_in_house_styles(Inventor(pools), form, Random(0), works=1), 1500)
    words = {word for each in printed for gap in each.pieces[::2] for word in re.findall(r"\w+", gap.text)}
    assert words <= {"du"}  # "article 9 du Code civil"


def test_law_is_typed(pools):
    printed = islice(print_in_house_styles(Inventor(pools), Form.ENTRY, Random(0)), 500)
    assert {each.item["type"] for each in printed if each.style.startswith("law/")} == {"legal_case", "legislation"}


def test_every_rule_is_defined_and_used():
    folder = STYLES.parent
    files = [*STYLES.glob("*.txt"), *folder.glob("words/languages/*.txt"), *folder.glob("words/[cw]*.txt")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    quoted = set(
        re.findall(r"[\"'](\w+)[\"']", "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py")))
    )
    defined, used = set(re.findall(r"(?m)^(\w+) =", text)), set(re.findall(r"\$([A-Za-z_]+)", text))
    assert not {name for name in used - defined - quoted if not re.match("dblp_|real_|local_|listed_", name)}
    assert not {
        name for name in defined - used - quoted if not re.match(r"item_|\w+_style|short$|legal_case|legislation", name)
    }
