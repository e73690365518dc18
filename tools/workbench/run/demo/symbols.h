/* SPDX-License-Identifier: GPL-2.0 */
/* Naming addresses of the running program, which is static and not PIE. */
#ifndef SYMBOLS_H
#define SYMBOLS_H

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/types.h>

static inline const char *symbols_image(void)
{
	static const char *image;
	int fd;

	if (!image) {
		fd = open("/proc/self/exe", O_RDONLY);
		image = mmap(NULL, lseek(fd, 0, SEEK_END), PROT_READ, MAP_PRIVATE, fd, 0);
		if (image == MAP_FAILED)
			err(1, "/proc/self/exe");
		close(fd);
	}
	return image;
}

/* The function that ip is in, always by the same pointer, and ip's offset in it. */
static inline const char *symbol_name(__u64 ip, __u64 *offset)
{
	const char *image = symbols_image();
	const Elf64_Ehdr *elf = (const void *)image;
	const Elf64_Shdr *sections = (const void *)(image + elf->e_shoff);

	for (const Elf64_Shdr *s = sections; s < sections + elf->e_shnum; s++) {
		const Elf64_Sym *sym = (const void *)(image + s->sh_offset);

		for (size_t n = s->sh_size / sizeof(*sym); s->sh_type == SHT_SYMTAB && n--; sym++) {
			if (ELF64_ST_TYPE(sym->st_info) != STT_FUNC ||
			    ip - sym->st_value >= sym->st_size)
				continue;
			*offset = ip - sym->st_value;
			return image + sections[s->sh_link].sh_offset + sym->st_name;
		}
	}
	*offset = ip;
	return "[unknown]";
}

#endif /* SYMBOLS_H */
