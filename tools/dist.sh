#!/usr/bin/env bash
# dist.sh PYTHON: builds the source archive, and from it a Linux wheel with the CUDA extension, into
# dist/. It needs no container: with micromamba it compiles against glibc 2.28, and without it against
# this system's.
set -euo pipefail
python=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$python" -m pip install --quiet build auditwheel patchelf
tools/cuda_toolkit.sh "$python" "$work/cuda"
export CUDACXX=$work/cuda/nvidia/cu13/bin/nvcc PATH=$(dirname "$python"):$PATH
if command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$work/gcc" --channel conda-forge \
    gxx_linux-64=13 sysroot_linux-64=2.28
  export CXX=$work/gcc/bin/x86_64-conda-linux-gnu-g++
  export CUDAHOSTCXX=$CXX
  # It would make the wheel look for libraries in this temporary folder, where anyone may put some.
  sed -i "s|-rpath $work/gcc/lib||" "$("$CXX" -print-file-name=specs)"
fi
# The compiler's C++ library is newer than an old system's, so it goes inside.
export LDFLAGS="-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL"

rm -rf dist
"$python" -m build --quiet --outdir "$work/built" -Ccmake.define.IELM_CUDA=ON
auditwheel repair --wheel-dir dist "$work"/built/*.whl
"$python" -m zipfile --extract dist/*.whl "$work/wheel"
if readelf --dynamic "$work"/wheel/ielm_fast/*.so | grep PATH; then exit 1; fi
mv "$work"/built/*.tar.gz dist
ls -l dist
