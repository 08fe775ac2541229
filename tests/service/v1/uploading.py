"""Sends files to the service, and runs the command to compare with."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def upload(*paths, field="files", folder=ROOT):
    """Make the parts of a form, with each file named as the command would name it in `folder`."""
    return [(field, (str(path), (folder / path).read_bytes())) for path in paths]


def run_command(*arguments, folder=ROOT):
    command = [sys.executable, "-m", "ecrf", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def read_lines(content):
    return list(map(json.loads, content.splitlines()))
