"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""

PRIOR = (-3.96, -3.29)
LEVELS = {
    "title": {
        "same": (4.36, 4.20),
        "misspelt": (3.36, 3.20),
        "short": (1.92, 2.16),
        "one word": (1.02, 2.00),
        "generic": (-1.65, -1.90),
        "doubtful": (3.72, 3.68),
        "subtitle": (2.99, 3.75),
        "cut": (3.05, 3.85),
        "headed": (1.26, -0.13),
        "slight": (1.47, 2.14),
        "inserted": (-1.54, -0.69),
        "lookalike": (-0.35, -0.59),
        "part": (-2.93, -3.38),
        "rephrased": (-3.14, -0.63),
        "reworded": (-2.51, -1.97),
        "different": (-6.21, -6.35),
    },
    "author": {
        "same": (1.31, 1.14),
        "same one": (1.04, 0.96),
        "fewer": (0.58, 0.98),
        "most": (0.08, 0.48),
        "among": (-2.74, -1.86),
        "some": (-2.40, -1.38),
        "namesake": (-1.09, -1.56),
        "different": (-5.81, -5.34),
    },
    "issued": {
        "same": (1.59, 1.70),
        "adjacent": (-2.20, -1.81),
        "different": (-4.29, -3.43),
    },
    "container-title": {
        "same": (1.94, 1.01),
        "acronym": (1.94, 1.01),
        "within": (1.42, 0.49),
        "overlap": (0.82, -0.11),
        "namesake": (-1.32, -1.02),
        "unclear": (0.07, -0.86),
        "different": (-4.24, -3.94),
        "other sort": (-4.92, -4.74),
    },
    "volume": {
        "same": (-0.19, 0.61),
        "different": (-3.51, -1.68),
    },
    "issue": {
        "same": (0.95, 0.43),
        "unclear": (-0.00, 0.00),
        "different": (-5.31, -3.32),
    },
    "page": {
        "same": (4.83, 6.07),
        "start": (3.24, 3.57),
        "front": (2.42, 2.28),
        "overlap": (-1.02, 0.10),
        "unpaged": (-0.27, 0.06),
        "different": (-4.34, -2.53),
    },
    "DOI": {
        "same": (7.14, 7.65),
        "other issuer": (-1.93, -2.25),
        "different": (-7.30, -7.33),
    },
    "edition": {
        "later": (-2.56, -2.83),
    },
    "number": {
        "same": (0.75, 1.21),
    },
    "editor": {
        "same": (0.88, 0.93),
        "same one": (0.76, 1.11),
        "fewer": (0.50, 0.54),
        "most": (0.38, 0.39),
        "among": (0.00, 0.00),
        "some": (-0.25, -0.24),
        "namesake": (-0.50, -0.50),
        "different": (-1.75, -1.64),
    },
    "publisher": {
        "same": (0.49, 0.93),
        "within": (0.20, 0.38),
        "overlap": (0.00, 0.02),
        "different": (-1.00, -0.61),
    },
    "publisher-place": {
        "same": (1.00, 1.13),
        "similar": (0.62, 0.65),
        "within": (0.12, 0.15),
        "different": (-0.75, -0.28),
    },
    "collection-title": {
        "same": (0.39, 0.39),
    },
    "type": {
        "same": (0.06, -0.24),
        "venue": (-1.25, -0.98),
        "different": (-2.45, -2.50),
        "thesis": (-3.00, -3.00),
    },
}
