#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records server.c in many ways. Each leaves a folder of /out with perf's files, its messages
# and the server's log. perf's home is /out/home.
set -e
export HOME=/out/home
mkdir -p /out /sys/fs/cgroup/containers
mkdir -m 777 $HOME /out/own-home
chmod 666 /dev/nullb0
echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
echo '6000 10000' >/sys/fs/cgroup/containers/cpu.max
mkfifo -m 666 /tmp/up /tmp/ctl /tmp/ack
trap '[ $? = 0 ] || cat messages >&2' EXIT
BOTH='--no-bpf-event --wall --sample-tag -c 250000'

begin() {
	echo "$1"
	mkdir -m 777 "/out/$1"
	cd "/out/$1"
}

# Usage: record NAME OPTIONS... COMMAND...
record() {
	begin "$1"
	shift
	# shellcheck disable=SC2086 # They are several words.
	perf record $BOTH -o data "$@" </dev/nullb0 >log 2>messages
}

# Usage: as_user NAME 'OPTIONS COMMAND'
as_user() {
	begin "$1"
	su -s /bin/sh -c "HOME=/out/own-home perf record $BOTH -o data $2" nobody </dev/nullb0 >log 2>messages
}

# Usage: attach NAME OPTIONS...: to a server that runs already. PID stands for its pid.
attach() {
	begin "$1"
	shift
	WAIT=1 server 30 </dev/nullb0 >log 2>/tmp/up &
	read -r _ </tmp/up
	# shellcheck disable=SC2046,SC2086 # They are several words.
	perf record $BOTH -o data $(echo "$*" | sed "s/PID/$!/") -- \
		sh -c "kill -USR1 $!; sleep 0.2" 2>messages || true
	wait
}

container create shop /app/server=/bin/server
record container -g -c 50000 -m 1024 --sample-task-id --sample-tgid --all-cgroups --clock-records \
	container run shop /app/server 700
record cgroup -a -G containers container run shop /app/server 30
container delete shop

echo $$ >/sys/fs/cgroup/containers/cgroup.procs
as_user user '-g -c 50000 -m 256 server 700'
echo $$ >/sys/fs/cgroup/cgroup.procs
as_user dwarf '--call-graph dwarf,1024 -m 256 --sample-tgid unshare -rpfm server 30'

record all-cpus -a server 30
record threads -a --threads server 30
record compressed -z server 30
# shellcheck disable=SC2016 # The inner shell expands it.
record switch-output --switch-output sh -c '(sleep 0.13; kill -USR2 $PPID) & exec server 60'
record overwrite --overwrite server 30
record control -D -1 --control fifo:/tmp/ctl,/tmp/ack \
	sh -c 'server 30 <&3 & echo enable >/tmp/ctl; read -r _ </tmp/ack; wait' 3</dev/nullb0
attach pid -p PID
begin pipe
# shellcheck disable=SC2086 # They are several words.
perf record $BOTH -o - sh -c 'server 30 >log' </dev/nullb0 >data 2>messages

for library in /lib/context-*.so; do
	kind=${library#*-}
	kind=${kind%.so}
	record "start-$kind" env LD_PRELOAD="$library" bare 10
	record "dlopen-$kind" bare 10 "$library"
done

sleep 1000 &
sleeper=$!
record sleeper -p $sleeper sleep 0.3
record paused -p $sleeper -D 100-200,400-600
kill $sleeper
held >/tmp/up &
read -r child </tmp/up
record held -p $! sleep 0.3
kill -KILL $! "$child"
record command -g sleep 0.3
