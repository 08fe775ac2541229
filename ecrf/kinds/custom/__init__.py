"""Users' own kinds, built from a short description of their attributes: an `ecrf.Kind`, or a TOML file.

Start at `definition`, which holds `Kind` and its checks. Then read `kind`, which turns one into a `KindSpec`.

    kind_file   reads a `Kind` from TOML, and gives each error its line
    patterns    compiles and runs the user's regular expressions, within limits
    features    how a block is cut into elements, and what the CRF sees of them, the user's hints included
    pages       the blocks that a CSS selector picks on a web page, and examples from a page that a user has labelled
    schema      how objects of the kind are matched, and how a database keeps the kind's description
"""
