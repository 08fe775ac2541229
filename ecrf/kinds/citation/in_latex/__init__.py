"""Finding the references in LaTeX: a .bbl file, or `thebibliography` in any text. Start with `find.find_in_latex`.

    items         cuts the source at each \\bibitem
    expansion     expands an item's macros, to the text that TeX would print; `tokens` and `macros` serve it
    packages      defines the commands that bibliography styles expect from their packages
    entries       reads the entries of biblatex and amsrefs, which are fields and need no parsing

No other file is ever opened, whatever the source names.
"""
