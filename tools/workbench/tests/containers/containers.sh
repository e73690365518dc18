#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Where the names of containers come from.
# shellcheck source=/dev/null
. /lib/containers.sh

maps_outlive_containers() {
	for option in --sample-tgid --sample-task-id; do
		record $option -- sh -c "box 'jit map ruby'; box 'jit map blue; rm /tmp/*'"
		named ruby blue
	done
	perf report --stdio --sort comm,pid_ns_id | awk '/ruby|blue/ { print $3 }' | sort -u >ids
	[ "$(wc -l <ids)" = 2 ]
}

programs_outlive_containers() {
	record --sample-tgid -g -- sh -c "box 'native ruby'; box 'native blue'"
	named ruby blue -- -G
	perf script -G -F ip,sym,dso | grep -q 'ruby_code (/app/server)$'
	perf annotate --stdio blue_code | grep -q '<blue_code>'
	[ -z "$(find .debug/containers -type f ! -perm 600 -o -type d ! -perm 700)" ]
	! grep -rl ruby_code .debug | grep -v '^.debug/containers/'
}

through_a_pipe_and_an_archive() {
	record --sample-task-id -o - -- sh -c "box 'native ruby'; box 'jit map blue'" >perf.data
	named ruby blue
	perf archive >/dev/null
	rm -r .debug
	named
	mkdir .debug
	tar -xjf perf.data.tar.bz2 -C .debug
	named ruby blue
}

one_that_was_running() {
	mkfifo /run/go /run/up
	box 'cp /bin/jit /app; echo >/run/up; read -r _ </run/go; native ruby' &
	read -r _ </run/up
	# If perf fails, let the container end all the same.
	record -a --sample-tgid -- sh -c "echo >/run/go; while kill -0 $!; do sleep 0.1; done" \
		2>/dev/null || echo 1<>/run/go &
	wait
	rm /run/go /run/up
	named ruby
}

unprivileged() {
	chmod 777 .
	cat >steps <<-END
		export HOME=$PWD BOX_FLAGS=-r
		perf record -q -e cpu-clock:u -F 200 --sample-tgid -- \
			sh -c "box 'native ruby'; box 'cp /bin/jit /app; /app/jit map blue'"
	END
	su -s /bin/sh nobody steps
	named ruby blue -- -f
}

shared_tmp_in_turn() {
	record --sample-tgid -- sh -c 'unshare -pf jit map ruby; sleep 0.2; unshare -pf jit map blue'
	named ruby blue
	# Without the copies, the one map that is left could be either's.
	rm -r .debug
	named
	rm /tmp/perf-1.map
}

shared_tmp_at_once() {
	record --sample-tgid -- sh -c 'unshare -pf jit map ruby & unshare -pf jit map blue; wait'
	named
	rm /tmp/perf-1.map
}

jitdumps_on_every_clock() {
	for options in --clock-records '-k mono' '-k monotonic_raw' '-k realtime' '-k boot' \
		'-k tai --clock-records'; do
		# shellcheck disable=SC2086
		record --sample-tgid $options -- sh -c "box 'jit dump ruby'; box 'jit v8 blue'"
		perf inject --jit -i perf.data -o jit.data
		named ruby blue -- -i jit.data
	done
}

# -N keeps nothing. Blue gets the namespace's number that ruby had.
live_one_is_not_the_last_one() {
	record -N --sample-tgid -- sh -c "box 'jit map ruby'; sleep 1; then_stay 'jit map blue'"
	named blue
	[ ! -e .debug/containers ]
}

live_program_and_jitdump() {
	record -N -k mono --sample-tgid -- sh -c "then_stay 'native ruby; jit dump blue'"
	perf inject --jit -i perf.data -o jit.data
	named ruby blue -- -i jit.data
}

kept_maps_beside_symfs() {
	record --sample-tgid -- sh -c "box 'jit map ruby'; box 'jit map blue'"
	mkdir root
	named ruby blue -- --symfs root
}

symfs_is_for_one_container() {
	mkdir -p root/tmp
	record -N --sample-tgid --sample-task-id -- sh -c "
		unshare -pfm sh -c 'mount --bind root/tmp /tmp; jit map ruby; :'
		unshare -pfm sh -c 'mount -t tmpfs none /tmp; jit map blue; :'"
	named -- --symfs root
	ruby=$(perf script -F comm,task_id | awk -F@ '/ruby/ { print $2 + 0; exit }')
	named ruby -- --symfs root --pid-ns "$ruby"
}

# None of these may hang perf, or have it copy what is not the container's.
hostile_maps() {
	echo '30000000 10 secret_code' >/run/secret
	for trick in 'mkfifo /tmp/perf-1.map' 'ln -s /dev/zero /tmp/perf-1.map' \
		"ln -s /proc/$$/root/run/secret /tmp/perf-1.map" 'truncate -s 2G /tmp/perf-1.map' \
		'ln -s ../../../../run/secret /tmp/perf-1.map'; do
		timeout 60 perf record -e cpu-clock:u -F 200 --no-bpf-event --sample-tgid -- \
			unshare -pfm sh -c "mount -t tmpfs none /tmp; mount -t tmpfs none /run
				$trick; exec jit none ruby" 2>>messages
		named
	done
	grep 'could not be kept.*too large' messages
	[ ! -e .debug/containers ]
}

one_event_and_top() {
	record -e page-faults/sample-field=task-id,sample-field=tgid/u -- box 'jit map ruby'
	[ "$(perf evlist -v | grep 'TGID|TASK_ID' | cut -d/ -f1)" = page-faults ]
	named ruby
	box 'until [ -e /run/stop ]; do jit map ruby; done' &
	unshare -pf sh -c 'until [ -e /run/stop ]; do jit native blue; done' &
	(sleep 12; echo q) | perf top --stdio -e cpu-clock:u -F 100 -d 2 --ns-tgid 1,2,3,4,5,6,7,8,9 \
		--simd none --sort comm,pid_ns_id >screen 2>&1 || true
	touch /run/stop
	wait
	tail screen
	grep -q -E '% +ruby +[1-9]' screen
	! grep -E '% +perf ' screen
}

run_cases maps_outlive_containers programs_outlive_containers through_a_pipe_and_an_archive \
	one_that_was_running unprivileged shared_tmp_in_turn shared_tmp_at_once \
	jitdumps_on_every_clock live_one_is_not_the_last_one live_program_and_jitdump \
	kept_maps_beside_symfs symfs_is_for_one_container hostile_maps one_event_and_top
