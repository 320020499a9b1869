# Each target makes the environment that it needs. Choose the interpreter with `make book PYTHON=python3.15`.
PYTHON ?=
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal -ra --durations 10
PORT ?= 8000
RUNTIME := _build/runtime/licences.txt
STRICT := --all --warningiserror --nitpick --keep-going

.PHONY: book serve test test-slow faults lint results benchmarks pdf pins vendor always
.PRECIOUS: $(VENV)/pyvenv.cfg

# Python in the page comes from npm. Without npm, the build says what it left out.
book: $(VENV)/.pinned $(if $(shell command -v npm),$(RUNTIME))
	$(BIN)/jupyter-book build . $(STRICT)

# Only this machine can reach it. It builds the site first if there is none.
serve: $(VENV)/pyvenv.cfg
	@test -f _build/html/index.html || $(MAKE) book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html $(PORT)

test: $(VENV)/.pinned
	$(PYTEST) -m "not slow"

# pygambit compiles from source. Its games here are tiny, and need no optimiser.
test-slow: export CXXFLAGS = -O0 -g0
test-slow: $(VENV)/.extra-crosscheck
	$(PYTEST) -m slow

# Plants faults in a copy of the package, to see whether the chapters notice.
faults: $(VENV)/.pinned
	$(BIN)/python tests/faults/run.py

# Needs Node.js 26 or later, with npm.
lint: $(VENV)/.extra-lint node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/eslint --max-warnings 0 .

results: $(VENV)/.pinned
	$(BIN)/python -m companion.results

benchmarks: $(VENV)/.extra-benchmark
	$(BIN)/python -m benchmarks

# Needs TeX: see book/guides/contributing.md. The PDF lands in _build/latex.
pdf: $(VENV)/.pinned
	LATEXMKOPTS="-silent -halt-on-error -Werror" $(BIN)/jupyter-book build . $(STRICT) --builder pdflatex

# Needs uv. It keeps each pin that pyproject.toml still allows.
pins:
	uv pip compile pyproject.toml --extra book --universal --python-version 3.15 \
		--quiet --no-header --no-annotate --output-file requirements.txt

# The typefaces and the search library are committed, so that a build needs only Python.
vendor: node_modules/.package-lock.json
	sh .ci/vendor book/_static/vendor

$(RUNTIME): node_modules/.package-lock.json $(wildcard book/_runtime/*.*) | $(VENV)/.pinned
	$(BIN)/python book/_runtime/assemble.py

node_modules/.package-lock.json: package.json package-lock.json
	@command -v npm >/dev/null || { echo "This needs Node.js 26 or later, with npm. None is on the path." >&2; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# Checked on every run. The file changes only when the environment is made anew.
$(VENV)/pyvenv.cfg: always
	@sh .ci/environment "$(VENV)" "$(PYTHON)"

# A distribution named `companion` would claim the same import and command, so it goes first.
$(VENV)/.pinned: $(VENV)/pyvenv.cfg requirements.txt pyproject.toml
	$(PIP) --quiet uninstall --yes companion
	$(PIP) install -r requirements.txt -e .
	touch $@

$(VENV)/.extra-%: $(VENV)/.pinned
	$(PIP) install -c requirements.txt -e ".[$*]"
	touch $@
