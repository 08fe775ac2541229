import pytest

from ecrf.kinds.citation.record.build import build_record


def dated(*parts):
    return {"issued": {"date-parts": [list(parts)]}}


CASES = {
    "{title Brandt v. Coastal Ferries Co}., {volume 311} {container F.2d} {pages 102, 107} ({institution 2d Cir}. "
    "{date 1962}).": {
        **{"title": "Brandt v. Coastal Ferries Co.", "volume": "311", "container-title": "F.2d", "page": "102"},
        **{"locator": "107", "authority": "2d Cir.", **dated(1962)},
    },
    "{title Lowe v. Brandt}, {volume 41} {container U.S}. {pages 113, 93} {container S. Ct}. {volume 705}, {pages 35} "
    "{container L. Ed. 2d} {pages 147} ({date 1973}).": {
        **{"title": "Lowe v. Brandt", "volume": "41", "container-title": "U.S.", "page": "113"},
        **{"note": "93 S. Ct. 705, 35 L. Ed. 2d 147", **dated(1973)},
    },
    "{title Lowe v. Fen}, {volume 6} {container Cal. 3d} {pages 628, 640}, {volume 493} {container P.2d} "
    "{pages 880, 887} ({date 1972}).": {
        **{"title": "Lowe v. Fen", "volume": "6", "container-title": "Cal. 3d", "page": "628", "locator": "640"},
        **{"note": "493 P.2d 880, 887", **dated(1972)},
    },
    "{author Fen Foods}, {title Inc. v. Lowe}, {identifier No. 04-1187} ({institution S.D.N.Y}. {date May 4, 2005}).": {
        **{"title": "Fen Foods, Inc. v. Lowe", "number": "04-1187", "authority": "S.D.N.Y.", **dated(2005, 5, 4)},
    },
    "{title Lowe v Brandt} [{date 2011}] {institution UKSC} {date 1204}, {pages at [12}].": {
        **{"title": "Lowe v Brandt", "number": "1204", "authority": "UKSC", "locator": "12", **dated(2011)},
    },
    "{identifier Case C-12/04} {title Lowe v Commission} [{date 2006}] {container ECR} {pages I-411}, "
    "{pages para 3}.": {
        **{"title": "Lowe v Commission", "number": "C-12/04", "container-title": "ECR", "page": "I-411"},
        **{"locator": "para 3", **dated(2006)},
    },
    "{institution BGH}, {genre Urteil} {date vom 12.03.2009} – {identifier VII ZR 88/08}, {container NJW} {date 2009}, "
    "{pages 1731 ff}.": {
        **{"authority": "BGH", "genre": "Urteil", "number": "VII ZR 88/08", "container-title": "NJW"},
        **{"volume": "2009", "page": "1731", **dated(2009, 3, 12)},
    },
    "{institution Cass. civ. 1re}, {date 4 mai 2012}, {identifier n° 11-10.763}.": {
        **{"authority": "Cass. civ. 1re", "number": "11-10.763", **dated(2012, 5, 4)},
    },
}
STATUTES = {
    "{title Canal Tolls Act} {date 1974}, {identifier c. 8}, {pages s. 12(3}).": {
        **{"title": "Canal Tolls Act 1974", "number": "c. 8", "section": "12(3)", **dated(1974)},
    },
    "{title Ferry Safety Act}, {volume 46} {container U.S.C}. § {pages 3301} ({date 2012}).": {
        **{"title": "Ferry Safety Act", "volume": "46", "container-title": "U.S.C.", "section": "3301", **dated(2012)},
    },
    "§ {pages 823 Abs. 1} {container BGB}.": {"container-title": "BGB", "section": "823 Abs. 1"},
    "{container Code civil}, {pages art. 1240}.": {"container-title": "Code civil", "section": "art. 1240"},
    "{title Legge} {date 7 agosto 1990}, {identifier n. 12}.": {
        **{"title": "Legge 7 agosto 1990, n. 12", "number": "12", **dated(1990, 8, 7)},
    },
    "{author BRASIL}. {title Lei nº 1.234, de 2 de maio de 2001}. {container Diário Oficial da União}, "
    "{date 3 maio 2001}, {pages p. 4}.": {
        **{"author": [{"literal": "BRASIL"}], "title": "Lei nº 1.234, de 2 de maio de 2001", "page": "4"},
        **{"container-title": "Diário Oficial da União", **dated(2001, 5, 3)},
    },
}


@pytest.mark.parametrize("marked", CASES)
def test_cases(marked, labelled):
    assert build_record(*labelled(marked)) == {"type": "legal_case", **CASES[marked]}


@pytest.mark.parametrize("marked", STATUTES)
def test_statutes(marked, labelled):
    assert build_record(*labelled(marked)) == {"type": "legislation", **STATUTES[marked]}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{title Ferry Act}, {identifier H.R. 812}, {institution 110th Cong}. ({date 2007}).", "bill"),
        ("{title Convention on Ferries}, {date 4 May 1970}, {volume 755} {container U.N.T.S}. {pages 3}.", "treaty"),
    ],
)
def test_bills_and_treaties(marked, expected, labelled):
    assert build_record(*labelled(marked))["type"] == expected
