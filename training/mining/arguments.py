"""The command line that the recipes of mining share."""

import argparse
from pathlib import Path


def parse_data_folder(module: str, description: str) -> Path:
    """Return the one argument of `python -m MODULE DATA`."""
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("data", type=Path, help="the folder that holds products/")
    return Path(parser.parse_args().data)
