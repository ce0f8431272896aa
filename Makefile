PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=4

.PHONY: demo install test quick lint ruff

demo: install
	$(BIN)/panch demo --port $(PORT)

install: .venv/installed

test: lint
	$(PYTEST)

quick: ruff
	$(PYTEST) -m "not slow"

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
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@
