# The linters and the type checker.
make lint
