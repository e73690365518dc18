// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and replacing the build id of an ELF file that a container has made, and
 * may cut short at any time. libelf would map it, or allocate what it asks for.
 */
#include "files.h"

#include <endian.h>
#include <internal/lib.h>

#include "util/strbuf.h"

#define NOTE_SECTION	".note.gnu.build-id"
#define MAX_NAMES	SZ_4M
#define HOST_ELF_DATA	(htole16(1) == 1 ? ELFDATA2LSB : ELFDATA2MSB)

struct id_note {
	Elf64_Nhdr head;
	char name[sizeof(ELF_NOTE_GNU)];
	u8 id[BUILD_ID_SIZE];
};

struct elf {
	union {
		Elf32_Ehdr h32;
		Elf64_Ehdr h64;
	};
	bool is_64;
	/* With room for one more. */
	Elf64_Shdr *sections;
	int nr, names;
	/* The section with the build id, or @nr. */
	int id_section;
	struct build_id bid;
};

static bool read_at(int fd, void *buf, size_t size, u64 at)
{
	return pread(fd, buf, size, at) == (ssize_t)size;
}

static bool find_id(int fd, const Elf64_Shdr *section, struct build_id *bid)
{
	u64 at = 0, end = section->sh_type == SHT_NOTE ? min_t(u64, section->sh_size, SZ_1K) : 0;
	const size_t fixed = offsetof(struct id_note, id);
	struct id_note note;

	while (at + fixed <= end && read_at(fd, &note, fixed, section->sh_offset + at)) {
		if (note.head.n_type == NT_GNU_BUILD_ID && note.head.n_descsz <= BUILD_ID_SIZE &&
		    !memcmp(note.name, ELF_NOTE_GNU, sizeof(note.name)) &&
		    read_at(fd, bid->data, note.head.n_descsz, section->sh_offset + at + fixed)) {
			bid->size = note.head.n_descsz;
			return true;
		}
		at += sizeof(note.head) + PERF_ALIGN((u64)note.head.n_namesz, 4) +
		      PERF_ALIGN((u64)note.head.n_descsz, 4);
	}
	return false;
}

/* On success, the caller frees elf->sections. */
static int elf__read(struct elf *elf, int fd)
{
	u8 head[sizeof(elf->h64)];

	if (!read_at(fd, head, sizeof(head), 0) || memcmp(head, ELFMAG, SELFMAG) ||
	    head[EI_DATA] != HOST_ELF_DATA)
		return -ENOEXEC;

	*elf = (struct elf){ .is_64 = head[EI_CLASS] == ELFCLASS64 };
	memcpy(&elf->h64, head, sizeof(head));
	elf->nr = elf->is_64 ? elf->h64.e_shnum : elf->h32.e_shnum;
	elf->names = elf->is_64 ? elf->h64.e_shstrndx : elf->h32.e_shstrndx;
	if (elf->names >= elf->nr || elf->nr >= SHN_LORESERVE - 1)
		return -ENOEXEC;

	elf->sections = calloc(elf->nr + 1, sizeof(*elf->sections));
	if (!elf->sections)
		return -ENOMEM;

	if (!read_at(fd, elf->sections,
		     elf->nr * (elf->is_64 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr)),
		     elf->is_64 ? elf->h64.e_shoff : elf->h32.e_shoff)) {
		free(elf->sections);
		return -ENOEXEC;
	}

	for (int i = elf->nr - 1; !elf->is_64 && i >= 0; i--) {
		Elf32_Shdr s = ((Elf32_Shdr *)elf->sections)[i];

		elf->sections[i] = (Elf64_Shdr){
			s.sh_name, s.sh_type, s.sh_flags, s.sh_addr, s.sh_offset, s.sh_size,
			s.sh_link, s.sh_info, s.sh_addralign, s.sh_entsize
		};
	}

	while (elf->id_section < elf->nr &&
	       !find_id(fd, &elf->sections[elf->id_section], &elf->bid))
		elf->id_section++;
	return 0;
}

/* Succeeds for any ELF file with sections; bid->size is 0 if it has no build id. */
int container_elf__build_id(int fd, struct build_id *bid)
{
	struct elf elf;
	int err = elf__read(&elf, fd);

	if (!err) {
		*bid = elf.bid;
		free(elf.sections);
	}
	return err;
}

/* Put the section headers at @to, which is at @offset of the file. Returns their size. */
static size_t elf__put_sections(struct elf *elf, void *to, u64 offset)
{
	if (elf->is_64) {
		elf->h64.e_shoff = offset;
		elf->h64.e_shnum = elf->nr;
		memcpy(to, elf->sections, elf->nr * sizeof(Elf64_Shdr));
		return elf->nr * sizeof(Elf64_Shdr);
	}

	elf->h32.e_shoff = offset;
	elf->h32.e_shnum = elf->nr;
	for (int i = 0; i < elf->nr; i++) {
		Elf64_Shdr s = elf->sections[i];

		memcpy(to + i * sizeof(Elf32_Shdr), &(Elf32_Shdr){
			s.sh_name, s.sh_type, s.sh_flags, s.sh_addr, s.sh_offset, s.sh_size,
			s.sh_link, s.sh_info, s.sh_addralign, s.sh_entsize
		}, sizeof(Elf32_Shdr));
	}
	return elf->nr * sizeof(Elf32_Shdr);
}

/*
 * Say what makes a file of @size bytes one with the build id @id. A new note, section
 * names and section headers are appended, so all that is loaded stays as it is.
 * The caller frees stamp->tail, which must be NULL.
 */
int container_elf__stamp(int fd, off_t size, const struct build_id *id, struct elf_stamp *stamp)
{
	struct id_note note = {
		{ sizeof(ELF_NOTE_GNU), BUILD_ID_SIZE, NT_GNU_BUILD_ID }, ELF_NOTE_GNU, {}
	};
	size_t note_at = PERF_ALIGN(size, 8) - size, names_at = note_at + sizeof(note), sections_at;
	Elf64_Shdr *names;
	struct elf elf;
	int err = elf__read(&elf, fd);

	if (err)
		return err;

	names = &elf.sections[elf.names];
	sections_at = note_at + PERF_ALIGN(sizeof(note) + names->sh_size + sizeof(NOTE_SECTION), 8);
	if (names->sh_size <= MAX_NAMES)
		stamp->tail = zalloc(sections_at + (elf.nr + 1) * sizeof(Elf64_Shdr));
	if (!stamp->tail ||
	    !read_at(fd, stamp->tail + names_at, names->sh_size, names->sh_offset)) {
		free(elf.sections);
		return -ENOEXEC;
	}

	memcpy(note.id, id->data, sizeof(note.id));
	memcpy(stamp->tail + note_at, &note, sizeof(note));
	memcpy(stamp->tail + names_at + names->sh_size, NOTE_SECTION, sizeof(NOTE_SECTION));
	elf.sections[elf.id_section] = (Elf64_Shdr){
		.sh_name = names->sh_size, .sh_type = SHT_NOTE, .sh_offset = size + note_at,
		.sh_size = sizeof(note), .sh_addralign = 4,
	};
	elf.nr += elf.id_section == elf.nr;
	names->sh_offset = size + names_at;
	names->sh_size += sizeof(NOTE_SECTION);

	stamp->tail_size = sections_at + elf__put_sections(&elf, stamp->tail + sections_at,
							   size + sections_at);
	memcpy(stamp->head, &elf.h64, sizeof(stamp->head));
	free(elf.sections);
	return 0;
}

/* Returns a descriptor of an ELF file that has the symbols of a perf map, and nothing else. */
int container_elf__from_perf_map(const char *path)
{
	static const char section_names[] = "\0.text\0.symtab\0.strtab";
	struct {
		Elf64_Ehdr head;
		Elf64_Shdr sections[4];
	} start = { .head = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, HOST_ELF_DATA,
			     EV_CURRENT },
		.e_type = ET_DYN, .e_version = EV_CURRENT, .e_ehsize = sizeof(Elf64_Ehdr),
		.e_shoff = sizeof(Elf64_Ehdr), .e_shentsize = sizeof(Elf64_Shdr), .e_shnum = 4,
		.e_shstrndx = 3,
	} };
	Elf64_Sym symbol = { .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_shndx = 1 };
	struct strbuf symbols = STRBUF_INIT, names = STRBUF_INIT;
	int fd = memfd_create("perf map", MFD_CLOEXEC), err, name;
	FILE *map = fopen(path, "re");
	char *line = NULL;
	size_t size;

	err = fd < 0 || !map || strbuf_add(&symbols, &(Elf64_Sym){}, sizeof(symbol)) ||
	      strbuf_add(&names, section_names, sizeof(section_names));
	while (!err && getline(&line, &size, map) > 0) {
		line[strcspn(line, "\n")] = '\0';
		symbol.st_name = names.len;
		if (sscanf(line, "%" SCNx64 " %" SCNx64 " %n", &symbol.st_value, &symbol.st_size,
			   &name) == 2)
			err = strbuf_add(&symbols, &symbol, sizeof(symbol)) ||
			      strbuf_add(&names, line + name, strlen(line + name) + 1);
	}

	/* Name, type, flags, address, offset, size, link, info, alignment and size of an entry */
	start.sections[1] = (Elf64_Shdr){
		1, SHT_NOBITS, SHF_ALLOC | SHF_EXECINSTR, 0, 0, INT64_MAX, 0, 0, 1, 0
	};
	start.sections[2] = (Elf64_Shdr){
		7, SHT_SYMTAB, 0, 0, sizeof(start), symbols.len, 3, 1, 8, sizeof(symbol)
	};
	start.sections[3] = (Elf64_Shdr){
		15, SHT_STRTAB, 0, 0, sizeof(start) + symbols.len, names.len, 0, 0, 1, 0
	};
	err = err || writen(fd, &start, sizeof(start)) < 0 ||
	      writen(fd, symbols.buf, symbols.len) < 0 || writen(fd, names.buf, names.len) < 0;

	strbuf_release(&symbols);
	strbuf_release(&names);
	free(line);
	if (map)
		fclose(map);
	if (err)
		close_if_open(fd);
	return err ? -EIO : fd;
}
