/* SPDX-License-Identifier: GPL-2.0 */
/* A table of instructions, each in a loop of its own, and the records expected of them. */
#ifndef SPE_CASES_H
#define SPE_CASES_H

#include <assert.h>

#include "../kselftest_harness.h"
#include "spe_session.h"

/*
 * Every loop starts with:
 *   x0 = buffer, x2 = 3, w3 = -2 with junk above, z1.d = 0, 1, 2...
 *   p0 all true, p1 all false, p2 true in every doubleword element,
 *   p3 like p2 but without element 0
 */
asm(".arch armv9-a+sve2+sme+memtag+mops+crypto+fp16\n"
".macro prologue streaming\n"
"	.if \\streaming; smstart; .endif\n"
"	mov	x2, #3\n"
"	mov	x3, #0x1fffffffe\n"
"	mov	w12, #0\n"
"	index	z1.d, #0, #1\n"
"	ptrue	p0.b\n"
"	pfalse	p1.b\n"
"	ptrue	p2.d\n"
"	cmpne	p3.d, p2/z, z1.d, #0\n"
".endm\n");

struct expected {
	int line;
	void (*loop)(void *buffer, long rounds);
	const char *instruction;
	unsigned int op;
	__u64 events;
	/* The data address, from the buffer; or the branch target, from the instruction. */
	long bytes, vectors;
};

static struct expected cases[128];
static int nr_cases;

/* Runs @before and then @insn over and over. The flags say "not equal". */
#define CASE_(n, streaming, before, insn, ...)					\
	void loop_##n(void *buffer, long rounds);				\
	extern const char insn_##n[];						\
	asm(".pushsection .text\n"						\
	    ".global loop_" #n ", insn_" #n "\n"				\
	    "loop_" #n ": prologue " #streaming "\n"				\
	    "	cmp x1, #0\n"							\
	    "0:	" before "\n"							\
	    "insn_" #n ": " insn "\n"						\
	    "1:	subs x1, x1, #1\n"						\
	    "	b.ne 0b\n"							\
	    "	smstop\n"							\
	    "	ret\n"								\
	    ".popsection");							\
	static void __attribute__((constructor)) add_##n(void)			\
	{									\
		cases[nr_cases++] = (struct expected){				\
			__LINE__, loop_##n, insn_##n, __VA_ARGS__		\
		};								\
	}									\
	static_assert(ARRAY_SIZE(cases) > __COUNTER__, "too many cases")
#define CASE_AT(n, ...)		CASE_(n, __VA_ARGS__)
#define CASE(...)		CASE_AT(__LINE__, 0, "", __VA_ARGS__)
#define CASE_AFTER(...)		CASE_AT(__LINE__, 0, __VA_ARGS__)
#define STREAMING_CASE(...)	CASE_AT(__LINE__, 1, "", __VA_ARGS__)

#endif /* SPE_CASES_H */
