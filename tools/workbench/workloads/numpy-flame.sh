#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Draws flame.svg of NumPy: see Documentation/workbench/guest.md.
export LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu/openblas-pthread OPENBLAS_NUM_THREADS=1
perf record -e cycles:u -F 30 --call-graph dwarf,16384 --sample-simd=op -- python3 -c '
import numpy as np
for _ in range(300):
    a = np.random.standard_normal((96, 96))
    np.fft.fft2(a), np.linalg.solve(a, a), np.sort(a), np.random.gamma(2, size=a.size)'
# The first part is Python importing NumPy.
python3 /usr/lib/perf-core/scripts/python/simd-flamegraph.py --time 30%-95% > flame.svg
