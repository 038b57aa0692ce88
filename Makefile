PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-install lint pytest

demo: .venv/installed
	$(BIN)/perenos project --source data/en.txt --target data/ru.txt --gold data/ru.gold.conllup --out out/roles
	$(BIN)/perenos project --source data/trees/en --target data/trees/ru --gold data/trees/gold --out out/trees

test: .venv/installed-dev
	$(MAKE) --jobs=2 --no-print-directory lint pytest

# Too slow for every change: two new environments, each with torch.
test-install:
	$(PYTHON) tests/install/check.py

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Most tests keep one core busy, so two processes of one thread beat one of two.
pytest:
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@
