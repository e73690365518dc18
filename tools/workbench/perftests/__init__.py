# SPDX-License-Identifier: GPL-2.0
"""Tests of the perf tool that are not `perf test` cases."""
