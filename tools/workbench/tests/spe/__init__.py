# SPDX-License-Identifier: GPL-2.0
"""Arm SPE as ordinary samples."""
