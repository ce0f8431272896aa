PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Compiling every library takes pip minutes. Python compiles and caches those that are imported.
PIP_INSTALL := $(BIN)/pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/pytest --dist=worksteal --maxprocesses=4
CORES := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo install test quick lint ruff pytest

demo: install
	$(BIN)/panch demo --port $(PORT)

install: .venv/compiled

test: ruff
	$(MAKE) --no-print-directory --jobs=2 lint pytest

# One worker more than there are cores, because many tests wait for a browser or a server.
# Panch's job workers lower their own priority, and would starve unless the tests' is as low.
pytest: .venv/installed-dev
	nice -n 19 $(PYTEST) --numprocesses=$$(($(CORES) + 1))

quick: ruff
	$(PYTEST) --numprocesses=auto -m "not slow"

lint: ruff
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

ruff: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Panch needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing. The first time, this takes a few minutes."
	$(PIP_INSTALL) -r requirements.txt
	$(PIP_INSTALL) --no-deps --editable .
	@touch $@

# So that commands start quickly even where Python may not write its cache. As in pip, a library's
# file that is meant for another version of Python is skipped.
.venv/compiled: .venv/installed
	$(BIN)/python -m compileall -qq -j0 -x /tests/ .venv/lib || true
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(PIP_INSTALL) -r requirements-dev.txt
	@touch $@
