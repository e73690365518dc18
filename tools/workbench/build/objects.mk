# SPDX-License-Identifier: GPL-2.0
#
# Prints the objects and subdirectories that one Kbuild file lists under a .config.
# Usage: make -f objects.mk config=FILE srctree=DIR src=DIR SRCARCH=NAME

include $(config)
include $(firstword $(wildcard $(src)/Kbuild) $(src)/Makefile)

listed := $(obj-y) $(obj-m)

.PHONY: listed
listed:
	@echo $(listed) $(foreach name,$(listed),$($(name:.o=-y)) $($(name:.o=-objs)))
