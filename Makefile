PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo install test lint

demo: install
	$(BIN)/panch demo --port $(PORT)

install: .venv/installed

test: lint
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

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
