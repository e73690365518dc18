# SPDX-License-Identifier: GPL-2.0
"""`make series`, `apply` and `deb`."""
