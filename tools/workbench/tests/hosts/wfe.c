// SPDX-License-Identifier: GPL-2.0
/* Waits for half a second as a spinlock does on arm64. */
#include <time.h>

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 2)
		asm volatile(".rept 10; wfe; .endr");
	return 0;
}
