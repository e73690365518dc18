#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What perf record keeps of containers on a shared machine, and what that may not do.
# shellcheck source=/dev/null
. /lib/containers.sh

# Usage: count TEXT. The files in the store that have it.
count() {
	grep -rla "$1" .debug 2>/dev/null | wc -l
}

# Usage: program NAME KIB. Leaves a copy of jit with NAME_code, which is that much larger.
program() {
	sed "s/spin_AAAA/$1_code/" /bin/jit >"$1"
	head -c "${2:-0}k" /dev/urandom >>"$1"
	chmod 755 "$1"
}

# Usage: run NAME [OPTIONS]. Records that program in a container, to NAME.data.
run() {
	name=$1
	shift
	perf record --no-bpf-event -e cpu-clock:u -F 200 --sample-tgid -o "$name.data" "$@" -- \
		box "cp $PWD/$name /app/server; /app/server native $name" 2>>messages
}

functions() {
	perf script -F ip,sym "$@" 2>>messages | grep -c '_code$' || true
}

only_what_the_process_can_read() {
	chmod 755 .
	mkdir -m 700 private
	echo '30000000 10 secret_code' >private/map
	program hide
	chmod 711 hide
	cp hide private/symbols
	strip -o bare hide
	cat >steps <<-END
		mount -t tmpfs none /usr/lib/debug
		mkdir /usr/lib/debug/app
		ln -s $PWD/private/symbols /usr/lib/debug/app/bare.debug
		mount --bind $PWD/hide /app/hide
		cp bare /app
		/app/hide native ruby
		/app/bare native ruby
		ln -s $PWD/private/map /tmp/perf-\$\$.map
		exec jit none ruby
	END
	mkdir -p /usr/lib/debug
	# A task that runs what it cannot read loses the events that it has inherited.
	record -a --sample-tgid -- su -s /bin/sh nobody -c \
		"BOX_FLAGS=-r box 'touch /app/hide; sh $PWD/steps'"
	[ "$(count secret_code)" = 0 ] && [ "$(count hide_code)" = 0 ] || return 1
	perf buildid-cache --list | grep /app/bare
	[ "$(functions)" = 0 ]
	grep '1 not readable by the process' messages
}

# Blue is outside each target. Ruby joins the cgroup long after it has mapped its program.
only_the_target() {
	mkdir -p /sys/fs/cgroup/target
	program ruby
	program blue
	cat >job <<-'END'
		taskset -c 1 box "cp $PWD/blue /app; /app/blue native blue"
		taskset -c 0 box "cp $PWD/ruby /app; /app/ruby native ruby 2" &
		until pid=$(pidof ruby); do sleep 0.1; done
		echo "$pid" >/sys/fs/cgroup/target/cgroup.procs
		wait
	END
	for target in '-a -G target' '-a -G target --buildid-all' '-C 0'; do
		rm -rf .debug
		# shellcheck disable=SC2086
		record --sample-tgid $target -- sh job
		named ruby
		[ "$(count blue_code)" = 0 ]
	done
}

an_archive_has_what_samples_need() {
	program ruby
	program idle
	record --sample-tgid --switch-output=100s -- box "cp $PWD/ruby $PWD/idle /app
		/app/ruby native ruby; /app/ruby library /app/idle"
	mv perf.data.* perf.data
	perf archive
	[ "$(count idle_code)" = 1 ]
	tar -xjOf perf.data.tar.bz2 >packed
	grep -qa ruby_code packed
	! grep -qa idle_code packed
}

# All three have one path and build id. The host's is in the cache, and is run last.
no_names_from_another_file() {
	cp /bin/jit /app/server
	perf buildid-cache --add /app/server
	for option in '' -N; do
		# shellcheck disable=SC2086
		record --sample-tgid $option -- sh -c \
			"box 'native ruby'; box 'native blue'; /app/server native host"
		perf report --stdio --sort comm,sym 2>messages | awk '/_code|spin_/ { print $2, $4 }' |
			sort | xargs >rows
		if [ "$option" ]; then
			grep -x 'host spin_AAAA' rows
			grep '2 file(s) of containers have no symbols: 2 not copied, because of -N' messages
		else
			grep -x 'blue blue_code host spin_AAAA ruby ruby_code' rows
			[ "$(perf report --stdio --sort sym | grep -c '_code\|spin_')" = 3 ]
		fi
	done
	rm /app/server
}

# perf is stopped while the program runs and is replaced, in place or by another file.
no_names_from_a_later_build() {
	program ruby
	sed 's/ruby_code/blue_code/' ruby >same-id
	objcopy --remove-section .note.gnu.build-id same-id other-id
	for change in "cat $PWD/other-id >" "cp $PWD/same-id /app/new; mv /app/new"; do
		record --sample-tgid -- sh -c "kill -STOP \$PPID
			then_stay 'cp $PWD/ruby /app/server; /app/server native ruby; $change /app/server'
			kill -CONT \$PPID"
		killall sleep
		named 2>messages
		grep '1 changed after they were mapped' messages
	done
}

each_container_has_its_own_symbols() {
	program ruby
	program blue
	strip -o bare ruby
	mkdir -p /usr/lib/debug
	for name in blue ruby; do
		objcopy --only-keep-debug $name $name.debug
		record --sample-tgid -- box "mount -t tmpfs none /usr/lib/debug
			mkdir /usr/lib/debug/app; cp $PWD/$name.debug /usr/lib/debug/app/server.debug
			cp $PWD/bare /app/server; /app/server native $name"
		[ "$(perf script -F ip,sym | grep -c ${name}_code)" -gt 20 ]
	done
}

# As Fedora's programs have them: compressed, in a section of the stripped file.
symbols_within_a_stripped_file() {
	! lacks gnu-debugdata || { echo "this perf reads none" && return "$KSFT_SKIP"; }
	program ruby
	objcopy --only-keep-debug ruby symbols
	python3 -c 'import lzma; open("symbols.xz", "wb").write(lzma.compress(open("symbols", "rb").read(), preset=0))'
	strip ruby
	objcopy --add-section .gnu_debugdata=symbols.xz ruby
	run ruby
	named ruby -- -i ruby.data
}

only_the_data_of_elf_files() {
	program ruby
	truncate -s 900M ruby
	record --sample-tgid -- unshare -pfm sh -c "mount -t tmpfs none /app
		echo PLAIN-TEXT >/app/text; jit library /app/text
		touch /app/server; mount --bind ruby /app/server; /app/server native ruby"
	named ruby
	[ "$(du -sk .debug/containers | cut -f1)" -lt 2000 ]
	[ "$(perf buildid-cache --list | grep -c 'of a container')" = 1 ]
}

the_least_recently_used_goes() {
	perf config containers.max-size=8m
	for name in ruby blue gold; do program $name 2500; done
	program huge 9000
	run ruby
	run blue
	functions -i ruby.data
	run gold
	run huge
	grep '1 over the limit of the store' messages
	[ "$(du -sk .debug/containers | cut -f1)" -le 8192 ]
	[ "$(functions -i ruby.data)" -gt 20 ] && [ "$(functions -i gold.data)" -gt 20 ] || return 1
	[ "$(functions -i blue.data)" = 0 ]
	grep '1 not in the store' messages

	perf config containers.max-size=lots
	if run ruby; then return 1; fi
	grep containers.max-size messages
}

listed_and_purged() {
	program ruby
	run ruby
	run ruby
	record --sample-tgid -- box 'jit map blue'
	[ "$(perf buildid-cache --list | grep -c ' /app/server ')" = 1 ]
	perf buildid-cache --purge /app/server
	[ "$(count ruby_code)" = 0 ] && [ "$(count blue_code)" = 1 ] || return 1
	perf buildid-cache --purge-all
	[ -z "$(find .debug/containers -type f)" ]
}

# The store has 7 of the disk's 20 MiB when the recording needs 16.
the_recording_comes_first() {
	program ruby 6500
	program blue 12000
	mkdir disk
	mount -t tmpfs -o size=20m none disk
	echo "[buildid]
		dir = $PWD/disk/cache" >.perfconfig
	run blue
	grep '1 not copied, for lack of space' messages
	run ruby
	[ "$(functions -i ruby.data)" -gt 20 ]
	perf record -q --no-bpf-event -e page-faults:u -c 1 --call-graph dwarf,65528 --sample-tgid \
		--max-size 16M -m 64 -o disk/data -- sh -c 'while :; do /bin/true; done' || [ $? = 143 ]
	[ "$(perf script -i disk/data -F comm | wc -l)" -gt 200 ]
	umount disk
}

# The program is so large that it is still being copied.
mounts_stay_free() {
	program ruby 30000
	chmod 777 .
	cat >job <<-'END'
		for n in 1 2 3 4 5; do
			mount -t tmpfs none /app
			cp ruby /app
			chroot /app /ruby native ruby 0
			umount /app
		done
	END
	record --sample-tgid -- sh -e job
	perf buildid-cache --list | grep ' /ruby '
	rm -r .debug perf.data
	su -s /bin/sh nobody -c "HOME=$PWD perf record -q -e cpu-clock:u --sample-tgid -- unshare -rm sh -e job"
	perf buildid-cache --list | grep ' /ruby '
}

by_the_name_in_the_container() {
	program ruby
	run ruby --call-graph dwarf
	mv ruby.data perf.data
	[ "$(functions -G --dsos server)" -gt 20 ]
	perf report --stdio --no-children -g none --sort dso | grep -E '% +server *$'
	perf buildid-list | grep ' /app/server$'
	# The host has another program there, which must not be used to unwind.
	cp /bin/busybox /app/server
	perf script -F ip,sym | grep -A 1 ruby_code | grep -c ' main$' >callers
	rm /app/server
	[ "$(cat callers)" -gt 20 ]
}

run_cases only_what_the_process_can_read only_the_target an_archive_has_what_samples_need \
	no_names_from_another_file no_names_from_a_later_build each_container_has_its_own_symbols \
	symbols_within_a_stripped_file only_the_data_of_elf_files \
	the_least_recently_used_goes listed_and_purged \
	the_recording_comes_first mounts_stay_free by_the_name_in_the_container
