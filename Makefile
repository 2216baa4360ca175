PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
SOURCE := bot classifiers cli storage

.PHONY: run test lint types links

run: .venv/.run
	@$(BIN)/mojimate run --or-chat

test: .venv/.test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.test links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/typing && ../../$(BIN)/lint-imports --config ../../pyproject.toml --no-cache

# mypy and import-linter cannot see through the mapping of folders to packages.
links:
	@mkdir -p build/typing/mojimate
	@$(foreach folder,$(SOURCE),ln -sfn ../../../$(folder) build/typing/mojimate/$(folder);)

types: .venv/.test links
	cd build/typing && ../../$(BIN)/mypy --config-file ../../pyproject.toml \
		$(addprefix -p mojimate.,$(SOURCE))

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Mojimate needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Mojimate into .venv; this takes about a minute, once." >&2
	@$(INSTALL) -e .
	@touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev,train]'
	@touch $@ .venv/.run
