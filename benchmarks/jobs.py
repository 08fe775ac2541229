"""The list of all jobs, in the order in which they run.

A job is a function that takes a `Setting` and yields `Table`s. It asks for its files with `setting.need` and for its
peer with `setting.has_peer`. The report merges tables that have the same title. To add a job, list it here and name it
in docs/benchmarks.md.
"""

from benchmarks.suite.running import Job

_PARTS = {
    "speed": {
        "training": ("speed.chains:time_training", "training from dicts, in four settings, beside python-crfsuite"),
        "tagging": ("speed.chains:time_tagging", "labels and marginals from dicts, beside CRFsuite's two wrappers"),
        "crfsuite": (
            "speed.crfsuite:time_models",
            "the models of usaddress and probablepeople, beside python-crfsuite",
        ),
        "kernels": ("speed.kernels:time_kernels", "whether memory or arithmetic limits each kernel"),
        "citations": ("speed.citations:time_parsing", "the whole `extract citation` command, beside python-crfsuite"),
        "cores": ("speed.cores:time_two_cores", "training and extraction on two cores, beside one"),
        "integration": (
            "speed.integration:time_integration",
            "`db import` and `dedupe` with -j and Dask, beside one core; the writer's share",
        ),
        "rates": (
            "speed.cores:measure_rates",
            "the rates of a worker, of the caller and of saving; the cost of a pickle",
        ),
        "cluster": (
            "speed.cores:measure_cluster",
            "the rates of the caller and the scheduler, with Dask on the loopback",
        ),
        "load": ("speed.load:measure_load", "32 clients at once, with damaged PDFs and killed workers"),
        "service": ("speed.service:time_service", "citations over HTTP, beside an empty request and the library"),
        "browsing": ("speed.browsing:time_browsing", "the Library view in Chromium, with DBLP (needs data)"),
        "reviewing": ("speed.reviewing:time_reviewing", "the Duplicates view in Chromium, with DBLP (needs data)"),
        "editor": ("speed.editor:time_editor", "correcting a list of 2,000 references in Chromium"),
        "start": ("speed.citations:time_cold_start", "one citation from a cold start, above `import numpy`"),
        "sum-product": ("speed.graphs:time_sum_product", "a factor graph, beside NumPy and PGMax"),
        "lookup": ("speed.lookup:time_title_lookup", "looking up misspelt titles, beside tantivy"),
        "index": ("speed.lookup:time_index", "building, opening, searching and adding to the text index"),
        "counts": ("speed.lookup:time_counts", "adding and looking up the counts of hashed keys"),
        "matching": ("speed.matching:time_comparisons", "comparing two records, beside rapidfuzz (needs data)"),
        "lookalikes": ("speed.lookalikes:time_lookalikes", "importing titles that differ in one word, beside DBLP's"),
        "dedupe": ("speed.dedupe:time_dedupe", "`dedupe` on three searches, beside bib-dedupe (needs data)"),
        "database": ("speed.citations:time_with_dblp", "parsing with all of DBLP attached (needs data)"),
        "storing": ("speed.storing:time_beside_baseline", "`db import` and `--save`, beside the `--baseline` program"),
        "headers": ("speed.documents:time_headers", "a PDF's header, beside pdftitle"),
        "pdf": ("speed.documents:time_references", "a PDF's references, above PDFium's plain text"),
        "homepages": ("speed.documents:time_homepages", "a homepage's record, beside trafilatura"),
        "mining": ("speed.documents:time_mining", "mining a product's pages, above lxml's parse"),
        "catalogue": ("speed.catalogue:time_catalogue", "a catalogue of shops' pages, above extruct's reading of them"),
    },
    "growth": {
        "training": ("speed.growth:measure_training", "a CRF, by sentences"),
        "citations": ("speed.growth:measure_citations", "`extract citation`, by references"),
        "import": ("speed.growth:measure_import", "`db import`, by records"),
        "millions": ("speed.storing:measure_large_import", "`db import` of 3 million records (runs only if named)"),
        "pdf": ("speed.growth:measure_pdf", "one PDF, by pages and references"),
        "publications": ("speed.growth:measure_publications", "one homepage, by publications"),
        "mining": ("speed.growth:measure_mining", "`mine`, by pages"),
        "catalogue": ("speed.growth:measure_catalogue", "`catalogue`, by pages"),
    },
    "accuracy": {
        "citations": ("accuracy.citations:score_citations", "the fields of citations, by corpus"),
        "database": ("accuracy.citations:score_with_dblp", "the same, with all of DBLP attached"),
        "lists": ("accuracy.citations:score_lists", "the fields of tagged reference lists and footnotes, by set"),
        "own-parses": ("accuracy.evidence:score_own_parses", "Cora's citations, with a database of their own parses"),
        "coverage": (
            "accuracy.evidence:score_by_coverage",
            "wrong citations, by the share of cited works in a library",
        ),
        "works": ("accuracy.works:score_works", "where each work starts and ends in an item, a paragraph or a note"),
        "bbl": ("accuracy.latex:score_bbl", "the references of .bbl files, beside their printed text (needs TeX)"),
        "pdf": ("accuracy.references:score_references", "the references of whole PDFs"),
        "manuscripts": ("accuracy.manuscripts:score_lists", "lists in .docx, .odt and .rtf, beside their plain text"),
        "title-pages": ("accuracy.manuscripts:score_headers", "the headers of .docx, .odt and .rtf files"),
        "headers": ("accuracy.headers:score_headers", "first pages, with each type of feature"),
        "layouts": ("accuracy.headers:cross_validate_layouts", "first pages, in two folds by layout"),
        "articles": ("accuracy.articles:score_articles", "the journal, year, volume, pages and DOI of whole articles"),
        "mastheads": ("accuracy.articles:score_unseen_layouts", "the same, with each training layout left out"),
        "homepages": ("accuracy.homepages:score_homepages", "the values of homepages"),
        "offers": (
            "accuracy.offers:score_unseen_shops",
            "the offers of shop pages, with each shop left out of the fit",
        ),
        "publications": ("accuracy.publications:score_publications", "the titles of publication lists"),
        "kinds": ("accuracy.kinds:score_custom_kind", "a TOML kind learnt from 50 strings, beside python-crfsuite"),
        "linking": ("accuracy.linking:score_linking", "which mentions are one work"),
        "searches": ("accuracy.searches:score_searches", "the duplicates of three literature searches"),
        "pairs": ("accuracy.pairs:score_pairs", "the calibration and the candidates of the model for pairs of papers"),
        "left-out": ("accuracy.pairs:score_left_out", "that model, refitted without the source that measures it"),
        "order": ("accuracy.order:measure_order", "how far Cora's objects depend on the order of their mentions"),
        "distinct": (
            "accuracy.linking:count_wrong_merges",
            "wrong merges among DBLP's records, and noisy copies of them",
        ),
        "alignment": ("accuracy.alignment:score_alignment", "features lined up across products"),
        "grouping": ("accuracy.grouping:score_grouping", "which pages of shops are of one product"),
        "mining": ("accuracy.products:accuracy", "tuples, important features and alignment"),
        "importance": ("accuracy.importance:score_unseen_kinds", "important features of kinds that no fit has seen"),
    },
    "papers": {
        "cora": (
            "papers.cora:run_without_dblp",
            "first paper: Table 2, Figures 8 and 10, and ablations of the elements",
        ),
        "cora-dblp": ("papers.cora:run_with_dblp", "first paper: Table 5, Figure 9, and ablations of the evidence"),
        "headers": ("papers.headers:run_table_3", "first paper: Table 3"),
        "like-looks": ("papers.headers:ablate_like_looks", "first paper: headers without the features of like looks"),
        "homepages": ("papers.homepages:run_table_4", "first paper: Table 4"),
        "mining": ("papers.mining:tables", "second paper: Tables 4 and 5"),
        "mining-ablations": ("papers.mining:ablations", "second paper: each departure undone"),
        "mining-crawl": ("papers.mining_crawl:ablations", "second paper: what a crawl and a catalogue add"),
        "mining-refits": ("papers.mining:refits", "second paper: weights fitted on other shops, and by its Figure 4"),
    },
}
_LONG = ("growth.millions",)
JOBS = [
    Job(f"{part}.{name}", f"benchmarks.{function}", summary, f"{part}.{name}" in _LONG)
    for part, jobs in _PARTS.items()
    for name, (function, summary) in jobs.items()
]
