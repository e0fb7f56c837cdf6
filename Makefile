PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test quick lint

lab: .venv/.installed-lab
	$(BIN)/eac-widgets

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

quick: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "not slow" --ignore tests/browser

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
