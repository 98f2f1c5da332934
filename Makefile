PYTHON ?= python3

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint pins.txt
ROUTERS := .venv/.has-ecp5 .venv/.has-ice40 .venv/.has-gowin
TYPED := build/typed
# `make test-full` goes on from where it stopped, unless a file has changed.
SOURCES_DIGEST = $(shell git ls-files -coz --exclude-standard | xargs -0 cat | sha256sum | cut -c-16)

export OCTACURVE_PINNED_TOOLS := 1

.PHONY: demo setup test test-full test-usage test-stacks lint docs bench figures
.PHONY: bitstream prove leakage faults mutants fuzz

demo: setup
	@$(BIN)/octacurve demo

setup: .venv/.has-sim

test: .venv/.has-test
	$(BIN)/pytest

test-full: .venv/.has-test $(ROUTERS) .venv/.has-test-full .venv/.has-assess .venv/.has-stacks
	$(BIN)/pytest -m "" --resume build/passed/$(SOURCES_DIGEST)

test-usage: .venv/.has-test
	$(BIN)/pytest -m "usage and not full"

test-stacks: .venv/.has-test .venv/.has-stacks
	$(BIN)/pytest -m stacks tests/stacks

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@# These two need the folders where they install, so they read a tree of links.
	@rm -rf $(TYPED)/octacurve && mkdir -p $(TYPED)/octacurve
	@ln -sr octacurve/*.py octacurve/[a-z]*/ constraints firmware rtl sim soc $(TYPED)/octacurve
	cd $(TYPED) && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache --no-logo
	cd $(TYPED) && ../../$(BIN)/mypy --config-file ../../pyproject.toml octacurve ../../scripts
	$(BIN)/python scripts/lint_c.py
	$(BIN)/python scripts/lint_verilog.py

.PHONY: listing
listing: setup
	@$(BIN)/python -m scripts.listing

docs: setup
	$(BIN)/python -m octacurve.integration.register_page > docs/registers.md
	$(BIN)/python -m scripts.drawings

bench: setup .venv/.has-bench .venv/.has-ecp5 .venv/.has-ice40
	$(BIN)/python -m scripts --anew cores throughput calls software

figures: setup .venv/.has-bench .venv/.has-ice40
	$(BIN)/python -m scripts --effort 0 cores throughput calls software

prove: .venv/.has-test
	$(BIN)/pytest -m "" tests/proofs

leakage faults mutants fuzz: .venv/.has-test
	$(BIN)/python -m scripts $@

leakage: .venv/.has-assess

bitstream: setup $(ROUTERS)
	$(BIN)/octacurve build --board $(or $(BOARD),$(error Name a board: make bitstream BOARD=ulx3s))

.venv/.has-pip:
	@$(PYTHON) scripts/make_venv.py .venv
	@touch $@

# One stamp for each extra of pyproject.toml.
.venv/.has-%: pyproject.toml pins.txt .venv/.has-pip
	@echo "Installing the Python packages for '$*' into .venv ..." >&2
	@$(INSTALL) --editable ".[$*]"
	@touch $@

.venv/.has-test .venv/.has-lint: .venv/.has-sim
