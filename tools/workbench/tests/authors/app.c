// SPDX-License-Identifier: GPL-2.0
/* For guided builds: hot() is called 1000 times as often as cold(). */
#define KEEP	__attribute__((__noduplicate__, __optnone__))

static unsigned long sum;

KEEP void hot(unsigned long i)
{
	sum += i * i;
}

KEEP void cold(unsigned long i)
{
	sum ^= i;
}

int main(void)
{
	for (unsigned long i = 0; i < 30000000; i++) {
		if (i % 1001)
			hot(i);
		else
			cold(i);
	}
	return !sum;
}
