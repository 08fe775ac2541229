"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""

PRIOR = (-4.01, -3.40)
LEVELS = {
    "title": {
        "same": (4.40, 4.34),
        "misspelt": (3.40, 3.34),
        "short": (1.96, 2.29),
        "one word": (1.05, 2.09),
        "generic": (-1.61, -1.77),
        "doubtful": (3.75, 3.80),
        "subtitle": (3.03, 3.88),
        "cut": (3.09, 3.99),
        "headed": (1.28, -0.03),
        "slight": (1.51, 2.27),
        "inserted": (-1.50, -0.55),
        "lookalike": (-0.34, -0.57),
        "part": (-2.89, -3.25),
        "reworded": (-2.42, -1.65),
        "different": (-6.19, -6.28),
    },
    "author": {
        "same": (1.32, 1.10),
        "same one": (1.05, 0.94),
        "fewer": (0.60, 0.98),
        "most": (0.10, 0.48),
        "among": (-2.74, -1.88),
        "some": (-2.40, -1.40),
        "namesake": (-1.09, -1.57),
        "different": (-5.81, -5.35),
    },
    "issued": {
        "same": (1.59, 1.68),
        "adjacent": (-2.19, -1.82),
        "different": (-4.28, -3.44),
    },
    "container-title": {
        "same": (1.95, 1.03),
        "acronym": (1.95, 1.03),
        "within": (1.42, 0.50),
        "overlap": (0.82, -0.10),
        "namesake": (-1.32, -1.01),
        "unclear": (0.07, -0.85),
        "different": (-4.24, -3.92),
        "other sort": (-4.92, -4.74),
    },
    "volume": {
        "same": (-0.17, 0.59),
        "different": (-3.50, -1.69),
    },
    "issue": {
        "same": (0.90, 0.41),
        "unclear": (-0.00, 0.00),
        "different": (-5.31, -3.32),
    },
    "page": {
        "same": (4.82, 6.04),
        "start": (3.24, 3.61),
        "front": (2.42, 2.31),
        "overlap": (-1.01, 0.06),
        "unpaged": (-0.29, 0.03),
        "different": (-4.34, -2.53),
    },
    "DOI": {
        "same": (7.14, 7.67),
        "other issuer": (-1.93, -2.25),
        "different": (-7.30, -7.32),
    },
    "edition": {
        "later": (-2.56, -2.83),
    },
    "number": {
        "same": (0.75, 1.22),
    },
    "editor": {
        "same": (0.88, 0.96),
        "same one": (0.76, 1.10),
        "fewer": (0.50, 0.55),
        "most": (0.38, 0.40),
        "among": (0.00, 0.00),
        "some": (-0.25, -0.24),
        "namesake": (-0.50, -0.50),
        "different": (-1.75, -1.64),
    },
    "publisher": {
        "same": (0.49, 0.95),
        "within": (0.20, 0.38),
        "overlap": (0.00, 0.02),
        "different": (-1.00, -0.59),
    },
    "publisher-place": {
        "same": (1.00, 1.14),
        "similar": (0.62, 0.65),
        "within": (0.12, 0.15),
        "different": (-0.75, -0.26),
    },
    "collection-title": {
        "same": (0.39, 0.38),
    },
    "type": {
        "same": (0.05, -0.23),
        "venue": (-1.25, -0.97),
        "different": (-2.45, -2.50),
        "thesis": (-3.00, -3.00),
    },
}
