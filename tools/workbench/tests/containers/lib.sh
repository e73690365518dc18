#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Containers called ruby and blue run the same code at the same address, as the same pid.
# Each names the code after itself, so every sample can be checked.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: box COMMANDS. They have a /tmp and a /app of their own, and are not its first process.
cat >/bin/box <<'END'
#!/bin/sh
exec unshare $BOX_FLAGS -pfm sh -c "mount -t tmpfs none /tmp; mount -t tmpfs none /app; $1; :"
END
# Usage: native NAME [SECONDS]. NAME has four letters. Every copy has the same path and build id.
cat >/bin/native <<'END'
#!/bin/sh
sed "s/spin_AAAA/$1_code/" /bin/jit >/app/server
chmod +x /app/server
/app/server native "$@"
END
chmod +x /bin/box /bin/native
mkdir -p /app /run
# The cases' directories are to be seen from a box.
export TMPDIR=/var/tmp

run_case() {
	export HOME="$PWD"
	trap 'killall -q -9 sleep || true' EXIT
	"$1"
}

record() {
	perf record -q --no-bpf-event -e cpu-clock:u -F 200 "$@"
}

# Usage: named NAME... [-- OPTIONS]. Those have their function, and nobody has another's.
named() {
	wanted=
	while [ $# != 0 ] && [ "$1" != -- ]; do wanted="$wanted $1" && shift; done
	[ $# = 0 ] || shift
	${PERF:-perf} script -F comm,ip,sym "$@" | awk -v wanted="$wanted" '
		$1 ~ /^(ruby|blue)$/ { all[$1]++ }
		$3 ~ /_code$/ { $3 == $1 "_code" ? right[$1]++ : wrong++ }
		END {
			for (name in all) print name ":", right[name] + 0, "of", all[name]
			print wrong + 0, "wrong"
			for (i = split(wanted, names); i; i--)
				wrong += right[names[i]] < 20 || right[names[i]] < 0.8 * all[names[i]]
			exit !!wrong || !all["ruby"]
		}'
}

# Usage: then_stay COMMANDS. Returns when they are done, and leaves their container alive.
cat >/bin/then_stay <<'END'
#!/bin/sh
mkfifo /run/done
box "$1; echo >/run/done; exec sleep 1000" >/dev/null 2>&1 &
read -r _ </run/done
rm /run/done
END
chmod +x /bin/then_stay
