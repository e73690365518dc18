#!/bin/awk -f
# SPDX-License-Identifier: GPL-2.0
#
# The tables of simd_classify.c, from the mnemonics and operands of opcode maps.
#
# Usage: awk -f gen-simd-tables.awk x86-opcode-map.txt simd-opcode-map.txt
#
# A later instruction replaces an earlier one with the same encoding. The
# mnemonics below are written without their leading "v".

BEGIN {
	LEGACY = 0; VEX = 1; EVEX = 2
	split("LEGACY VEX EVEX", encoding_name)
	split("ALL HALF - QUARTER - - - EIGHTH", fraction)
	order[0] = 0; order[8] = 3; order[16] = 4; order[32] = 5; order[64] = 6

	LOGIC = "^(p?(andn?|x?or)(p[sd]|[dq])?|pternlog.|ptest|testp[sd]|pcmov)$"
	FUSED = "^(4?fn?m(add|sub)|fc?maddc|p4?dp|dp|pmadd|pma[cd]c?s|t+(dp|cmm|mmul|op|conjtcmm))"
	COPY = "^(p?mov|p?maskmov|lddqu|p?broadcast|p?ins(r|ert[fip])|pextr|extract|p?expand|p?compress)"
	WHOLE = "^(mov([aulh]p[sd]|(hl|lh)ps|nt[pdq]|dq|q2|rs)|lddqu|perm2|(broadcast|insert|extract|shuf)[fi][136])"
	SHUFFLE = "^(p?unpck|pack|p?shuf|pp?erm|perm|p?blend|p?align|pswap|insertq|extrq|pf2i|pi2f)"
}

function fail(why) {
	printf "%s:%d: %s\n", FILENAME, FNR, why > "/dev/stderr"
	failed = 1
	exit 1
}

# The size of the type that a name ends with
function bits(name) {
	if (name ~ /([ps]h|phx|bf16|16|w)$/)
		return 16
	if (name ~ /([ps]d|q|64|64x.)$/ && name !~ /^u?dq$/ && (name !~ /^p.*d$/ || name ~ /^(pd|perm.*pd)$/))
		return 64
	if (name ~ /([ps]s|psx|pi|si|d|^u?dq|32|32x.)$/)
		return 32
	return name ~ /(b|[^2]8)$/ ? 8 : 0
}

function conversion(m, w,	from, to, two) {
	sub(/^(cvtt?|bcst)/, "", m)
	two = sub(/^(ne)?2/, "", m)
	sub(/^(ne[eo]?|bias)/, "", m)
	match(m, /2[a-z][a-z0-9]*$/)
	from = substr(m, 1, RSTART - 1)
	to = substr(m, RSTART + 1)
	if (to !~ /^[ps]s$/)
		sub(/s$/, "", to)

	does = "MOVE"
	element = bits(to)
	if (to ~ /^u?si$/) {
		element = w ? 64 : 32
		lanes = "GPR"
	} else if (to ~ /^s[sdh]$/) {
		lanes = "ONE"
	} else if (from == "pi" || to == "pi") {
		lanes = fraction[64 / element]
	} else if (!two && bits(from) > element) {
		lanes = fraction[bits(from) / element]
	}
}

function copy(m, operands) {
	does = operands ~ /^[WMEQ]|^R.\/M/ ? "MOVE_OUT" : "MOVE_IN"

	if (m ~ /^maskmov(q|dqu)$/) {
		does = "STORE"
		element = 8
	} else if (m ~ /^pmov(s|us)?[wdq][bwd]$/) {
		lanes = fraction[bits(substr(m, length(m) - 1, 1)) / element]
	} else if (m ~ /^pmov.2m$/) {
		element = bits(substr(m, 5, 1))
	} else if (m ~ /^movddup/) {
		element = 64
	} else if (m ~ /^movs[lh]dup/) {
		element = 32
	} else if (m == "movq" && operands ~ /Qq/) {
		element = 0
	} else if (m ~ /^(mov|pinsr|pextr)[bwdq]$|^(insert|extract)ps$/) {
		lanes = operands ~ /Ey/ ? "GPR" : "ONE"
	} else if (m ~ /^extract/) {
		lanes = m ~ /32x8|64x4/ ? "HALF" : "128"
	}
}

function tile(m) {
	regs = "TILE"
	lanes = "UNKNOWN"
	element = 0

	if (m ~ FUSED) {
		does = m ~ /ps$/ ? "FP_FUSED" : "INT_FUSED"
		element = 32
	} else if (m ~ /^(tileload|t2rpn|tilemov)/) {
		does = "MOVE_IN"
	} else if (m ~ /^tilestore/) {
		does = "STORE"
	} else {
		does = m ~ /^(tcvt|bsrmov|ttrans|tconj)/ ? "MOVE" : "OTHER"
	}
}

# Sets regs, does, lanes, element, untyped and selects.
function describe(m, operands, w) {
	regs = operands ~ /(^|,)[VWHU]/ ? "VECTOR" : "MMX"
	lanes = "ALL"
	element = bits(m)
	untyped = m ~ LOGIC || m ~ WHOLE
	selects = m ~ /maskmov|gather/

	if (m ~ /^[^pb].*s([sdh]|bf16)$|^cvtt?s[sdh]2/ && m !~ /^(movrs|fpclassbf|t[dcmot])/ ||
	    m ~ /^mov[wdq]$/ && regs == "VECTOR") {
		regs = "SCALAR"
		lanes = "ONE"
	}

	if (m ~ /^(tile|(ld|st)tile|bsr)/ || operands ~ /[VWH]t/) {
		tile(m)
	} else if (m ~ /^k|^zero|emms$|^pcmp[ei]str/) {
		regs = m ~ /^k/ ? "OPMASK" : m ~ /^zero/ ? "ALL" : regs
		does = "OTHER"
		element = 0
	} else if (m ~ /^(aes|sha|sm[34]|pclmul|gf2p8|loadiwkey|encodekey)/) {
		regs = m ~ /^encodekey/ ? "SCALAR" : "VECTOR"
		does = "CRYPTO"
		element = m ~ /^gf2p8/ ? 8 : 0
		untyped = 1
	} else if (m ~ /^(cvt|bcst)/) {
		conversion(m, w)
	} else if (m ~ /gather|scatter/) {
		does = m ~ /pf/ ? "OTHER" : m ~ /gather/ ? "GATHER" : "SCATTER"
		element = m ~ /(pd|q)$/ ? 64 : 32
		if (m ~ /q(d|ps)$/)
			lanes = "HALF"
		if (m ~ /pf/)
			element = 0
	} else if (m ~ COPY) {
		copy(m, operands)
	} else if (m ~ /^(cmp|u?com|fpclass|pfcmp|p2inter|pshufbit)/) {
		does = "OTHER"
		if (m ~ /^pf/)
			element = 32
	} else if (m ~ SHUFFLE) {
		does = "MOVE"
		if (m ~ /^punpck/)
			element = m ~ /qdq$/ ? 64 : bits(substr(m, 8, 1))
		else if (m ~ /^(palignr|pperm)/)
			element = 8
		else if (m ~ /^(pf2i|pi2f)/)
			element = 32
		else if (m ~ /^(insertq|extrq)/)
			element = 0
	} else if (m ~ /^p[^f]|psadbw$/ || m ~ LOGIC) {
		does = m ~ FUSED ? "INT_FUSED" : "INT"
		if (m ~ /^p4?dp/)
			element = 32
		else if (m ~ /^psadbw$|^pmacs+dq[lh]$/)
			element = 64
	} else {
		does = m ~ FUSED ? "FP_FUSED" : "FP"
		if (m ~ /^pf/)
			element = 32
		if (!element)
			fail("what does " m " compute?")
	}
}

function form(name, operands, w,	m) {
	m = name
	sub(/^v/, "", m)
	untyped = selects = element = 0
	lanes = "ALL"

	if (m == "gpr" || operands !~ /(^|,)[VWHUPQNK]/ && m !~ /tile|^zero|emms$|^encodekey/) {
		regs = "SCALAR"
		does = m == "state" ? "STATE_GROUP" : "NOTHING"
	} else if (m == "3dnow!") {
		regs = "MMX"
		does = "3DNOW"
	} else {
		describe(m, operands, w)
		if (m == "pshiftq")
			does = "SHIFT_GROUP"
	}

	return sprintf("{ REGS_%s, DOES_%s, LANES_%s, %d, %d, %d }", regs, does, lanes,
		       order[element], untyped, selects)
}

# "vpaddd/q" is vpaddd with W=0, and vpaddq with W=1. Either name may be whole.
function variant(name, w,	part) {
	if (split(name, part, "/") == 1 || !w)
		return part[1]
	if (part[2] ~ /^v/)
		return part[2]
	if (part[2] ~ /^[0-9]+$/)
		sub(/[0-9]+$/, "", part[1])
	else
		part[1] = substr(part[1], 1, length(part[1]) - length(part[2]))
	return part[1] part[2]
}

function add(opcode, text,	word, name, operands, first, last, pp, e, w) {
	split(text, word, " ")
	name = tolower(word[1])
	operands = word[2] ~ /^\(/ ? "" : word[2]
	# XOP's W only swaps two operands.
	if (name ~ /^(grp|escape)/ || text ~ /\(W=1\)/)
		return

	if (text ~ /\(evo?\)/) {
		first = last = EVEX
	} else if (text ~ /\(v\)/ || name ~ /^k/ || map > 3 || name !~ /^v/ && text ~ /\(v1\)/) {
		first = VEX; last = EVEX
	} else {
		first = LEGACY; last = name ~ /^v/ && name !~ /^vm(read|write)/ ? EVEX : LEGACY
	}

	pp = text ~ /\(66\)/ ? 1 : text ~ /\(F3\)/ ? 2 : text ~ /\(F2\)/ ? 3 : 0
	for (e = first; e <= last; e++) {
		for (w = 0; w < 2; w++) {
			text = form(variant(name, w), operands, w)
			# Most legacy opcodes are of no interest, and that is their default.
			if (e != LEGACY || text !~ /DOES_NOTHING/)
				forms[e, map, opcode, pp, w] = text
		}
		used[e, map] = 1
	}
}

function hex(digits,	i, n) {
	for (i = 1; i <= 2; i++)
		n = n * 16 + index("0123456789abcdef", substr(digits, i, 1)) - 1
	return n
}

/^(Table|GrpTable|EndTable)/ { map = "" }
/^AVXcode: [0-9]/ { map = $2 + 0 }
/^XOPcode: / { map = $2 + 8 }

# Every opcode of this map works on general registers.
/^Scalar: / { scalar[map] = used[VEX, map] = used[EVEX, map] = 1 }

# APX's map is among those.
map != "" && map != 4 && /^[0-9a-f][0-9a-f]:/ {
	line = substr($0, 4)
	sub(/#.*/, "", line)
	count = split(line, choice, "|")
	for (i = 1; i <= count; i++)
		if (choice[i] ~ /[^ ]/)
			add(hex($1), choice[i])
}

# The number of the row that has an opcode's forms. Equal rows are shared.
function row_of(e, map, opcode,	pp, w, text, key) {
	for (pp = 0; pp < 4; pp++) {
		text = text "\t\t{ "
		for (w = 0; w < 2; w++) {
			key = e SUBSEP map SUBSEP opcode SUBSEP pp SUBSEP w
			text = text (key in forms ? forms[key] : map in scalar ? GPR : "{}") ", "
		}
		text = text "},\n"
	}

	if (!(text in row_number)) {
		row_number[text] = rows + 0
		row_text[rows++] = text
	}
	return row_number[text]
}

END {
	if (failed)
		exit 1

	GPR = form("gpr")
	# Row 0 is the empty one.
	row_of(LEGACY, -1, 0)

	print "/* Generated by gen-simd-tables.awk. Do not edit. */"
	for (e = LEGACY; e <= EVEX; e++) {
		for (map = 0; map <= 10; map++) {
			# EVEX has three bits for its map, and XOP's maps follow VEX's.
			if (!((e, map) in used) || e == EVEX && map > 7)
				continue

			name = sprintf("simd_%s_%d", tolower(encoding_name[e + 1]), map)
			maps = maps sprintf("\t[%s][%d] = %s,\n", encoding_name[e + 1], map, name)
			printf "\nstatic const u16 %s[INAT_OPCODE_TABLE_SIZE] = {\n", name
			for (opcode = 0; opcode < 256; opcode++)
				if (row = row_of(e, map, opcode))
					printf "\t[0x%02x] = %d,\n", opcode, row
			print "};"
		}
	}

	printf "\nstatic const u16 * const simd_maps[ENCODINGS][MAPS] = {\n%s};\n", maps
	print "\nstatic const struct form simd_forms[][PREFIXES][2] = {"
	for (row = 0; row < rows; row++)
		printf "\t{\n%s\t},\n", row_text[row]
	print "};"
}
