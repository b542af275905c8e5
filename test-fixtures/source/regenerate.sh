#!/usr/bin/env bash
# Compiles the sources beside it. The IR is kept so that the tests need no compiler but Rust's.
set -eu
cd "$(dirname "$0")"
flags=(-g -S -emit-llvm -fdebug-compilation-dir=/src --target=x86_64-linux-gnu)
clang++-22 "${flags[@]}" signatures.cpp -o signatures.ll
clang++-22 "${flags[@]}" -O2 signatures.cpp -o signatures-optimised.ll
clang++-22 "${flags[@]}" templates.cpp -o templates.ll
for unit in reads first second; do clang-22 "${flags[@]}" "$unit.c" -o "$unit.ll"; done
rustc -g -Awarnings --crate-type=lib --emit=llvm-ir --remap-path-prefix "$PWD=/src" kernels.rs
