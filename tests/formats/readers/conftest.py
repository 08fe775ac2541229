from typing import NamedTuple

import pytest

from ecrf.formats.readers import Damage, Entry, read_library


class Read(NamedTuple):
    entries: list
    damages: list  # each message, from its line number on

    @property
    def ids(self):
        return [entry.id for entry in self.entries]

    @property
    def records(self):
        return [entry.record for entry in self.entries]

    @property
    def damaged_lines(self):
        return [int(message.partition(":")[0]) for message in self.damages]


@pytest.fixture(scope="session")
def read_file():
    def read_file(path, **options):
        results = list(read_library(path, **options))
        damages = [item.message.removeprefix(f"{path}:") for item in results if isinstance(item, Damage)]
        return Read([item for item in results if isinstance(item, Entry)], damages)

    return read_file


@pytest.fixture(scope="session")
def read(tmp_path_factory, read_file):
    """Reads text or bytes as a file of the given name."""
    folder = tmp_path_factory.mktemp("libraries")

    def read(content, name="library", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(folder / name, **options)

    return read
