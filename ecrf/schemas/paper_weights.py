"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""

PRIOR = (-4.11, -3.36)
LEVELS = {
    "title": {
        "same": (4.41, 4.27),
        "misspelt": (3.41, 3.27),
        "short": (1.96, 2.18),
        "one word": (1.01, 2.02),
        "generic": (-1.69, -1.93),
        "doubtful": (3.75, 3.72),
        "subtitle": (3.03, 3.81),
        "cut": (3.08, 3.92),
        "headed": (1.30, -0.09),
        "slight": (1.48, 2.16),
        "inserted": (-1.59, -1.01),
        "lookalike": (-0.35, -0.59),
        "part": (-2.79, -3.04),
        "rephrased": (-3.15, -0.58),
        "reworded": (-2.73, -1.93),
        "different": (-6.28, -6.39),
    },
    "author": {
        "same": (1.39, 1.13),
        "same one": (1.10, 0.98),
        "fewer": (0.64, 0.99),
        "most": (0.14, 0.49),
        "among": (-2.68, -1.88),
        "some": (-2.36, -1.44),
        "namesake": (-1.06, -1.58),
        "different": (-5.87, -5.41),
    },
    "issued": {
        "same": (1.60, 1.75),
        "adjacent": (-2.19, -1.85),
        "different": (-4.29, -3.46),
    },
    "container-title": {
        "same": (1.95, 1.04),
        "acronym": (1.95, 1.04),
        "within": (1.42, 0.51),
        "overlap": (0.82, -0.09),
        "namesake": (-1.34, -1.04),
        "unclear": (0.07, -0.84),
        "different": (-4.24, -3.93),
        "other sort": (-4.91, -4.76),
    },
    "volume": {
        "same": (-0.12, 0.80),
        "different": (-3.61, -1.72),
    },
    "issue": {
        "same": (1.49, 0.82),
        "unclear": (-0.00, 0.00),
        "different": (-5.32, -3.41),
    },
    "page": {
        "same": (4.80, 6.29),
        "start": (3.20, 3.55),
        "front": (2.42, 2.21),
        "overlap": (-1.04, -0.36),
        "unpaged": (-0.23, 0.21),
        "different": (-4.45, -2.73),
    },
    "DOI": {
        "same": (7.13, 7.69),
        "other issuer": (-1.94, -2.29),
        "different": (-7.30, -7.38),
    },
    "edition": {
        "later": (-2.59, -2.86),
    },
    "number": {
        "same": (0.75, 1.22),
    },
    "editor": {
        "same": (0.88, 0.94),
        "same one": (0.76, 1.01),
        "fewer": (0.50, 0.54),
        "most": (0.38, 0.39),
        "among": (0.00, 0.00),
        "some": (-0.25, -0.24),
        "namesake": (-0.50, -0.50),
        "different": (-1.75, -1.65),
    },
    "publisher": {
        "same": (0.48, 0.82),
        "within": (0.20, 0.36),
        "overlap": (0.00, 0.01),
        "different": (-1.00, -0.62),
    },
    "publisher-place": {
        "same": (1.00, 1.07),
        "similar": (0.62, 0.64),
        "within": (0.12, 0.14),
        "different": (-0.75, -0.37),
    },
    "collection-title": {
        "same": (0.39, 0.39),
    },
    "type": {
        "same": (0.14, -0.26),
        "venue": (-1.25, -0.97),
        "different": (-2.45, -2.50),
        "thesis": (-3.00, -3.00),
    },
}
