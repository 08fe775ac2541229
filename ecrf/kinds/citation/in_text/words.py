"""Word lists from which the line model's features are computed. The search for references in PDFs uses some too."""


def _split_phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


# The whole heading of a reference list; in lower case.
LIST_HEADINGS = _split_phrases("""
    references, reference, reference list, list of references, references cited, cited references, bibliography,
    works cited, work cited, works consulted, literature, literature cited, cited literature, sources, citations,
    references and notes, notes and references, selected bibliography, select bibliography, further reading,
    reading list, publications, selected publications, list of publications, endnotes,
    literatur, literaturverzeichnis, quellen, quellenverzeichnis, bibliographie, bibliografie, einzelnachweise,
    références, références bibliographiques, ouvrages cités, referencias, referencias bibliográficas, bibliografía,
    obras citadas, literatura citada, referências, referências bibliográficas, bibliografia, riferimenti,
    riferimenti bibliografici, literatuur, literatuurlijst, referenties, bronnen, referenser, referencer, referanser,
    litteratur, källor, lähteet, kirjallisuus, literatura, piśmiennictwo, irodalom, irodalomjegyzék, kaynakça,
    kaynaklar, daftar pustaka, tài liệu tham khảo, литература, список литературы, библиография, источники,
    список использованных источников, библиографический список, література, список літератури, βιβλιογραφία,
    αναφορές, 参考文献, 參考文獻, 引用文献, 文献, 참고문헌, 참고 문헌,
    المراجع, المصادر, منابع, מקורות, ביבליוגרפיה, संदर्भ,
    เอกสารอ้างอิง, บรรณานุกรม
""")

# The first word of a heading over another part of a paper.
SECTION_WORDS = _split_phrases("""
    appendix, appendices, annex, acknowledgments, acknowledgements, acknowledgment, acknowledgement, conclusion,
    conclusions, concluding, discussion, summary, abstract, introduction, results, methods, funding, supplementary,
    supplemental, supporting, figure, figures, fig, table, tables, author, authors, about, biography, biographies,
    conflict, conflicts, competing, declaration, declarations, disclosure, ethics, limitations, proof, proofs, index,
    glossary, anhang, danksagung, fazit, zusammenfassung, annexe, annexes, remerciements, anexo, anexos, apéndice,
    agradecimientos, conclusiones, agradecimentos, appendice, bijlage, приложение, заключение, 附录, 致谢, 付録, 謝辞
""")

# A word of a heading that divides a list.
DIVISION_WORDS = _split_phrases("""
    books, book, articles, papers, journals, journal, chapters, chapter, sources, reports, theses, dissertations,
    websites, resources, publications, preprints, patents, talks, presentations, proceedings, conferences, monographs,
    manuscripts, works, reading, readings, references, bibliography, literature, legislation, cases, documents, week,
    part, other, others, miscellaneous, datasets, software, notes, links, bücher, aufsätze, internetquellen,
    primärliteratur, sekundärliteratur, ouvrages, livres, libros, artículos, fuentes, fonti, studi, livros, artigos
""")

# Common in sentences and rare in titles, in the letter case given.
PROSE_WORDS = _split_phrases("""
    I, We, we, our, Our, my, me, you, your, us, This, this, These, these, that, which, It, it, is, are, was, were, be,
    been, has, have, had, will, would, can, could, may, should, not, also, than, then, there, There, they, their, but,
    However, Here, here, if, If, when, where, all, each, both, so, only, very, thank, thanks, Thanks, please, Please,
    shown, shows, used, below, above, because, wir, Wir, ist, sind, wird, werden, wurde, wurden, nicht, dass, diese,
    Diese, nous, Nous, est, sont, ont, été, cette, Cette, que, qui, pas, es, son, se, este, Este, fue, sono, che, è,
    foi, são, não, мы, Мы, что, это, не, был, были
""")

# The links that publishers' pages put under each reference; in lower case.
LINK_LABELS = _split_phrases("""
    article, book, chapter, google, scholar, google books, pubmed, pubmed central, pmc, cas, ads, math, mathscinet,
    crossref, cross ref, medline, isi, web of science, scopus, view, view in, view at, view record in, pdf, full text,
    free, abstract, link, cited here, digital library, worldcat, openurl, publisher, publisher site, search in, go to,
    reference, citation, download
""")

# Words of running heads and feet, and of the authors' addresses under a list; in lower case.
MARGIN_WORDS = _split_phrases("""
    page, seite, published, preprint, submitted, manuscript, accepted, received, downloaded, copyright, ©, rights,
    licensed, authorized, review, draft, email, e-mail, address, department, correspondence, issn, |
""")
