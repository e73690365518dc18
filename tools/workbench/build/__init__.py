# SPDX-License-Identifier: GPL-2.0
"""Work tree -> files."""

from .image import image

__all__ = ["image"]
