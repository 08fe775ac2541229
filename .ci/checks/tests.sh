# All the tests, with the fastest kernels.
# apt: biber chromium pandoc texlive-bibtex-extra texlive-latex-recommended
make test TESTS="-q --durations=10"
