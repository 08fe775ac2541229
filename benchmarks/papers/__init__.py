"""Jobs that repeat the two papers' experiments, with an ablation row for each departure from their methods.

The first paper is on extraction (cora.py, headers.py, homepages.py) and the second on mining (mining.py). printed.py
holds the papers' own figures, and baselines.py the first paper's baselines and measures.
"""
