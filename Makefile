PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench scale faults wheel docs

demo: .venv/installed
	$(BIN)/graphmir demo

ifdef SLOW
test: .venv/installed-dev .venv-notebook/installed
	$(BIN)/pytest -n 2 --dist loadfile
	.venv-notebook/bin/pytest tests/notebook/test_notebook.py
else
test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"
endif

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

scale: .venv/installed-dev
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.any_size

faults: .venv/installed-dev
	GRAPHMIR_KILLS=50 $(BIN)/pytest -rP tests/graph/storage/test_faults.py

docs: .venv/installed-dev
	$(BIN)/python scripts/generate.py
	$(BIN)/python scripts/document_commands.py

wheel: .venv/installed-dev
	rm -rf dist
	$(BIN)/python -m build --wheel

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@ .venv/installed

# anndata and scanpy bring an older pandas, so the notebook is tested in an environment of its own.
.venv-notebook/installed: pyproject.toml .venv/installed-dev
	$(PYTHON) -m venv --without-pip .venv-notebook
	$(BIN)/uv pip install --quiet --python .venv-notebook/bin/python --editable '.[notebook]' \
		scanpy pydeseq2 nbclient pytest hypothesis
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
