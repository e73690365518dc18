#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: container create NAME [PATH=FILE...]
#        container run NAME COMMAND...
#        container delete NAME...
#
# An OCI container, for runc or crun, in the cgroup /containers/NAME. Its root is an overlay
# of the guest's files and of these, and is gone after "delete".
set -e
what=$1 name=$2
bundle=/run/containers/$name
runtime=$(command -v runc || command -v crun) || {
	echo "container: add runc or crun to PACKAGES" >&2
	exit 1
}

case $what in
create)
	shift 2
	mkdir -p "$bundle" /sys/fs/cgroup/containers
	mount -t tmpfs none "$bundle"
	mkdir "$bundle/own" "$bundle/upper" "$bundle/work" "$bundle/rootfs"
	for pair; do
		to=$bundle/own${pair%%=*}
		mkdir -p "${to%/*}"
		cp "${pair#*=}" "$to"
	done
	mkdir "$bundle/host"
	mount --bind / "$bundle/host"
	mount -t overlay none "$bundle/rootfs" \
		-o "lowerdir=$bundle/own:$bundle/host,upperdir=$bundle/upper,workdir=$bundle/work"
	;;
run)
	shift 2
	args=
	for arg; do
		args="$args${args:+, }\"$(printf %s "$arg" | sed 's/[\\"]/\\&/g')\""
	done
	cat >"$bundle/config.json" <<-END
		{ "ociVersion": "1.0.2", "root": { "path": "rootfs" },
		  "process": { "user": { "uid": 0, "gid": 0 }, "cwd": "/", "args": [ $args ],
			       "env": [ "PATH=/usr/bin:/usr/sbin" ] },
		  "mounts": [ { "destination": "/proc", "type": "proc", "source": "proc" },
			      { "destination": "/dev", "type": "tmpfs", "source": "tmpfs" },
			      { "destination": "/dev/pts", "type": "devpts", "source": "devpts" },
			      { "destination": "/dev/mqueue", "type": "mqueue", "source": "mqueue" } ],
		  "linux": { "cgroupsPath": "/containers/$name",
			     "namespaces": [ { "type": "pid" }, { "type": "mount" }, { "type": "ipc" },
					     { "type": "uts" } ] } }
	END
	exec "$runtime" run --bundle "$bundle" "$name"
	;;
delete)
	shift
	for name; do
		umount "/run/containers/$name/rootfs" "/run/containers/$name/host" "/run/containers/$name"
		rmdir "/run/containers/$name"
	done
	;;
*)
	echo "container: '$what' is not create, run or delete" >&2
	exit 2
	;;
esac
