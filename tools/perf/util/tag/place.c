// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the offset of otel_thread_ctx_v1 from the thread pointer.
 *
 * This reads the objects as they are loaded, and opens no file of the process: so it is the
 * same for a container, and for a program that has been deleted. The process can change
 * them meanwhile, so every walk has a limit.
 */
#include "otel.h"

#include <elf.h>
#include <string.h>
#include <linux/kernel.h>

#define VARIABLE	"otel_thread_ctx_v1"
#define MAX_OBJECTS	4096
#define MAX_ENTRIES	128
#define MAX_CHAIN	256
#define MAX_RELOCATIONS	(4 * 1024 * 1024)

#ifdef __aarch64__
#define MACHINE		EM_AARCH64
#define R_OFFSET	R_AARCH64_TLS_TPREL
#define R_DESCRIPTOR	R_AARCH64_TLSDESC
#define R_MODULE	R_AARCH64_TLS_DTPMOD
/* Static blocks lie above the thread pointer, after 16 bytes. */
#define BLOCK_AT(distance) (distance)
#else
#define MACHINE		EM_X86_64
#define R_OFFSET	R_X86_64_TPOFF64
#define R_DESCRIPTOR	R_X86_64_TLSDESC
#define R_MODULE	R_X86_64_DTPMOD64
#define BLOCK_AT(distance) (-(distance))
#endif

#define READ(process, address, to) ({						\
	typeof(to) __to = (to);							\
	otel_process__read(process, address, __to, sizeof(*__to));		\
})

struct object {
	const struct otel_process *process;
	/* What is added to its own addresses, and where its dynamic section is. */
	u64 bias, dynamic;
	Elf64_Phdr tls;
	bool is_program;
	u64 gnu_hash, tags[DT_NUM];
};

/* glibc adds the bias to the addresses in the dynamic section, once it gets there. */
static u64 address_of(const struct object *object, u64 value)
{
	return value < object->bias ? value + object->bias : value;
}

static u64 table_of(const struct object *object, int tag)
{
	return address_of(object, object->tags[tag]);
}

static bool read_object(u64 start, struct object *object)
{
	const struct otel_process *process = object->process;
	Elf64_Phdr segments[MAX_ENTRIES];
	Elf64_Dyn entries[MAX_ENTRIES];
	u64 dynamic_size = 0;
	Elf64_Ehdr header;

	*object = (struct object){ .process = process };
	if (!READ(process, start, &header) || memcmp(header.e_ident, ELFMAG, SELFMAG) ||
	    header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != MACHINE ||
	    header.e_phnum > MAX_ENTRIES ||
	    !otel_process__read(process, start + header.e_phoff, segments,
				header.e_phnum * sizeof(*segments)))
		return false;

	for (Elf64_Phdr *segment = segments + header.e_phnum; segment-- > segments;) {
		if (segment->p_type == PT_LOAD)
			object->bias = start - (segment->p_vaddr - segment->p_offset);
		if (segment->p_type == PT_TLS)
			object->tls = *segment;
		if (segment->p_type == PT_DYNAMIC) {
			object->dynamic = segment->p_vaddr;
			dynamic_size = min_t(u64, segment->p_memsz, sizeof(entries));
		}
	}
	object->dynamic += object->bias;
	if (!otel_process__read(process, object->dynamic, entries, dynamic_size))
		return false;

	for (size_t i = 0; i < dynamic_size / sizeof(*entries) && entries[i].d_tag; i++) {
		if ((u64)entries[i].d_tag < DT_NUM)
			object->tags[entries[i].d_tag] = entries[i].d_un.d_val;
		if (entries[i].d_tag == DT_GNU_HASH)
			object->gnu_hash = address_of(object, entries[i].d_un.d_val);
		/* Only a program has this. */
		object->is_program |= entries[i].d_tag == DT_DEBUG;
	}
	return object->tags[DT_SYMTAB];
}

static bool next_object(struct object *object, int *seen)
{
	const char *name;
	u64 start;

	while (*seen < MAX_OBJECTS &&
	       (name = otel_process__next_mapping(object->process, &start))) {
		/* To read from a device can have effects. */
		if (*name != '/' || (!strncmp(name, "/dev/", 5) && strncmp(name, "/dev/shm/", 9)))
			continue;
		++*seen;
		if (read_object(start, object))
			return true;
	}
	return false;
}

static bool defines_at(const struct object *object, u32 index, const char *name, Elf64_Sym *symbol)
{
	size_t size = strlen(name) + 1;
	char own[64];

	return READ(object->process, table_of(object, DT_SYMTAB) + index * sizeof(*symbol),
		    symbol) &&
	       symbol->st_shndx != SHN_UNDEF &&
	       otel_process__read(object->process, table_of(object, DT_STRTAB) + symbol->st_name,
				  own, size) &&
	       !memcmp(own, name, size);
}

/* The index of a dynamic symbol that the object defines, or 0. */
static u32 find_symbol(const struct object *object, const char *name, Elf64_Sym *symbol)
{
	bool is_gnu = object->gnu_hash;
	u64 table = object->gnu_hash ?: table_of(object, DT_HASH), buckets, chains;
	u32 hash = is_gnu ? 5381 : 0, head[4], index, link;

	for (const char *c = name; *c; c++) {
		hash = hash * (is_gnu ? 33 : 16) + *c;
		hash = is_gnu ? hash : (hash ^ (hash >> 24 & 0xf0)) & 0xfffffff;
	}
	if (!READ(object->process, table, &head) || !head[0])
		return 0;

	/* The head has the number of buckets; GNU's also the first symbol and the filter's size. */
	buckets = table + (is_gnu ? sizeof(head) + head[2] * sizeof(u64) : 2 * sizeof(u32));
	chains = buckets + ((u64)head[0] - (is_gnu ? head[1] : 0)) * sizeof(u32);
	if (!READ(object->process, buckets + hash % head[0] * sizeof(u32), &index))
		return 0;

	for (int i = 0; index && i < MAX_CHAIN; i++) {
		if (!READ(object->process, chains + index * sizeof(u32), &link))
			break;
		if ((!is_gnu || (link | 1) == (hash | 1)) &&
		    defines_at(object, index, name, symbol))
			return index;
		index = !is_gnu ? link : link & 1 ? 0 : index + 1;
	}
	return 0;
}

static u64 find_address(const struct otel_process *process, const char *name)
{
	struct object object = { .process = process };
	Elf64_Sym symbol;

	rewind(process->maps);
	for (int seen = 0; next_object(&object, &seen);) {
		if (find_symbol(&object, name, &symbol))
			return object.bias + symbol.st_value;
	}
	return 0;
}

/* The program's block is the first, and keeps the alignment that it has in the file. */
static s64 program_block(const Elf64_Phdr *tls)
{
	u64 mask = (tls->p_align ?: 1) - 1;

	if (MACHINE == EM_AARCH64)
		return 16 + ((tls->p_vaddr - 16) & mask);
	return -(tls->p_memsz + ((-tls->p_vaddr - tls->p_memsz) & mask));
}

/* Where the dynamic linker has put a library's block, as glibc describes that to debuggers. */
static bool library_block(const struct object *object, s64 *offset)
{
	const struct otel_process *process = object->process;
	struct { u32 bits, count, offset; } member;
	struct { u64 bias, name, dynamic, next; } link = {};
	s64 distance;

	if (!READ(process, find_address(process, "_thread_db_link_map_l_tls_offset"), &member) ||
	    !READ(process, find_address(process, "_r_debug") + sizeof(u64), &link.next))
		return false;

	for (int i = 0; link.next && i < MAX_OBJECTS; i++) {
		u64 at = link.next;

		if (!READ(process, at, &link))
			break;
		if (link.dynamic == object->dynamic &&
		    READ(process, at + member.offset, &distance)) {
			/* Without a static block, this is 0 or a small negative mark. */
			*offset = distance > 0 ? BLOCK_AT(distance) : 0;
			return true;
		}
	}
	return false;
}

static bool find_relocation(const struct object *object, int tag, int size_tag, u32 index,
			    Elf64_Rela *found)
{
	u64 nr = min_t(u64, (object->tags[size_tag] / sizeof(*found)), MAX_RELOCATIONS);
	Elf64_Rela some[512];

	for (u64 first = 0; first < nr; first += ARRAY_SIZE(some)) {
		size_t count = min_t(u64, (nr - first), (ARRAY_SIZE(some)));

		if (!otel_process__read(object->process,
					table_of(object, tag) + first * sizeof(*some), some,
					count * sizeof(*some)))
			break;

		for (size_t i = 0; i < count; i++) {
			u32 type = ELF64_R_TYPE(some[i].r_info);

			if (ELF64_R_SYM(some[i].r_info) == index &&
			    (type == R_OFFSET || type == R_DESCRIPTOR || type == R_MODULE)) {
				*found = some[i];
				return true;
			}
		}
	}
	return false;
}

static enum otel_place place_in_library(const struct object *object, u32 index,
					const Elf64_Sym *symbol, s64 *offset)
{
	Elf64_Rela use = {};
	s64 value = 0, probe;
	u32 type;

	/* The library's own way to the variable is the best witness, once it is filled in. */
	if (find_relocation(object, DT_JMPREL, DT_PLTRELSZ, index, &use) ||
	    find_relocation(object, DT_RELA, DT_RELASZ, index, &use)) {
		type = ELF64_R_TYPE(use.r_info);
		if (!READ(object->process, object->bias + use.r_offset +
			  (type == R_DESCRIPTOR ? sizeof(u64) : 0), &value) || !value)
			return OTEL_UNPLACED;

		/* A descriptor has the offset, or else points to what finds each thread's. */
		if (type == R_DESCRIPTOR && READ(object->process, value, &probe))
			return OTEL_VARIES;

		*offset = value;
		if (type != R_MODULE)
			return OTEL_FIXED;
	}

	if (!library_block(object, offset))
		return OTEL_UNPLACED;
	if (!*offset)
		return value ? OTEL_VARIES : OTEL_UNPLACED;

	*offset += symbol->st_value;
	return OTEL_FIXED;
}

enum otel_place otel_place__find(const struct otel_process *process, s64 *offset)
{
	struct object object = { .process = process }, library;
	Elf64_Sym symbol, in_library = {};
	u32 index, library_index = 0;

	rewind(process->maps);
	for (int seen = 0; next_object(&object, &seen);) {
		index = object.tls.p_memsz ? find_symbol(&object, VARIABLE, &symbol) : 0;
		if (!index || ELF64_ST_TYPE(symbol.st_info) != STT_TLS)
			continue;

		/* Its definition overrides any other. */
		if (object.is_program) {
			*offset = program_block(&object.tls) + symbol.st_value;
			return OTEL_FIXED;
		}
		/* Libraries are loaded from the top down, and the first overrides. */
		library = object;
		library_index = index;
		in_library = symbol;
	}
	return library_index ? place_in_library(&library, library_index, &in_library, offset) :
			       OTEL_ABSENT;
}
