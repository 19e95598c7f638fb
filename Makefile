PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
TESTS ?= -m "not slow"
GENERATORS = $(VENV)/generators
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo install test lint peers generators constraints

demo: install
	$(BIN)/roadstar serve

install: $(VENV)/.installed

# The quick tests. TESTS=tests runs all, and TESTS=FOLDER all in that folder.
test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(TESTS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# OSRM and Valhalla, for the benchmarks. Their bindings need Python 3.12 or newer; OSRM's programs do not.
peers: $(VENV)/.installed-peers $(VENV)/osrm

# The client generators and Ferrostar, whose tests skip without them. They need npm, and a Python environment of their own.
generators: $(GENERATORS)/.installed

# Needs uv.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate --quiet -o constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Roadstar needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@ $(VENV)/.installed

$(VENV)/osrm: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --python-version 3.12 --only-binary :all: --no-deps --target $@ \
		$$(grep -o '^osrm-bindings[^ ]*' constraints.txt)

$(GENERATORS)/.installed: Makefile | $(BIN)/python
	$(BIN)/python -m venv $(GENERATORS)
	$(GENERATORS)/bin/python -m pip install --quiet 'openapi-python-client==0.29.*'
	npm install --prefix $(GENERATORS) --silent openapi-typescript@7 openapi-fetch@0.17 typescript@5 @stadiamaps/ferrostar@0.25
	@touch $@
