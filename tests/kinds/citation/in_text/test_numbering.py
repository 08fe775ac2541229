import pytest

from ecrf.kinds.citation.in_text.numbering import cut_at_numbers

TEXTS = ["Ames R. Noise on wards. J Nurs. 2011;20:33-9.", "Chu L. Earplugs. Sleep Res. 2014;8:101-7."]
TEXTS += ["Devlin M, Eze P. Night lighting. Lancet. 2019;393:55."]


def pieces(*lines):
    return [(number, text.strip()) for number, text in cut_at_numbers(lines)]


@pytest.mark.parametrize("form", ["[{}] ", "[{}]", "{}. ", "({}) ", "{}) "])
@pytest.mark.parametrize("first", [1, 98])
def test_lost_line_breaks_are_restored(form, first):
    entries = [form.format(number) + text for number, text in enumerate(TEXTS, first)]
    assert pieces("", " ".join(entries)) == [(1, ""), *((2, entry) for entry in entries)]


def test_a_heading_is_cut_from_the_list_on_its_line():
    assert pieces(f"References [1] {TEXTS[0]} [2] {TEXTS[1]}") == [
        (1, "References"),
        (1, f"[1] {TEXTS[0]}"),
        (1, f"[2] {TEXTS[1]}"),
    ]


def test_a_run_on_list_may_be_wrapped():
    assert pieces("[1] Ames R. Noise on wards.", "J Nurs. 2011. [2] Chu L.", "Earplugs. 2014.")[1:3] == [
        (2, "J Nurs. 2011."),
        (2, "[2] Chu L."),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["1. Ames R (2011). Noise on wards, vol. 2. London: Aire Press and the College of Nursing."],
        ["1. Ames R. Noise on wards in 2011. 2. Aufl. Berlin: Spree Verlag für Medizin und Pflege."],
        ["1. Ames R (2011). Diabetes of type 2. Journal of Nursing and Midwifery in Practice, 20, 33-39."],
        ["[1] R. Ames, A reply to [2] Chu and others, 2011.", "[2] L. Chu, Earplugs, 2014."],
        ["[1] R. Ames, Noise on wards, 2011; see also [2], p. 4."],
        ["As in [1] The loads on the pier agree with [2] Table 4."],
    ],
)
def test_numbers_inside_a_reference_do_not_cut_it(lines):
    assert pieces(*lines) == list(enumerate(lines, 1))
