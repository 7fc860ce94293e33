PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PUBLISHED := results/published
SUITES ?= peers engine commands classroom review programs

# $(call publish,COMMAND,CONFIG NAMES)
publish = for name in $2; do $(BIN)/mnk $1 configs/$$name.yaml --out $(PUBLISHED)/$$name || exit; done

.PHONY: run test lint bench results clean

run: .venv/has-base
	$(BIN)/mnk run configs/classic.yaml --resume

test: .venv/has-dev
	$(BIN)/pytest -n auto

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(SUITES)

results: .venv/has-base
	rm -rf $(PUBLISHED)
	$(call publish,run,classic boards searchers depth minimax rules learners shapes connect4)
	$(call publish,tune,tune_factor tune_weights tune_shapes)
	$(call publish,randomness,randomness)
	cd $(PUBLISHED) && rm -rf */games.parquet */outcomes */.lock */report.html

clean:
	rm -rf .venv build dist *.egg-info harness/__pycache__

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP_INSTALL) -e .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP_INSTALL) -e ".[$*]"
	touch $@
