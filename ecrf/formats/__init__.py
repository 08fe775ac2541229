"""Writers of results and records, and readers of labelled corpora."""
