#!/usr/bin/env bash
# sanitize.sh PYTHON ARGUMENT...: runs it on a build with the address and undefined-behaviour
# sanitizers.
set -euo pipefail
python=$1
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
"$python" -m pip install --quiet --no-deps --no-build-isolation --target "$site" \
  -Cbuild-dir=build/sanitize -Ccmake.define.IELM_SANITIZE=ON -Ccmake.define.IELM_REHEARSAL=ON \
  -Ccmake.define.IELM_CUDA=OFF .
# -S keeps the editable install from taking the place of this build.
export PYTHONPATH=$site:$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
export ASAN_OPTIONS=detect_leaks=0  # the interpreter does not free all it holds at exit
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)" \
  "$python" -S "${@:2}"
