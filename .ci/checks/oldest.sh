# The tests with the oldest release that pyproject.toml allows of each requirement. Not one of the usual checks.
"$bin/python" - >"$scratch/oldest.txt" <<'PYTHON'
import re
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
for requirement in [*project["dependencies"], *project["optional-dependencies"]["dask"]]:
    print(re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", requirement))
PYTHON
install_and_smoke "$root" --requirement "$scratch/oldest.txt" --group test
read -ra tests <<<"${OLDEST_TESTS:-tests}"
"$scratch/user/bin/python" -m pytest -q "${tests[@]}"
