PYTHON ?= python3
# For gpu-kit and gpu-check: the GPU machine's Python version, and the device.
GPU_PYTHON ?= 3.12
DEVICE ?= cuda

BIN := .venv/bin
CPP := $(shell find cpp tests -name '*.h' -o -name '*.cpp' -o -name '*.cu')

.PHONY: demo test lint sanitize fuzz bench bench-scale dist dist-check lowest-check gpu-kit gpu-check

demo: .venv/.base
	$(BIN)/ielm extract examples/stevensons.jsonl --format table
	rm -rf build/demo
	$(BIN)/ielm corpus run examples/stevensons.jsonl --out build/demo
	$(BIN)/ielm corpus export build/demo -o build/demo.html
	$(BIN)/ielm graph path build/demo "Treasure Island" "Bell Rock Lighthouse" --limit 1 --format text

test: .venv/.built
	$(BIN)/pytest -q

lint: .venv/.built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP)

sanitize: .venv/.built
	tools/sanitize_threads.sh
	tools/sanitize.sh $(BIN)/python -m pytest -q --capture=sys tests/test_kernel.py tests/test_compose.py tests/test_text.py tests/test_reading.py \
	  tests/test_encoder.py

fuzz: .venv/.built
	$(BIN)/pip install --quiet atheris
	$(BIN)/python fuzz/run.py '^(?!border|native)'
	tools/sanitize.sh $(BIN)/python fuzz/run.py 'border|native' --seconds 120

bench: .venv/.built
	$(BIN)/pytest -q bench/test_presets.py bench/test_encoder.py bench/test_engine.py \
	  bench/test_reading.py --benchmark-columns=median,rounds
	$(BIN)/python bench/steps.py
	$(BIN)/python bench/table.py

bench-scale: .venv/.built
	$(BIN)/pytest -q bench/test_corpus.py bench/test_graph.py bench/test_page.py bench/test_kb.py \
	  bench/test_tac.py --benchmark-columns=median

dist: | $(BIN)/python
	tools/dist.sh $(BIN)/python

dist-check: dist
	tools/dist_check.sh $(PYTHON)

lowest-check: dist
	$(BIN)/pip install --quiet --upgrade uv
	tools/lowest_check.sh $(BIN)/python dist/*.whl

gpu-kit: .venv/.built
	$(BIN)/python tools/gpu_kit.py $(or $(IELM_DATA),data) $(GPU_PYTHON)

gpu-check:
	tools/gpu_check.sh $(PYTHON) $(DEVICE)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml CMakeLists.txt $(CPP) | $(BIN)/python
	$(BIN)/pip install --quiet -Ccmake.define.IELM_CUDA=OFF --editable .
	rm -f .venv/.built
	touch $@

.venv/.built: pyproject.toml CMakeLists.txt $(CPP) | $(BIN)/python
	$(BIN)/pip install --quiet scikit-build-core pybind11 apache-tvm-ffi cmake ninja torch==2.13.0
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pip install --quiet --no-build-isolation -Cbuild-dir=build/dev \
	  -Ccmake.define.IELM_WERROR=ON -Ccmake.define.IELM_REHEARSAL=ON $(BUILD_OPTIONS) --editable '.[dev]'
	tools/spacy_pipeline.sh $(BIN)/python en_core_web_sm
	touch $@ .venv/.base
