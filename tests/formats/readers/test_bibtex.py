import pytest

from ecrf.errors import EcrfWarning

GOOD = "@book{good, title = {Walls}}\n"


def test_an_article(read):
    [entry] = read(
        r"""% a remark
@STRING{fh = "Food " # {History}}
@Article{adler01,
  AUTHOR = "Adler, Ruth and J{\"o}rg M\"uller and others",
  title = {Bread, {DNA} and 50% of R\&D},
  journal = fh # " Review", year = 2001, month = mar, volume = 3, number = {1}, pages = {1 -- 20},
  doi = {https://doi.org/10.5555/a\_b}, url = {https://example.org/~a/b--c%20d}, shelf = {B4},
}"""
    ).entries
    assert (entry.id, entry.line) == ("adler01", 3)
    assert entry.record == {
        "type": "article-journal",
        "author": [{"family": "Adler", "given": "Ruth"}, {"family": "Müller", "given": "Jörg"}],
        "title": "Bread, DNA and 50% of R&D",
        "container-title": "Food History Review",
        "issued": {"date-parts": [[2001, 3]]},
        **{"volume": "3", "issue": "1", "page": "1-20"},
        **{"DOI": "10.5555/a_b", "URL": "https://example.org/~a/b--c%20d"},
        "custom": {"shelf": "B4", "et-al": "author"},
    }


@pytest.mark.parametrize(
    ("latex", "names"),
    [
        ("{Barnes and Noble, Inc.}", [{"literal": "Barnes and Noble, Inc."}]),
        ("Ludwig van Beethoven", [{"family": "van Beethoven", "given": "Ludwig"}]),
        ("King, Jr., Martin Luther", [{"family": "King", "given": "Martin Luther", "suffix": "Jr."}]),
        ("Gould IV, William B.", [{"family": "Gould IV", "given": "William B."}]),
        ("Ann {Lloyd Webber}", [{"family": "Lloyd Webber", "given": "Ann"}]),
        ("J.P.Harlan", [{"family": "Harlan", "given": "J.P."}]),
        ("{U.S.Steel}", [{"literal": "U.S.Steel"}]),
        ("Roy, A. and % or B?\n Saar, B.", [{"family": "Roy", "given": "A."}, {"family": "Saar", "given": "B."}]),
        ("A. Roy, B. Saar", [{"family": "Roy", "given": "A."}, {"family": "Saar", "given": "B."}]),
        ("family=Berg, given=Jan, prefix=van den", [{"family": "van den Berg", "given": "Jan"}]),
    ],
)
def test_names(read, latex, names):
    assert read(f"@book{{a, author = {{{latex}}}}}").records[0]["author"] == names


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\'{E}cole {\c c}a \v{S}koda \ss{} {\o} na\"{\i}ve", "École ça Škoda ß ø naïve"),
        (r"\emph{In vivo} H$_2$O and $\alpha$-helices", "In vivo H₂O and α-helices"),
        (r"$\frac{1}{2}$, $1\frac12$, $\frac{a+b}{2c}$, $\binom{n}{k}$", "1/2, 1 1/2, (a+b)/(2c), C(n, k)"),
        (r"$\sqrt{s}=7$, $\sqrt[3]{x+1}$, $\sqrt2$", "√s=7, ³√(x+1), √2"),
        (r"$2^{n/2}$, $x_i^2$, \(10^{-3}\), 5$^\circ$, 2\textsuperscript{nd}", "2^(n/2), x_i², 10⁻³, 5°, 2nd"),
        (r"$O(n\log n)$, $a \leq b \not= c$, $\mathbb{R}^n$", "O(n log n), a ≤ b ≠ c, ℝ^n"),
        (r"See \cite{reed} on <i>rye</i>", "See reed on rye"),
        (r"\emph{" * 5000 + "deep" + "}" * 5000, "deep"),
        ("From $5 to $10", "From $5 to $10"),
        ("``Quoted''---and~so on", "“Quoted”—and so on"),
        ("{" * 5000 + r"\em deep" + "}" * 5000, "deep"),
    ],
    ids=range(11),
)
def test_latex(read, latex, text):
    assert read(f"@book{{a, title = {{{latex}}}}}").records[0]["title"] == text


def test_a_child_inherits_what_describes_the_volume(read):
    child, _ = read(
        "@inproceedings{a, title = {Flour}, crossref = {Mill99}}\n"
        "@proceedings{mill99, title = {Proc. Milling}, year = 1999, doi = {10.5555/mill}}"
    ).records
    assert (child["container-title"], child["issued"]) == ("Proc. Milling", {"date-parts": [[1999]]})
    assert "DOI" not in child


def test_macros_and_parents_come_from_companions(read, tmp_path):
    (tmp_path / "more.bib").write_text('@string{mill = "Proc. Milling"}\n@proceedings{p, title = mill, year = 1999}')
    [record] = read("@inproceedings{a, title = {Flour}, crossref = {p}}", companions=[tmp_path / "more.bib"]).records
    assert record["container-title"] == "Proc. Milling"


def test_an_absent_parent_or_macro_is_a_warning_and_no_damage(read):
    with pytest.warns(EcrfWarning) as caught:
        library = read("@inproceedings{a, title = {Flour}, publisher = acm, crossref = {gone}}")
    assert (library.records[0]["publisher"], library.damages) == ("acm", [])
    macro, parent = (str(warning.message) for warning in caught)
    assert "(acm)" in macro
    assert "(gone)" in parent


def test_a_circle_of_parents_ends(read):
    library = read("@book{a, title = {A}, crossref = {b}}\n@book{b, year = 1999, crossref = {a}}")
    assert [(record["title"], record["issued"]) for record in library.records] == [("A", {"date-parts": [[1999]]})] * 2


def test_repeated_keys_and_fields_lose_nothing(read):
    first, second = read("@book{a, title = {One}, title = {Two}}\n@book{a, title = {Three}}").records
    assert (first["title"], first["custom"], second["title"]) == ("One", {"title": "Two"}, "Three")


def test_comments_and_preambles_are_no_entries(read):
    library = read('@preamble{"\\def\\x{}"}\n@comment{\n@book{old, title = {Old}}\n}\n% @book{b, title = {B}}\n' + GOOD)
    assert (library.ids, library.damages) == (["good"], [])


@pytest.mark.parametrize(
    "damaged",
    [
        "@book{a, title = {Open,\n year = 1999}",
        '@book{a, title = "Open, year = 1999}',
        "@book{a, title = {One}\n year = 1999}",
        "@book{a, title = {One}},\n year = 1999}",
        "@book a, title = {One}}",
        "@book{a,}",
    ],
)
def test_a_damaged_entry_costs_itself_alone(read, damaged):
    library = read(f"{GOOD}\n{damaged}\n{GOOD}")
    assert (library.ids, library.damaged_lines) == (["good", "good"], [3])


def test_macros_that_double_are_stopped(read):
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(40))
    library = read('@string{m0 = "ab"}\n' + doubling + GOOD)
    assert library.ids == ["good"]
    assert "a macro has over" in library.damages[0]


def test_the_original_keeps_latex_months_and_declarations(read):
    first, second = read(
        '@string{m = "Mill"} @preamble{"\\def\\x{}"}\n'
        "@book{a, title = m # {s of {W}ales}, month = jul # {/} # aug, crossref = {b}}\n@book{b, year = 1999}"
    ).entries
    assert first.original.fields == (
        *(("title", "Mills of {W}ales"), ("month", ["", "jul", "/", "aug", ""]), ("crossref", "b")),
        *(("@book", "b"), ("year", "1999")),
    )
    assert first.original.declarations == (r"@preamble{{\def\x{}}}",)
    assert first.original.declarations is second.original.declarations


def test_declarations_without_works_are_not_dropped_in_silence(read):
    with pytest.warns(EcrfWarning, match="no works"):
        read('@preamble{"\\relax"}')


@pytest.mark.parametrize(
    ("field", "record"),
    [
        ("keywords = {a, {b, c}}", {"keyword": "a; b, c"}),
        ("keywords = {a, b; c}", {"keyword": "a, b; c"}),
        (r"file = {Text:C\:\\a.pdf:PDF;:b_1.pdf:}", {"custom": {"file": r"C:\a.pdf; b_1.pdf"}}),
        ("file = {http://example.org:80/a.pdf}", {"custom": {"file": "http://example.org:80/a.pdf"}}),
        ("affiliations = {Elm}, ids = {x,y}", {"custom": {"affiliation": "Elm", "ids": "x; y"}}),
        ("funding\xa01={Elm}", {"custom": {"funding 1": "Elm"}}),
    ],
)
def test_lists_and_shared_keys(read, field, record):
    assert read(f"@book{{a, {field}}}").records == [{"type": "book"} | record]


def test_an_entry_may_be_indented(read):
    library = read(f"{GOOD}  {GOOD}\t{GOOD}")
    assert (library.ids, library.damages) == (["good"] * 3, [])


def test_an_entry_without_its_at_sign_is_reported(read):
    library = read("@book{a, title = {Rye}}\nbook{b, title = {Oats}}\n@comment{\nbook{c, title = {Bran}}}\n", "a.bib")
    assert (library.ids, library.damaged_lines) == (["a"], [2])


def test_links_keep_their_addresses(read):
    fields = r"title = {\href{http://a.test}{Rye}}, note = {\href{http://a.test/~b}{data}}"
    (record,) = read(rf"@book{{a, {fields}, file = {{:C$\backslash$:/M{{\"{{u}}}}ller{{\ss}}.pdf:pdf}}}}").records
    assert (record["title"], record["note"]) == ("Rye", "data (http://a.test/~b)")
    assert record["custom"] == {"file": "C:/Müllerß.pdf"}
