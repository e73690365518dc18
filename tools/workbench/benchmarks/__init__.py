# SPDX-License-Identifier: GPL-2.0
"""One module per benchmark; `make bench` calls each one's run(settings)."""
