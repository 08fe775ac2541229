import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.formats.readers.markup import decode_text, strip_markup

HALF = "<mml:math><mml:mfrac><mml:mn>1</mml:mn><mml:mn>2</mml:mn></mml:mfrac></mml:math>"


@pytest.mark.parametrize(
    ("mathml", "expected"),
    [
        ("<msup><mn>10</mn> <mrow><mo>-</mo><mn>3</mn></mrow></msup>", "10⁻³"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
        ("<msqrt><mi>s</mi></msqrt><mo><</mo><mroot><mi>n</mi><mn>3</mn></mroot>", "√s<³√n"),
        ("<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup>", "x₁²"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>13</mn></mmultiscripts>", "¹³C"),
        ('<mover><mi>x</mi><mo>^</mo></mover><mfenced open="{" close="}"><mi>a</mi><mi>b</mi></mfenced>', "x̂{a,b}"),
        (r"<semantics><mi>α</mi><annotation>\alpha</annotation></semantics>", "α"),
    ],
)
def test_mathml(mathml, expected):
    assert strip_markup(f'<math display="inline">{mathml}</math>') == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<jats:title>Abstract</jats:title><jats:p>Rye.</jats:p><jats:p>10<jats:sup>5</jats:sup></jats:p>", "Rye. 10⁵"),
        ("<jats:sec><jats:title>Aim</jats:title><jats:p>Rye</jats:p></jats:sec>", "Aim: Rye"),
        (r'<inline-formula> <tex-math notation="LaTeX">$\mu$ </tex-math></inline-formula>-law', "μ-law"),
        (rf"<jats:alternatives><jats:tex-math>\frac12</jats:tex-math>{HALF}</jats:alternatives>", "1/2"),
        ("The <math> and </p> tags", "The <math> and </p> tags"),
    ],
)
def test_publishers_tags(text, expected):
    assert strip_markup(text) == expected


@pytest.mark.parametrize(
    "library",
    [
        "TY  - JOUR\nTI  - TITLE\nER  - \n",
        "@article{a, title = {TITLE}}",
        json.dumps([{"type": "book", "title": "TITLE"}]),
        "Title,Year\nTITLE,2001\n",
        *(
            f"<PubmedArticleSet><PubmedArticle{namespace}><MedlineCitation><Article><ArticleTitle>TITLE</ArticleTitle>"
            "</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
            for namespace in ("", ' xmlns:mml="http://www.w3.org/1998/Math/MathML"')
        ),
    ],
)
def test_every_format_reads_mathml(read, library):
    assert read(library.replace("TITLE", f"A {HALF} loaf")).records[0]["title"] == "A 1/2 loaf"


@given(st.lists(st.sampled_from(["math", "mfrac", "mmultiscripts", "mover", "mi", "tex", "jats:p"])), st.randoms())
def test_text_after_any_tags_is_kept(names, random):
    tags = "".join(random.choice(["<{}>", "</{}>", "<{}/>"]).format(name) for name in names)
    assert strip_markup(f"{tags}rye").endswith("rye")


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\SI{5}{\micro\metre} at \qty[mode=text]{3}{\kilo\gram\per\square\metre}", "5 µm at 3 kg/m²"),
        (r"\SIrange{1}{2}{\percent} of \si{m.s^{-1}}", "1–2 % of m.s⁻¹"),
        (r"{\cyrchar\CYRA} \ding{51}\ding{172}", "А ✓①"),
        ("US$ 5 and US$ 10", "US$ 5 and US$ 10"),
        ("5$ or 10$", "5$ or 10$"),
        ("CO$_2$ and H$ 2 $", "CO₂ and H 2"),
    ],
)
def test_units_signs_and_money(latex, expected):
    assert decode_text(latex) == expected
