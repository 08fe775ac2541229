"""`python -m ecrf` is the `ecrf` command."""

from ecrf.cli import main

if __name__ == "__main__":
    main()
