PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark requirements

run: .venv/run-installed
	$(BIN)/occdash serve

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings

benchmark: .venv/dev-installed
	$(BIN)/python -m benchmarks

# Pins both lists again from pyproject.toml, for every platform and Python version. Needs uv.
requirements:
	uv pip compile pyproject.toml $(PINNING) -o requirements.txt
	uv pip compile pyproject.toml $(PINNING) -o requirements-dev.txt --extra dev -c requirements.txt

PINNING := --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make requirements"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/dev-installed: .venv/run-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
