#!/usr/bin/env bash
# cuda_toolkit.sh PYTHON FOLDER: installs NVIDIA's compiler, as FOLDER/nvidia/cu13/bin/nvcc.
set -euo pipefail
"$1" -m pip install --quiet --upgrade --target "$2" 'cuda-toolkit[nvcc,cudart,cccl]==13.0.*'
ln -sfn lib "$2/nvidia/cu13/lib64" # where nvcc looks for its runtime
