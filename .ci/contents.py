"""Compares a wheel and an sdist with the checkout: `python .ci/contents.py WHEEL SDIST`, at the top of the checkout."""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

COMPILED_FROM = (".pyx", ".pxd", ".c", ".h")


def differences(name: str, found: set[str], wanted: set[str]) -> list[str]:
    lacking = [f"the {name} lacks {path}" for path in sorted(wanted - found)]
    return lacking + [f"the {name} should not hold {path}" for path in sorted(found - wanted)]


def main(wheel: str, sdist: str) -> None:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], text=True
    )
    sources = {path for path in listing.split("\0") if Path(path).is_file() and not path.startswith(".")}
    with zipfile.ZipFile(wheel) as archive:
        in_wheel = {name for name in archive.namelist() if not name.endswith("/")}
    with tarfile.open(sdist) as archive:
        in_sdist = {member.name.split("/", 1)[1] for member in archive if member.isfile()}

    modules = [path.removesuffix(".pyx") for path in sources if path.endswith(".pyx")]
    installed = {path for path in sources if path.startswith("ecrf/") and not path.endswith(COMPILED_FROM)}
    installed |= {module + suffix for module in modules for suffix in (".abi3.so", ".pyi")}
    installed |= {"ecrf/py.typed", "ecrf/_runtime.abi3.so"}
    metadata = {name for name in in_wheel if ".dist-info/" in name}
    generated = {name for name in in_sdist if ".egg-info/" in name} | {"PKG-INFO", "setup.cfg"}

    faults = differences("wheel", in_wheel - metadata, installed) + differences("sdist", in_sdist - generated, sources)
    faults += [
        f"the wheel lacks {name}"
        for name in {"LICENSE", "LICENSE-SCOWL", "NOTICE"} - {Path(path).name for path in metadata}
    ]
    if faults:
        sys.exit("\n".join(faults))
    for path, names in ((wheel, in_wheel), (sdist, in_sdist)):
        print(f"{Path(path).name}: {len(names)} files, {Path(path).stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
