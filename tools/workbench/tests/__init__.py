# SPDX-License-Identifier: GPL-2.0
"""`make test`, `stress`, `fuzz` and `oracle`. Each folder is a suite."""
