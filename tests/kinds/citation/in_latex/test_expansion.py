import pytest

import ecrf
from ecrf.kinds.citation.in_latex.find import find_in_latex

pytestmark = pytest.mark.filterwarnings("error")


def read(latex, preamble=""):
    [block] = find_in_latex(f"{preamble}\n\\bibitem{{a}} {latex}".split("\n"), "a.tex")
    return block


@pytest.mark.parametrize(
    ("preamble", "latex", "text"),
    [
        (r"\newcommand{\jn}[3][J.]{#1 {\bf #2}, #3}", r"\jn{1}{2}; \jn[Rev.]34", "J. 1, 2; Rev. 3, 4"),
        (r"\def\pr#1,#2.{Rev. #1 (#2)}", r"\pr 12,1999. Next", "Rev. 12 (1999) Next"),
        (r"\def\xfnm[#1]{\unskip,\space#1}", r"Reed \xfnm[A.]", "Reed, A."),
        (r"\def\j{Mine}\providecommand{\j}{Other}\providecommand\apj{Astro. J.}", r"\j, \apj", "Mine, Astro. J."),
        (r"\newcommand\ea{et al.\xspace}", r"Reed \ea in \mnras", "Reed et al. in MNRAS"),
        (r"\def\o#1{\ifx\none#1\else(#1)\fi}", r"A\o{\none} \o{b}", "A (b)"),
        (r"\def\n{\@ifnextchar[{\x}{none}}\def\x[#1]{#1}", r"\n[one] \n{}", "one none"),
        ("", r"A\hskip 1em plus 0.5em\relax B 5\penalty0" + "\n  (3)\\kern-.1em\\\\[2pt]C", "A B 5(3) C"),
        ("", r"\leavevmode\vrule height 2pt depth -1.6pt width 23pt, Silt\rule{0pt}{1pt}", "———, Silt"),
        ("", "Ro%\n  pes % a note\n at 5\\%", "Ropes at 5%"),
        ("", r"At http://a.org/~b--c%20d, \url{a.org/%7Ee\_f}", "At http://a.org/~b--c%20d, a.org/%7Ee_f"),
        ("", "\\url{http://a.org/lo%\nng~er}", "http://a.org/long~er"),
        ("", r"doi: \doi{10.1/a--b}, \doi{https://doi.org/10.1/c}", "doi:10.1/a--b, https://doi.org/10.1/c"),
        ("", r"`O'Neil's \v{S}koda', Erd\H os, \L\'od\'z, $x^2\leq\beta$", "‘O'Neil's Škoda’, Erdős, Łódź, x²≤β"),
        ("", r"\mystyle{Silt}\cite[p.~2]{b}\input{other}", "Silt"),
        ("", r"\begin{barticle}[author]\bauthor{Reed}\end{barticle}\endbibitem", "Reed"),
    ],
)
def test_an_item_gives_the_text_that_tex_would_print(preamble, latex, text):
    assert read(latex, preamble).text == text


@pytest.mark.parametrize(
    ("latex", "stated"),
    [
        (r"\href{\doibase 10.5555/a_1}{Silt}", {"DOI": "10.5555/a_1"}),
        (r"\href{https://a.org/~b#c}{Silt}", {"URL": "https://a.org/~b#c"}),
        (r"\href{https://arxiv.org/abs/2003.01234}{arXiv:2003.01234}", {}),
    ],
)
def test_a_link_that_is_not_printed_is_stated(latex, stated):
    assert read(latex).stated == stated | {"citation-key": "a"}


def test_an_undefined_command_is_read_as_its_name_with_a_warning():
    with pytest.warns(ecrf.EcrfWarning, match=r"read as their names \(\\jfh\)"):
        assert read(r"Reed, \jfh{} 34").text == "Reed, jfh 34"


@pytest.mark.parametrize(
    "preamble",
    [r"\def\x{\x}", r"\def\x{a\x\x}", r"\def\x{\y a}\def\y#1{\y{#1#1}}", r"\def\x{\url{\x}}", r"\def\x{\iffalse\x}"],
)
def test_a_macro_without_end_is_left_out(preamble):
    with pytest.warns(ecrf.EcrfWarning) as caught:
        assert read(r"Silt \x", preamble).text == "Silt x"
    assert "a.tex:2: a macro expands without end" in str(caught[0].message)


def test_commands_that_are_nested_too_deeply_are_refused():
    with pytest.raises(ecrf.EcrfError, match=r"a\.tex:2: its commands are nested too deeply"):
        read("\\bibinfo{a}{" * 2000 + "x" + "}" * 2000)
