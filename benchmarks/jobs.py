"""Every job, in the order in which they run."""

from benchmarks.suite.running import Job

_PARTS = {
    "speed": {
        "training": ("speed.chains:training", "training from dicts, in four settings, beside python-crfsuite"),
        "tagging": ("speed.chains:tagging", "labels and marginals from dicts, beside CRFsuite's two wrappers"),
        "kernels": ("speed.kernels:what_limits", "whether memory or arithmetic limits each kernel"),
        "citations": ("speed.citations:parsing", "the whole `extract citation` command, beside python-crfsuite"),
        "cores": ("speed.cores:two_cores", "training and extraction on two cores, beside one"),
        "rates": ("speed.cores:rates", "the rates of a worker, of the caller and of saving; the cost of a pickle"),
        "cluster": ("speed.cores:cluster", "the rates of the caller and the scheduler, with Dask on the loopback"),
        "start": ("speed.citations:start", "one citation from a cold start, above `import numpy`"),
        "sum-product": ("speed.graphs:sum_product", "a factor graph, beside NumPy and PGMax"),
        "lookup": ("speed.lookup:titles", "looking up misspelt titles, beside tantivy"),
        "index": ("speed.lookup:references", "building, opening, searching and adding to the text index"),
        "counts": ("speed.lookup:counts", "adding and looking up the counts of hashed keys"),
        "matching": ("speed.matching:comparisons", "comparing two records, beside rapidfuzz (needs data)"),
        "database": ("speed.citations:with_database", "parsing with all of DBLP attached (needs data)"),
        "headers": ("speed.documents:first_pages", "a PDF's header, beside pdftitle"),
        "pdf": ("speed.documents:whole_papers", "a PDF's references, above PDFium's plain text"),
        "homepages": ("speed.documents:homepage", "a homepage's record, beside trafilatura"),
        "mining": ("speed.documents:mining", "mining a product's pages, above lxml's parse"),
    },
    "growth": {
        "training": ("speed.growth:training", "a CRF, by sentences"),
        "citations": ("speed.growth:citations", "`extract citation`, by references"),
        "import": ("speed.growth:importing", "`db import`, by records"),
        "pdf": ("speed.growth:pdf", "one PDF, by pages and references"),
        "publications": ("speed.growth:publications", "one homepage, by publications"),
        "mining": ("speed.growth:mining", "`mine`, by pages"),
    },
    "accuracy": {
        "citations": ("accuracy.citations:accuracy", "the fields of citations, by corpus"),
        "database": ("accuracy.citations:with_database", "the same, with all of DBLP attached"),
        "pdf": ("accuracy.references:accuracy", "the references of whole PDFs"),
        "headers": ("accuracy.headers:accuracy", "first pages, with each sort of feature"),
        "layouts": ("accuracy.headers:layouts", "first pages, in two folds by layout"),
        "homepages": ("accuracy.homepages:accuracy", "the values of homepages"),
        "publications": ("accuracy.publications:accuracy", "the titles of publication lists"),
        "kinds": ("accuracy.kinds:accuracy", "a TOML kind learnt from 50 strings, beside python-crfsuite"),
        "linking": ("accuracy.linking:accuracy", "which mentions are one work"),
        "distinct": ("accuracy.linking:distinct", "wrong merges among DBLP's records, and noisy copies of them"),
        "mining": ("accuracy.products:accuracy", "tuples, important features and alignment"),
    },
    "papers": {
        "cora": ("papers.cora:alone", "first paper: Table 2, Figures 8 and 10, and ablations of the elements"),
        "cora-dblp": ("papers.cora:with_dblp", "first paper: Table 5, Figure 9, and ablations of the evidence"),
        "headers": ("papers.headers:table_3", "first paper: Table 3"),
        "like-looks": ("papers.headers:like_looks", "first paper: headers without the features of like looks"),
        "homepages": ("papers.homepages:table_4", "first paper: Table 4"),
        "mining": ("papers.mining:tables", "second paper: Tables 4 and 5"),
        "mining-ablations": ("papers.mining:ablations", "second paper: each departure undone"),
        "mining-refits": ("papers.mining:refits", "second paper: weights fitted on other shops, and by its Figure 4"),
    },
}
JOBS = [
    Job(f"{part}.{name}", f"benchmarks.{function}", summary)
    for part, jobs in _PARTS.items()
    for name, (function, summary) in jobs.items()
]
