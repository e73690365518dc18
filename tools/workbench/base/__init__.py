# SPDX-License-Identifier: GPL-2.0
"""What every layer uses. It imports nothing else of ours."""
