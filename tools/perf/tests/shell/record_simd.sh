#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record --sample-simd

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

case $(uname -m) in
x86_64) vector=SSE/128 ;;
aarch64) vector=ASE/128 ;;
*) skip "the kernel has no decoder for this architecture" ;;
esac

record --sample-simd -e cycles:u -F 1000 -- perf test -w vector_loops 50
script -F simd,ip,sym
mostly scalar_loop '^ *none ' || fail "scalar_loop is not scalar"
mostly vector128_loop "^ *$vector" || fail "vector128_loop is not $vector"
