// SPDX-License-Identifier: GPL-2.0
/* A parent in vfork() has the state D, although it waits for no I/O. The child says its pid. */
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	if (!vfork()) {
		dprintf(STDOUT_FILENO, "%d\n", getpid());
		pause();
	}
	return 0;
}
