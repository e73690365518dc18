# SPDX-License-Identifier: GPL-2.0
"""The host's end of the serial port that rootfs/init.c reports through."""

import contextlib
import json
import os
import socket
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base.process import Failure


class Channel:
    """The guest writes to a plain file, so it never waits for the host."""

    def __init__(self, work: Path) -> None:
        self._path = work / "channel"
        self._path.touch()
        self._offset = 0
        os.mkfifo(work / "replies")
        self._replies = os.open(work / "replies", os.O_RDWR)
        self._socket, self.qemu_socket = socket.socketpair()
        self._qmp = self._socket.makefile("rw")
        self._greeted = False
        self.options = [
            "-chardev", f"file,id=channel,path={self._path},input-path={work}/replies",
            "-serial", "chardev:channel",
            "-chardev", f"socket,id=qmp,fd={self.qemu_socket.fileno()}",
            "-mon", "chardev=qmp,mode=control",
        ]

    def close(self) -> None:
        os.close(self._replies)
        self._qmp.close()
        self._socket.close()
        self.qemu_socket.close()

    def frames(self) -> Iterator[tuple[str, bytes]]:
        """The frames that have been completed since the last call."""
        with self._path.open("rb") as stream:
            stream.seek(self._offset)
            while len(head := stream.read(3)) == 3:
                kind, length = struct.unpack("<BH", head)
                if len(data := stream.read(length)) < length:
                    return
                self._offset = stream.tell()
                yield chr(kind), data

    def qmp(self, command: str, **arguments: Any) -> Any:
        if not self._greeted:
            self._greeted = True
            self.qmp("qmp_capabilities")
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qmp, flush=True)
        for line in self._qmp:
            answer = json.loads(line)
            if "return" in answer:
                return answer["return"]
            if "error" in answer:
                raise Failure(answer["error"]["desc"])
        raise Failure("QEMU closed its monitor")

    def wake(self) -> None:
        """End a suspend to RAM. QEMU refuses if there is none, or has just exited."""
        with contextlib.suppress(Failure, OSError):
            self.qmp("system_wakeup")

    def set_frequency(self, request: bytes) -> None:
        """Serve the guest's set-core-freq."""
        reply = "ok"
        try:
            for cpu in self.qmp("query-cpus-fast"):
                self.qmp("qom-set", path=cpu["qom-path"], property="core-frequency",
                         value=int(request))
        except ValueError:
            reply = "the frequency is not a whole number of Hz"
        except Failure as error:
            reply = str(error)
        os.write(self._replies, f"{reply}\n".encode())
