#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: set-core-freq HZ. Has the host set every vCPU's core frequency.
echo "${1:?usage: set-core-freq HZ}" >/.workbench/request
read -r reply </.workbench/reply
[ "$reply" = ok ] && exit
echo "set-core-freq: $reply" >&2
exit 1
