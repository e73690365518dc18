# SPDX-License-Identifier: GPL-2.0
"""Hostile conditions, and the comparison with stock Linux."""
