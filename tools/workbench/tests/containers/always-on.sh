#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Recordings that go on while containers, threads and files come and go.
# shellcheck source=/dev/null
. /lib/containers.sh

# Ruby's records are overwritten by its samples, and it has gone by the snapshot.
a_snapshot_has_names() {
	mkdir -p /sys/fs/cgroup/fleet
	record --overwrite -m 16 --all-cgroups --sample-tgid -F 2000 -a -- taskset -c 0 sh -c "
		mkdir /sys/fs/cgroup/fleet/ruby
		sh -c 'echo \$\$ >/sys/fs/cgroup/fleet/ruby/cgroup.procs; exec box \"native ruby 2\"'
		rmdir /sys/fs/cgroup/fleet/ruby"
	named ruby -- --cgroups fleet/ruby
}

# The buffer holds about 136 samples. The step is in its newest part, or in its oldest eighth.
a_snapshot_has_dates() {
	for clock in mono realtime; do
		for count in 20 120 126 132; do
			stepped=$(taskset -c 0 perf record -q --no-bpf-event -e page-faults:u -c 1 -m 2 \
				--overwrite --sample-tgid --clock-records -k $clock \
				-o perf.data -- faults $count)
			date -s "@$(($(date +%s) + 3600))" >/dev/null
			TZ=UTC perf script --dates -F time,ip,sym | grep -E ' (before|after)$' |
				sed 's/T/ /; s/\.[^ ]*//' | awk '{ print $4, $1, $2 }' | uniq >rows
			while read -r name date; do
				echo "$name $((($(date -u -d "$date" +%s) - stepped + 1800) / 3600))"
			done <rows | uniq | xargs >hours
			grep -x 'before 1 after 0' hours || { [ $count != 20 ] && grep -x 'after 0' hours; }
		done
	done
}

a_jit_in_each_rotated_file() {
	record --sample-tgid --switch-output -- sh -c "
		box 'jit map ruby 2' &
		until pidof ruby; do sleep 0.1; done
		sleep 0.7; kill -USR2 \$PPID; wait"
	for file in perf.data.*; do
		named ruby -- -i "$file"
	done
	[ "$(find . -name 'perf.data.*' | wc -l)" = 2 ]
}

a_live_pipe_waits_for_its_copies() {
	record --sample-tgid -m 1 -o - -- sh -c "box 'native ruby'; box 'native blue'" |
		named ruby blue -- -i -
}

# With one path for two programs, and a perf map.
unpatched_readers_have_the_names() {
	record --sample-tgid -z -- sh -c "box 'native ruby'; box 'native blue'"
	perf inject --stock -i perf.data -o programs.data
	record --sample-tgid -- sh -c "box 'jit map ruby'; box 'jit map blue'"
	perf inject --stock -i perf.data -o - >maps.data
	for file in programs.data maps.data; do
		PERF=perf-stock named ruby blue -- -i $file
	done
}

# Each try has threads that end while perf starts.
threads_that_come_and_go() {
	box 'cp /bin/jit /app/server; exec /app/server threads ruby' &
	until pid=$(pidof ruby); do sleep 0.1; done
	for _ in 1 2 3 4 5; do
		rm -rf .debug
		record --sample-tgid -p "$pid" -- true
		perf buildid-cache --list | grep -q /app/server
	done
	kill -9 "$pid"
}

selected_by_cgroup() {
	cat >job <<-'END'
		for path in web/ruby webs/blue; do
			mkdir -p /sys/fs/cgroup/$path
			sh -c "echo \$\$ >/sys/fs/cgroup/$path/cgroup.procs; exec jit native ${path#*/}"
		done
	END
	record -a --all-cgroups -- sh job
	for selection in /web=ruby web/ruby/=ruby webs=blue 'web,webs=blue ruby' '/=blue ruby'; do
		perf script --cgroups "${selection%=*}" -F comm | grep -oE 'ruby|blue' | sort -u |
			xargs | grep -x "${selection#*=}"
	done
	perf report --stdio --cgroups web --sort cgroup | grep -E '100.00% +/web/ruby'
	perf script --cgroups we 2>&1 | grep -x 'No sample is in the cgroup /we.'
	record -- true
	if perf report --cgroups web 2>messages; then return 1; fi
	grep -e --all-cgroups messages
}

# Commit 62e7601 made the recording and its store with record.sh, and printed script.txt.
format_2() {
	! lacks later-files || { echo "a file of a later perf" && return "$KSFT_SKIP"; }
	zcat /format-2/perf.data.gz >perf.data
	tar -xzf /format-2/home.tar.gz
	prints() {
		TZ=UTC perf script --dates --comms ruby,blue -F comm,tgid,time,ip,sym,dso |
			diff /format-2/script.txt -
	}
	prints
	perf archive
	rm -r .debug/containers/*
	tar -xjf perf.data.tar.bz2 -C .debug
	prints
}

short_containers() {
	record -F 500 --sample-tgid -- churn "$CONTAINERS"
	perf script --comms brief -F pid,ip,sym | awk -v all="$CONTAINERS" '
		{ sampled[$1] }
		$3 == "[unknown]" { unnamed[$1] }
		END { print length(unnamed), "of", length(sampled), "are unnamed"
		      exit length(sampled) < all / 2 || length(unnamed) > length(sampled) / 100 }'
	[ "$(perf buildid-cache --list | grep -c /app/brief)" = 1 ]
}

if [ "$1" ]; then
	CONTAINERS=$1 run_cases short_containers
else
	run_cases a_snapshot_has_names a_snapshot_has_dates a_jit_in_each_rotated_file \
		a_live_pipe_waits_for_its_copies unpatched_readers_have_the_names \
		threads_that_come_and_go selected_by_cgroup format_2
fi
