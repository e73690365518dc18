/* SPDX-License-Identifier: GPL-2.0 */
/* What firmware_entry.S provides. */
#ifndef FIRMWARE_ENTRY_H
#define FIRMWARE_ENTRY_H

typedef unsigned long u64;

struct outcome {
	u64 trapped_to, x1;
};

struct outcome run_at(int el, void (*code)(void), u64 x1);
void count_down(void);
void read_pmscr_el1(void);
void read_pmscr_el12(void);
void read_pmsnevfr_el1(void);
void read_pmbptr_el1(void);
void read_pmbidr_el1(void);

#endif /* FIRMWARE_ENTRY_H */
