# SPDX-License-Identifier: GPL-2.0
"""`make lint`, `check-builds` and `check-series`."""
