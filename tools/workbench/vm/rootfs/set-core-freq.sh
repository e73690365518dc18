#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: set-core-freq HZ. Has the host set every vCPU's core frequency.
echo "${1:?usage: set-core-freq HZ}" >/.workbench/request
# Under ICOUNT an idle guest skips ahead to its next timer, such as a test's timeout.
/.workbench/busybox sh -c 'until read -r -t 0 _ </.workbench/reply; do :; done'
read -r reply </.workbench/reply
[ "$reply" = ok ] && exit
echo "set-core-freq: $reply" >&2
exit 1
