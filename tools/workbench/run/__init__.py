# SPDX-License-Identifier: GPL-2.0
"""`make run`, `make exec` and `make shell`."""
