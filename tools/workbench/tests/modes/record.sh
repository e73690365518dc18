#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: record.sh DIR HOW OPTIONS...
#
# Records two containers, ruby and blue, that have one path and build id for two programs.
# Between their two phases the clock is set back an hour. DIR gets perf's files, its home
# and the containers' log. In OPTIONS, PIDS stands for the two servers. HOW has words:
#   early    blue runs before perf does     attached   so does ruby
#   rotate   SIGUSR2 between the phases     control    ruby starts while the events are off
#   pipe     perf writes to its output      user       an ordinary user does all that it can
set -e
dir=$1 how=" $2 "
shift 2

has() {
	case $how in *" $1 "*) ;; *) return 1 ;; esac
}

mkdir -m 777 "$dir" "$dir/home"
work=$(mktemp -d)
chmod 777 "$work"
cd "$work"
mkfifo -m 666 ruby.in blue.in ruby.out blue.out job started ctl ack
exec 3<>ruby.in 4<>blue.in 5<>ruby.out 6<>blue.out 7<>job 8<>started

cat >start <<-'END'
	#!/bin/sh
	exec <"$1.in" >"$1.out"
	[ "$(id -u)" = 0 ] && exec container run "$1" /app/server "$1"
	exec unshare -rpfm sh -c "mount -t tmpfs none /app; cp $1.program /app/server; exec /app/server $1"
END
# perf's workload does as it is told.
cat >workload <<-'END'
	#!/bin/sh
	echo $PPID >started
	while read -r name <job && [ "$name" != end ]; do ./start "$name" & done
	wait
END
chmod +x start workload
mkdir -p /app
for name in ruby blue; do
	sed "s/AAAA_/${name}_/g" /bin/server >$name.program
	chmod +x $name.program
	has user || container create $name /app/server=$name.program
done

pids=
if has early || has attached; then
	./start blue &
	read -r _ <&6
fi
if has attached; then
	./start ruby &
	read -r _ <&5
	pids=$(pidof blue ruby | tr ' ' ,)
fi

command="HOME=$dir/home exec perf record --no-bpf-event $(echo "$*" | sed "s/PIDS/$pids/")"
if has pipe; then
	command="$command -o - -- ./workload >$dir/data"
else
	command="$command -o $dir/data -- ./workload"
fi
(
	if has user; then su -s /bin/sh -c "$command" nobody; else sh -c "$command"; fi
	echo "$?" >"$dir/status"
	echo gone >&8
) 2>"$dir/messages" || { echo "$?" >"$dir/status" && echo gone >&8; } &
read -r perf <&8

if [ "$perf" != gone ]; then
	! has control || { echo disable >ctl && read -r _ <ack; }
	has early || has attached || { echo blue >&7 && read -r _ <&6; }
	has attached || { echo ruby >&7 && read -r _ <&5; }
	! has control || { echo enable >ctl && read -r _ <ack; }
fi

for phase in before after; do
	if [ "$perf" != gone ] && [ $phase = after ]; then
		date -s "@$(($(date +%s) - 3600))" >/dev/null
		# The new file is not the first to hear of the step.
		if has rotate; then
			kill -USR2 "$perf"
			until ls "$dir"/data.* >/dev/null 2>&1; do sleep 0.05; done
		fi
	fi
	printf . >&3
	printf . >&4
	[ "$perf" != gone ] || continue
	for fd in 5 6; do
		read -r line <&$fd
		echo "$line" >>"$dir/log"
	done
done
echo end >&7
# If the targets of -p exit first, perf kills its workload and dies of the same signal.
[ "$perf" = gone ] || ! has attached || read -r _ <&8
printf . >&3
printf . >&4
wait

[ "$perf" = gone ] || date -s "@$(($(date +%s) + 3600))" >/dev/null
has user || container delete ruby blue
cd /
rm -r "$work"
