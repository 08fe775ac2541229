"""The cue words of mastheads and of the notes that resemble them, and the templates of one word."""

from ecrf.extraction.features.words import CueTable, fold_word
from ecrf.text.dates import MONTH_NAMES
from ecrf.text.patterns import lazy

CUES = CueTable(
    {
        "volume": "vol vols volume volumen v band bd jahrgang jg jahrg tome tomo tom cilt annee ano anno rocznik",
        "issue": "no nos n nr num number numero nummer issue iss heft h fasc fascicule sayi suppl supplement",
        "page": "p pp page pages pag pags pagina paginas s seite seiten ss str",
        "article": "article art id paper",
        "month": " ".join(fold_word(name[:length]) for name in " ".join(MONTH_NAMES).split() for length in (3, 20))
        + " sept spring summer autumn fall winter",
        "journal": "journal j jl revista rev revue rivista zeitschrift review reviews letters lett transactions trans "
        "annals ann archives bulletin bull acta quarterly magazine reports communications dergisi cahiers cadernos",
        "meeting": "proceedings proc conference conf workshop symposium congress meeting colloquium anais actes actas",
        "genre": "report thesis dissertation working discussion memorandum memo technical",
        "cite": "cite citation cited citing citar citer citare zitieren zitation zitierung zitierweise reference",
        "history": "received revised accepted submitted resubmitted reviewed recebido aceito aprovado recibido "
        "aceptado recu accepte eingegangen angenommen accessed downloaded download retrieved deposited typeset",
        "published": "published publication online epub publicado publie",
        "copyright": "copyright rights license licence licensee licensed permission commons",
        "other_version": "earlier preliminary previous previously extended extends abridged shorter presented based "
        "portions parts erratum correction corrigendum comment commentary reply response related companion see cf vgl "
        "replication reproduction translated reprinted originally corrects",
        "unpublished": "preprint manuscript draft under template",
        "data": "data dataset datasets code software repository materials supplementary supplemental supporting "
        "zenodo figshare dryad osf github archive protocol figure table",
        "funding": "grant grants supported funded funding contract project award",
        "contact": "tel telephone phone fax box street road avenue room building suite",
        "institution": "university department institute school faculty laboratory hospital college center centre",
        "standard_number": "issn isbn eissn pissn pii pacs msc jel orcid arxiv",
        "doi": "doi",
        "names": "et al",
    }
)
# The registrants of repositories that mostly hold data and code: Zenodo, Dryad, figshare, OSF and the like.
_REPOSITORY = lazy(r"10\.(?:5281|5061|6084|17605|7910|17632|1594|3886|5066|15468|24433|17504|5517)/")
_DOI_INSIDE = lazy(r"10\.\d{4,9}/")
_PART_OF_WORK = lazy(r"(?i)suppl|\.[gst]\d{3}$|/(?:fig|table)")


def look_up_cue(word: str) -> int:
    """Return the number, from 2, of a word's class of cues, or 1 if it is no cue."""
    return CUES.look_up(fold_word(word)).bit_length() + 1


def describe_link(word: str) -> int:
    """Return 0 for a word that holds no DOI, or else a code for the way in which it does."""
    if not (doi := _DOI_INSIDE.search(word)):
        return 0
    is_in_other_address = doi.start() > 0 and "doi.org" not in word
    return 1 + is_in_other_address + 2 * bool(_REPOSITORY.search(word)) + 4 * bool(_PART_OF_WORK.search(word))


def read_number(word: str) -> int:
    """Return 1 more than the value of a number of up to nine digits, or else 0."""
    return int(word) + 1 if word.isdecimal() and len(word) < 10 else 0


def generalise_word(word: str) -> str:
    """Return the folded word. A number becomes its count of digits, unless it is all zeros, as in a template."""
    if word.isdecimal():
        return "<zero>" if not word.strip("0") else f"<{'0' * word.startswith('0')}{len(word)} digits>"
    return fold_word(word)
