PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PUBLISHED := results/published
SUITES ?= peers deep_search release engine gravity_solver commands classroom review report programs

# $(call publish,COMMAND,CONFIG NAMES)
publish = for name in $2; do $(BIN)/mnk $1 configs/$$name.yaml --out $(PUBLISHED)/$$name || exit; done

.PHONY: run test lint bench results clean

run: .venv/has-base
	$(BIN)/mnk run configs/classic.yaml --resume

# Where Python is told to keep no bytecode, every process that a test starts would compile it again.
test: .venv/has-dev
	$(BIN)/python -m compileall -q harness strategies
	$(BIN)/pytest -n auto --dist worksteal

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
	$(call publish,run,open_threes textbook mistakes equal_time doubling levels)
	$(BIN)/mnk review $(PUBLISHED)/mistakes --games 200 > $(PUBLISHED)/mistakes/review.txt
	for depth in 1 2 3 4 5 6; do $(BIN)/mnk audit "{use: subgame, depth: $$depth}" --examples 0 || exit; done \
		> $(PUBLISHED)/minimax/audits.txt
	$(BIN)/mnk discover --board 11x11x5 --out $(PUBLISHED)/discover > $(PUBLISHED)/discover.txt
	$(call publish,tune,tune_factor tune_weights tune_counts tune_open_threes tune_shapes)
	$(call publish,randomness,randomness)
	cd $(PUBLISHED) && rm -rf */games.parquet */outcomes */.lock */report.html */review */*.py

clean:
	rm -rf .venv build dist *.egg-info harness/__pycache__

# A .venv is made again if its Python is too old or gone, or if it lacks pip.
IS_RECENT := import sys; assert sys.version_info >= (3, 11)
ifneq ($(shell $(BIN)/python -c '$(IS_RECENT); import pip; print("usable")' 2>/dev/null),usable)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) -c '$(IS_RECENT)' 2>/dev/null || { \
		echo "$(PYTHON) isn't Python 3.11 or later. Name one, as in: make PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/has-base: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP_INSTALL) -e .
	touch $@

.venv/has-%: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP_INSTALL) -e ".[$*]"
	touch $@
