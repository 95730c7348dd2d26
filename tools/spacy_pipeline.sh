#!/usr/bin/env bash
# Installs a spaCy pipeline for a Python: by spaCy's own download, or else from conda-forge.
set -euo pipefail
python=$1 name=$2
"$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$name'))" && exit
timeout 120 "$python" -m spacy download "$name" --retries 0 --timeout 10 2>/dev/null && exit

if ! command -v micromamba >/dev/null; then
  echo "cannot download $name: install micromamba, or the pipeline yourself" >&2
  exit 1
fi
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
micromamba create --yes --quiet --no-deps --prefix "$prefix/env" --channel conda-forge "spacy-model-$name=3.8"
site=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
find "$prefix/env" -type d -name "$name*" -prune -exec cp -R {} "$site" \;
"$python" -c "import $name"
