# Needs Python 3.11 or later, and make. Everything else is installed into .venv.
PYTHON ?= $(shell for python in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command 'make pins' pyproject.toml

.PHONY: run test test-slow lint lint-js texts bench chaos fuzz pins

# The bot if BOT_TOKEN is set, else the playground.
run: .venv/installed
	@exec $(BIN)/cambio-tg

test: .venv/installed-dev
	$(PYTEST) $(ARGS)

# What drives browsers or whole processes in real time.
test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.js and npm.
lint-js: node_modules/installed
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc
	node .ci/old-browsers.js cambio_tg/live/page

# Updates the .po files from the code, and reports what is missing. ARGS may name languages.
texts: .venv/installed-dev
	@$(BIN)/python -m cambio_tg.words.catalogues $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.load $(ARGS)

# The whole product's property test, on fresh seeds. An evening takes a second or two.
EVENINGS ?= 600
fuzz: .venv/installed-dev
	EVENINGS=$(EVENINGS) $(BIN)/python -m pytest tests/product -s --tb=short --show-capture=no

chaos: .venv/installed-dev
	$(BIN)/python -m benchmarks.chaos $(ARGS)

# Writes both requirements files from pyproject.toml. Needs uv.
pins:
	$(COMPILE) --group dev --output-file requirements-dev.txt $(ARGS)
	$(COMPILE) --constraint requirements-dev.txt --no-annotate > requirements.txt
	@printf '%s\n' '# The bot itself. Railway copies the source before it installs only if this file says file://' \
		'-e .' >> requirements.txt

.venv/created:
	@test -n "$(PYTHON)" || { echo 'Python 3.11 or later is needed. Install it, or name it: make PYTHON=/path/to/python' >&2; exit 1; }
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: .venv/created requirements.txt pyproject.toml
	@echo 'Installing the bot into .venv ...'
	@$(INSTALL) -r requirements.txt
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	@echo 'Installing the development tools into .venv ...'
	@$(INSTALL) -r requirements-dev.txt
	@touch $@

node_modules/installed: package.json
	@echo 'Installing the checks of the page into node_modules ...'
	@npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
