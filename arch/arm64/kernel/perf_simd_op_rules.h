/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules of perf_simd_op.c, which explains their columns
 *
 * An instruction's top byte selects a table. The first matching row wins, and
 * the last row matches everything. A mask has only the bits that tell a row's
 * instructions from those of the rows below, and the comment names the commonest.
 */

static const struct op_rule sve_integer[] = {
	PLAIN(0x0020e000, 0x0020e000, NONE),				/* uqinch, sqincb, uqdecb */
	TYPED(0x00203000, 0x00200000, INT, SIZE, Z, X1),		/* add, sub, index */
	UNDER(0x0028c000, 0x00080000, INT, SIZE, Z, X1, PG),		/* smax, smaxv, umax */
	UNDER(0x00306000, 0x00100000, INT, SIZE, Z, X1, PG),		/* mul, asr, lsr */
	UNDER(0x0020e000, 0x00008000, INT, TSZ_SHIFT, Z, X1, PG),	/* uqshl, urshr, sqshl */
	UNDER(0x002a4000, 0x000a0000, INT, SIZE, Z, X1, PG),		/* cnt, cnot, not */
	UNDER(0x0030c000, 0x00000000, INT, SIZE, Z, X1, PG),		/* add, saddv, sub */
	UNDER(0x002c4000, 0x00000000, MOVE, SIZE, Z, X1, PG),		/* movprfx, sxtb, uxtb */
	UNDER(0x00244000, 0x00000000, INT, SIZE, Z, X1, PG),		/* cls, clz */
	UNDER(0x00204000, 0x00004000, INT_FUSED, SIZE, Z, X1, PG),	/* mla, mls, mad */
	UNDER(0x00220000, 0x00020000, INT, SIZE, Z, X1, PG),		/* abs, neg */
	TYPED(0x00806000, 0x00806000, INT, SIZE, Z, X1),		/* mul, smulh, umulh */
	TYPED(0x0000a000, 0x00008000, INT, TSZ, Z, X1),			/* asr, lsr, lsl */
	UNDER(0x00280000, 0x00080000, FP, SIZE, Z, X1, PG),		/* fabs, fneg */
	PLAIN(0x00006000, 0x00004000, NONE),				/* addvl, addsvl, addspl */
	TYPED(0x00002000, 0x00000000, INT, SIZE, Z, X1),		/* sqadd, uqadd, sqsub */
	TYPED(0x00004400, 0x00004000, INT, SIZE, Z, X1),		/* mul, smulh, sqdmulh */
	PLAIN(0x00008400, 0x00000000, INT),				/* and, eor3, bcax */
	TYPED(0x00005000, 0x00005000, INT, SIZE, Z, X1),		/* sqrdmulh, addsubp */
	TYPED(0x00a01000, 0x00a00000, INT, SIZE, Z, X1),		/* adr */
	TYPED(0x00805000, 0x00000000, INT, D, Z, X1),			/* adr */
	TYPED(0x0000c800, 0x00000000, INT, TSZ, Z, X1),			/* xar */
	PLAIN(0x0000c000, 0x00000000, INT),				/* bsl, bsl1n, bsl2n */
	UNDER(0x00200000, 0x00000000, MOVE, SIZE, Z, X1, PG),		/* sxtw, uxtw */
	TYPED(0x00000400, 0x00000000, FP, SIZE, Z, X1),			/* ftssel, fexpa */
	TYPED(0x00008800, 0x00000800, INT, SIZE, Z, X1),		/* umulh */
	PLAIN(0x00008000, 0x00000000, CRYPTO),				/* pmul */
	PLAIN(0x00000000, 0x00000000, MOVE),				/* movprfx */
};

static const struct op_rule sve_permute[] = {
	UNDER(0x0022e000, 0x00208000, MOVE, SIZE, Z, X1, PG),		/* mov, compact, clasta */
	UNDER(0x002cc000, 0x00208000, MOVE, SIZE, ONE, X1, ANY),	/* lasta, lastb, clasta */
	PLAIN(0x0020e000, 0x00204000, OTHER),				/* uzp2, zip1, zip2 */
	TYPED(0x0020c000, 0x00204000, MOVE, SIZE, Z, X1),		/* zip1, zip2, uzp1 */
	UNDER(0x00300000, 0x00100000, MOVE, SIZE, Z, X1, PG16),		/* mov, fmov */
	UNDER(0x0022c000, 0x00208000, MOVE, SIZE, Z, X1, PG),		/* revb, mov, revh */
	TYPED(0x0010a800, 0x00102800, MOVE, SIZE, Z, X1),		/* tbl, tbx, insr */
	PLAIN(0x0008b800, 0x00083800, MOVE),				/* pmov */
	TYPED(0x0020b000, 0x00203000, MOVE, SIZE, Z, X1),		/* tbl, tbxq, mov */
	PLAIN(0x00a00000, 0x00000000, INT),				/* orr, eor */
	UNDER(0x000cc000, 0x00088000, MOVE, SIZE, ONE, X1, ANY),	/* clasta, clastb */
	UNDER(0x00204000, 0x00204000, MOVE, SIZE, Z, X1, PG4),		/* sel, mov */
	UNDER(0x00218000, 0x00218000, INT, SIZE, Z, X1, PG),		/* rbit */
	PLAIN(0x00600000, 0x00400000, MOVE),				/* mov, dupm */
	TYPED(0x00102000, 0x00102000, MOVE, IMM5, Z, X1),		/* mov, dupq */
	PLAIN(0x00200000, 0x00000000, INT),				/* and */
	TYPED(0x00c02000, 0x00800000, MOVE, Q, Z, X1),			/* zip1, zip2, uzp1 */
	TYPED(0x0000a800, 0x00002800, MOVE, SIZE, Z, X1),		/* tbl, tbx */
	TYPED(0x0040a000, 0x00002000, MOVE, IMM5, Z, X1),		/* mov, dupq */
	TYPED(0x0000a000, 0x00000000, MOVE, B, Z, X1),			/* ext */
	UNDER(0x00808000, 0x00808000, MOVE, SIZE, Z, X1, PG),		/* revw */
	UNDER(0x00400000, 0x00000000, MOVE, Q, Z, X1, PG),		/* revd */
	TYPED(0x00000400, 0x00000000, MOVE, IMM5, Z, X1),		/* mov */
	TYPED(0x00000000, 0x00000000, MOVE, B, Z, X1),			/* extq */
};

static const struct op_rule sve_compare[] = {
	UNDER(0x00000000, 0x00000000, INT, SIZE, Z, X1, PG),		/* cmphi, cmplo, cmphs */
};

static const struct op_rule sve_predicate[] = {
	PLAIN(0x0020a010, 0x00200010, OTHER),				/* whilelt, whilehs */
	TYPED(0x0030c000, 0x0020c000, INT, SIZE, Z, X1),		/* add, sub, subr */
	PLAIN(0x0020c000, 0x00004000, OTHER),				/* ands, bics, eors */
	PLAIN(0x00a0c000, 0x00200000, OTHER),				/* whilewr, whilege */
	PLAIN(0x0000c010, 0x00004010, OTHER),				/* whilehs, whilelo */
	PLAIN(0x00284800, 0x00280800, OTHER),				/* uqdecp, sqdecp, decp */
	PLAIN(0x00388200, 0x00208000, OTHER),				/* lastp, firstp, cntp */
	UNDER(0x00204000, 0x00000000, INT, SIZE, Z, X1, PG),		/* cmpge, cmpne, cmpgt */
	PLAIN(0x00383000, 0x00182000, OTHER),				/* ptrues, ptrue, pfalse */
	TYPED(0x0008d000, 0x00088000, INT, SIZE, Z, X1),		/* uqdecp, incp, decp */
	PLAIN(0x00006000, 0x00000000, OTHER),				/* whilege, whilelt */
	PLAIN(0x00201000, 0x00000000, OTHER),				/* brkpa, brkpas, brkpb */
	PLAIN(0x00005000, 0x00000000, NONE),				/* ctermeq, ctermne */
	PLAIN(0x00004000, 0x00000000, OTHER),				/* whilerw, whilewr */
	PLAIN(0x00100000, 0x00000000, OTHER),				/* psel, brkpas, brkpa */
	TYPED(0x00288000, 0x00208000, INT, SIZE, Z, X1),		/* mul */
	TYPED(0x0001a000, 0x00018000, MOVE, SIZE, Z, X1),		/* fmov */
	PLAIN(0x0020a000, 0x00208000, MOVE),				/* mov */
	PLAIN(0x00008000, 0x00000000, OTHER),				/* psel */
	PLAIN(0x00210000, 0x00000000, OTHER),				/* ptest, rdffr, rdffrs */
	PLAIN(0x00000400, 0x00000400, MOVE),				/* mov */
	PLAIN(0x00200000, 0x00000000, OTHER),				/* rdffr */
	PLAIN(0x00000800, 0x00000800, MOVE),				/* mov */
	PLAIN(0x00001000, 0x00001000, MOVE),				/* mov */
	PLAIN(0x00000200, 0x00000200, MOVE),				/* mov */
	TYPED(0x000000a0, 0x00000000, MOVE, SIZE, Z, X1),		/* mov */
	PLAIN(0x00000000, 0x00000000, MOVE),				/* mov */
};

static const struct op_rule sve2_multiply[] = {
	UNDER(0x0020c000, 0x00008000, INT, SIZE, Z, X1, PG),		/* srshl, urshl, srshlr */
	TYPED(0x00208000, 0x00000000, INT_FUSED, SIZE, Z, X1),		/* cmla, sqrdcmlah, cdot */
	TYPED(0x00804000, 0x00800000, INT_FUSED, SIZE, Z, X1),		/* sqdmlalb, sqdmlalt */
	TYPED(0x00202000, 0x00002000, MOVE, SIZE, Z, X1),		/* zipq1, zipq2, uzpq1 */
	TYPED(0x00a08000, 0x00a08000, INT, SIZE, Z, X1),		/* smullb, smullt, umullb */
	TYPED(0x00201800, 0x00000000, INT, SIZE, Z, X1),		/* sclamp, uclamp */
	TYPED(0x00004000, 0x00000000, INT_FUSED, H, Z, X1),		/* sdot, udot, mla */
	TYPED(0x00003000, 0x00000000, INT_FUSED, SZ, Z, X1),		/* cdot, sdot, udot */
	TYPED(0x00200400, 0x00000400, INT, SIZE, Z, X1),		/* sabal, uabal */
	TYPED(0x00008000, 0x00000000, INT_FUSED, SIZE_HALF, Z, X1),	/* cmla, sqrdcmlah */
	TYPED(0x00800000, 0x00000000, INT, H, Z, X1),			/* sqdmulh, sqrdmulh, mul */
	TYPED(0x00000000, 0x00000000, INT_FUSED, D, Z, X1),		/* mlapt, madpt */
};

static const struct op_rule sve2_widen_narrow[] = {
	TYPED(0x0020a000, 0x00000000, INT, SIZE, Z, X1),		/* saddlb, saddlt, uaddlb */
	TYPED(0x00a0c000, 0x00200000, INT, TSZ, Z, HALF),		/* sqshrunb, sqshrunt */
	TYPED(0x0020e000, 0x00206000, INT, SIZE_HALF, Z, HALF),		/* addhnb, addhnt */
	TYPED(0x00e00800, 0x00c00000, INT, SIZE, Z, X1),		/* ssra, usra, sri */
	TYPED(0x00209000, 0x00001000, INT, SIZE, Z, X1),		/* sabdlb, sabdlt, uabdlb */
	TYPED(0x00203000, 0x00000000, INT, SIZE, Z, X1),		/* saddlbt, ssublbt */
	TYPED(0x0020d000, 0x0000c000, INT, TSZ, Z, X1),			/* srsra, ursra, ssra */
	PLAIN(0x00007800, 0x00006800, CRYPTO),				/* pmullb, pmullt, aese */
	TYPED(0x00205800, 0x00001000, INT, SIZE, Z, X1),		/* eorbt, eortb, bext */
	TYPED(0x00204800, 0x00004800, INT, SIZE, Z, X1),		/* saba, uaba, cadd */
	TYPED(0x00205000, 0x00000000, INT, TSZ_X2, Z, X1),		/* sshllb, sshllt, ushllb */
	TYPED(0x0020a800, 0x0000a000, INT, TSZ, Z, X1),			/* sri, sli */
	TYPED(0x00202000, 0x00002000, INT, SIZE, Z, X1),		/* bgrp, sqdmullb */
	TYPED(0x0010c000, 0x00000000, INT, B, Z, X1),			/* sqshrun, sqrshrn */
	TYPED(0x00200800, 0x00000000, INT, SZ, Z, X1),			/* adclb, adclt, sbclb */
	TYPED(0x00808000, 0x00800000, INT, H, Z, X1),			/* uqrshrn, uqshrn */
	UNDER(0x0020a000, 0x00208000, INT, SIZE, Z, X1, PG),		/* histcnt, nmatch, match */
	PLAIN(0x0000c000, 0x0000c000, CRYPTO),				/* pmlal, pmull, sm4ekey */
	TYPED(0x00018000, 0x00000000, MOVE, TSZ, Z, HALF),		/* sqxtnb, sqxtnt, uqxtnb */
	TYPED(0x00008000, 0x00000000, MOVE, H, Z, X1),			/* sqcvtun, sqcvtn */
	TYPED(0x00200000, 0x00000000, INT_FUSED, S, Z, X1),		/* smmla, usmmla, ummla */
	TYPED(0x00001800, 0x00001000, MOVE, AT_10, Z, X1),		/* luti2, luti4 */
	TYPED(0x00400800, 0x00400800, MOVE, H, Z, X1),			/* luti2, luti4, luti6 */
	TYPED(0x00001400, 0x00000400, MOVE, B, Z, X1),			/* luti4, luti6 */
	TYPED(0x00000800, 0x00000800, MOVE, H, Z, X1),			/* luti2, luti4 */
	TYPED(0x00000000, 0x00000000, INT, SIZE, Z, X1),		/* histseg */
};

static const struct op_rule sve_fp_widen[] = {
	UNDER(0x00208000, 0x00000000, FP_FUSED, SIZE, Z, X1, PG),	/* fcmla */
	UNDER(0x00380000, 0x00100000, FP, SIZE, Z, X1, PG),		/* faddp, faddqv, fmaxnmp */
	UNDER(0x00360000, 0x00100000, FP, SIZE, Z, X1, PG),		/* frintn, frintp, frintm */
	TYPED(0x00e08400, 0x00208000, FP_FUSED, SZ, Z, X1),		/* fmlallbb, fdot */
	TYPED(0x0080d000, 0x00804000, FP_FUSED, S, Z, X1),		/* fmlalb, fmlalt, fmlslb */
	UNDER(0x00b12000, 0x00802000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvtnt, bfcvtnt */
	UNDER(0x00350000, 0x00110000, FP, SIZE, Z, X1, PG),		/* frecpx, fsqrt */
	UNDER(0x00a42000, 0x00802000, MOVE, SIZE, Z, X1, PG),		/* fcvtlt, fcvt */
	TYPED(0x00e03800, 0x00a00000, FP_FUSED, SIZE, Z, X1),		/* fmlalltb, fmla, fmls */
	TYPED(0x00606000, 0x00200000, FP_FUSED, H, Z, X1),		/* fcmla, fmla, fmls */
	TYPED(0x0020c000, 0x00208000, FP_FUSED, S, Z, X1),		/* bfdot, fdot, fmlslb */
	TYPED(0x00207000, 0x00200000, FP_FUSED, SIZE, Z, X1),		/* fmla, fmls, bfmla */
	TYPED(0x00602000, 0x00600000, FP_FUSED, S, Z, X1),		/* fmlallbt, fcmla */
	TYPED(0x00408000, 0x00400000, FP, SIZE, Z, X1),			/* fmul, bfmul, fclamp */
	UNDER(0x00e40000, 0x00840000, MOVE, SIZE, Z, X1, PG),		/* scvtf, ucvtf, fcvtzs */
	UNDER(0x00624000, 0x00000000, FP, SZ, Z, X1, PG),		/* fcadd, frint32z */
	UNDER(0x00a44000, 0x00844000, MOVE, SIZE, Z, X1, PG),		/* scvtf, ucvtf, fcvtzs */
	UNDER(0x00e50000, 0x00440000, MOVE, SIZE, Z, X1, PG),		/* scvtf, ucvtf, fcvtzs */
	UNDER(0x00434000, 0x00430000, MOVE, TSZ, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00620000, 0x00000000, FP, D, Z, X1, PG),		/* frint32z, frint32x */
	UNDER(0x00640000, 0x00040000, FP, AT_13, Z, X1, PG),		/* flogb */
	UNDER(0x00e00000, 0x00000000, MOVE, SZ, Z, HALF, PG),		/* fcvtxnt, fcvtx */
	TYPED(0x00608400, 0x00208400, FP_FUSED, S, Z, X1),		/* fmlallbb, fmmla */
	TYPED(0x00a04400, 0x00204400, FP_FUSED, SIZE_X2, Z, X1),	/* fdot, fmlalb, bfmmla */
	TYPED(0x00a04c00, 0x00a04000, FP_FUSED, MSZ, Z, X1),		/* fmlalt, fmmla, bfmmla */
	TYPED(0x00208000, 0x00208000, FP_FUSED, SIZE, Z, X1),		/* fmmla, fmlalltb */
	UNDER(0x00600000, 0x00000000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvt, bfcvt */
	UNDER(0x00a60000, 0x00860000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvtzs, fcvtzu */
	UNDER(0x00260000, 0x00060000, MOVE, D, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00b10000, 0x00910000, MOVE, SIZE_HALF, Z, HALF, PG),	/* scvtf, ucvtf */
	UNDER(0x00a04000, 0x00004000, MOVE, H, Z, QUARTER, PG),		/* scvtf, ucvtf */
	TYPED(0x00c02000, 0x00802000, FP, SIZE, Z, X1),			/* fmul, fclamp */
	UNDER(0x00280000, 0x00000000, FP, SIZE, Z, X1, PG),		/* fcadd */
	UNDER(0x00210000, 0x00010000, MOVE, H, Z, HALF, PG),		/* scvtf, ucvtf */
	UNDER(0x00220000, 0x00000000, MOVE, D, Z, X1, PG),		/* scvtf, ucvtf */
	TYPED(0x00002000, 0x00002000, FP, H, Z, X1),			/* fmul, bfclamp, bfmul */
	TYPED(0x00401000, 0x00001000, FP_FUSED, H, Z, X1),		/* fmlalt, fmlalb */
	TYPED(0x00800000, 0x00000000, FP_FUSED, S, Z, X1),		/* fdot */
	UNDER(0x00004000, 0x00004000, MOVE, AT_13, Z, HALF, PG),	/* fcvt */
	UNDER(0x00000000, 0x00000000, MOVE, H, Z, QUARTER, PG),		/* fcvt */
};

static const struct op_rule sve_fp[] = {
	UNDER(0x0078c000, 0x00408000, FP, SIZE, Z, X1, PG),		/* fadd, frintn, fsub */
	UNDER(0x00a8e000, 0x00888000, FP, SIZE, Z, X1, PG),		/* fmin, fmul, fminnm */
	UNDER(0x00386000, 0x00002000, FP, SIZE, Z, X1, PG),		/* faddv, fmaxnmv */
	UNDER(0x00204000, 0x00004000, OTHER, SIZE, Z, X1, PG),		/* facgt, fcmgt, fcmeq */
	UNDER(0x0028a000, 0x00002000, OTHER, SIZE, Z, X1, PG),		/* fcmeq, fcmne, fcmge */
	UNDER(0x0028a000, 0x00088000, FP, H, Z, X1, PG),		/* fmin, fsubr, fminnm */
	UNDER(0x00a00000, 0x00a00000, FP_FUSED, SIZE, Z, X1, PG),	/* fmla, fmls, fnmla */
	UNDER(0x00200000, 0x00200000, FP_FUSED, H, Z, X1, PG),		/* bfmla, bfmls, fmla */
	UNDER(0x00c28000, 0x00008000, FP, TSZ_X2, Z, X1, PG),		/* bfadd, bfsub, bfmaxnm */
	UNDER(0x00168000, 0x00048000, FP, SIZE, Z, X1, PG),		/* frecpx, fsqrt, fmaxnm */
	TYPED(0x0040b000, 0x00400000, FP, SIZE, Z, X1),			/* fadd, fsub, fmul */
	UNDER(0x008c8000, 0x008c8000, MOVE, SIZE, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x0090a000, 0x00808000, FP, SIZE, Z, X1, PG),		/* fadd, fsub, fmul */
	TYPED(0x00402000, 0x00400000, FP_FUSED, SIZE, Z, X1),		/* frecps, frsqrts, ftmad */
	TYPED(0x0007a000, 0x00052000, MOVE, SIZE_HALF, Z, X1),		/* fcvtzun, fcvtzsn */
	UNDER(0x00d88000, 0x00108000, FP, D, Z, X1, PG),		/* frint32z, frint32x */
	TYPED(0x0080b000, 0x00800000, FP, SIZE, Z, X1),			/* fadd, fsub, fmul */
	UNDER(0x00c60000, 0x00420000, MOVE, H, Z, X1, PG),		/* scvtf, ucvtf, fcvtzs */
	UNDER(0x00918000, 0x00818000, MOVE, SZ, Z, X1, PG),		/* fcvt */
	UNDER(0x0080a000, 0x00008000, FP, H, Z, X1, PG),		/* bfmul, bfmax, bfmin */
	TYPED(0x00162000, 0x00042000, MOVE, SIZE, Z, X1),		/* scvtf, ucvtf, scvtflt */
	TYPED(0x00802000, 0x00000000, FP, H, Z, X1),			/* bfadd, bfsub, bfmul */
	UNDER(0x0010a000, 0x00102000, FP_SERIAL, SIZE, Z, X1, PG),	/* fadda */
	TYPED(0x00002000, 0x00000000, FP_FUSED, SIZE, Z, X1),		/* frecps, frsqrts, ftmad */
	UNDER(0x00480000, 0x00000000, MOVE, SZ, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00c40000, 0x00800000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvt, bfcvt */
	UNDER(0x00920000, 0x00920000, MOVE, D, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00980000, 0x00980000, MOVE, S, Z, HALF, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x000c0000, 0x00000000, MOVE, D, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00880000, 0x00800000, MOVE, S, Z, HALF, PG),		/* scvtf, ucvtf */
	UNDER(0x000a0000, 0x00020000, MOVE, H, Z, QUARTER, PG),		/* scvtf, ucvtf */
	UNDER(0x00080000, 0x00000000, MOVE, H, Z, HALF, PG),		/* scvtf, ucvtf */
	TYPED(0x00420000, 0x00000000, MOVE, H, Z, X1),			/* f1cvt, f2cvt, bf1cvt */
	TYPED(0x00048400, 0x00000000, MOVE, ESZ, Z, X1),		/* bfcvtn, fcvtn */
	UNDER(0x00520000, 0x00520000, MOVE, D, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00820000, 0x00000000, MOVE, TSZ, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00128000, 0x00028000, MOVE, S, Z, HALF, PG),		/* fcvtx, fcvt */
	TYPED(0x00140000, 0x00040000, FP, SIZE, Z, X1),			/* frecpe, frsqrte */
	TYPED(0x00008000, 0x00000000, MOVE, B, Z, HALF),		/* fcvtnt, fcvtnb */
	UNDER(0x00840000, 0x00000000, FP, H, Z, X1, PG),		/* flogb */
	UNDER(0x00800000, 0x00000000, FP, D, Z, X1, PG),		/* flogb */
	UNDER(0x00000000, 0x00000000, MOVE, H, Z, QUARTER, PG),		/* fcvt */
};

static const struct op_rule sve_gather[] = {
	PLAIN(0x01a08000, 0x00200000, OTHER),				/* prfd, prfh, prfb */
	UNDER(0x40008000, 0x40000000, GATHER, LDST, Z, X1, PG),		/* ld1w, ld1sw, ldff1w */
	PLAIN(0x0060e000, 0x0000e000, OTHER),				/* prfb, prfh, prfw */
	PLAIN(0x01c08000, 0x01c00000, OTHER),				/* prfw, prfb, prfh */
	UNDER(0x01008000, 0x00000000, GATHER, LDST, Z, X1, PG),		/* ldff1sh, ld1h, ld1b */
	UNDER(0x41000000, 0x41000000, GATHER, LDST, Z, X1, PG),		/* ldff1sw, ldff1d */
	PLAIN(0x4060c000, 0x0000c000, OTHER),				/* prfd, prfw, prfh */
	PLAIN(0x40e00000, 0x40600000, OTHER),				/* prfh, prfw, prfd */
	UNDER(0x00608000, 0x00208000, GATHER, LDST, Z, X1, PG),		/* ld1sb, ldff1sb, ld1b */
	UNDER(0x40400000, 0x40400000, GATHER, LDST, Z, X1, PG),		/* ldff1b, ld1h, ld1b */
	UNDER(0x00808000, 0x00000000, GATHER, S, Z, X1, PG),		/* ldff1w, ld1w */
	UNDER(0x00c04000, 0x00404000, LOAD, AT_13, Z, X1, PG),		/* ld1rb, ld1rw */
	UNDER(0x0040a000, 0x00008000, GATHER, LDST, Z, X1, PG),		/* ldnt1sb, ldnt1sh */
	UNDER(0x01402000, 0x00402000, LOAD, AT_13, Z, X1, PG),		/* ld1rh, ld1rb */
	UNDER(0x00406000, 0x00402000, LOAD, S, Z, X1, PG),		/* ld1rsh, ld1rsb */
	UNDER(0x01404000, 0x01400000, LOAD, D, Z, X1, PG),		/* ld1rsb, ld1rsh */
	UNDER(0x40402000, 0x00002000, GATHER, S, Z, X1, PG),		/* ldnt1b, ldnt1h, ldnt1w */
	PLAIN(0x00008000, 0x00000000, LOAD),				/* ldr */
	UNDER(0x01004000, 0x00004000, LOAD, AT_13, Z, X1, PG),		/* ld1rh */
	UNDER(0x40800000, 0x00000000, LOAD, MSZ, Z, X1, PG),		/* ld1rb */
	UNDER(0x40002000, 0x00002000, LOAD, D, Z, X1, PG),		/* ld1rd */
	UNDER(0x41000000, 0x00000000, LOAD, D, Z, X1, PG),		/* ld1rsw */
	UNDER(0x40000000, 0x00000000, LOAD, H, Z, X1, PG),		/* ld1rsb */
	UNDER(0x00000000, 0x00000000, GATHER, Q, Z, X1, PG),		/* ld1q */
};

static const struct op_rule sve_load[] = {
	UNDER(0x0060c000, 0x0040c000, LOAD, MSZ, Z, X3, PG),		/* ld3d, ld3b, ld3w */
	UNDER(0x0010c000, 0x00000000, LOAD, MSZ, Z, X1, ANY),		/* ld1rqw, ld1rob, ld1rqd */
	UNDER(0x0040c000, 0x0040c000, LOAD, MSZ, Z, X4, PG),		/* ld4d, ld4b, ld4h */
	UNDER(0x00600000, 0x00600000, LOAD, ESZ, Z, X1, PG),		/* ld1d, ldff1b, ldff1d */
	UNDER(0x01400000, 0x00400000, LOAD, S, Z, X1, PG),		/* ld1h, ld1b, ldff1h */
	UNDER(0x0020c000, 0x0020c000, LOAD, MSZ, Z, X2, PG),		/* ld2w, ld2b, ld2d */
	UNDER(0x01802000, 0x00002000, LOAD, ESZ, Z, X1, PG),		/* ldff1b, ldnt1b, ld1b */
	UNDER(0x01202000, 0x01202000, LOAD, SZ, Z, X1, PG),		/* ldff1sb, ldff1sh */
	UNDER(0x0010c000, 0x0000c000, LOAD, MSZ, Z, X1, PG),		/* ldnt1w, ldnt1h, ldnt1b */
	UNDER(0x00c00000, 0x00c00000, LOAD, H, Z, X1, PG),		/* ld1sb, ldff1sb */
	UNDER(0x00400000, 0x00400000, LOAD, MSZ, Z, X1, PG),		/* ldff1w, ld1w, ldnf1w */
	UNDER(0x00302000, 0x00002000, LOAD, D, Z, X1, PG),		/* ldff1sb, ldff1sw */
	UNDER(0x00202000, 0x00202000, LOAD, MSZ, Z, X1, PG),		/* ldff1h, ldnf1h, ld1h */
	UNDER(0x0120c000, 0x01004000, LOAD, D, Z, X1, PG),		/* ld1sb, ld1sh, ldff1sb */
	UNDER(0x0000e000, 0x0000a000, LOAD, D, Z, X1, PG),		/* ldnf1sw, ldnf1sb */
	UNDER(0x0000e000, 0x00000000, LOAD, MSZ, Z, X1, ANY),		/* ld1roh, ld1rqh, ld1row */
	UNDER(0x00204000, 0x00000000, LOAD, Q, Z, X1, PG),		/* ld1w, ld1d */
	UNDER(0x01800000, 0x00000000, LOAD, ESZ, Z, X1, PG),		/* ld1b, ldnt1b */
	UNDER(0x00802000, 0x00002000, LOAD, Q, Z, X3, PG),		/* ld3q */
	UNDER(0x01002000, 0x01002000, LOAD, Q, Z, X4, PG),		/* ld4q */
	UNDER(0x00208000, 0x00000000, LOAD, FTYPE, Z, X1, PG),		/* ld1sw, ldff1sw */
	UNDER(0x01008000, 0x01000000, LOAD, S, Z, X1, PG),		/* ld1sh, ld1sb */
	UNDER(0x00006000, 0x00004000, LOAD, MSZ, Z, X1, PG),		/* ld1h, ldnt1w, ldnt1h */
	UNDER(0x01000000, 0x00000000, LOAD, Q, Z, X2, PG),		/* ld2q */
	UNDER(0x00800000, 0x00000000, LOAD, Q, Z, X3, PG),		/* ld3q */
	UNDER(0x00000000, 0x00000000, LOAD, Q, Z, X4, PG),		/* ld4q */
};

static const struct op_rule sve_store[] = {
	UNDER(0x00706000, 0x00706000, STORE, MSZ, Z, X4, PG),		/* st4h, st4w, st4d */
	UNDER(0x00506000, 0x00506000, STORE, MSZ, Z, X3, PG),		/* st3h, st3w, st3b */
	UNDER(0x00306000, 0x00106000, STORE, MSZ, Z, X1, PG),		/* stnt1h, stnt1d, stnt1b */
	UNDER(0x00106000, 0x00106000, STORE, MSZ, Z, X2, PG),		/* st2b, st2h, st2d */
	UNDER(0x01c08000, 0x01808000, SCATTER, SIZE_X2, Z, X1, PG),	/* st1d */
	UNDER(0x0140a000, 0x01008000, SCATTER, MSZ, Z, HALF, PG),	/* st1w */
	UNDER(0x00c0c000, 0x00808000, SCATTER, MSZ, Z, QUARTER, PG),	/* st1h */
	UNDER(0x00c0a000, 0x00c08000, SCATTER, H, Z, HALF, PG),		/* st1h */
	UNDER(0x0100a000, 0x01008000, SCATTER, S, Z, X1, PG),		/* st1w */
	UNDER(0x00c06000, 0x00c00000, STORE, SIZE_X2, Z, X4, PG),	/* st4q */
	UNDER(0x01806000, 0x00800000, STORE, Q, Z, X3, PG),		/* st3q */
	UNDER(0x0060a000, 0x00602000, STORE, MSZ, Z, X4, PG),		/* st4b, st4w, st4h */
	UNDER(0x0040e000, 0x00406000, STORE, MSZ, Z, X3, PG),		/* st3w, st3b, st3d */
	UNDER(0x01c04000, 0x01000000, SCATTER, MSZ, Z, HALF, PG),	/* st1w, stnt1w */
	UNDER(0x00e04000, 0x00000000, SCATTER, B, Z, EIGHTH, PG),	/* st1b, stnt1b */
	PLAIN(0x01c02000, 0x01800000, STORE),				/* str */
	UNDER(0x01e04000, 0x00604000, STORE, B, Z, EIGHTH, PG),		/* st1b */
	UNDER(0x01e04000, 0x01404000, STORE, S, Z, X1, PG),		/* st1w */
	UNDER(0x01c04000, 0x01404000, STORE, MSZ, Z, HALF, PG),		/* st1w */
	UNDER(0x00e04000, 0x00c04000, STORE, MSZ, Z, HALF, PG),		/* st1d, st1h */
	UNDER(0x01406000, 0x00406000, STORE, MSZ, Z, QUARTER, PG),	/* st1h, st1b */
	UNDER(0x0080e000, 0x0080e000, STORE, MSZ, Z, X1, PG),		/* st1d, st1h */
	UNDER(0x0000e000, 0x00000000, STORE, IMMH_X2, Z, X2, PG),	/* st2q */
	UNDER(0x0020e000, 0x00206000, STORE, MSZ, Z, X2, PG),		/* st2w, st2h, st2d */
	UNDER(0x00a04000, 0x00204000, STORE, MSZ, Z, HALF, PG),		/* st1b */
	UNDER(0x0140c000, 0x00004000, STORE, MSZ, Z, X1, PG),		/* st1h, st1b, stnt1b */
	UNDER(0x01c00000, 0x00800000, SCATTER, H, Z, QUARTER, PG),	/* st1h, stnt1h */
	UNDER(0x0100c000, 0x00004000, STORE, MSZ, Z, QUARTER, PG),	/* st1b, st1h */
	UNDER(0x01402000, 0x00400000, SCATTER, MSZ, Z, QUARTER, PG),	/* st1b */
	UNDER(0x0100c000, 0x01000000, SCATTER, TSZ, Z, X1, PG),		/* stnt1w, stnt1d */
	UNDER(0x00804000, 0x00804000, STORE, MSZ, Z, X1, PG),		/* st1d, stnt1d */
	UNDER(0x0100c000, 0x0100c000, STORE, S, Z, QUARTER, PG),	/* st1w */
	UNDER(0x00006000, 0x00006000, STORE, MSZ, Z, X1, PG),		/* stnt1w, st1b */
	UNDER(0x00808000, 0x00800000, SCATTER, MSZ, Z, HALF, PG),	/* stnt1h */
	UNDER(0x00408000, 0x00400000, SCATTER, MSZ, Z, QUARTER, PG),	/* stnt1b */
	UNDER(0x01a00000, 0x00000000, SCATTER, B, Z, EIGHTH, PG),	/* st1b */
	UNDER(0x00e00000, 0x00400000, SCATTER, MSZ, Z, HALF, PG),	/* st1w */
	UNDER(0x01004000, 0x01000000, SCATTER, TSZ, Z, X1, PG),		/* st1w, st1d */
	UNDER(0x00c00000, 0x00400000, SCATTER, MSZ, Z, QUARTER, PG),	/* st1b */
	UNDER(0x00a00000, 0x00a00000, SCATTER, H, Z, HALF, PG),		/* st1h */
	UNDER(0x00800000, 0x00800000, SCATTER, H, Z, QUARTER, PG),	/* st1h */
	UNDER(0x00200000, 0x00000000, STORE, S, Z, QUARTER, PG),	/* st1w */
	UNDER(0x00000000, 0x00000000, SCATTER, Q, Z, X1, PG),		/* st1q */
};

static const struct op_rule sme_outer[] = {
	TYPED(0x00808000, 0x00008000, INT_FUSED, S, TILE, X1),		/* sutmopa, utmopa */
	TYPED(0x00800008, 0x00000000, FP_FUSED, S, TILE, X1),		/* ftmopa, bftmopa */
	TYPED(0x00800000, 0x00000000, FP_FUSED, H, TILE, X1),		/* bftmopa, ftmopa */
	TYPED(0x00400008, 0x00400008, FP_FUSED, TSZ, TILE, X1),		/* fmop4a, fmop4s */
	UNDER(0x01000008, 0x01000000, FP_FUSED, S, TILE, X1, ANY),	/* bfmopa, fmopa, fmops */
	UNDER(0x00200008, 0x00000000, FP_FUSED, SIZE, TILE, X1, OUTER),	/* fmopa, fmops */
	UNDER(0x01000000, 0x01000000, FP_FUSED, H, TILE, X1, OUTER),	/* fmopa, bfmopa, fmops */
	UNDER(0x00200000, 0x00000000, INT_FUSED, S, TILE, X1, OUTER),	/* bmopa, bmops */
	UNDER(0x00000008, 0x00000000, FP_FUSED, S, TILE, X1, ANY),	/* fmopa */
	UNDER(0x00000000, 0x00000000, FP_FUSED, H, TILE, X1, ANY),	/* fmopa */
};

static const struct op_rule sme_multi[] = {
	UNDER(0x00a08000, 0x00008000, LOAD, AT_13, Z, X4, PN),		/* ld1h, ld1d, ld1b */
	UNDER(0x00808000, 0x00008000, STORE, AT_13, Z, X4, PN),		/* st1d, st1b, st1h */
	UNDER(0x00a00000, 0x00000000, LOAD, AT_13, Z, X2, PN),		/* ldnt1d, ld1h, ldnt1h */
	UNDER(0x00800000, 0x00000000, STORE, AT_13, Z, X2, PN),		/* st1w, stnt1d, st1d */
	TYPED(0x00400008, 0x00400008, INT_FUSED, D, TILE, X1),		/* usmop4a, sumop4a */
	UNDER(0x00000000, 0x00000000, INT_FUSED, SIZE, TILE, X1, ANY),	/* umopa, sumopa, smopa */
};

static const struct op_rule sme_move[] = {
	TYPED(0x000c0c00, 0x00040000, MOVE, SIZE, Z, X2),		/* mov, movaz */
	TYPED(0x00040c00, 0x00040400, MOVE, SIZE, Z, X4),		/* mov, movaz */
	TYPED(0x00c84000, 0x00880000, MOVE, AT_12, Z, X4),		/* luti2, luti4, luti6 */
	PLAIN(0x00c80000, 0x00080000, OTHER),				/* zero */
	TYPED(0x000f0200, 0x00020200, MOVE, SIZE, Z, X1),		/* movaz */
	UNDER(0x001d0000, 0x00000000, MOVE, SIZE, Z, X1, PG),		/* mov */
	TYPED(0x00c80000, 0x00c80000, MOVE, AT_12, Z, X1),		/* luti2, luti4, luti6 */
	TYPED(0x00480000, 0x00080000, MOVE, AT_12, Z, X2),		/* luti2, luti4 */
	UNDER(0x00100000, 0x00100000, INT, SIZE, TILE, X1, OUTER),	/* addha, addva */
	UNDER(0x00040200, 0x00000000, MOVE, Q, Z, X1, PG),		/* mov */
	TYPED(0x00800400, 0x00000400, MOVE, D, Z, X4),			/* mov, movaz */
	TYPED(0x00400000, 0x00000000, MOVE, D, Z, X2),			/* mov, movaz */
	PLAIN(0x00800000, 0x00000000, MOVE),				/* movt */
	TYPED(0x00020000, 0x00020000, MOVE, Q, Z, X1),			/* movaz */
	UNDER(0x00000000, 0x00000000, MOVE, Q, Z, X1, PG),		/* mov */
};

static const struct op_rule sme_vectors[] = {
	TYPED(0x0020e900, 0x0020a000, INT, SIZE, Z, X2),		/* sqdmulh, smax, umax */
	TYPED(0x00f00000, 0x00400000, FP_FUSED, S, Z, X4),		/* fmlall */
	TYPED(0x0020e100, 0x0020a000, INT, SIZE, Z, X4),		/* smax, sqdmulh, smin */
	TYPED(0x00701000, 0x00400000, FP_FUSED, H, Z, X2),		/* fmlal */
	TYPED(0x0020f400, 0x0020c400, INT, SIZE, Z, X1),		/* sclamp, uclamp */
	TYPED(0x00a0ea00, 0x00a0a000, FP, SIZE, Z, X2),			/* fmax, fscale, fmaxnm */
	TYPED(0x00b09c02, 0x00300000, INT_FUSED, SZ, Z, X16),		/* smlall, smlsll, umlall */
	TYPED(0x0020ea00, 0x0020a000, FP, H, Z, X2),			/* fmax, bfmax, bfmin */
	TYPED(0x00f09020, 0x00d01000, INT_FUSED, S, Z, X4),		/* smlal, smlsl, umlal */
	TYPED(0x0020b400, 0x0020b400, MOVE, H, Z, X2),			/* luti6 */
	TYPED(0x00a09c02, 0x00200000, INT_FUSED, FTYPE, Z, X8),		/* smlall, smlsll */
	TYPED(0x00709040, 0x00108000, INT_FUSED, MSZ, Z, X16),		/* smlall, umlall, smlsll */
	TYPED(0x00109c00, 0x00000400, INT_FUSED, FTYPE, Z, X4),		/* smlall, umlall, smlsll */
	TYPED(0x00700000, 0x00400000, INT_FUSED, ESZ, Z, X2),		/* umlsl, smlal, smlsl */
	TYPED(0x00a19820, 0x00a00000, INT_FUSED, SZ, Z, X8),		/* smlall, umlall, smlsll */
	TYPED(0x00a09820, 0x00a00000, INT_FUSED, SZ, Z, X16),		/* smlall, smlsll, umlall */
	TYPED(0x00608020, 0x00408020, INT_FUSED, S, Z, X4),		/* svdot, sdot, usdot */
	TYPED(0x00309c00, 0x00301c00, FP_FUSED, H, Z, X4),		/* fmla, bfmla, bfmls */
	TYPED(0x0020dc00, 0x0020d000, MOVE, SIZE, Z, X1),		/* zip, uzp */
	TYPED(0x00a0d000, 0x00a0d000, INT, H, Z, X1),			/* sqrshrn, sqrshr */
	TYPED(0x00b08820, 0x00900800, FP_FUSED, S, Z, X4),		/* fvdotb, fmlal, fvdott */
	TYPED(0x00f09000, 0x00700000, INT_FUSED, S, Z, X8),		/* smlal, smlsl, umlal */
	TYPED(0x00319810, 0x00201810, INT, SZ, Z, X2),			/* add, sub */
	TYPED(0x00b09c04, 0x00300800, FP_FUSED, FTYPE, Z, X8),		/* fmlal, fmlsl, bfmlal */
	UNDER(0x0021e000, 0x00208000, MOVE, SIZE, Z, X2, PN),		/* sel */
	TYPED(0x00a0e200, 0x00a0a000, FP, SIZE, Z, X4),			/* fmax, fmaxnm, fscale */
	TYPED(0x0020e200, 0x0020a000, FP, H, Z, X4),			/* bfmax, fmax, fmin */
	TYPED(0x00c08020, 0x00c00020, FP_FUSED, FTYPE, Z, X2),		/* fdot, fvdot */
	TYPED(0x00f09000, 0x00100000, INT_FUSED, S, Z, X8),		/* smlall, smlsll */
	TYPED(0x00b01000, 0x00801000, FP_FUSED, S, Z, X2),		/* bfmlsl, fmlal, fmlsl */
	TYPED(0x00300000, 0x00000000, INT_FUSED, MSZ, Z, X4),		/* smlall, usmlall */
	TYPED(0x00619400, 0x00600000, INT_FUSED, AT_10, Z, X4),		/* smlal, umlal, smlsl */
	TYPED(0x0060d000, 0x0060d000, INT, B, Z, X1),			/* sqrshr, sqrshrn */
	TYPED(0x00a19810, 0x00a11810, INT, SZ, Z, X4),			/* add, sub */
	TYPED(0x00b08810, 0x00300810, INT, SZ, Z, X4),			/* sub, add */
	TYPED(0x00a00030, 0x00800030, FP_FUSED, H, Z, X4),		/* fmlal */
	TYPED(0x00419c24, 0x00000800, FP_FUSED, IMMH, Z, X4),		/* fmlal, bfmlal, fmlsl */
	TYPED(0x00b09800, 0x00301800, FP_FUSED, TSZ_X2, Z, X4),		/* fmla, fmls */
	TYPED(0x00f09400, 0x00301400, INT_FUSED, MSZ, Z, X4),		/* sdot, sudot, udot */
	TYPED(0x00a08008, 0x00008008, FP_FUSED, TSZ, Z, X4),		/* fdot, fmla, bfdot */
	TYPED(0x00e08000, 0x00000000, FP_FUSED, IMMH, Z, X2),		/* fmla, fmls, bfmls */
	TYPED(0x00d08c00, 0x00000400, INT_FUSED, S, Z, X2),		/* sudot, sdot, usdot */
	TYPED(0x00a09020, 0x00000000, FP_FUSED, S, Z, X2),		/* fmla, fmls, fvdot */
	TYPED(0x00a08008, 0x00000000, INT_FUSED, SIZE_X2, Z, X2),	/* svdot, uvdot, sdot */
	TYPED(0x00819c00, 0x00811800, FP_FUSED, SZ, Z, X4),		/* fmla, fmls */
	TYPED(0x00209c10, 0x00201800, FP_FUSED, SZ, Z, X2),		/* fmla, fmls */
	TYPED(0x00209008, 0x00008008, INT_FUSED, MSZ, Z, X4),		/* svdot, sdot, uvdot */
	TYPED(0x00509400, 0x00000400, FP_FUSED, SZ, Z, X2),		/* fmlal, bfmlsl, bfmlal */
	TYPED(0x00109400, 0x00000400, INT_FUSED, S, Z, X2),		/* smlal, umlsl, smlsl */
	TYPED(0x00a19408, 0x00a11008, FP_FUSED, H, Z, X4),		/* bfmla, fmla, bfmls */
	TYPED(0x00908c00, 0x00000c00, FP_FUSED, H, Z, X2),		/* fmla, bfmla, fmls */
	TYPED(0x00e08020, 0x00808000, FP_FUSED, S, Z, X8),		/* fmlal, bfmlal, fmlsl */
	TYPED(0x00609000, 0x00408000, FP_FUSED, TSZ, Z, X4),		/* fmla, fmls */
	TYPED(0x00e08000, 0x00c08000, INT_FUSED, S, Z, X8),		/* smlal, smlsl, umlal */
	TYPED(0x00819400, 0x00808400, FP, SIZE, Z, X2),			/* fmul */
	TYPED(0x00151800, 0x00001800, FP, SIZE, Z, X2),			/* fadd, fsub */
	TYPED(0x00110c00, 0x00000c00, FP, H, Z, X2),			/* bfadd, fadd, fsub */
	TYPED(0x00a18c08, 0x00a10400, INT_FUSED, SZ, Z, X4),		/* sdot, udot */
	TYPED(0x00c18c20, 0x00810800, FP_FUSED, IMMH, Z, X8),		/* fmlal, fmlsl, bfmlal */
	TYPED(0x00a11c08, 0x00a01008, FP_FUSED, H, Z, X2),		/* bfmla, bfmls, fmla */
	TYPED(0x0080f000, 0x0080c000, FP, SIZE, Z, X1),			/* fclamp */
	TYPED(0x00c09800, 0x00c00800, INT_FUSED, S, Z, X8),		/* smlal, smlsl, umlal */
	TYPED(0x00609020, 0x00000000, INT_FUSED, FTYPE, Z, X8),		/* smlall, smlsll, umlall */
	UNDER(0x0020e000, 0x00208000, MOVE, SIZE, Z, X4, PN),		/* sel */
	TYPED(0x0020b000, 0x00208000, FP, H, Z, X1),			/* fclamp, bfclamp */
	TYPED(0x00201c00, 0x00201800, INT, SZ, Z, X2),			/* add, sub */
	TYPED(0x00141800, 0x00001800, FP, SIZE, Z, X4),			/* fadd, fsub */
	TYPED(0x00a7cc00, 0x0024c000, MOVE, B, Z, X1),			/* bfcvt, fcvt, fcvtn */
	TYPED(0x00100c00, 0x00000c00, FP, H, Z, X4),			/* bfadd, fadd, bfsub */
	TYPED(0x00508408, 0x00400400, INT_FUSED, TSZ_X2, Z, X2),	/* sdot, udot */
	TYPED(0x00c01008, 0x00401000, INT_FUSED, ESZ, Z, X4),		/* sdot, udot */
	TYPED(0x00118400, 0x00000400, INT_FUSED, S, Z, X2),		/* sdot, udot, usdot */
	TYPED(0x00e01000, 0x00001000, FP_FUSED, H, Z, X4),		/* fmla, fdot, bfmla */
	TYPED(0x0099c000, 0x0088c000, FP, SZ, Z, X2),			/* fmul, frinta, frintm */
	TYPED(0x00518010, 0x00110010, FP_FUSED, S, Z, X4),		/* bfmlal, bfmlsl, bfdot */
	TYPED(0x00548c00, 0x00548000, MOVE, SIZE, Z, X4),		/* sunpk, zip, uzp */
	TYPED(0x00d08804, 0x00000800, FP_FUSED, IMMH, Z, X4),		/* fmlal, fmlsl, bfmlal */
	TYPED(0x00f08000, 0x00700000, INT_FUSED, MSZ, Z, X4),		/* udot, sdot */
	TYPED(0x00401020, 0x00401020, INT_FUSED, TSZ, Z, X2),		/* sudot, usdot, udot */
	TYPED(0x00e00000, 0x00400000, FP_FUSED, MSZ, Z, X2),		/* fdot, bfdot */
	TYPED(0x0010c800, 0x00008000, INT, SIZE, Z, X2),		/* add */
	TYPED(0x0081d800, 0x0080c800, FP, SZ, Z, X2),			/* fmul */
	TYPED(0x00989000, 0x00988000, FP, SIZE, Z, X4),			/* fmul, frintm, frintp */
	TYPED(0x00a9e000, 0x0029e000, FP, H, Z, X4),			/* fmul, bfmul */
	TYPED(0x00111410, 0x00001010, FP_FUSED, SZ, Z, X2),		/* bfdot, fdot */
	TYPED(0x00600008, 0x00400000, FP_FUSED, SZ, Z, X2),		/* fmla, fmls */
	TYPED(0x00509000, 0x00400000, INT_FUSED, S, Z, X4),		/* smlal, smlsl, umlal */
	TYPED(0x00a18400, 0x00a10400, INT_FUSED, S, Z, X4),		/* usdot, sdot, udot */
	TYPED(0x00600000, 0x00400000, INT_FUSED, TSZ, Z, X2),		/* sdot, udot */
	TYPED(0x0021a400, 0x0020a400, FP, AT_10, Z, X2),		/* bfmul, fmul */
	TYPED(0x0021c800, 0x0020c800, FP, H, Z, X2),			/* bfmul, fmul */
	TYPED(0x00c01400, 0x00001400, MOVE, Q, Z, X1),			/* zip, uzp */
	TYPED(0x00811020, 0x00811000, FP_FUSED, S, Z, X4),		/* fmlal, fmlsl, fdot */
	TYPED(0x00901008, 0x00101000, FP_FUSED, S, Z, X4),		/* fdot, bfdot */
	TYPED(0x00908c00, 0x00100800, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00a08400, 0x00a08400, FP, SIZE, Z, X4),			/* fmul */
	TYPED(0x0010c000, 0x00008000, INT, SIZE, Z, X4),		/* add */
	TYPED(0x00a00000, 0x00000000, FP_FUSED, S, Z, X16),		/* fmlall */
	TYPED(0x00909400, 0x00100000, FP_FUSED, TSZ_X2, Z, X16),	/* fmlall */
	TYPED(0x00019c00, 0x00000000, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00801008, 0x00001000, FP_FUSED, S, Z, X2),		/* fdot, bfdot */
	TYPED(0x00908800, 0x00000800, FP_FUSED, TSZ_X2, Z, X4),		/* fmlal */
	TYPED(0x00208000, 0x00008000, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00201408, 0x00201400, INT_FUSED, SIZE, Z, X2),		/* sdot, udot */
	TYPED(0x00201400, 0x00201400, INT_FUSED, S, Z, X2),		/* usdot, sdot, udot */
	TYPED(0x00128c00, 0x00108000, MOVE, SZ, Z, X4),			/* sunpk, fcvtzs, fcvtzu */
	TYPED(0x00a01020, 0x00a01000, FP_FUSED, SIZE, Z, X2),		/* fdot, bfdot */
	TYPED(0x00c40800, 0x00c00000, MOVE, H, Z, X1),			/* sqcvtu, sqcvtun */
	TYPED(0x00808800, 0x00808800, FP, SIZE, Z, X4),			/* fmul */
	TYPED(0x00201000, 0x00001000, FP_FUSED, TSZ_X2, Z, X4),		/* fmlal, bfmlal, fmlsl */
	TYPED(0x00540c00, 0x00400000, MOVE, H, Z, X1),			/* sqcvtu, bfcvt, bfcvtn */
	TYPED(0x00178000, 0x00028000, MOVE, SZ, Z, X2),			/* scvtf, ucvtf */
	TYPED(0x004b8c00, 0x00018000, MOVE, S, Z, X2),			/* fcvtzs, fcvtzu, uunpk */
	TYPED(0x00901010, 0x00101000, FP_FUSED, SIZE_X2, Z, X4),	/* fdot */
	TYPED(0x00908800, 0x00100000, FP_FUSED, IMMH, Z, X4),		/* fmlall, fdot */
	TYPED(0x00011010, 0x00001000, FP_FUSED, H, Z, X2),		/* fdot */
	TYPED(0x00800c00, 0x00000800, FP, H, Z, X4),			/* bfmul, fmul */
	TYPED(0x00158000, 0x00148000, MOVE, SIZE, Z, X4),		/* zip, uzp */
	TYPED(0x00500400, 0x00500000, MOVE, B, Z, X1),			/* sqcvtun, sqcvtu */
	TYPED(0x00801010, 0x00801000, FP_FUSED, H, Z, X4),		/* fdot */
	TYPED(0x00800800, 0x00000800, FP_FUSED, H, Z, X2),		/* fmlal */
	TYPED(0x00210800, 0x00200800, FP_FUSED, H, Z, X4),		/* fmlal */
	TYPED(0x00150000, 0x00040000, MOVE, H, Z, X2),			/* f2cvtl, f1cvtl, f1cvt */
	TYPED(0x00200800, 0x00200800, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00088000, 0x00088000, FP, SIZE, Z, X2),			/* frintp */
	TYPED(0x00a09000, 0x00a00000, FP_FUSED, S, Z, X16),		/* fmlall */
	TYPED(0x00200000, 0x00000000, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00000400, 0x00000400, FP, H, Z, X4),			/* bfmul, fmul */
	TYPED(0x00011000, 0x00001000, FP_FUSED, TSZ_X2, Z, X2),		/* fdot */
	TYPED(0x00001010, 0x00001000, FP_FUSED, H, Z, X2),		/* fdot */
	TYPED(0x00948000, 0x00008000, MOVE, ESZ, Z, X1),		/* fcvt, sqcvt, uqcvt */
	TYPED(0x00400000, 0x00400000, MOVE, SIZE, Z, X2),		/* uunpk, sunpk */
	TYPED(0x00801000, 0x00801000, FP_FUSED, IMMH, Z, X4),		/* fdot */
	TYPED(0x00810000, 0x00000000, MOVE, SZ, Z, X4),			/* scvtf, ucvtf */
	TYPED(0x00001000, 0x00001000, FP_FUSED, FTYPE, Z, X2),		/* fdot */
	TYPED(0x00008000, 0x00000000, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00040000, 0x00040000, MOVE, Q, Z, X4),			/* zip, uzp */
	TYPED(0x00800000, 0x00000000, MOVE, SIZE, Z, X1),		/* sqcvtn, sqcvt */
	TYPED(0x00100000, 0x00100000, MOVE, ESZ, Z, X1),		/* sqcvtn, sqcvt, uqcvtn */
	TYPED(0x00000000, 0x00000000, MOVE, SIZE, Z, X2),		/* fcvt, fcvtl */
};

static const struct op_rule sme_slices[] = {
	UNDER(0x01200000, 0x00200000, STORE, SIZE, Z, X1, PG),		/* st1h, st1b, st1w */
	UNDER(0x01000000, 0x00000000, LOAD, SIZE, Z, X1, PG),		/* ld1d, ld1h, ld1b */
	UNDER(0x00a00000, 0x00a00000, STORE, Q, Z, X1, PG),		/* st1q */
	UNDER(0x00800000, 0x00800000, LOAD, Q, Z, X1, PG),		/* ld1q */
	PLAIN(0x00200000, 0x00000000, LOAD),				/* ldr */
	PLAIN(0x00000000, 0x00000000, STORE),				/* str */
};

static const struct op_rule ldst_structures[] = {
	TYPED(0x00408000, 0x00408000, LOAD, AT_10, Q, X2),		/* ld2, ld1 */
	TYPED(0x00008000, 0x00008000, STORE, AT_10, Q, X2),		/* st1, st2 */
	TYPED(0x00404000, 0x00400000, LOAD, AT_10, Q, X4),		/* ld1, ld4 */
	TYPED(0x00004000, 0x00000000, STORE, AT_10, Q, X4),		/* st4, st1 */
	TYPED(0x00401000, 0x00400000, LOAD, AT_10, Q, X3),		/* ld1, ld3 */
	TYPED(0x00001000, 0x00000000, STORE, AT_10, Q, X3),		/* st3, st1 */
	TYPED(0x00400000, 0x00400000, LOAD, AT_10, Q, X1),		/* ld1 */
	TYPED(0x00000000, 0x00000000, STORE, AT_10, Q, X1),		/* st1 */
};

static const struct op_rule ldst_lanes[] = {
	TYPED(0x0020e000, 0x0020e000, LOAD, AT_10, Q, X4),		/* ld4r */
	TYPED(0x0020e000, 0x0000c000, LOAD, AT_10, Q, X1),		/* ld1r */
	TYPED(0x0000e000, 0x0000c000, LOAD, AT_10, Q, X2),		/* ld2r */
	TYPED(0x0000c000, 0x0000c000, LOAD, AT_10, Q, X3),		/* ld3r */
	TYPED(0x0060e000, 0x00200000, STORE, B, ONE, X2),		/* st2 */
	TYPED(0x0060e000, 0x00400000, LOAD, B, ONE, X1),		/* ld1 */
	TYPED(0x0060e000, 0x00602000, LOAD, B, ONE, X4),		/* ld4 */
	TYPED(0x0060e000, 0x00002000, STORE, B, ONE, X3),		/* st3 */
	TYPED(0x0060c000, 0x00600000, LOAD, B, ONE, X2),		/* ld2 */
	TYPED(0x0040c000, 0x00400000, LOAD, B, ONE, X3),		/* ld3 */
	TYPED(0x0020c000, 0x00200000, STORE, B, ONE, X4),		/* st4 */
	TYPED(0x0000c000, 0x00000000, STORE, B, ONE, X1),		/* st1 */
	TYPED(0x0060a000, 0x00200000, STORE, H, ONE, X2),		/* st2 */
	TYPED(0x0060a000, 0x00002000, STORE, H, ONE, X3),		/* st3 */
	TYPED(0x00608000, 0x00200000, STORE, H, ONE, X4),		/* st4 */
	TYPED(0x0020a000, 0x00200000, LOAD, H, ONE, X2),		/* ld2 */
	TYPED(0x00208000, 0x00200000, LOAD, H, ONE, X4),		/* ld4 */
	TYPED(0x0040a000, 0x00400000, LOAD, H, ONE, X1),		/* ld1 */
	TYPED(0x00408000, 0x00400000, LOAD, H, ONE, X3),		/* ld3 */
	TYPED(0x00008000, 0x00000000, STORE, H, ONE, X1),		/* st1 */
	TYPED(0x00602400, 0x00402000, LOAD, S, ONE, X3),		/* ld3 */
	TYPED(0x00402400, 0x00402000, LOAD, S, ONE, X4),		/* ld4 */
	TYPED(0x00202400, 0x00002000, STORE, S, ONE, X3),		/* st3 */
	TYPED(0x00600400, 0x00000000, STORE, S, ONE, X1),		/* st1 */
	TYPED(0x00002400, 0x00002000, STORE, S, ONE, X4),		/* st4 */
	TYPED(0x00600400, 0x00600000, LOAD, S, ONE, X2),		/* ld2 */
	TYPED(0x00400400, 0x00000000, STORE, S, ONE, X2),		/* st2 */
	TYPED(0x00000400, 0x00000000, LOAD, S, ONE, X1),		/* ld1 */
	TYPED(0x00602000, 0x00400000, LOAD, D, ONE, X1),		/* ld1, ldap1 */
	TYPED(0x00202000, 0x00000000, STORE, D, ONE, X1),		/* st1, stl1 */
	TYPED(0x00602000, 0x00602000, LOAD, D, ONE, X4),		/* ld4 */
	TYPED(0x00402000, 0x00000000, STORE, D, ONE, X2),		/* st2 */
	TYPED(0x00600000, 0x00400000, LOAD, D, ONE, X3),		/* ld3 */
	TYPED(0x00600000, 0x00200000, STORE, D, ONE, X4),		/* st4 */
	TYPED(0x00400000, 0x00000000, STORE, D, ONE, X3),		/* st3 */
	TYPED(0x00000000, 0x00000000, LOAD, D, ONE, X2),		/* ld2 */
};

static const struct op_rule ldst_pair[] = {
	PLAIN(0x80400000, 0x80400000, LOAD),				/* ldtp, ldtnp, ldnp */
	PLAIN(0x80000000, 0x80000000, STORE),				/* stp, sttp, sttnp */
	TYPED(0x40400000, 0x00400000, LOAD, S, ONE, X1),		/* ldp, ldnp */
	TYPED(0x00400000, 0x00400000, LOAD, D, ONE, X1),		/* ldnp, ldp */
	TYPED(0x40000000, 0x40000000, STORE, D, ONE, X1),		/* stp, stnp */
	TYPED(0x00000000, 0x00000000, STORE, S, ONE, X1),		/* stp, stnp */
};

static const struct op_rule ldst_literal[] = {
	TYPED(0x40000000, 0x40000000, LOAD, D, ONE, X1),		/* ldr */
	PLAIN(0x80000000, 0x80000000, LOAD),				/* ldr */
	TYPED(0x00000000, 0x00000000, LOAD, S, ONE, X1),		/* ldr */
};

static const struct op_rule ldst_ordered[] = {
	PLAIN(0x00000800, 0x00000000, NONE),				/* cpymtwn, cpymrt */
	TYPED(0x00c00000, 0x00000000, STORE, LDST, ONE, X1),		/* stlur */
	TYPED(0x00800000, 0x00000000, LOAD, LDST, ONE, X1),		/* ldapur */
	PLAIN(0x00400000, 0x00000000, STORE),				/* stlur */
	PLAIN(0x00000000, 0x00000000, LOAD),				/* ldapur */
};

static const struct op_rule ldst_register[] = {
	TYPED(0x81200800, 0x80200000, FP, LDST, ONE, X1),		/* ldfmaxnml, ldfmaxnm */
	TYPED(0x01200800, 0x00200000, FP, H, ONE, X1),			/* ldbfmin, ldfmaxnma */
	TYPED(0x00c00000, 0x00000000, STORE, LDST, ONE, X1),		/* str, stur */
	TYPED(0x00800000, 0x00000000, LOAD, LDST, ONE, X1),		/* ldr, ldur */
	PLAIN(0x00400000, 0x00000000, STORE),				/* str, stur */
	PLAIN(0x00000000, 0x00000000, LOAD),				/* ldr, ldur */
};

static const struct op_rule asimd_signed[] = {
	TYPED(0x00209400, 0x00200400, INT, SIZE, Q, X1),		/* shadd, sqadd, shsub */
	TYPED(0x00200c00, 0x00000800, MOVE, SIZE, Q, X1),		/* uzp1, trn1, zip1 */
	TYPED(0x00206400, 0x00202400, INT, SIZE, Q, X1),		/* cmgt, cmge, smaxp */
	TYPED(0x0000c400, 0x00004400, INT, SIZE, Q, X1),		/* srshl, sqrshl, sabd */
	TYPED(0x0020cc00, 0x00200000, INT, SIZE_X2, V, X1),		/* saddl, saddw, ssubl */
	TYPED(0x00204c00, 0x00200000, INT_FUSED, SIZE_X2, V, X1),	/* smlal, smlsl, sqdmlal */
	TYPED(0x00600400, 0x00000000, MOVE, AT_10, Q, X1),		/* luti2, tbl, tbx */
	TYPED(0x00201c00, 0x00201000, INT, SIZE_X2, V, X1),		/* sabal, sabdl, sqdmull */
	TYPED(0x0021c800, 0x00208800, INT, SIZE, Q, X1),		/* cmtst, mul, cmgt */
	TYPED(0x0060b000, 0x00000000, MOVE, IMM5, Q, X1),		/* dup */
	TYPED(0x00608000, 0x00000000, MOVE, IMM5, ONE, X1),		/* mov, smov, umov */
	TYPED(0x00205800, 0x00205000, FP, SZ, Q, X1),			/* fadd, fmax, fsub */
	TYPED(0x00406c00, 0x00006c00, FP_FUSED, SZ, Q, X1),		/* fdot, fmlal, frecps */
	TYPED(0x40208800, 0x00200000, INT, SIZE, V, HALF),		/* srhadd, addhn, subhn */
	TYPED(0x00205400, 0x00200400, INT, SIZE, Q, X1),		/* add, cmtst */
	TYPED(0x0000c800, 0x00008000, INT_FUSED, SIZE, Q, X1),		/* mla, sdot, smmla */
	TYPED(0x00206c00, 0x00000400, FP, H, Q, X1),			/* fmaxnm, fadd, fminnm */
	PLAIN(0x00208c00, 0x00200c00, INT),				/* and, bic, orn */
	TYPED(0x0020ac00, 0x00208400, FP, SZ, Q, X1),			/* fmaxnm, fminnm */
	TYPED(0x00204400, 0x00200400, INT, SIZE, Q, X1),		/* srhadd, mul */
	TYPED(0x00203400, 0x00201400, FP, SZ, Q, X1),			/* fmulx, famax */
	TYPED(0x00200c00, 0x00200c00, FP_FUSED, SZ, Q, X1),		/* fmla, fmls, frecps */
	TYPED(0x00208800, 0x00200000, INT, SIZE, V, HALF),		/* addhn2, subhn2 */
	TYPED(0x00202800, 0x00200000, INT, SIZE_X2, V, X1),		/* smull, smull2 */
	TYPED(0x00201400, 0x00001000, MOVE, H, Q, X1),			/* luti4, luti2 */
	TYPED(0x0029b000, 0x00203000, INT, SIZE, Q, X1),		/* suqadd, sqabs, saddlv */
	TYPED(0x00009800, 0x00001000, FP, H, Q, X1),			/* fmax, fmin */
	TYPED(0x00803c00, 0x00003c00, FP_FUSED, H, Q, X1),		/* frecps, fdot */
	TYPED(0x00603000, 0x00401000, FP, H, Q, X1),			/* fmulx, famax */
	TYPED(0x00008c00, 0x00000c00, FP_FUSED, H, Q, X1),		/* fmla, fmls, frsqrts */
	TYPED(0x00802400, 0x00000400, FP_FUSED, S, ONE, X4),		/* fmlallbb, fmlallbt */
	PLAIN(0x00200c00, 0x00200000, CRYPTO),				/* pmull, pmull2 */
	TYPED(0x00200400, 0x00000000, MOVE, MSZ, Q, X1),		/* luti2, luti4 */
	TYPED(0x0010e400, 0x0000a000, MOVE, IMMH, Q, X1),		/* fcvtns, fcvtms, fcvtps */
	TYPED(0x0010c400, 0x00008000, FP, SZ, Q, X1),			/* frintn, frintm, frintp */
	TYPED(0x00200800, 0x00200000, OTHER, SZ, Q, X1),		/* fcmeq */
	TYPED(0x0009a400, 0x00002000, INT, SIZE_X2, Q, X1),		/* saddlp, sadalp */
	TYPED(0x00e00000, 0x00c00000, FP_FUSED, FTYPE, V, X1),		/* fmlalb, fmmla, fmlalt */
	TYPED(0x00a00000, 0x00800000, INT_FUSED, S, Q, X1),		/* usdot, usmmla */
	TYPED(0x00184400, 0x00100000, INT, SIZE, Q, X1),		/* sminv, addv */
	TYPED(0x00106000, 0x00100000, FP, H, Q, X1),			/* frintn, frintm, frintp */
	TYPED(0x00006000, 0x00000000, MOVE, SIZE, Q, X1),		/* rev64, rev16 */
	TYPED(0x00204000, 0x00000000, OTHER, SIZE, Q, X1),		/* fcmeq */
	TYPED(0x00104000, 0x00100000, MOVE, H, Q, X1),			/* fcvtns, fcvtms, fcvtps */
	TYPED(0x40000800, 0x00000000, MOVE, MSZ, Q, HALF),		/* fcvtn */
	TYPED(0x00500400, 0x00100000, FP, H, Q, X1),			/* fmaxnmv, fmaxv */
	TYPED(0x00098000, 0x00000000, INT, SIZE, Q, X1),		/* cls, cnt */
	TYPED(0x00004000, 0x00000000, MOVE, SIZE, V, HALF),		/* xtn, xtn2 */
	TYPED(0x0080a400, 0x0000a000, FP, FTYPE, Q, X1),		/* frint32z, frint64z */
	TYPED(0x0088a000, 0x00008000, MOVE, IMMH, Q, X1),		/* fcvtas, scvtf */
	TYPED(0x00912000, 0x00800000, OTHER, SIZE, Q, X1),		/* fcmgt, fcmeq */
	TYPED(0x0008a000, 0x00000000, MOVE, SIZE, V, HALF),		/* sqxtn, sqxtn2 */
	TYPED(0x00901000, 0x00801000, FP, SIZE, Q, X1),			/* fabs, frecpe */
	TYPED(0x00600000, 0x00000000, MOVE, ESZ, ONE, X4),		/* fcvtn2 */
	TYPED(0x00901000, 0x00900000, OTHER, H, Q, X1),			/* fcmgt, fcmlt */
	TYPED(0x00902000, 0x00100000, MOVE, H, Q, X1),			/* fcvtas, scvtf */
	TYPED(0x00000800, 0x00000000, MOVE, MSZ, V, HALF),		/* fcvtn */
	TYPED(0x00081000, 0x00001000, MOVE, IMMH, V, X1),		/* fcvtl, fcvtl2 */
	TYPED(0x00200000, 0x00000000, FP_FUSED, S, Q, X1),		/* fmmla */
	TYPED(0x00488000, 0x00000000, MOVE, ESZ, V, HALF),		/* fcvtn, bfcvtn, fcvtn2 */
	PLAIN(0x00c00000, 0x00000000, CRYPTO),				/* aese, aesd, aesmc */
	TYPED(0x00110000, 0x00000000, OTHER, SIZE, Q, X1),		/* fcmlt */
	TYPED(0x00110000, 0x00110000, FP, H, Q, X1),			/* frecpe */
	TYPED(0x00400000, 0x00000000, INT, S, Q, X1),			/* urecpe */
	TYPED(0x00002000, 0x00000000, OTHER, H, Q, X1),			/* fcmeq */
	TYPED(0x00010000, 0x00000000, FP, H, Q, X1),			/* fabs */
	TYPED(0x00000000, 0x00000000, MOVE, TSZ_SHIFT, V, HALF),	/* fcvtn, fcvtn2 */
};

static const struct op_rule asimd_unsigned[] = {
	TYPED(0x00209400, 0x00200400, INT, SIZE, Q, X1),		/* uhadd, uqadd, uhsub */
	TYPED(0x00208c00, 0x00200400, INT, SIZE, Q, X1),		/* urhadd, cmhi, urshl */
	TYPED(0x00205400, 0x00200400, INT, SIZE, Q, X1),		/* sub, cmeq, umaxp */
	TYPED(0x00201c00, 0x00201000, INT, SIZE_X2, V, X1),		/* uaddw, usubw, uabal */
	TYPED(0x0020d400, 0x0020d400, FP, SZ, Q, X1),			/* faddp, fmul, fmaxp */
	TYPED(0x00203400, 0x00203400, INT, SIZE, Q, X1),		/* cmhs, uaba, sqrdmulh */
	TYPED(0x00609000, 0x00401000, FP, H, Q, X1),			/* faddp, fmul, fmaxp */
	TYPED(0x0000cc00, 0x00008400, INT_FUSED, SIZE, Q, X1),		/* mls, sqrdmlah, udot */
	TYPED(0x0020c800, 0x00204000, INT, SIZE, V, HALF),		/* raddhn, rsubhn */
	TYPED(0x00208800, 0x00200000, INT, SIZE_X2, V, X1),		/* uaddl, usubl, uaddl2 */
	TYPED(0x00202400, 0x00202400, OTHER, SZ, Q, X1),		/* fcmge, facge, fcmgt */
	TYPED(0x00204800, 0x00200000, INT_FUSED, SIZE_X2, V, X1),	/* umlal, umlsl, umlal2 */
	TYPED(0x0060a000, 0x00402000, OTHER, H, Q, X1),			/* fcmge, facge, fcmgt */
	PLAIN(0x0020c400, 0x00200400, INT),				/* eor, bsl, bit */
	TYPED(0x00208400, 0x00200400, INT, SIZE, Q, X1),		/* uqrshl */
	TYPED(0x0001c400, 0x00008000, INT, SIZE, Q, X1),		/* cmge, cmle, neg */
	TYPED(0x00200c00, 0x00200400, FP, SZ, Q, X1),			/* fmaxnmp, fminnmp */
	TYPED(0x00200800, 0x00200000, INT, SIZE_X2, V, X1),		/* umull, umull2 */
	TYPED(0x0000a800, 0x0000a000, FP, SIZE, Q, X1),			/* fcadd */
	TYPED(0x00806400, 0x00804400, FP_FUSED, SIZE, Q, X1),		/* fcmla, fmlsl2 */
	TYPED(0x0021b000, 0x00203000, INT, SIZE, Q, X1),		/* usqadd, sqneg, uaddlv */
	TYPED(0x00408800, 0x00400000, FP, AT_10, Q, X1),		/* fmaxnmp, fminnmp */
	TYPED(0x0020c000, 0x00008000, INT_FUSED, SIZE, Q, X1),		/* sqrdmlsh */
	TYPED(0x00008400, 0x00000400, MOVE, IMM5, ONE, X1),		/* mov */
	TYPED(0x00a0a000, 0x0000a000, FP_FUSED, SIZE_X2, Q, X1),	/* bfdot, fmmla, bfmmla */
	TYPED(0x0008e400, 0x0000e000, FP, SZ, Q, X1),			/* frint32x, frint64x */
	TYPED(0x0010e000, 0x0000a000, MOVE, IMMH, Q, X1),		/* fcvtnu, fcvtmu, fcvtpu */
	TYPED(0x00800400, 0x00800400, FP_FUSED, S, ONE, X4),		/* bfmlalb, fmmla */
	TYPED(0x00312000, 0x00202000, INT, SIZE_X2, Q, X1),		/* uaddlp, uadalp */
	TYPED(0x0010c400, 0x00008000, FP, SZ, Q, X1),			/* frinta, frintx, frinti */
	TYPED(0x00208000, 0x00000000, MOVE, SIZE, Q, X1),		/* ext */
	TYPED(0x00086000, 0x00082000, MOVE, H, Q, X1),			/* fcvtnu, fcvtmu, fcvtpu */
	TYPED(0x00419000, 0x00010000, MOVE, SIZE, V, HALF),		/* sqxtun, uqxtn, sqxtun2 */
	TYPED(0x00107000, 0x00007000, MOVE, H, ONE, X8),		/* f1cvtl, f2cvtl */
	TYPED(0x00200000, 0x00000000, FP_FUSED, H, Q, X1),		/* fcmla */
	TYPED(0x00001400, 0x00000400, FP_FUSED, S, Q, X1),		/* fmlal2 */
	PLAIN(0x00000400, 0x00000400, CRYPTO),				/* pmul */
	TYPED(0x00084000, 0x00080000, FP, H, Q, X1),			/* frinta, frintx, frinti */
	TYPED(0x00005000, 0x00001000, INT, SIZE_X2, V, X1),		/* shll, shll2 */
	TYPED(0x00908000, 0x00008000, MOVE, IMMH, Q, X1),		/* fcvtau, ucvtf */
	TYPED(0x00118000, 0x00008000, OTHER, SZ, Q, X1),		/* fcmge, fcmle */
	TYPED(0x00411000, 0x00010000, INT, SIZE, Q, X1),		/* uminv, ursqrte */
	TYPED(0x00880000, 0x00080000, MOVE, SIZE, Q, X1),		/* fcvtau, ucvtf */
	TYPED(0x00505000, 0x00004000, INT, SIZE, Q, X1),		/* clz */
	TYPED(0x00090000, 0x00090000, FP, FTYPE, Q, X1),		/* frsqrte, fsqrt */
	TYPED(0x00014000, 0x00000000, MOVE, SIZE, Q, X1),		/* rev32 */
	TYPED(0x00408000, 0x00008000, FP, SZ, Q, X1),			/* frsqrte, fmaxnmv */
	TYPED(0x00082000, 0x00080000, OTHER, FTYPE, Q, X1),		/* fcmge, fcmle */
	TYPED(0x00011000, 0x00000000, INT, SIZE, Q, X1),		/* clz */
	TYPED(0x00003000, 0x00000000, MOVE, SIZE, V, HALF),		/* uqxtn, uqxtn2 */
	TYPED(0x00104000, 0x00100000, INT, AT_13, Q, X1),		/* uminv */
	TYPED(0x00100000, 0x00100000, FP, H, Q, X1),			/* fneg */
	TYPED(0x00410000, 0x00400000, INT, B, Q, X1),			/* rbit */
	TYPED(0x00005000, 0x00004000, MOVE, S, ONE, X2),		/* fcvtxn, fcvtxn2 */
	TYPED(0x00004000, 0x00000000, MOVE, SIZE, V, HALF),		/* sqxtun, sqxtun2 */
	PLAIN(0x00800000, 0x00000000, INT),				/* mvn */
	TYPED(0x00000000, 0x00000000, FP, SIZE, ONE, X2),		/* frsqrte */
};

static const struct op_rule asimd_indexed[] = {
	TYPED(0x00088400, 0x00080400, INT, IMMH, Q, X1),		/* sshr, ssra, srshr */
	TYPED(0x00082400, 0x00080400, INT, IMMH, V, HALF),		/* shrn, rshrn, sqshrn */
	TYPED(0x00108400, 0x00100400, INT, IMMH, Q, X1),		/* sshr, ssra, srshr */
	PLAIN(0x00781400, 0x00000400, MOVE),				/* movi, mvni */
	TYPED(0x2000a400, 0x00002000, INT_FUSED, MSZ, V, X1),		/* smlal, sqdmlal, smlsl */
	TYPED(0x00104400, 0x00104400, MOVE, IMMH, Q, X1),		/* scvtf, fcvtzs, ucvtf */
	PLAIN(0x00705400, 0x00001400, INT),				/* orr, bic */
	TYPED(0x00102400, 0x00100400, INT, IMMH, V, HALF),		/* shrn, rshrn, sqshrn */
	TYPED(0x0000e400, 0x0000a000, INT, MSZ, V, X1),			/* smull, sqdmull, umull */
	TYPED(0x00204400, 0x00000400, INT, TSZ_X2, V, X1),		/* sshll, ushll, sshll2 */
	TYPED(0x00208400, 0x00200400, INT, SZ, Q, X1),			/* sshr, ssra, srshr */
	TYPED(0x20c08000, 0x00800000, FP_FUSED, S, Q, X1),		/* fmlal, fmla, fmlsl */
	TYPED(0x2000d400, 0x2000d000, INT_FUSED, SIZE, Q, X1),		/* sqrdmlah, sqrdmlsh */
	TYPED(0x2000e400, 0x0000c000, INT, SIZE, Q, X1),		/* sqdmulh, sqrdmulh */
	TYPED(0x0000b400, 0x00002000, INT_FUSED, MSZ, V, X1),		/* umlal, umlsl, umlal2 */
	TYPED(0x00c0a000, 0x0080a000, INT_FUSED, SIZE, Q, X1),		/* sdot, usdot, udot */
	TYPED(0x20009400, 0x20000000, INT_FUSED, SIZE, Q, X1),		/* mla, mls */
	TYPED(0x00809400, 0x00001000, FP_FUSED, H, Q, X1),		/* fcmla, fmla, fmls */
	TYPED(0x0080d000, 0x00809000, FP, SIZE, Q, X1),			/* fmul, fmulx */
	TYPED(0x00204400, 0x00204400, MOVE, SZ, Q, X1),			/* scvtf, fcvtzs, ucvtf */
	TYPED(0x20800000, 0x20800000, FP_FUSED, S, Q, X1),		/* fcmla, fmlal2, fmlsl2 */
	TYPED(0x00403400, 0x00401000, FP_FUSED, MSZ, Q, X1),		/* fdot, fmla, fmls */
	TYPED(0x20001400, 0x20000000, FP_FUSED, S, ONE, X4),		/* fmlallbb, fmlallbt */
	TYPED(0x00403000, 0x00002000, INT, D, ONE, X2),			/* sshll, ushll, sshll2 */
	TYPED(0x00009400, 0x00008000, INT, SIZE, Q, X1),		/* mul */
	TYPED(0x00005400, 0x00001000, FP, H, Q, X1),			/* fmul, fmulx */
	TYPED(0x00200400, 0x00200400, INT, S, ONE, X2),			/* shrn, rshrn, sqshrn */
	PLAIN(0x00409000, 0x00001000, INT),				/* orr, bic */
	TYPED(0x00000c00, 0x00000c00, MOVE, TSZ_X2, Q, X1),		/* fcvtzs, fcvtzu, fmov */
	TYPED(0x20008000, 0x20000000, INT, D, ONE, X2),			/* sri, sli, sqshlu */
	TYPED(0x2000a400, 0x0000a400, MOVE, SZ, Q, X1),			/* scvtf, fmov */
	TYPED(0x00408000, 0x00000000, FP_FUSED, S, Q, X1),		/* fdot */
	TYPED(0x00802000, 0x00802000, FP_FUSED, S, ONE, X4),		/* bfmlalb, bfmlalt */
	TYPED(0x40004000, 0x40000000, FP_FUSED, H, ONE, X8),		/* fdot, fmlalt */
	TYPED(0x20408000, 0x00408000, FP_FUSED, S, Q, X1),		/* bfdot */
	TYPED(0x00002400, 0x00002000, INT_FUSED, S, Q, X1),		/* sudot */
	PLAIN(0x00402000, 0x00000000, MOVE),				/* movi, mvni */
	TYPED(0x20000000, 0x20000000, MOVE, D, ONE, X2),		/* ucvtf, fmov */
	TYPED(0x00800000, 0x00800000, FP_FUSED, H, ONE, X8),		/* fmlalb */
	TYPED(0x40000000, 0x00000000, FP_FUSED, H, Q, X1),		/* fdot */
	TYPED(0x00000000, 0x00000000, INT, D, ONE, X2),			/* shl, sqshl */
};

static const struct op_rule asimd_crypto[] = {
	PLAIN(0x00400000, 0x00400000, CRYPTO),				/* sm3ss1, sm3tt1a */
	PLAIN(0x00800000, 0x00000000, INT),				/* eor3, bcax */
	TYPED(0x00000000, 0x00000000, INT, D, ONE, X2),			/* xar */
};

static const struct op_rule asimd_scalar[] = {
	TYPED(0x00208400, 0x00200400, INT, SIZE, ONE, X1),		/* sqadd, sqsub, sqshl */
	TYPED(0x00005400, 0x00004400, OTHER, SZ, ONE, X1),		/* fcmeq, fcmge, facge */
	TYPED(0x00204400, 0x00200400, INT, SIZE, ONE, X1),		/* sqdmulh, add, cmtst */
	PLAIN(0x00200400, 0x00000000, CRYPTO),				/* sha1c, sha1p, sha1m */
	TYPED(0x00203000, 0x00002000, OTHER, AT_13, ONE, X1),		/* fcmeq, fcmge, facge */
	TYPED(0x0011cc00, 0x00018800, MOVE, SZ, ONE, X1),		/* fcvtns, fcvtms, fcvtps */
	TYPED(0x0000b400, 0x00003000, INT, SIZE, ONE, X1),		/* suqadd, sqabs, usqadd */
	TYPED(0x00006400, 0x00004400, FP, SZ, ONE, X1),			/* fmulx, fabd */
	TYPED(0x00402400, 0x00402400, FP_FUSED, AT_13, ONE, X1),	/* frecps, frsqrts */
	TYPED(0x00004c00, 0x00000000, INT_FUSED, SIZE_X2, ONE, X1),	/* sqdmlal, sqdmlsl */
	TYPED(0x00208000, 0x00008000, INT_FUSED, SIZE, ONE, X1),	/* sqrdmlah, sqrdmlsh */
	TYPED(0x00600000, 0x00000000, MOVE, IMM5, ONE, X1),		/* mov */
	TYPED(0x20180400, 0x20100000, FP, SZ, ONE, X2),			/* fmaxnmp, faddp, fmaxp */
	TYPED(0x20000800, 0x00000000, INT, TSZ, ONE, X1),		/* sqdmull */
	TYPED(0x00114400, 0x00004000, OTHER, SIZE, ONE, X1),		/* fcmgt, fcmeq, fcmlt */
	TYPED(0x00890400, 0x00090000, MOVE, H, ONE, X1),		/* fcvtns, fcvtms, fcvtas */
	TYPED(0x0081a000, 0x00018000, MOVE, SZ, ONE, X1),		/* fcvtas, scvtf, fcvtau */
	TYPED(0x00200000, 0x00000000, FP, H, ONE, X1),			/* fmulx, fabd */
	TYPED(0x00000400, 0x00000400, FP_FUSED, S, ONE, X1),		/* frecps, frsqrts */
	TYPED(0x00094000, 0x00000000, INT, SIZE, ONE, X1),		/* cmgt, cmeq, cmlt */
	TYPED(0x00488000, 0x00000000, MOVE, SIZE, ONE, X1),		/* sqxtn, sqxtun, uqxtn */
	TYPED(0x00900000, 0x00800000, FP, SIZE, ONE, X1),		/* frecpe, frecpx */
	TYPED(0x00410000, 0x00400000, OTHER, FTYPE, ONE, X1),		/* fcmgt, fcmeq, fcmlt */
	TYPED(0x00480000, 0x00000000, FP, ESZ, ONE, X2),		/* fmaxnmp, faddp, fmaxp */
	TYPED(0x00484000, 0x00480000, MOVE, H, ONE, X1),		/* fcvtps, fcvtzs, fcvtpu */
	PLAIN(0x00400000, 0x00000000, CRYPTO),				/* sha1h, sha1su1 */
	TYPED(0x00080000, 0x00080000, FP, FTYPE, ONE, X1),		/* frecpe, frecpx */
	TYPED(0x00002000, 0x00000000, MOVE, H, ONE, X1),		/* sqxtn, uqxtn */
	TYPED(0x00804000, 0x00000000, MOVE, H, ONE, X1),		/* sqxtun */
	TYPED(0x00800000, 0x00000000, MOVE, AT_12, ONE, X1),		/* fcvtxn */
	TYPED(0x00000000, 0x00000000, INT, D, ONE, X2),			/* addp */
};

static const struct op_rule asimd_scalar_indexed[] = {
	TYPED(0x00004400, 0x00000400, INT, IMMH, ONE, X1),		/* sshr, ssra, srshr */
	TYPED(0x00008400, 0x00000400, INT, IMMH, ONE, X1),		/* shl, sqshl, sri */
	TYPED(0x00000400, 0x00000400, MOVE, IMMH, ONE, X1),		/* scvtf, fcvtzs, ucvtf */
	TYPED(0x20004000, 0x20004000, INT_FUSED, SIZE, ONE, X1),	/* sqrdmlah, sqrdmlsh */
	TYPED(0x0000a000, 0x00002000, INT_FUSED, SIZE_X2, ONE, X1),	/* sqdmlal, sqdmlsl */
	TYPED(0x0000c000, 0x0000c000, INT, SIZE, ONE, X1),		/* sqdmulh, sqrdmulh */
	TYPED(0x0080a000, 0x00808000, FP, SIZE, ONE, X1),		/* fmul, fmulx */
	TYPED(0x00808000, 0x00800000, FP_FUSED, SIZE, ONE, X1),		/* fmla, fmls */
	TYPED(0x00002000, 0x00002000, INT, SIZE_X2, ONE, X1),		/* sqdmull */
	TYPED(0x00008000, 0x00000000, FP_FUSED, H, ONE, X1),		/* fmla, fmls */
	TYPED(0x00000000, 0x00000000, FP, H, ONE, X1),			/* fmul, fmulx */
};

static const struct op_rule fp[] = {
	TYPED(0x00200c00, 0x00200400, OTHER, FTYPE, ONE, X1),		/* fccmp, fccmpe */
	TYPED(0x00200400, 0x00200400, MOVE, FTYPE, ONE, X1),		/* fcsel */
	TYPED(0x00200800, 0x00200800, FP, FTYPE, ONE, X1),		/* fmul, fdiv, fadd */
	TYPED(0x80060000, 0x80000000, MOVE, SF, ONE, X1),		/* fcvtzu, fcvtzs, fcvtns */
	TYPED(0x00201000, 0x00201000, MOVE, FTYPE, ONE, X1),		/* fmov */
	TYPED(0x00300000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* scvtf, ucvtf */
	TYPED(0x00200000, 0x00000000, MOVE, SF, ONE, X1),		/* fcvtzu, fcvtzs */
	TYPED(0x00002000, 0x00002000, OTHER, FTYPE, ONE, X1),		/* fcmp, fcmpe */
	TYPED(0x000a4000, 0x00000000, MOVE, SF, ONE, X1),		/* fcvtms, fcvtmu, fcvtns */
	TYPED(0x000c4000, 0x00080000, MOVE, SF, ONE, X1),		/* fcvtns, fcvtnu, fcvtas */
	TYPED(0x00104000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* scvtf, ucvtf, fmov */
	TYPED(0x00140000, 0x00040000, FP, FTYPE, ONE, X1),		/* frintn, frintp, frintm */
	TYPED(0x00024000, 0x00020000, MOVE, SF, ONE, X1),		/* fcvtps, fcvtpu, fcvtzs */
	TYPED(0x00130000, 0x00010000, FP, FTYPE, ONE, X1),		/* fneg, fsqrt, frint64z */
	TYPED(0x00004000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* scvtf, ucvtf */
	TYPED(0x00028000, 0x00008000, FP, FTYPE, ONE, X1),		/* fabs, frint32x */
	TYPED(0x00010000, 0x00010000, MOVE, H, ONE, X1),		/* fcvt, bfcvt */
	TYPED(0x000a0000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* fmov */
	TYPED(0x00088000, 0x00000000, MOVE, S, ONE, X1),		/* fcvt */
	TYPED(0x00080000, 0x00000000, MOVE, D, ONE, X1),		/* fcvt */
	TYPED(0x00000000, 0x00000000, FP, FTYPE, ONE, X1),		/* frint32z */
};

static const struct op_rule fp_fused[] = {
	TYPED(0x00000000, 0x00000000, FP_FUSED, FTYPE, ONE, X1),	/* fmadd, fmsub, fnmadd */
};

static const struct op_rule * const op_rules[256] = {
	[0x04] = sve_integer,
	[0x05] = sve_permute,
	[0x0c] = ldst_structures,
	[0x0d] = ldst_lanes,
	[0x0e] = asimd_signed,
	[0x0f] = asimd_indexed,
	[0x1c] = ldst_literal,
	[0x1d] = ldst_ordered,
	[0x1e] = fp,
	[0x1f] = fp_fused,
	[0x24] = sve_compare,
	[0x25] = sve_predicate,
	[0x2c] = ldst_pair,
	[0x2d] = ldst_pair,
	[0x2e] = asimd_unsigned,
	[0x2f] = asimd_indexed,
	[0x3c] = ldst_register,
	[0x3d] = ldst_register,
	[0x44] = sve2_multiply,
	[0x45] = sve2_widen_narrow,
	[0x4c] = ldst_structures,
	[0x4d] = ldst_lanes,
	[0x4e] = asimd_signed,
	[0x4f] = asimd_indexed,
	[0x5c] = ldst_literal,
	[0x5d] = ldst_ordered,
	[0x5e] = asimd_scalar,
	[0x5f] = asimd_scalar_indexed,
	[0x64] = sve_fp_widen,
	[0x65] = sve_fp,
	[0x6c] = ldst_pair,
	[0x6d] = ldst_pair,
	[0x6e] = asimd_unsigned,
	[0x6f] = asimd_indexed,
	[0x7c] = ldst_register,
	[0x7d] = ldst_register,
	[0x7e] = asimd_scalar,
	[0x7f] = asimd_scalar_indexed,
	[0x80] = sme_outer,
	[0x81] = sme_outer,
	[0x84] = sve_gather,
	[0x85] = sve_gather,
	[0x9c] = ldst_literal,
	[0x9d] = ldst_ordered,
	[0x9e] = fp,
	[0xa0] = sme_multi,
	[0xa1] = sme_multi,
	[0xa4] = sve_load,
	[0xa5] = sve_load,
	[0xac] = ldst_pair,
	[0xad] = ldst_pair,
	[0xbc] = ldst_register,
	[0xbd] = ldst_register,
	[0xc0] = sme_move,
	[0xc1] = sme_vectors,
	[0xc4] = sve_gather,
	[0xc5] = sve_gather,
	[0xce] = asimd_crypto,
	[0xdd] = ldst_ordered,
	[0xe0] = sme_slices,
	[0xe1] = sme_slices,
	[0xe4] = sve_store,
	[0xe5] = sve_store,
	[0xec] = ldst_pair,
	[0xed] = ldst_pair,
	[0xfc] = ldst_register,
	[0xfd] = ldst_register,
};
