PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench minepy screenshots

run: .venv/compiled
	$(BIN)/featsel

test: .venv/compiled .venv/with-test
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: .venv/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/compiled .venv/with-bench
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: .venv/compiled .venv/with-test
	$(BIN)/python -m docs.screenshots

# minepy does not install on our Pythons, so it gets an older one of its own.
minepy:
	micromamba create -y -p $(CURDIR)/.peers/minepy -c conda-forge minepy python=3.10

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/with-test: tests/requirements.txt .venv/installed
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv/with-bench: benchmarks/requirements.txt .venv/with-test
	$(BIN)/pip install --quiet -r $<
	touch $@

.venv/compiled: .venv/installed $(shell grep -rlE --include='*.py' '@kernel|@inlined' featsel_core)
	@# Numba's cache misses a change to a kernel that one in another file calls.
	@find featsel_core -name '*.nb[ic]' -delete
	@echo "Compiling the numerical kernels, once."
	$(BIN)/python -m featsel_ui.warm_up
	touch $@
