import pytest

from ecrf.document.pdf.fonts import describe_font


@pytest.mark.parametrize(
    ("names", "bold", "italic"),
    [
        ("ABCDEF+CMR10 ArialMT NimbusRomNo9L-Regu HelveticaNeue-MediumCond Inconsolata AdvTT99c4c969", False, False),
        ("CMBX12 SFBX1000 NimbusRomNo9L-Medi AdvOT3b30f6db.B LinLibertineTB Arial,Bold Helvetica-Bd", True, False),
        ("CMTI10 MinionPro-It AdvGulliv-I LinLibertineTI NimbusRomNo9L-ReguItal", False, True),
        ("CMBXTI10 NimbusRomNo9L-MediItal AdvPTimesBI Times-BoldItalic", True, True),
    ],
)
def test_font_names_give_weight_and_slant(names, bold, italic):
    assert {describe_font(name, 0)[1:] for name in names.split()} == {(bold, italic)}
