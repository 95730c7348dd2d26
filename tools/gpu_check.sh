#!/usr/bin/env bash
# Builds offline from .gpu-kit, then runs the GPU tests and benchmarks. Every step runs even if an
# earlier one fails, since time on a GPU is scarce. With the device "cpu" it is a rehearsal.
set -uo pipefail
export IELM_DEVICE=$2 HF_HUB_OFFLINE=1 PYTHONUNBUFFERED=1
environment=$(mktemp -d)
trap 'rm -rf "$environment"' EXIT
python=$environment/bin/python
install=("$1" -m pip --python "$python" install --quiet --no-index --no-compile)
architecture=native
[ "$IELM_DEVICE" = cpu ] && architecture=90

"$1" tools/gpu_environment.py "$environment" "$IELM_DEVICE" || exit
"${install[@]}" --find-links .gpu-kit/wheels --requirement .gpu-kit/requirements.txt || exit
"${install[@]}" --no-deps --no-build-isolation -Ccmake.define.IELM_CUDA=ON \
  -Ccmake.define.CMAKE_CUDA_ARCHITECTURES=$architecture \
  -Ccmake.define.DLPACK_INCLUDE_DIR="$PWD/.gpu-kit/include" . || exit

status=0
pytest=("$python" -m pytest -q -p no:cacheprovider)
timeout 90 "${pytest[@]}" tests/test_gpu.py || status=1
timeout 240 "${pytest[@]}" bench/test_gpu.py --benchmark-columns=median || status=1
if [ "$IELM_DEVICE" != cpu ]; then
  timeout 120 compute-sanitizer --error-exitcode 1 --kernel-name kns=run_job \
    "${pytest[@]}" tests/test_gpu.py -k "test_kernel" || status=1
fi
exit $status
