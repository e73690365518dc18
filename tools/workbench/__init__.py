# SPDX-License-Identifier: GPL-2.0
"""The programs behind the Makefile's targets."""
