PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
QUICK := --numprocesses auto --maxprocesses 4 -m "not slow" --ignore tests/browser

.PHONY: lab test quick lowest lint docs

lab: .venv/.installed-lab
	$(BIN)/eac-widgets

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

quick: .venv/.installed-test
	$(BIN)/pytest $(QUICK)

# With a cache of its own, or two versions of numba would overwrite each other's kernels.
lowest: $(LOWEST)/.installed
	PATH="$(CURDIR)/$(LOWEST)/bin:$$PATH" NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/kernels" pytest $(QUICK)

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes --package typescript@5.9 tsc --project jsconfig.json

# From scratch each time, as Sphinx would not repeat the warnings of a page that it has cached.
docs: .venv/.installed-docs
	rm -rf build/docs
	$(BIN)/sphinx-build --fail-on-warning --quiet --conf-dir docs . build/docs
	@echo "Open build/docs/index.html"

.venv/.installed-lab: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/.installed-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[test]"
	touch $@ .venv/.installed-lab

.venv/.installed-docs: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[docs]"
	touch $@ .venv/.installed-lab

# The package's own requirements at their lower bounds, and the tools as new as those allow.
# The extra `app` is left out, as it would lift ipywidgets above Colab's.
$(LOWEST)/.installed: .venv/.installed-test
	$(BIN)/uv venv --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --no-deps \
		--extra anndata --output-file $(LOWEST)/bounds.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/bounds.txt \
		--editable ".[anndata,test]"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
