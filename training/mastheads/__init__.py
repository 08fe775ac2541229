"""The recipe of the masthead tagger, which finds where a paper says that it was published."""
