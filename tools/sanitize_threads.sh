#!/usr/bin/env bash
# Runs the thread pool and the batch calls under ThreadSanitizer, then forks them without it.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
build() {
  c++ -std=c++17 -pthread -Icpp -fopenmp-simd -Wall -Wextra -Wshadow -Werror "$@" \
    tests/threads/driver.cpp cpp/core/{batch,pool,reduce}.cpp -o "$out/driver"
}

build -O1 -g -fsanitize=thread
# Older sanitizers cannot start where the kernel randomises addresses widely.
fixed=(setarch "$(uname -m)" --addr-no-randomize)
"${fixed[@]}" true 2>/dev/null || fixed=(env)
TSAN_OPTIONS=halt_on_error=1 "${fixed[@]}" "$out/driver"

build -O0
"$out/driver" fork
echo "no data races"
