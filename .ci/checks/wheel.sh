# The sdist, and a wheel built from it: audited, and run where there is no compiler, also on the newest Python.
enter_copy
step "build"
"$bin/python" -m build --outdir "$scratch/dist" >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log" && exit 1; }
step "audit"
PATH=$bin:$PATH auditwheel repair --wheel-dir "$scratch/repaired" "$scratch"/dist/*.whl
wheel=$(echo "$scratch"/repaired/ecrf-*-cp311-abi3-manylinux*.whl)
"$bin/abi3audit" --strict --summary "$wheel"
"$bin/twine" check --strict "$wheel" "$scratch"/dist/*.tar.gz
cd "$root"
"$bin/python" .ci/contents.py "$wheel" "$scratch"/dist/*.tar.gz
install_and_smoke "$wheel" --only-binary :all:

# The same wheel serves later Pythons. Debian has none, so the newest comes from conda-forge.
step "the newest Python"
micromamba create --quiet --yes --prefix "$scratch/newest" --override-channels --channel conda-forge "python>=3.15"
"$scratch/newest/bin/python" --version
rm -r "$scratch/user"
PYTHON=$scratch/newest/bin/python SMOKE_WARNINGS=error::DeprecationWarning install_and_smoke "$wheel" --only-binary :all:
