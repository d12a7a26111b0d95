PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
# Some shells and compilers export a HOST of their own, so only an address is taken from there.
ifeq ($(origin HOST),environment)
HOST := $(if $(filter 0% 1% 2% ::%,$(HOST)),$(HOST),127.0.0.1)
endif
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run setup test check format translations bench pictures pins snapshot check-install check-image

run: setup
	@$(BIN)/solitaire serve --host $(HOST) --port $(PORT)

setup: .venv/installed

# Bytecode is kept, or each of the tests' many processes would compile the site again.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

check: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.translations --check
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc --project tsconfig.worker.json

# Installs from a wheel and from a git URL, and plays a game on each.
check-install: .venv/installed-dev
	$(BIN)/python -m scripts.check_install

# Builds the Dockerfile with buildah, and plays a game on it. ARGS=--stand-in needs no registry.
check-image: .venv/installed-dev
	$(BIN)/python -m scripts.check_image $(ARGS)

format: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npx biome check --write

# Brings locales/ up to date with the code. ARGS=it begins an Italian catalogue.
translations: .venv/installed-dev
	$(BIN)/python -m scripts.translations $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.solver
	$(BIN)/python -m benchmarks.deals
	$(BIN)/python -m benchmarks.coach
	$(BIN)/python -m benchmarks.steps
	$(BIN)/python -m benchmarks.crowd
	$(BIN)/python -m benchmarks.searches
	$(BIN)/python -m benchmarks.races
	$(BIN)/python -m benchmarks.leaderboard
	$(BIN)/python -m benchmarks.host
	$(BIN)/python -m benchmarks.browser

# The deck, the icons, the link preview and the README's screenshot.
pictures: .venv/installed-dev
	$(BIN)/python -m scripts.deck
	$(BIN)/python -m scripts.pictures

# Records this version's database and interface, which later versions are tested against.
snapshot: .venv/installed-dev
	$(BIN)/python -m tests.releases.snapshot

# Moves every pin to the newest release that pyproject.toml allows.
pins:
	$(PYTHON) -m venv --clear .venv/pins
	.venv/pins/bin/python -m pip install --quiet --editable '.[dev]'
	.venv/pins/bin/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"Python 3.11 or newer is needed; name one, as in: make PYTHON=python3.12 run")'
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, with the tools for tests and checks ..."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
