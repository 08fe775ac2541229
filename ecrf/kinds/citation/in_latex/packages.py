"""The commands that LaTeX and its bibliography packages define, each reduced to the text that it prints."""

from functools import cache

from ecrf.kinds.citation.in_latex.macros import Macro, Macros, read_definitions
from ecrf.kinds.citation.in_latex.tokens import tokenise

DITTO = "———"

# The definitions that a file cannot change, because its own would hide a value or need all of TeX.
_FIXED = r"""
\def\newblock{ } \def\bibinfo#1#2{#2} \def\bibfield#1#2{#2} \def\natexlab#1{#1} \def\href@noop#1#2{#2}
\def\Eprint{\href} \def\doi#1{ doi:\url{#1}} \let\mydoi\doi \let\doiurl\doi \def\doibase{https://doi.org/}
\def\path{\url} \def\nolinkurl{\url} \def\Url{\url} \def\burl{\url} \def\urlprefix{ } \def\bysame{———}
\def\BibitemShut#1{.} \def\EndOfBibitem{.} \def\BIBforeignlanguage#1#2{#2} \def\selectlanguage#1{}
\def\MR#1{ MR#1} \let\mr\MR \def\showISBNx#1{ ISBN #1} \let\showISBNxiii\showISBNx \def\showISSN#1{ ISSN #1}
\def\showURL#1{#1} \def\showDOI#1{#1} \newcommand\showeprint[2][arXiv]{\ifblank{#1}{arXiv}{#1}:#2}
\newcommand\mn@doi[2][]{\ifblank{#1}{\doi{#2}}{\href{https://doi.org/#2}{#1}}}
\def\mn@eprint#1#2{\ifblank{#1}{arXiv}{#1}:#2} \def\bibAnnoteFile#1{} \def\bibAnnote#1#2{}
\def\BIBentryALTinterwordspacing{} \def\BIBentrySTDinterwordspacing{}
\def\cprime{′} \def\polhk{\k} \def\mciteBstWouldAddEndPuncttrue{} \def\mciteBstWouldAddEndPunctfalse{}
"""
_LATEX = r"""
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@firstofone#1{#1} \def\@empty{} \def\empty{}
\def\texorpdfstring#1#2{#1} \def\foreignlanguage#1#2{#2} \newcommand\raisebox[2]{#2} \def\hyperlink#1#2{#2}
\newcommand\makebox[2][]{#2} \newcommand\cite[2][]{} \let\citep\cite \let\citet\cite \let\citeasnoun\cite
\newcommand\rule[3][]{\hrulefill} \def\footnote#1{ #1} \def\newline{ } \def\break{ } \def\hfill{ } \def\hfil{ }
\def\thinspace{ } \def\enspace{ } \def\enskip{ } \def\lq{`} \def\rq{'} \def\ndash{--} \def\mdash{---}
\newcommand\item[1][]{} \newcommand\eprint[2][]{\url{#2}}
 \def\arxiv#1{arXiv:#1} \let\arXiv\arxiv \def\etal{et al.} \def\textcolor#1#2{#2}
\def\glqq{„} \def\grqq{“} \def\og{« } \def\fg{ »} \def\addcontentsline#1#2#3{} \def\BibTeX{BibTeX}
"""
_HARVARD = r"""
\def\harvardand{\&} \def\harvardyearleft{(} \def\harvardyearright{)} \def\harvardurl#1{ \url{#1}} \def\BIBand{and}
"""
_APACITE = r"""
\def\APACrefYear#1{(#1)} \def\APACrefYearMonthDay#1#2#3{(#1\ifblank{#2}{}{, #2}\ifblank{#3}{}{ #3})}
\def\APACmonth{\monthname} \def\APACrefatitle#1#2{#2} \def\APACrefbtitle#1#2{#2} \def\APACrefaetitle#1#2{[#2]}
\let\APACrefbetitle\APACrefaetitle \def\APACrefnote#1{(#1)} \def\PrintOrdinal#1{#1}
\def\APACjournalVolNumPages#1#2#3#4{#1\ifblank{#2}{}{, #2}\ifblank{#3}{}{(#3)}\ifblank{#4}{}{, #4}}
\def\APACaddressPublisher#1#2{#1\ifblank{#1}{}{\ifblank{#2}{}{: }}#2} \let\APACaddressInstitution\APACaddressPublisher
\def\APACaddressPublisherEqAuth#1#2{\APACaddressPublisher{#1}{Author}}
\let\APACaddressInstitutionEqAuth\APACaddressPublisherEqAuth \def\APACaddressSchool#1#2{#2\ifblank{#1}{}{, #1}}
\def\APACtypeAddressSchool#1#2#3{(#1\ifblank{#3}{}{, #3}\ifblank{#2}{}{, #2})}
\def\APACbVolEdTR#1#2{(#1\ifblank{#1}{}{\ifblank{#2}{}{; }}#2)} \def\BCBL#1{,} \def\BCBT#1{,} \def\BBA{\&}
\def\BOthers#1{et al.} \let\BOthersPeriod\BOthers \def\BIn{In} \def\BED{Ed.} \def\BEDS{Eds.} \def\BEd{ed.}
\def\BPG{p.} \def\BPGS{pp.} \def\BVOL{Vol.} \def\BVOLS{Vols.} \def\BNUM{No.} \def\BCHAP{chap.} \def\BTR{Tech. Rep.}
\def\BPhD{Doctoral dissertation} \def\BUPhD{Unpublished doctoral dissertation} \def\BMTh{Master's thesis}
\def\BUMTh{Unpublished master's thesis} \def\BPBI{. } \def\BHBI{.-} \def\BDBL{, \dots\ } \def\bibnodate{n.d.}
\def\BTRANS{Trans.} \def\BIP{in press} \def\BCnt#1{} \def\BCntND#1{} \def\BCntIP#1{} \def\BBOP{(} \def\BBCP{)}
"""
_BABELBIB = r"""
\def\btxifchangecase#1#2{#1} \def\btxauthorcolon{:} \def\btxandcomma#1{,} \def\btxurlfont{\url} \def\btxISBN{ISBN}
\def\btxISSN{ISSN} \def\btxprintmonthyear#1#2#3#4{\monthname{#2} #3} \def\btxeditionnumlong#1#2{#1 edition}
\def\btxeditionnumshort#1#2{#1 ed.} \def\ifbtxprintISBN#1{#1} \def\ifbtxprintISSN#1{#1}
"""
_JURABIB = r"""
\def\jbbibargs#1#2#3#4#5{#1: #4} \def\jbdoitem#1#2#3{}
\def\bibnf#1#2#3#4#5{#4 #1\ifblank{#2}{}{, #2}\ifblank{#5}{}{, #5}}
\def\bibenf#1#2#3#4#5{#2 #4 #1} \def\jbaensep{} \def\jbssedbd#1{}
\def\jbedition#1{#1}
\def\Bibbfsasep{/} \def\Bibbstasep{/} \def\Bibbtasep{/} \def\Bibetal{ et al.} \def\bibatsep{.} \def\bibJTsep{}
\def\ajtsep{,} \def\bibbdsep{,} \def\bpubaddr{:} \def\artyearformat#1{(#1)} \def\artnumberformat#1{, no. #1}
\def\jbPages#1{, #1} \def\incolledformat#1#2#3#4#5{In #1 (#2), #3} \def\editorname{ed.} \def\editorsname{eds.}
\def\editionname{edition} \def\phdthesisname{PhD thesis} \def\jburldef#1#2{\href{#2}{}} \def\jburluse#1{}
\def\jbisbn#1{, ISBN #1} \def\secondedname{2nd} \def\thirdedname{3rd}
"""
_BIBLATEX = r"""
\def\bibrangedash{--} \def\bibrangessep{, } \def\bibinitperiod{.} \def\bibinitdelim{ } \def\bibinithyphendelim{.-}
\def\bibnamedelima{ } \def\bibnamedelimb{ } \def\bibnamedelimi{ } \def\addspace{ } \def\addnbspace{ } \def\adddot{.}
\def\adddotspace{. } \def\addcomma{,} \def\addcolon{:} \def\addslash{/} \def\bibstring#1{#1} \def\autocap#1{#1}
"""
# The commands that print nothing, by the number of their arguments.
_SILENT = (
    "makeatletter makeatother begingroup endgroup leavevmode ignorespaces global long BibitemOpen endbibitem BBOQ BBCQ "
    "latintext smallskip medskip bigskip newpage clearpage pagebreak sloppy raggedright frenchspacing mdseries null "
    "selectfont nobreakdash LARGE huge Huge centering mathstrut strut eject vfill nopagebreak string noexpand balance",
    "@gobble urlstyle typeout message section subsection subsubsection chapter phantom vphantom hphantom input include "
    "AX APACinsertmetastar PrintBackRefs btxselectlanguage bibliographystyle nocite hyphenation pagestyle",
    "@gobbletwo authorindexentries setlength addtolength setcounter addtocounter setboolean markboth PackageWarning",
    "mciteSetBstMidEndSepPunct PackageError",
)
# The words that styles leave to a package, as in custom-bib's \bblin, and babelbib's \btxinlong{} or \Btxinshort{.}.
_WORDS = (
    "and=and|etal=et al.|in=in|of=of|editor=editor|editors=editors|ed=ed.|eds=eds.|edby=edited by|edition=edition|"
    "edn=edn.|volume=volume|vol=vol.|number=number|no=no.|page=page|pages=pages|p=p.|pp=pp.|chapter=chapter|chap=chap.|"
    "series=series|techrep=Technical Report|techreport=Technical Report|phdthesis=PhD thesis|mthesis=Master's thesis|"
    "mastthesis=Master's thesis|first=First|second=Second|third=Third|firsto=1st|secondo=2nd|thirdo=3rd|th=th"
)
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
# The journals that astronomy's and physics' classes name by a command, as the databases of those fields export them.
_JOURNALS = (
    "aj=AJ|apj=ApJ|apjl=ApJL|apjs=ApJS|aap=A\\&A|aaps=A\\&AS|aapr=A\\&A Rev.|araa=ARA\\&A|apss=Ap\\&SS|mnras=MNRAS|"
    "pasp=PASP|pasj=PASJ|pasa=PASA|baas=BAAS|nat=Nature|icarus=Icarus|jcap=JCAP|ssr=Space Sci. Rev.|solphys=Sol. Phys.|"
    "physrep=Phys. Rep.|procspie=Proc. SPIE|planss=Planet. Space Sci.|grl=Geophys. Res. Lett.|jgr=J. Geophys. Res.|"
    "jcp=J. Chem. Phys.|ao=Appl. Opt.|pra=Phys. Rev. A|prb=Phys. Rev. B|prc=Phys. Rev. C|prd=Phys. Rev. D|"
    "pre=Phys. Rev. E|prl=Phys. Rev. Lett.|rmp=Rev. Mod. Phys.|actaa=Acta Astron.|na=New Astron.|nar=New Astron. Rev."
)


@cache
def load_packages() -> tuple[dict[str, Macro], frozenset[str]]:
    """Return the macros by name, and the names that a file cannot redefine."""
    macros = Macros()
    read_definitions(_FIXED, macros)
    fixed = frozenset(macros)
    read_definitions(_LATEX + _HARVARD + _APACITE + _BABELBIB + _JURABIB + _BIBLATEX, macros)
    macros |= {name: Macro((), ("",) * count) for count, names in enumerate(_SILENT) for name in names.split()}
    macros |= {"bgroup": Macro(("{",)), "egroup": Macro(("}",))}
    macros |= {name: Macro(tuple(tokenise(text))) for name, text in _split_pairs(_JOURNALS)}
    for name, word in [*_split_pairs(_WORDS), *((month[:3].lower(), month) for month in MONTHS)]:
        macros[f"bbl{name}"] = Macro((word,))
        macros.setdefault(f"{name}name", Macro((word,)))
        for form in (name, f"{name}long", f"{name}short", f"mon{name}long", f"mon{name}short"):
            macros[f"btx{form}"], macros[f"Btx{form}"] = Macro((word,), ("",)), Macro((word.capitalize(),), ("",))
    return dict(macros), fixed


def _split_pairs(table: str) -> list[tuple[str, str]]:
    return [(name, text) for name, _, text in (pair.partition("=") for pair in table.split("|"))]
