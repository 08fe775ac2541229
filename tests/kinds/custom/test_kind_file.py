import pytest

import ecrf
from ecrf.kinds.custom.kind_file import read_kind

SOUND = 'name = "offer"\n[attributes]\nproduct = { role = "key" }\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOUND + 'price = { matcher = "money" }', ":4: attributes.price.matcher is 'money'; use one of text"),
        (SOUND + '[attributes.name]\n# role = 1\nrole = "main"', ":6: .*use one of key, important, other"),
        (SOUND + '[attributes.price]\ntype = "number"', ":5: .*only a role and a matcher"),
        (SOUND + 'price = "number"', ":4: .*write price = "),
        (SOUND + '"unit price" = {}', ":4: 'unit price' is no name"),
        (SOUND + "Product = {}", ":4: .*twice"),
        (SOUND + "product = {}", ":4: .*give each name once"),
        (SOUND + 'selector = "li"', ":4: .*move it above"),
        (SOUND + "[pattern]\na = 'b'", ":4: a kind has no entry 'pattern'; use one of .*patterns"),
        (SOUND + "[patterns]\na = 'x'\nb = '('", ":6: the pattern 'b' is malformed"),
        (SOUND + '[patterns]\na = "\\d+"', ":5: .*single quotes"),
        (SOUND + '[patterns]\na = "\\bx"', ":5: .*backspace"),
        (SOUND + "[patterns]\na = '((a{999}){999}){999}'", ":5: .*repeats"),
        (SOUND + '[words]\ncolours = "red"', ":5: .*no list of strings"),
        (SOUND + '[templates]\na = "os.system"', ":5: .*no function"),
        ('\nselector = "li >"\n' + SOUND, ":2: the selector"),
        ('blocks = "pages"\n' + SOUND, ":1: .*lines, paragraphs"),
        (SOUND.replace("key", "other"), ":2: no attribute is a key"),
        (SOUND.replace("offer", "paper"), ":1: .*shipped kind"),
        (SOUND.replace('"offer"', "“offer”"), ":1: malformed TOML.*straight quotes"),
        ('name = "offer"', ":1: the entry 'attributes' is missing"),
    ],
)
def test_a_fault_names_its_line_and_remedy(tmp_path, text, message):
    (tmp_path / "kind.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ecrf.EcrfError, match=f"kind.toml{message}"):
        read_kind(tmp_path / "kind.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_kind(tmp_path, encoding):
    (tmp_path / "kind.toml").write_text(SOUND.replace("key", "Key"), encoding=encoding, newline="\r\n")
    assert read_kind(tmp_path / "kind.toml") == ecrf.Kind(name="offer", attributes={"product": {"role": "key"}})


def test_the_tutorial_shows_the_example_file(offers):
    assert (offers / "offer.toml").read_text("utf-8") in (offers.parents[1] / "docs" / "kinds.md").read_text("utf-8")
