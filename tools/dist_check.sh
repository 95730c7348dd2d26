#!/usr/bin/env bash
# dist_check.sh PYTHON: outside the checkout, installs dist's wheel, its source archive and the
# checkout's git URL in turn, with no extras, and runs tools/smoke.py on each.
set -euo pipefail
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$1" -m venv venv

offline=(unshare --map-root-user --net)
"${offline[@]}" true 2>/dev/null || { offline=() && echo "cannot cut the network off here"; }
check() {
  echo "$1"
  venv/bin/pip install --quiet "${@:2}" "$1"
  "${offline[@]}" venv/bin/python "$root/tools/smoke.py" $([[ $1 = *.whl ]] && echo --cuda)
  venv/bin/pip uninstall --quiet --yes ielm-fast
}
check "$(echo "$root"/dist/*.whl)"
# The wheel was built from the archive with CUDA, so these two stand for a machine without nvcc.
check "$(echo "$root"/dist/*.tar.gz)" -Ccmake.define.IELM_CUDA=OFF
check "git+file://$root" -Ccmake.define.IELM_CUDA=OFF
