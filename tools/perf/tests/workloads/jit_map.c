// SPDX-License-Identifier: GPL-2.0
/* Run generated code, named "jitted_loop" in /tmp/perf-PID.map. Argument: milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include "../tests.h"

#if defined(__x86_64__) || defined(__aarch64__)

/* Count the argument down to 0. */
static const unsigned char code[] = {
#ifdef __x86_64__
	0x48, 0xff, 0xcf,	/* 1: dec %rdi */
	0x75, 0xfb,		/*    jnz 1b */
	0xc3,			/*    ret */
#else
	0x00, 0x04, 0x00, 0xf1,	/* 1: subs x0, x0, #1 */
	0xe1, 0xff, 0xff, 0x54,	/*    b.ne 1b */
	0xc0, 0x03, 0x5f, 0xd6,	/*    ret */
#endif
};

static int jit_map(int argc, const char **argv)
{
	clock_t end = clock() + (argc > 0 ? atoi(argv[0]) : 100) * (CLOCKS_PER_SEC / 1000);
	void (*loop)(unsigned long count);
	char name[32], *text;
	FILE *map;

	text = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (text == MAP_FAILED) {
		perror("mmap");
		return 1;
	}
	memcpy(text, code, sizeof(code));
	__builtin___clear_cache(text, text + sizeof(code));

	snprintf(name, sizeof(name), "/tmp/perf-%d.map", getpid());
	map = fopen(name, "w");
	if (!map) {
		perror(name);
		return 1;
	}
	fprintf(map, "%lx %zx jitted_loop\n", (unsigned long)text, sizeof(code));
	fclose(map);

	loop = (void *)text;
	/* A guest's clock runs on while its host stalls, so do a minimum of work too. */
	for (int n = 0; n < 50 || clock() < end; n++)
		loop(1000000);

	return 0;
}

#else

static int jit_map(int argc, const char **argv)
{
	(void)argc;
	(void)argv;
	fputs("No code for this architecture\n", stderr);
	return 2;
}

#endif

DEFINE_WORKLOAD(jit_map);
