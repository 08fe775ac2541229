"""Log-odds that two papers are one: for two imported records, and for a pair with a parsed one.

Written by `python -m training.matching DATA`. A level that is not listed has its matcher's default weight.
"""

PRIOR = (-2.40, -2.92)
LEVELS = {
    "title": {
        "same": (3.74, 3.62),
        "misspelt": (3.89, 3.65),
        "short": (1.36, 0.93),
        "generic": (-0.02, -0.30),
        "doubtful": (2.76, 2.74),
        "subtitle": (2.39, 2.47),
        "cut": (3.17, 3.84),
        "headed": (0.53, 0.36),
        "slight": (1.43, 1.67),
        "inserted": (-1.47, -1.79),
        "part": (-3.73, -3.39),
        "reworded": (-2.90, -2.31),
        "different": (-5.46, -7.35),
    },
    "author": {
        "same": (1.38, 1.66),
        "same one": (1.04, 1.22),
        "fewer": (0.03, 0.77),
        "most": (0.55, 1.71),
        "some": (-2.22, -0.79),
        "namesake": (-1.29, -1.57),
        "different": (-3.44, -3.00),
    },
    "issued": {
        "same": (1.23, 1.50),
        "adjacent": (-2.61, -1.55),
        "different": (-5.15, -3.96),
    },
    "container-title": {
        "same": (0.39, 0.58),
        "acronym": (1.11, 1.12),
        "within": (0.61, 0.15),
        "overlap": (-0.52, 1.02),
        "unclear": (0.10, -1.24),
        "different": (-3.17, -3.00),
        "other sort": (-4.59, -4.61),
    },
    "volume": {
        "same": (-0.01, 0.28),
        "different": (-3.09, -1.79),
    },
    "issue": {
        "same": (0.57, 0.54),
        "unclear": (-0.02, -0.01),
        "different": (-4.11, -3.51),
    },
    "page": {
        "same": (2.02, 4.91),
        "start": (1.97, 3.40),
        "front": (1.50, 1.93),
        "overlap": (-2.31, -2.14),
        "unpaged": (-0.51, -0.62),
        "different": (-4.18, -2.48),
    },
    "DOI": {
        "same": (6.83, 7.04),
        "different": (-8.00, -8.00),
    },
    "edition": {
        "later": (-3.51, -3.39),
    },
    "number": {
        "same": (0.75, 0.82),
    },
    "editor": {
        "same": (0.88, 1.33),
        "same one": (0.96, 1.93),
        "fewer": (0.50, 1.23),
        "most": (0.38, 0.54),
        "some": (-0.25, -0.08),
        "namesake": (-0.50, -0.49),
        "different": (-1.75, -0.78),
    },
    "publisher": {
        "same": (1.49, 2.22),
        "within": (0.03, 1.17),
        "overlap": (0.00, 0.27),
        "unclear": (-0.25, 0.60),
        "different": (-1.03, 0.56),
    },
    "publisher-place": {
        "same": (1.00, 2.06),
        "similar": (0.62, 0.69),
        "within": (0.12, 0.36),
        "different": (-0.75, 1.46),
    },
    "collection-title": {
        "same": (0.28, 0.41),
    },
    "type": {
        "same": (0.03, -0.05),
        "venue": (-2.52, -1.38),
        "different": (-1.82, -1.85),
    },
}
