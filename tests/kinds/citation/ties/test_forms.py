import pytest

from ecrf.kinds.citation.ties.forms import drop_prose, read_short_form


@pytest.mark.parametrize(
    ("text", "cue", "words", "pinpoint"),
    [
        ("12. Ibid., 45.", "ibid", "", {"page": "45"}),
        ("8 Id. at 195.", "idem", "", {"page": "195"}),
        ("Ibid., 1727.", "ibid", "", {"page": "1727"}),
        ("Oake, 472 F.2d at 113.", "", "oake", {"page": "113"}),
        ("⁷ibid 45", "ibid", "", {"page": "45"}),
        ("See, e.g., id. at 45–47.", "idem", "", {"page": "45-47"}),
        ("Vgl. dazu ebd., S. 4 f.", "ibid", "", {"page": "4"}),
        ("Ivi, pp. 12 ss.", "ibid", "", {"page": "12"}),
        ("См.: Там же. С. 45.", "ibid", "", {"page": "45"}),
        ("同上、45頁。", "ibid", "", {"page": "45"}),
        ("Ibid., xii.", "ibid", "", {"page": "xii"}),
        ("Ibid., vol. 2, 33.", "ibid", "", {"volume": "2", "page": "33"}),
        ("Ibid., II, p. 33.", "ibid", "", {"volume": "II", "page": "33"}),
        ("Ibid., 2:33.", "ibid", "", {"volume": "2", "page": "33"}),
        ("ibid [12]", "ibid", "", {"locator": "[12]"}),
        ("This is disputed. Ibid., 9.", "ibid", "", {"page": "9"}),
        ("Id. § 12(a).", "idem", "", {"locator": "§ 12(a)"}),
        ("A. Oake, op. cit., p. 9 et suiv.", "opcit", "oake", {"page": "9"}),
        ("Ders., a. a. O., S. 7.", "opcit", "", {"page": "7"}),
        ("Oake, loc. cit.", "loccit", "oake", {}),
        ("For a dissent, see Oake, Peat, 9, 14 n. 3.", "", "oake peat", {"page": "9, 14", "locator": "n. 3"}),
        ("Oake v. Ferro, 495.", "", "oake ferro", {"page": "495"}),
        ("Holy See, Letters, 4.", "", "holy letters", {"page": "4"}),
        ("Ivi, M., Peat", "", "ivi peat", {}),
        ("Peat. Stuttgart: ibidem-Verlag", "", "peat stuttgart ibidem verlag", {}),
    ],
)
def test_a_text_is_taken_apart(text, cue, words, pinpoint):
    form = read_short_form(text)
    assert (form.cue, " ".join(form.words), form.pinpoint) == (cue, words, pinpoint)


@pytest.mark.parametrize(
    "text",
    [
        *("Oake (n 3) 45", "Oake, supra note 3, at 45", "Oake (wie Anm. 3), S. 45", "Oake, above n 3, 45"),
        *(
            "Oake, note 3 above, p. 45",
            "Oake (o. Fn. 3), 45",
            "Oake, op. cit. (n. 3), p. 45",
            "Oake, cit. nota 3, p. 45",
            "Oake (see note 3), 45",
            "Oake, see supra note 3, at 45",
        ),
    ],
)
def test_a_note_is_referred_to(text):
    form = read_short_form(text)
    assert (form.cue, form.note, form.words, form.pinpoint) == ("note", "3", ("oake",), {"page": "45"})


def test_a_year_is_no_page_and_a_reporters_volume_is_no_marker():
    dated, case = read_short_form("(Oake 1963b: 9)"), read_short_form("347 U.S. at 491.")
    assert (dated.year, dated.year_suffix, dated.pinpoint) == ("1963", "b", {"page": "9"})
    assert (case.marker, case.numbers, case.pinpoint) == ("", ("347",), {"page": "491"})


def test_unlabelled_prose_is_dropped(labelled):
    marked = "{citation-number 4}. The point is well made by {author Oake}, {title Peat}, who had been there twice."
    form = read_short_form(drop_prose(*labelled(marked)))
    assert (form.marker, form.words) == ("4", ("oake", "peat"))


@pytest.mark.parametrize(
    "locator", ["§ 12112(b)(5)", "§§ 12131-12134", "§ 2000e-5", "§ 1395ww(d)(5)(F)(vi)", "§ 3(a)-(c)", "§§ 12, 14"]
)
def test_a_section_is_read_whole(locator):
    assert read_short_form(f"Id. {locator}.").pinpoint == {"locator": locator}
