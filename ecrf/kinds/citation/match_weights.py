"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""

PRIOR = (-4.11, -3.34)
LEVELS = {
    "title": {
        "same": (4.41, 4.23),
        "misspelt": (3.41, 3.23),
        "short": (1.96, 2.16),
        "one word": (1.01, 2.00),
        "generic": (-1.69, -1.94),
        "doubtful": (3.75, 3.69),
        "subtitle": (3.03, 3.77),
        "cut": (3.08, 3.88),
        "headed": (1.30, -0.12),
        "slight": (1.48, 2.15),
        "inserted": (-1.59, -0.73),
        "lookalike": (-0.35, -0.59),
        "part": (-2.79, -3.03),
        "rephrased": (-3.15, -0.59),
        "reworded": (-2.73, -1.87),
        "different": (-6.28, -6.37),
    },
    "author": {
        "same": (1.39, 1.14),
        "same one": (1.10, 0.97),
        "fewer": (0.64, 0.98),
        "most": (0.14, 0.48),
        "among": (-2.68, -1.86),
        "some": (-2.36, -1.41),
        "namesake": (-1.06, -1.57),
        "different": (-5.87, -5.38),
    },
    "issued": {
        "same": (1.60, 1.73),
        "adjacent": (-2.19, -1.84),
        "different": (-4.29, -3.44),
    },
    "container-title": {
        "same": (1.95, 1.03),
        "acronym": (1.95, 1.03),
        "within": (1.42, 0.51),
        "overlap": (0.82, -0.09),
        "namesake": (-1.34, -1.04),
        "unclear": (0.07, -0.84),
        "different": (-4.24, -3.91),
        "other sort": (-4.91, -4.76),
    },
    "volume": {
        "same": (-0.12, 0.79),
        "different": (-3.61, -1.70),
    },
    "issue": {
        "same": (1.49, 0.77),
        "unclear": (-0.00, 0.00),
        "different": (-5.32, -3.39),
    },
    "page": {
        "same": (4.80, 6.05),
        "start": (3.20, 3.53),
        "front": (2.42, 2.21),
        "overlap": (-1.04, -0.36),
        "unpaged": (-0.23, 0.21),
        "different": (-4.45, -2.56),
    },
    "DOI": {
        "same": (7.13, 7.64),
        "other issuer": (-1.94, -2.27),
        "different": (-7.30, -7.37),
    },
    "edition": {
        "later": (-2.59, -2.86),
    },
    "number": {
        "same": (0.75, 1.22),
    },
    "editor": {
        "same": (0.88, 0.94),
        "same one": (0.76, 1.04),
        "fewer": (0.50, 0.54),
        "most": (0.38, 0.39),
        "among": (0.00, 0.00),
        "some": (-0.25, -0.24),
        "namesake": (-0.50, -0.50),
        "different": (-1.75, -1.65),
    },
    "publisher": {
        "same": (0.48, 0.83),
        "within": (0.20, 0.37),
        "overlap": (0.00, 0.02),
        "different": (-1.00, -0.62),
    },
    "publisher-place": {
        "same": (1.00, 1.09),
        "similar": (0.62, 0.64),
        "within": (0.12, 0.15),
        "different": (-0.75, -0.36),
    },
    "collection-title": {
        "same": (0.39, 0.39),
    },
    "type": {
        "same": (0.14, -0.24),
        "venue": (-1.25, -0.98),
        "different": (-2.45, -2.50),
        "thesis": (-3.00, -3.00),
    },
}
