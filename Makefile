PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint

lab: .venv/.installed-lab
	$(BIN)/eac-widgets

test: .venv/.installed-test
	$(BIN)/pytest

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes --package typescript@5.9 tsc --project jsconfig.json

.venv/.installed-lab: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/.installed-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[test]"
	touch $@ .venv/.installed-lab

$(BIN)/pip:
	$(PYTHON) -m venv .venv
