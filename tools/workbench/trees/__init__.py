# SPDX-License-Identifier: GPL-2.0
"""Pristine source + series = work tree."""
