PYTHON ?= python3
BIN := .venv/bin

.PHONY: app test check bench

# Without a network, the app still starts, and says what it lacks.
app: .venv/app-installed
	-$(BIN)/whyrec setup
	$(BIN)/whyrec app

test: .venv/test-installed
	$(BIN)/whyrec setup
	$(BIN)/pytest -q

check: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	.ci/types

# DATA is a review file, such as one of the benchmarks in docs/results.md.
bench: .venv/test-installed
	$(BIN)/python benchmarks/speed.py $(DATA)
	$(BIN)/python benchmarks/reading.py

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/test-installed: .venv/app-installed
	$(BIN)/pip install -e ".[dev,cluster]"
	touch $@
