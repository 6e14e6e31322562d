# Each target installs what it needs, at the versions in uv.lock. Any python3 will do: uv finds or
# downloads Python 3.14 for the service and Python 3.10 for Rasa.
BIN := .venv/bin
# uv does not search pyenv's inactive versions.
find_python = $(firstword $(wildcard $(or $(PYENV_ROOT),$(HOME)/.pyenv)/versions/$(1).*/bin/python) $(1))
PYTHON ?= $(call find_python,$(shell cat .python-version))
RASA_PYTHON ?= $(call find_python,3.10)
# If uv is not on PATH, it is installed in .venv-uv.
UV := $(or $(shell command -v uv),.venv-uv/bin/uv)
SYNC = $(UV) sync --quiet --frozen --inexact --python $(PYTHON) --group plugin
RASA_VERSION := 3.6.21
RASA_CONSTRAINTS := connectors/rasa-constraints.txt
TEST_WORKERS ?= 3
BENCHMARKS := turn_rate rasa_rate alert_delay alert_isolation replica_rate \
	service_memory predictor_cost console_pages history_search \
	start_up rasa_hook rasa_channels analyze_rate analyze_memory cluster_scaling report_from_results repeat_runs
PARSERS := twilio whatsapp chatwoot conversations email form csv workbook jsonl tracker aselo whatsapp_export labels
FUZZ_SECONDS ?= 30

.PHONY: demo chat test test-rasa test-browser lint faults fuzz benchmark install lock

demo: .venv/installed-service
	$(BIN)/wakeful demo --console

chat: .venv/installed-service .venv-rasa/installed
	$(BIN)/python config/rasa/start.py

test: .venv/installed .venv-rasa/installed
	$(BIN)/pytest -q -n $(TEST_WORKERS) --dist loadgroup

test-rasa: .venv/installed .venv-rasa/installed
	$(BIN)/pytest tests/connectors

test-browser: .venv/installed
	$(BIN)/pytest tests/middleware/console

lint: .venv/installed
	$(UV) lock --check --python $(PYTHON)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: .venv/installed
	FAULT_KILLS=25 FAULT_CHATS=16 $(BIN)/pytest -q -s --timeout 0 tests/e2e/faults

fuzz: .venv/installed
	FUZZ_EXAMPLES=200 $(BIN)/pytest -q -s --timeout 0 tests/middleware/api/test_openapi.py
	$(UV) pip install --quiet --python .venv atheris
	for name in $(PARSERS); do $(BIN)/python tests/fuzz/parsers.py $$name $(FUZZ_SECONDS) || exit; done

benchmark: .venv/installed .venv-rasa/installed
	@echo '| Measure | Result | Measurements |'; echo '|---|---|---|'
	@missed=0; for name in $(BENCHMARKS); do \
		$(BIN)/python benchmarks/$$name.py || missed=1; \
	done; exit $$missed

install: .venv/installed .venv-rasa/installed

# Upgrades every locked version.
lock: | $(UV)
	$(UV) lock --upgrade --python $(PYTHON)
	echo rasa==$(RASA_VERSION) | $(UV) pip compile --quiet --upgrade --no-annotate --python $(RASA_PYTHON) \
		--custom-compile-command 'make lock' --output-file $(RASA_CONSTRAINTS) - connectors/pyproject.toml

# Outside this directory, because pyenv's python3 fails if .python-version names a missing version.
.venv-uv/bin/uv:
	cd / && python3 -m venv '$(CURDIR)/.venv-uv'
	.venv-uv/bin/pip install --quiet uv

# The service alone, without torch.
.venv/installed-service: uv.lock | $(UV)
	$(SYNC)
	touch $@

.venv/installed: uv.lock | $(UV)
	$(SYNC) --extra dev
	touch $@ .venv/installed-service

.venv-rasa/installed: connectors/pyproject.toml $(RASA_CONSTRAINTS) | $(UV)
	$(UV) venv --quiet --allow-existing --no-project --python $(RASA_PYTHON) .venv-rasa
	$(UV) pip install --quiet --python .venv-rasa --constraints $(RASA_CONSTRAINTS) \
		rasa==$(RASA_VERSION) --editable connectors
	touch $@
