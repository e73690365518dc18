// SPDX-License-Identifier: GPL-2.0
/*
 * The copies of containers' files: entries of the build-id cache that only their
 * owner can read, with a limit on their total size.
 *
 *   containers/BUCKET/ID/elf     a program, library, perf map or jitdump
 *   containers/BUCKET/ID/debug   its symbols, if the container had them apart
 *   containers/BUCKET/ID/name    what the first container called it
 *   containers/usage             the total, and the lock of whoever changes the store
 *
 * An id is BUCKET, a hash of part of the contents, and then random. All is compared
 * before an id is used again, so no container can get another's. An entry's mtime
 * is its last use, and a shared flock() on it keeps it from being dropped.
 */
#include "files.h"

#include <dirent.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/statvfs.h>

#include "util/config.h"
#include "util/strlist.h"
#include "util/util.h"

#define BLOCK		SZ_64K
#define BUCKET_DIGITS	16
/* A container can fill a bucket on purpose. */
#define MAX_NAMESAKES	8
/* Enough for a recording's header, or for the writes that it has under way. */
#define LAST_ROOM	SZ_1M

static const char * const file_names[] = { "elf", "debug" };
static const u8 zeros[BLOCK];
static const char *kept_cache_dir;
static u64 max_size = 2ULL * SZ_1G, progress;

struct entry {
	char *path;
	u64 size, used;
};

struct listing {
	struct entry *entries;
	size_t nr, size;
	u64 total;
};

/* Call before --symfs moves the build-id cache. */
void container_store__keep_cache_dir(void)
{
	kept_cache_dir = kept_cache_dir ?: strdup(buildid_dir);
}

const char *store__dir(void)
{
	return kept_cache_dir ?: buildid_dir;
}

static int read_config(const char *key, const char *value, void *arg __maybe_unused)
{
	if (strcmp(key, "containers.max-size"))
		return 0;
	if (value && *value != '-')
		return perf_config_u64(&max_size, key, value);

	pr_err("%s takes a size, such as 500m or 2g\n", key);
	return -1;
}

int store__configure(void)
{
	return perf_config(read_config, NULL) ? -EINVAL : 0;
}

/* Changes for as long as any thread is reading a file for the store. */
u64 store__progress(void)
{
	return __atomic_load_n(&progress, __ATOMIC_RELAXED);
}

/* Quick, the same on every host, and no obstacle to whoever wants a collision. */
u64 container_hash(u64 hash, const void *data, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(u64)) {
		u64 word = 0;

		if (size - at >= sizeof(word))
			memcpy(&word, data + at, sizeof(word));
		else
			memcpy(&word, data + at, size - at);
		hash = (hash ^ le64_to_cpu(word)) * 0x9e3779b97f4a7c15ULL;
		hash ^= hash >> 29;
	}
	return hash;
}

void store__new_id(struct build_id *id, u64 bucket)
{
	id->size = BUILD_ID_SIZE;
	while (getrandom(id->data, id->size, 0) < 0 && errno == EINTR)
		;
	memcpy(id->data, &bucket, sizeof(bucket));
}

bool store__parse_id(const char *hex, struct build_id *id)
{
	bool is_valid = strlen(hex) == 2 * BUILD_ID_SIZE;

	id->size = BUILD_ID_SIZE;
	for (int i = 0; is_valid && i < BUILD_ID_SIZE; i++)
		is_valid = sscanf(hex + 2 * i, "%2hhx", &id->data[i]) == 1;
	return is_valid;
}

static void entry_path(const struct build_id *id, char *path)
{
	char hex[SBUILD_ID_SIZE];

	build_id__snprintf(id, hex, sizeof(hex));
	scnprintf(path, PATH_MAX, "%s/containers/%.*s/%s", store__dir(), BUCKET_DIGITS, hex, hex);
}

/* Sets @link to the name by which other tools find the entry at @path. */
static void link_path(const char *path, char *link)
{
	const char *hex = strrchr(path, '/') + 1;

	scnprintf(link, PATH_MAX, "%s/.build-id/%.2s/%s", store__dir(), hex,
		  hex + strnlen(hex, 2));
}

static void make_parent(const char *path, mode_t mode)
{
	char parent[PATH_MAX];

	scnprintf(parent, sizeof(parent), "%.*s", (int)(strrchr(path, '/') - path), path);
	mkdir_p(parent, mode);
}

/* Mark an entry as used and see to its link. Returns whether it is there. */
static bool touch(const char *path)
{
	char link[PATH_MAX], target[PATH_MAX];

	if (utimensat(AT_FDCWD, path, NULL, 0) && access(path, X_OK))
		return false;

	link_path(path, link);
	scnprintf(target, sizeof(target), "../..%s", path + strlen(store__dir()));
	if (symlink(target, link) && errno == ENOENT) {
		make_parent(link, 0755);
		return !symlink(target, link);
	}
	return true;
}

/* Sets @path, of PATH_MAX bytes, to the first file of an entry. */
bool store__find(const struct build_id *id, char *path)
{
	char dir[PATH_MAX];

	entry_path(id, dir);
	scnprintf(path, PATH_MAX, "%s/%s", dir, file_names[0]);
	return touch(dir);
}

/* Returns a descriptor. Until that is closed, only a full disk drops the entry. */
int store__pin(const struct build_id *id)
{
	char path[PATH_MAX];
	int fd;

	entry_path(id, path);
	fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0 && !flock(fd, LOCK_SH | LOCK_NB) && touch(path))
		return fd;

	close_if_open(fd);
	return -ENOENT;
}

/* Add what is in the directory @path, @depth levels below containers/, to @listing. */
static void list_below(struct listing *listing, const char *path, int depth)
{
	struct strlist *names = lsdir(path, NULL);
	struct str_node *name;

	if (!names)
		return;

	strlist__for_each_entry(name, names) {
		u64 before = listing->total;
		char below[PATH_MAX];
		struct stat st;

		scnprintf(below, sizeof(below), "%s/%s", path, name->s);
		if (!strcmp(name->s, ".") || !strcmp(name->s, "..") || lstat(below, &st))
			continue;

		listing->total += st.st_blocks * 512;
		if (S_ISDIR(st.st_mode))
			list_below(listing, below, depth + 1);
		if (depth != 1 ||
		    realloc_array_as_needed(listing->entries, listing->size, listing->nr, NULL))
			continue;

		/* A use in the future was before the clock was set back. */
		listing->entries[listing->nr] = (struct entry){
			strdup(below), listing->total - before,
			st.st_mtime > time(NULL) + 1 ? 0 : timespec_ns(&st.st_mtim)
		};
		listing->nr += !!listing->entries[listing->nr].path;
	}
	strlist__delete(names);
}

static int by_use(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	return (left->used > right->used) - (left->used < right->used);
}

/* All entries, the least recently used first. */
static struct listing listing__new(void)
{
	struct listing listing = {};
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/containers", store__dir());
	list_below(&listing, path, 0);
	if (listing.nr)
		qsort(listing.entries, listing.nr, sizeof(*listing.entries), by_use);
	return listing;
}

static void listing__exit(struct listing *listing)
{
	for (size_t i = 0; i < listing->nr; i++)
		free(listing->entries[i].path);
	free(listing->entries);
}

static bool entry__drop(struct entry *entry, bool even_if_pinned)
{
	int fd = open(entry->path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	bool gone = even_if_pinned || fd < 0 || !flock(fd, LOCK_EX | LOCK_NB);
	char link[PATH_MAX];

	gone = gone && !rm_rf(entry->path);
	close_if_open(fd);
	if (gone) {
		link_path(entry->path, link);
		unlink(link);
		*strrchr(entry->path, '/') = '\0';
		rmdir(entry->path);
	}
	return gone;
}

/* Drop entries until the store has at most @size bytes. Returns what it has. */
static u64 shrink(u64 size, bool even_if_pinned)
{
	struct listing listing = listing__new();

	for (size_t i = 0; i < listing.nr && listing.total > size; i++) {
		if (entry__drop(&listing.entries[i], even_if_pinned))
			listing.total -= listing.entries[i].size;
	}
	listing__exit(&listing);
	return listing.total;
}

/* Returns the descriptor of containers/usage, locked. */
static int lock_store(void)
{
	char path[PATH_MAX];
	struct stat st;
	int fd;

	scnprintf(path, sizeof(path), "%s/containers", store__dir());
	make_parent(path, 0755);
	if ((mkdir(path, 0700) && errno != EEXIST) || lstat(path, &st))
		return -errno;
	/* Under sudo, the home may be another's. */
	if (st.st_uid != geteuid())
		return -EPERM;

	scnprintf(path, sizeof(path), "%s/containers/usage", store__dir());
	fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (fd < 0)
		return -errno;
	flock(fd, LOCK_EX);
	return fd;
}

/* Book @need bytes. The store never has more than it leaves free on its disk. */
static int reserve(int usage, u64 need)
{
	static bool has_counted;
	u64 used, limit = max_size;
	struct statvfs disk;

	if (!has_counted || pread(usage, &used, sizeof(used), 0) != sizeof(used))
		used = shrink(max_size, /*even_if_pinned=*/false);
	has_counted = true;

	if (!fstatvfs(usage, &disk) && disk.f_blocks)
		limit = min(limit, (used + (u64)disk.f_bavail * disk.f_frsize) / 2);
	/* A little more, so that the next file need not count again. */
	if (need <= limit && used + need > limit)
		used = shrink(limit - min(need + limit / 64, limit), /*even_if_pinned=*/false);

	used += need;
	if (used > limit)
		return limit < max_size ? -ENOSPC : -EDQUOT;
	return pwrite(usage, &used, sizeof(used), 0) < 0 ? -errno : 0;
}

/* Give up room if the disk of the recording @fd is nearly full. Returns whether it did. */
bool store__yield(int fd)
{
	struct stat recording, store;
	struct statvfs disk;
	u64 used;

	if (fstatvfs(fd, &disk) || !disk.f_blocks ||
	    (u64)disk.f_bavail * disk.f_frsize >= LAST_ROOM || fstat(fd, &recording) ||
	    stat(store__dir(), &store) || store.st_dev != recording.st_dev ||
	    store.st_uid != geteuid())
		return false;

	used = shrink(UINT64_MAX, /*even_if_pinned=*/false);
	return shrink(used / 2, /*even_if_pinned=*/false) < used ||
	       shrink(used / 2, /*even_if_pinned=*/true) < used;
}

/* writen() for a recording, which has the first claim to its disk. */
ssize_t container_store__write(int fd, const void *buf, size_t size)
{
	for (size_t left = size; left;) {
		ssize_t done = write(fd, buf + size - left, left);
		int err = errno;

		if (done > 0) {
			left -= done;
		} else if (!done || (err != EINTR && (err != ENOSPC || !store__yield(fd)))) {
			errno = err;
			return -1;
		}
	}
	return size;
}

/* The offset of the next block from @at on that is no hole; @size if there is none. */
static off_t next_block(int fd, off_t at, off_t size)
{
	off_t data = lseek(fd, at, SEEK_DATA);

	if (data < 0)
		return errno == ENXIO ? size : at;
	return max(at, data - data % BLOCK);
}

/* Returns the length of the block at @at, which the file must still have. */
static ssize_t read_block(int fd, u8 *block, off_t at, off_t size)
{
	ssize_t len = min_t(off_t, size - at, BLOCK), done = pread(fd, block, len, at);

	__atomic_add_fetch(&progress, 1, __ATOMIC_RELAXED);
	return done == len ? len : done < 0 ? -errno : -ESTALE;
}

/* Returns the size of the blocks that are not all zeros, and writes them to @to unless -1. */
static s64 pass_over(int fd, off_t size, int to, s64 most)
{
	s64 total = 0;
	u8 block[BLOCK];

	for (off_t at = 0; (at = next_block(fd, at, size)) < size; at += BLOCK) {
		ssize_t len = read_block(fd, block, at, size), done;

		if (len < 0)
			return len;
		if (!memcmp(block, zeros, len))
			continue;

		total += len;
		if (total > most)
			return -ESTALE;
		done = to < 0 ? len : pwrite(to, block, len, at);
		if (done != len)
			return done < 0 ? -errno : -ENOSPC;
	}
	return total;
}

/* Of the size and the two ends of each file, where its build id and its symbols' names are. */
static u64 bucket_of(const struct store_item *item)
{
	u8 end[BLOCK / 2];
	u64 hash = 0;

	for (int i = 0; i < 2 && item->fd[i] >= 0; i++) {
		off_t size = item->st[i].st_size;
		ssize_t len = pread(item->fd[i], end, SZ_4K, 0);

		hash = container_hash(hash + size, end, max_t(ssize_t, len, 0));
		len = pread(item->fd[i], end, sizeof(end), size - min_t(off_t, size, BLOCK / 2));
		hash = container_hash(hash, end, max_t(ssize_t, len, 0));
	}
	return hash;
}

/* Whether @kept is just what a copy of @fd would be with @id. */
static bool is_copy_of(int kept, int fd, off_t size, const struct build_id *id)
{
	struct elf_stamp stamp = {};
	u8 block[BLOCK], *ours = MAP_FAILED;
	struct stat st;
	bool same;

	if (!container_elf__stamp(fd, size, id, &stamp) && !fstat(kept, &st) &&
	    st.st_size == size + (off_t)stamp.tail_size)
		ours = mmap(NULL, st.st_size, PROT_READ, MAP_SHARED, kept, 0);

	same = ours != MAP_FAILED && !memcmp(ours + size, stamp.tail, stamp.tail_size);
	for (off_t at = 0; same && at < size;
	     at = min(next_block(fd, at + BLOCK, size), next_block(kept, at + BLOCK, size))) {
		ssize_t len = read_block(fd, block, at, size);

		if (!at)
			memcpy(block, stamp.head, sizeof(stamp.head));
		/* On a tmpfs, reading a hole through the mapping would fill it. */
		same = len > 0 &&
		       !memcmp(next_block(kept, at, size) == at ? ours + at : zeros, block, len);
	}
	if (ours != MAP_FAILED)
		munmap(ours, st.st_size);
	free(stamp.tail);
	return same;
}

static int check_unchanged(const struct store_item *item)
{
	struct stat now;

	for (int i = 0; i < 2 && item->fd[i] >= 0 && !item->may_grow; i++) {
		if (fstat(item->fd[i], &now) ||
		    timespec_ns(&now.st_mtim) != timespec_ns(&item->st[i].st_mtim))
			return -ESTALE;
	}
	return 0;
}

/* Look in the bucket of @id for an entry with these contents. If found, sets @id and pins it. */
static int pin_equal(const struct store_item *item, struct build_id *id)
{
	struct build_id other;
	char path[PATH_MAX];
	struct dirent *name;
	int pin = -ENOENT;
	DIR *bucket;

	entry_path(id, path);
	*strrchr(path, '/') = '\0';
	bucket = opendir(path);
	for (int n = 0; bucket && pin < 0 && n < MAX_NAMESAKES + 2 && (name = readdir(bucket));
	     n++) {
		bool same = store__parse_id(name->d_name, &other);

		for (int i = 0; same && i < 2; i++) {
			int kept;

			scnprintf(path, sizeof(path), "%s/%s", name->d_name, file_names[i]);
			kept = openat(dirfd(bucket), path, O_RDONLY | O_CLOEXEC);
			same = item->fd[i] < 0 ? kept < 0 :
			       is_copy_of(kept, item->fd[i], item->st[i].st_size, &other);
			close_if_open(kept);
		}
		if (same)
			pin = store__pin(&other);
	}
	if (bucket)
		closedir(bucket);
	if (pin >= 0)
		*id = other;
	return pin;
}

static int create(const char *dir, const char *name)
{
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/%s", dir, name);
	return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static int write_at(int fd, const void *data, size_t size, off_t at)
{
	ssize_t done = pwrite(fd, data, size, at);

	return done < 0 ? -errno : (size_t)done < size ? -ENOSPC : 0;
}

/* Copy the file number @i of @item, which has @data bytes that are not zeros, to @dir. */
static int write_copy(const char *dir, const struct store_item *item, int i, s64 data,
		      const struct build_id *id)
{
	off_t size = item->st[i].st_size;
	struct elf_stamp stamp = {};
	int to = create(dir, file_names[i]), err;

	if (to < 0)
		return -errno;

	err = ftruncate(to, size) ? -errno :
	      min_t(s64, pass_over(item->fd[i], size, to, data), 0);
	if (!err && !item->is_jit)
		err = container_elf__stamp(to, size, id, &stamp) ?:
		      write_at(to, stamp.head, sizeof(stamp.head), 0) ?:
		      write_at(to, stamp.tail, stamp.tail_size, size);
	free(stamp.tail);
	return close(to) && !err ? -errno : err;
}

/* An entry is made under another name, so that it appears whole or not at all. */
static int write_entry(const struct store_item *item, const s64 data[2], const struct build_id *id)
{
	char fresh[PATH_MAX], path[PATH_MAX], from[PATH_MAX], to[PATH_MAX];
	int name, err;

	scnprintf(fresh, sizeof(fresh), "%s/containers/new", store__dir());
	rm_rf(fresh);
	name = mkdir(fresh, 0700) ? -1 : create(fresh, "name");
	err = name < 0 ? -errno : write_at(name, item->name, strlen(item->name), 0);
	close_if_open(name);
	for (int i = 0; !err && i < 2 && item->fd[i] >= 0; i++)
		err = write_copy(fresh, item, i, data[i], id);
	err = err ?: check_unchanged(item);

	entry_path(id, path);
	if (!err) {
		make_parent(path, 0700);
		/* A JIT's file replaces an earlier state of itself. */
		scnprintf(from, sizeof(from), "%s/%s", fresh, file_names[0]);
		scnprintf(to, sizeof(to), "%s/%s", path, file_names[0]);
		err = rename(fresh, path) && rename(from, to) ? -errno : 0;
	}
	rm_rf(fresh);
	return err;
}

/* Keep @item, once for all recordings, and return a pin. Sets @id unless it is a JIT's. */
int store__add(const struct store_item *item, struct build_id *id)
{
	s64 data[2] = {};
	int usage, ret;

	if (!item->is_jit) {
		store__new_id(id, bucket_of(item));
		ret = pin_equal(item, id);
		if (ret >= 0 && !check_unchanged(item))
			return ret;
		close_if_open(ret);
	}

	for (int i = 0; i < 2 && item->fd[i] >= 0; i++) {
		data[i] = pass_over(item->fd[i], item->st[i].st_size, -1, INT64_MAX);
		if (data[i] < 0)
			return data[i];
	}

	usage = lock_store();
	/* The directories, the name and the stamps take some blocks too. */
	ret = usage < 0 ? usage : item->ignores_limit ? 0 :
	      reserve(usage, data[0] + data[1] + SZ_32K);
	ret = ret ?: write_entry(item, data, id) ?: store__pin(id);
	close_if_open(usage);

	/* These would be taken for the container's doing. */
	return ret == -EACCES || no_copy__of(ret) == NO_COPY_GONE ? -EIO : ret;
}

/* What the file of an entry was called; "" for one of an older perf. */
static void entry__name(const struct entry *entry, char *name)
{
	int fd;

	scnprintf(name, PATH_MAX, "%s/name", entry->path);
	fd = open(name, O_RDONLY | O_CLOEXEC);
	name[max_t(ssize_t, read(fd, name, PATH_MAX - 1), 0)] = '\0';
	close_if_open(fd);
}

/* For perf buildid-cache --list. */
void container_store__list(FILE *fp)
{
	struct listing listing = listing__new();
	char name[PATH_MAX];

	for (size_t i = 0; i < listing.nr; i++) {
		const struct entry *entry = &listing.entries[i];

		entry__name(entry, name);
		for (char *c = name; *c; c++)
			*c = (u8)*c < ' ' ? '?' : *c;
		if (*name || entry->size)
			fprintf(fp, "%s %s (of a container, %" PRIu64 " KiB)\n",
				strrchr(entry->path, '/') + 1, *name ? name : entry->path,
				entry->size / SZ_1K);
	}
	listing__exit(&listing);
}

/* Drop the copies of the files called @name, or all if that is NULL. Returns how many. */
int container_store__purge(const char *name)
{
	struct listing listing = listing__new();
	char own[PATH_MAX];
	int dropped = 0;

	for (size_t i = 0; i < listing.nr; i++) {
		entry__name(&listing.entries[i], own);
		if (!name || !strcmp(name, own))
			dropped += entry__drop(&listing.entries[i], /*even_if_pinned=*/true);
	}
	listing__exit(&listing);

	scnprintf(own, sizeof(own), "%s/containers/usage", store__dir());
	if (!name)
		unlink(own);
	return dropped;
}
