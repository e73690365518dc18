#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Writes the other files of this folder. It is for the guest of commit 62e7601.
# Ruby is a stripped program with a debug file, and blue a JIT with a perf map.
set -e
out=$PWD
cd "$(mktemp -d)"
export HOME="$PWD" TZ=UTC
mkdir -p /app /usr/lib/debug
cat >server.s <<'END'
	.globl _start
_start:	call ruby_code
	mov $60, %eax
	xor %edi, %edi
	syscall
	.type ruby_code, @function
ruby_code:
	mov $30000000, %ecx
1:	loop 1b
	ret
	.size ruby_code, . - ruby_code
END
as -o server.o server.s
ld --build-id -z noseparate-code -o ruby server.o
objcopy --only-keep-debug ruby ruby.debug
strip ruby
cat >job <<'END'
mount -t tmpfs none /app; mount -t tmpfs none /usr/lib/debug; mkdir /usr/lib/debug/app
cp ruby /app; cp ruby.debug /usr/lib/debug/app; /app/ruby
date -s "@$(($(date +%s) - 3600))"
unshare -pfm sh -c 'mount -t tmpfs none /tmp; jit map blue'
END
perf record -q --no-bpf-event -e cpu-clock:u -c 30000000 --clock-records --sample-tgid \
	-o perf.data -- unshare -pfm sh job
perf script --dates --comms ruby,blue -F comm,tgid,time,ip,sym,dso >"$out/script.txt"
gzip -9 <perf.data >"$out/perf.data.gz"
tar -czf "$out/home.tar.gz" .debug/containers
