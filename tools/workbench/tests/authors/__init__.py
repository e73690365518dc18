# SPDX-License-Identifier: GPL-2.0
"""What serves the authors of other profilers: perf explain, libperf and BPF."""
