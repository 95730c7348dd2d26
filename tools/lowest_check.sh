#!/usr/bin/env bash
# lowest_check.sh PYTHON WHEEL: installs the wheel with the lowest version of each dependency that
# pyproject.toml allows, and no extras. Then it runs the tests that read and write files.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python=$work/bin/python
uv=("$1" -m uv --quiet --system-certs)

"$1" -m venv --without-pip "$work"
"${uv[@]}" pip install --python "$python" --resolution lowest-direct --requirement pyproject.toml
"${uv[@]}" pip install --python "$python" --no-deps "$2"
"$python" tools/smoke.py

"${uv[@]}" pip freeze --python "$python" | grep == | tee "$work/lowest.txt" | xargs
"${uv[@]}" pip install --python "$python" --constraint "$work/lowest.txt" \
  hypothesis networkx pytest rdflib
"$python" -m pytest -q -p no:cacheprovider tests/test_{export,readers*,run_inputs,stored}.py
