# Each target sets up what it needs in $(VENV). docs/development.md has the details.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
TESTS ?=
SERVE ?= --db library.db

SOURCES := $(shell find ecrf -name '*.pyx' -o -name '*.pxd') $(wildcard ecrf/_kernels/*)
# The stamp is named after the build mode and the list of sources, so that a change of either is a reason to rebuild.
BUILT := $(VENV)/built-$(firstword $(shell echo $(ECRF_BOUNDS_CHECK)-$(ECRF_SANITISE) $(sort $(SOURCES)) | cksum))

# Python itself is not sanitised, so GCC's runtime is loaded into it, with the C++ library whose exceptions it follows.
# Python's own allocator would hide small overruns, and it leaks on purpose at exit.
ifeq ($(ECRF_SANITISE),1)
SANITISER := LD_PRELOAD=$(shell gcc -print-file-name=libasan.so):$(shell gcc -print-file-name=libstdc++.so.6) \
	PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=2 \
	UBSAN_OPTIONS=print_stacktrace=1 PYTEST_ADDOPTS=--capture=sys
endif

.PHONY: demo serve test lint build environment sanitiser-settings dist clean
.NOTPARALLEL:

demo: $(BUILT)
	$(SANITISER) $(BIN)/ecrf extract citation examples/references.txt

serve: $(BUILT) $(VENV)/extra-serve
	$(BIN)/ecrf serve $(SERVE)

test: $(BUILT) $(VENV)/extra-serve $(VENV)/group-test
	$(SANITISER) $(BIN)/python -m pytest $(TESTS)

lint: $(BUILT) $(VENV)/extra-serve $(VENV)/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(filter %.pyx %.pxd,$(SOURCES))
	$(BIN)/mypy

build: $(BUILT)

environment: $(BUILT) $(VENV)/extra-serve $(VENV)/group-test $(VENV)/group-lint $(VENV)/group-dist

sanitiser-settings:
	@echo $(SANITISER)

dist: $(VENV)/group-dist
	rm -rf dist
	$(BIN)/python -m build

clean:
	rm -rf build dist *.egg-info $(VENV)/built-*
	find ecrf -name '*.so' -delete

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install "pip>=25.1"
	touch $@

# An editable install keeps the extensions beside their sources, so there is one copy and nothing to shadow it.
$(BUILT): $(SOURCES) setup.py pyproject.toml $(VENV)/created
	rm -f $(VENV)/built-*
	find ecrf -name '*.so' -delete
	$(PIP) install --editable .
	touch $@

$(VENV)/group-%: pyproject.toml $(VENV)/created
	$(PIP) install --group $*
	touch $@

# An extra's requirements are installed by name, since installing ".[extra]" would compile the extensions again.
$(VENV)/extra-%: pyproject.toml $(VENV)/created
	$(BIN)/python -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		print(*project["optional-dependencies"]["$*"], sep="\n")' >$@.txt
	$(PIP) install --requirement $@.txt
	touch $@

# docs/benchmarks.md lists the arguments.
BENCHMARKS ?=
.PHONY: benchmark
benchmark: $(BUILT) $(VENV)/extra-serve $(VENV)/extra-benchmarks
	$(BIN)/python -m benchmarks $(BENCHMARKS)
