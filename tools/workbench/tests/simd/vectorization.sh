#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf report --vectorization, on the loops of loops.c and on Debian's OpenBLAS.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: profile EVENT
profile() {
	perf record -q -B -N --no-bpf-event -e "$1:u" -c 20011 --sample-simd=op -- loops
	perf report --vectorization | tee table
}

# Usage: near FUNCTION COLUMN PERCENT. Packed is column 3, and lane use 5.
near() {
	awk -v name="$1" -v column="$2" -v wanted="$3" '
		$NF == name { found = $column ~ /%/ && $column - 3 <= wanted && $column + 3 >= wanted }
		END { exit !found }' table
}

# Under icount, a timer falls into step with a loop: the time in between is never random.
known_answers() {
	profile instructions
	near none_packed 3 0
	near half_in_fours 3 50
	near two_thirds_in_eights 3 66.7
	near all_packed 3 100
	near all_packed 5 100
	near saxpy_plain 3 0
	near saxpy_vectorized 3 100
	[ "$(uname -m)" != aarch64 ] || near half_in_series 3 50
	perf annotate --stdio half_in_fours | tee listing
	grep 'add.*4x32' listing

	profile cpu-clock
	near none_packed 3 0
	near all_packed 3 100
	[ "$(uname -m)" != aarch64 ] || near one_lane 5 6.25
}

# Usage: counts ROW OPERATIONS: within 3%, and within twice the error that is shown.
counts() {
	perf report -f --vectorization -t, | tee table
	awk -F, -v name="$1" -v wanted="$2" 'index($NF, name) {
		off = 100 * ($7 - wanted) / wanted; found = off * off < 9 && off * off <= 4 * $8 * $8
	} END { exit !found }' table
}

counts_operations() {
	profile instructions
	counts half_in_fours 32000000
	grep -E '^# +32 bits: [0-9]+ \+-[0-9.]+%, [0-9.]+ GFLOP/s' table
	profile cpu-clock
	grep 'record with -e instructions' table
	[ "$(grep -c Operations table)" = 0 ]
}

shows_each_loop_of_a_function() {
	profile instructions
	near integers_vectorized 6 73
	near integers_plain 6 0
	grep -A 2 ' two_loops' table | tr -s '\n ' ' ' |
		grep -E 'packed mostly at loops.c:[0-9]+ # scalar mostly at loops.c:'
	perf report --vectorization --sort sym,srcline --symbols two_loops -t, | tee lines
	[ "$(awk -F, '/loops.c:/ && $2 { print $3 }' lines | sort | xargs)" = '0.00% 100.00%' ]
}

# A product of matrices takes 2 n^3 operations.
openblas_count() {
	product 320 "instructions:u -c 20011"
	counts '(total)' $((8 * 2 * 320 * 320 * 320))
}

# Usage: product N 'EVENT OPTIONS'. As nobody, in a container, with call graphs.
product() {
	cat >product.py <<-END
		from ctypes import CDLL, c_double
		n = $1
		a, b, c = ((c_double * (n * n))() for _ in "abc")
		for _ in range(8):
		    CDLL("libopenblas.so.0").cblas_dgemm(
		        101, 111, 111, n, n, n, c_double(1), a, n, b, n, c_double(1), c, n)
	END
	chmod 777 .
	libs=$(echo /usr/lib/*/openblas-pthread)
	su -s /bin/sh nobody -c "HOME=$PWD LD_LIBRARY_PATH=$libs perf record -q -g -B -N \
		--user-callchains --no-bpf-event -e $2 -m 128 --sample-simd=op \
		--sample-tgid -- unshare -rpf python3 -S product.py"
}

openblas() {
	product 256 "cpu-clock:u -c 200003"
	perf report -f --vectorization --dsos "$(basename "$libs"/libopenblasp*.so)" | tee table
	near '(total)' 3 100
	awk '$NF == "(total)" { exit $2 < 20 }' table
}

run_cases known_answers counts_operations shows_each_loop_of_a_function openblas openblas_count
