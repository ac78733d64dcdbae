PYTHON ?= python3
BIN := .venv/bin
TOO_OLD := Plaguebook needs Python 3.15 or later. If you have one, name it: make run PYTHON=python3.15
CHECK := import sys; sys.exit(sys.version_info < (3, 15) and "$(TOO_OLD)")

.PHONY: run test lint bench screenshots pins

run: .venv/run-ready
	$(BIN)/plaguebook serve $(if $(LAN),--lan) $(if $(PORT),--port $(PORT))

test: .venv/dev-ready
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PLAGUEBOOK_DATA_DIR=.venv/mypy-data $(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/djlint templates --check --lint

bench: .venv/dev-ready
	$(BIN)/python -m tests.bench $(ARGS)

screenshots: .venv/dev-ready
	$(BIN)/python -m tests.browser.screenshots

# Writes the versions that are installed now into constraints.txt.
pins: .venv/dev-ready
	$(BIN)/pip freeze --exclude-editable > constraints.txt

# An environment that an older Python made, or that was left half made, is made again.
.venv/usable: $(MAKEFILE_LIST)
	@$(BIN)/python -c 'import pip; $(CHECK)' 2>/dev/null || { $(PYTHON) -c '$(CHECK)' && $(PYTHON) -m venv --clear .venv; }
	@touch $@

.venv/run-ready: pyproject.toml constraints.txt .venv/usable
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	touch $@

.venv/dev-ready: pyproject.toml constraints.txt .venv/usable
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@ .venv/run-ready
