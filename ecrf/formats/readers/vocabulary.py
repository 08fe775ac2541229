"""Maps the names that BibTeX, biblatex, Zotero, search services and people use to CSL's keys and types."""

from functools import lru_cache

from ecrf.formats.items import CSL_KEYS, CSL_TYPES
from ecrf.text.patterns import lazy

# Each name is in lower case, with letters and digits only. The keys from "page-last" on are not variables
# of CSL; the readers and `build_record` turn them into such.
_FIELD_NAMES = {
    "author": "authors authorname authornames authorfullnames authorlist creator creators au autor autoren autores "
    "auteur auteurs",
    "editor": "editors bookeditors",
    "container-author": "bookauthor",
    "collection-editor": "serieseditor",
    "title": "articletitle documenttitle papertitle itemtitle primarytitle ti titel titre titulo título",
    "title-short": "shorttitle",
    "container-title": "journal journaltitle journalname journalbook venue booktitle publication publicationtitle "
    "publicationname publishedin sourcetitle secondarytitle container periodical proceedings proceedingstitle "
    "reporter so zeitschrift revista revue",
    "container-title-short": "shortjournal journalabbreviation journalabbrev abbreviatedsourcetitle",
    "collection-title": "series seriestitle bookseriestitle",
    "collection-number": "seriesnumber",
    "event-title": "event conference conferencename conferencetitle meetingname",
    "event-place": "conferencelocation",
    "issued": "date publicationdate pubdate datepublished published publisheddate coverdate",
    "accessed": "urldate accessdate",
    "original-date": "origdate",
    "volume": "vol vl journalvolume band",
    "issue": "no nr iss issueno issuenumber journalissue is heft",
    "number": "num reportnumber",
    "page": "pages pp pagerange pagenumbers pagination seiten",
    "number-of-pages": "pagetotal numpages pagecount",
    "number-of-volumes": "volumes",
    "chapter-number": "chapter",
    "publisher": "publishers school institution university verlag",
    "publisher-place": "address location place city placepublished",
    "DOI": "itemdoi di doilink doiurl",
    "URL": "link articleurl",
    "ISBN": "isbns",
    "PMID": "pubmedid",
    "abstract": "abstractnote summary ab",
    "keyword": "keywords authorkeywords tags manualtags automatictags indexkeywords",
    "note": "notes extra",
    "annote": "annotation",
    "language": "lang langid",
    "status": "pubstate",
    "license": "rights copyright",
    "authority": "court issuingauthority legislativebody",
    "source": "librarycatalog",
    "page-first": "startpage firstpage pagestart beginpage bp",
    "page-last": "endpage lastpage pageend ep",
    "id": "key recordid entityid paperid refid citekey bibtexkey",
    "type": "itemtype entrytype documenttype publicationtype referencetype",
    "year": "publicationyear pubyear yearpublished yearofpublication py yr jahr año ano année annee",
    "month": "publicationmonth",
    "arxiv": "arxivid",
    "season": "season",
}
_TYPE_NAMES = {
    "article-journal": "article journalarticle journal jour ejour jfull review",
    "article-magazine": "magazinearticle mgzn",
    "article-newspaper": "newspaperarticle news",
    "article": "preprint",
    "paper-conference": "inproceedings conference conferencepaper proceedingspaper proceedingsarticle cpaper conf",
    "book": "proceedings collection mvbook mvcollection mvproceedings reference ebook edbook monograph",
    "chapter": "incollection inbook bookinbook booksection bookchapter chap echap",
    "thesis": "phdthesis mastersthesis dissertation thes",
    "report": "techreport technicalreport manual workingpaper rprt",
    "manuscript": "unpublished unpb manscpt",
    "pamphlet": "booklet pamp",
    "webpage": "online electronic www website elec web",
    "post-weblog": "blogpost blog",
    "post": "forumpost",
    "dataset": "data",
    "software": "computerprogram comp",
    "patent": "pat",
    "standard": "stand",
    "legal_case": "case jurisdiction",
    "legislation": "statute stat",
    "hearing": "hear",
    "entry-encyclopedia": "encyclopediaarticle inreference encyc",
    "entry-dictionary": "dictionaryentry dict",
    "personal_communication": "letter email pcomm",
    "motion_picture": "film movie video videorecording mpct",
    "song": "audio music audiorecording sound",
    "speech": "presentation slide",
    "graphic": "artwork art",
    "document": "misc gen generic",
}
_NOT_IN_NAME = lazy(r"\(s\)|[\W_]")


@lru_cache(maxsize=1 << 10)
def normalise_name(name: str) -> str:
    """Return a field's or type's name in lower case, with only its letters and digits."""
    return _NOT_IN_NAME.sub("", name.lower())


def _build_table(csl_names: frozenset[str], synonyms: dict[str, str]) -> dict[str, str]:
    """Map each normalised name, whether CSL's or a synonym, to CSL's spelling."""
    table = {normalise_name(key): key for key in (*csl_names, *synonyms)}
    return table | {name: key for key, names in synonyms.items() for name in names.split()}


_KEYS = _build_table(CSL_KEYS, _FIELD_NAMES)
_TYPES = _build_table(CSL_TYPES, _TYPE_NAMES)


@lru_cache(maxsize=1024)
def csl_key(field: str) -> str:
    """Return the key for a field's or column's name, or "". Only authors may be numbered, as in "Author 2"."""
    name = normalise_name(field)
    return _KEYS.get(name) or ("author" if name.rstrip("0123456789") == "author" else "")


@lru_cache(maxsize=256)
def csl_type(name: str) -> str:
    """Return the CSL type for another format's type, or "". Unlike in CSL, "article" means a journal article."""
    return _TYPES.get(normalise_name(name), "")
