#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The workbench installs all else that it needs, but cannot install its own interpreter.
"$1" -c 'import tomllib' 2>/dev/null && exit

install='apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y python3'
if [ ! -f /etc/debian_version ] || command -v "$1" >/dev/null; then
	echo "error: Python 3.11 or later is needed" >&2
elif [ "$(id -u)" = 0 ]; then
	exec sh -c "$install" >&2
elif command -v sudo >/dev/null; then
	exec sudo sh -c "$install" >&2
else
	echo "error: Python is missing; as root, run: $install" >&2
fi
exit 1
