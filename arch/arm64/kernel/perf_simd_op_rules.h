/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules of perf_simd_op.c, which explains their columns. They are generated
 * from the text of LLVM's disassembler: do not edit.
 *
 * An instruction's top byte selects a table. The first matching row wins, and
 * the last row matches everything. A mask has only the bits that tell a row's
 * instructions from those of the rows below, and the comment names the commonest.
 */

static const struct op_rule sve_integer[] = {
	PLAIN(0x0020e000, 0x0020e000, NONE),				/* sqincw, sqincb, sqinch */
	TYPED(0x00203000, 0x00200000, INT, SIZE, Z, X1),		/* index, sqincd, dech */
	UNDER(0x002c4000, 0x00080000, INT, SIZE, Z, X1, PG),		/* cls, clz, cnt */
	UNDER(0x0000e000, 0x00000000, INT, SIZE, Z, X1, PG),		/* sqadd, uqadd, uqsub */
	UNDER(0x00204000, 0x00004000, INT_FUSED, SIZE, Z, X1, PG),	/* msb, mad, mla */
	UNDER(0x00262000, 0x00062000, INT, SIZE, Z, X1, PG),		/* abs, not, neg */
	UNDER(0x00302000, 0x00000000, INT, TSZ_SHIFT, Z, X1, PG),	/* uqshl, asr, lsr */
	TYPED(0x00007000, 0x00007000, INT, SIZE, Z, X1),		/* sqdmulh, addsubp */
	UNDER(0x0028a000, 0x0000a000, MOVE, SIZE, Z, X1, PG),		/* sxtb, uxtb, uxth */
	UNDER(0x00202000, 0x00000000, INT, SIZE, Z, X1, PG),		/* lsr, asr, lsl */
	UNDER(0x00248000, 0x00040000, INT, SIZE, Z, X1, PG),		/* umaxqv, smaxqv, orqv */
	PLAIN(0x0000a000, 0x00000000, NONE),				/* addsvl, addspl, addvl */
	TYPED(0x00a01000, 0x00a00000, INT, SZ, Z, X1),			/* adr, mul, umulh */
	UNDER(0x0080a000, 0x0080a000, FP, SZ, Z, X1, PG),		/* fabs, fneg, ftssel */
	TYPED(0x00002000, 0x00000000, INT, TSZ, Z, X1),			/* lsr, asr, lsl */
	UNDER(0x00380000, 0x00100000, MOVE, SIZE, Z, X1, PG),		/* movprfx */
	UNDER(0x00009400, 0x00000000, INT, SIZE, Z, X1, PG),		/* mul, smulh, uaddv */
	TYPED(0x00209000, 0x00208000, INT, D, Z, X1),			/* adr */
	UNDER(0x00408000, 0x00408000, FP, H, Z, X1, PG),		/* fabs, fneg, ftssel */
	PLAIN(0x00200400, 0x00200000, INT),				/* orr, bcax, and */
	UNDER(0x00200000, 0x00000000, INT, SIZE, Z, X1, PG),		/* uaddv, saddv */
	PLAIN(0x0000c800, 0x00000800, INT),				/* bsl, bsl1n, bsl2n */
	TYPED(0x0000c000, 0x00000000, INT, TSZ, Z, X1),			/* xar */
	TYPED(0x00008800, 0x00000800, INT, SIZE, Z, X1),		/* umulh */
	PLAIN(0x00008000, 0x00000000, CRYPTO),				/* pmul */
	PLAIN(0x00000000, 0x00000000, MOVE),				/* movprfx */
};

static const struct op_rule sve_permute[] = {
	UNDER(0x0022a000, 0x00208000, MOVE, SIZE, Z, X1, PG4),		/* splice, mov, compact */
	TYPED(0x002cc000, 0x00208000, MOVE, SIZE, ONE, X1),		/* lasta, lastb, clastb */
	TYPED(0x0028a800, 0x00202800, MOVE, SIZE, Z, X1),		/* insr, mov, tbl */
	UNDER(0x00206000, 0x00206000, MOVE, SIZE, Z, X1, PG4),		/* zip1, zip2, trn2 */
	PLAIN(0x0020c000, 0x00204000, OTHER),				/* zip1, zip2, trn2 */
	UNDER(0x00300000, 0x00100000, MOVE, SIZE, Z, X1, PG16),		/* mov, fmov */
	UNDER(0x00228000, 0x00208000, MOVE, SIZE, Z, X1, PG),		/* mov, revb, revh */
	TYPED(0x0060b800, 0x00202000, MOVE, IMM5, Z, X1),		/* mov, dupq */
	TYPED(0x0020b800, 0x00203000, MOVE, SIZE, Z, X1),		/* tbl, tbxq */
	PLAIN(0x00600000, 0x00000000, INT),				/* orr, and */
	UNDER(0x0005c000, 0x00058000, INT, SIZE, Z, X1, PG),		/* rbit */
	PLAIN(0x00a00000, 0x00800000, MOVE),				/* mov, dupm */
	TYPED(0x000cc000, 0x00088000, MOVE, SIZE, ONE, X1),		/* clasta, clastb */
	PLAIN(0x0018b000, 0x00083000, MOVE),				/* pmov */
	TYPED(0x0008a800, 0x00082800, MOVE, SIZE, Z, X1),		/* rev, tbl, tbx */
	TYPED(0x00c08000, 0x00800000, MOVE, Q, Z, X1),			/* trn1, zip1, uzp2 */
	PLAIN(0x00200000, 0x00000000, INT),				/* eor */
	TYPED(0x0000a000, 0x00000000, MOVE, B, Z, X1),			/* ext */
	UNDER(0x00088000, 0x00008000, MOVE, SIZE, Z, X1, PG),		/* revw, sel, mov */
	TYPED(0x00008400, 0x00000000, MOVE, IMM5, Z, X1),		/* mov */
	UNDER(0x00404000, 0x00000000, MOVE, Q, Z, X1, PG),		/* revd */
	TYPED(0x00008000, 0x00000000, MOVE, B, Z, X1),			/* extq */
	UNDER(0x00000000, 0x00000000, MOVE, SIZE, Z, X1, PG),		/* sel, mov */
};

static const struct op_rule ldst_structures[] = {
	TYPED(0x0040c000, 0x00400000, LOAD, AT_10, Q, X4),		/* ld1, ld4 */
	TYPED(0x0000c000, 0x00000000, STORE, AT_10, Q, X4),		/* st1, st4 */
	TYPED(0x00409000, 0x00000000, STORE, AT_10, Q, X3),		/* st1, st3 */
	TYPED(0x00009000, 0x00000000, LOAD, AT_10, Q, X3),		/* ld1, ld3 */
	TYPED(0x00408000, 0x00408000, LOAD, AT_10, Q, X2),		/* ld1, ld2 */
	TYPED(0x00008000, 0x00008000, STORE, AT_10, Q, X2),		/* st1, st2 */
	TYPED(0x00400000, 0x00000000, STORE, AT_10, Q, X1),		/* st1 */
	TYPED(0x00000000, 0x00000000, LOAD, AT_10, Q, X1),		/* ld1 */
};

static const struct op_rule ldst_lanes[] = {
	TYPED(0x0020e000, 0x0020c000, LOAD, AT_10, Q, X2),		/* ld2r */
	TYPED(0x0020e000, 0x0000e000, LOAD, AT_10, Q, X3),		/* ld3r */
	TYPED(0x0020c000, 0x0000c000, LOAD, AT_10, Q, X1),		/* ld1r */
	TYPED(0x0000c000, 0x0000c000, LOAD, AT_10, Q, X4),		/* ld4r */
	TYPED(0x0060e000, 0x00000000, STORE, B, ONE, X1),		/* st1 */
	TYPED(0x0060c000, 0x00000000, STORE, B, ONE, X3),		/* st3 */
	TYPED(0x0060e000, 0x00602000, LOAD, B, ONE, X4),		/* ld4 */
	TYPED(0x0040e000, 0x00402000, LOAD, B, ONE, X3),		/* ld3 */
	TYPED(0x0020c000, 0x00000000, LOAD, B, ONE, X1),		/* ld1 */
	TYPED(0x0000e000, 0x00002000, STORE, B, ONE, X4),		/* st4 */
	TYPED(0x00606000, 0x00606000, LOAD, H, ONE, X4),		/* ld4 */
	TYPED(0x00606000, 0x00404000, LOAD, H, ONE, X1),		/* ld1 */
	TYPED(0x00604000, 0x00604000, LOAD, H, ONE, X2),		/* ld2 */
	TYPED(0x00404000, 0x00404000, LOAD, H, ONE, X3),		/* ld3 */
	TYPED(0x0040c000, 0x00000000, STORE, B, ONE, X2),		/* st2 */
	TYPED(0x00602400, 0x00400400, LOAD, D, ONE, X1),		/* ld1, ldap1 */
	TYPED(0x00202400, 0x00000400, STORE, D, ONE, X1),		/* st1, stl1 */
	TYPED(0x00206000, 0x00004000, STORE, H, ONE, X1),		/* st1 */
	TYPED(0x00006000, 0x00004000, STORE, H, ONE, X2),		/* st2 */
	TYPED(0x00408000, 0x00400000, LOAD, B, ONE, X2),		/* ld2 */
	TYPED(0x00208000, 0x00000000, STORE, H, ONE, X3),		/* st3 */
	TYPED(0x00602400, 0x00402000, LOAD, S, ONE, X3),		/* ld3 */
	TYPED(0x00008000, 0x00000000, STORE, H, ONE, X4),		/* st4 */
	TYPED(0x00602400, 0x00600000, LOAD, S, ONE, X2),		/* ld2 */
	TYPED(0x00600400, 0x00600000, LOAD, S, V, X1),			/* ld4 */
	TYPED(0x00202400, 0x00002000, STORE, S, ONE, X3),		/* st3 */
	TYPED(0x00400400, 0x00400000, LOAD, S, ONE, X1),		/* ld1 */
	TYPED(0x00202400, 0x00200000, STORE, S, ONE, X2),		/* st2 */
	TYPED(0x00200400, 0x00000000, STORE, S, ONE, X1),		/* st1 */
	TYPED(0x00000400, 0x00000000, STORE, S, V, X1),			/* st4 */
	TYPED(0x00602000, 0x00602000, LOAD, D, ONE, X4),		/* ld4 */
	TYPED(0x00402000, 0x00400000, LOAD, D, V, X1),			/* ld2 */
	TYPED(0x00400000, 0x00400000, LOAD, D, ONE, X3),		/* ld3 */
	TYPED(0x00200000, 0x00000000, STORE, D, ONE, X3),		/* st3 */
	TYPED(0x00002000, 0x00002000, STORE, D, ONE, X4),		/* st4 */
	TYPED(0x00000000, 0x00000000, STORE, D, V, X1),			/* st2 */
};

static const struct op_rule asimd_signed[] = {
	TYPED(0x00209400, 0x00200400, INT, SIZE, Q, X1),		/* sqadd, sqsub, sqshl */
	TYPED(0x00206400, 0x00202400, INT, SIZE, Q, X1),		/* cmge, addp, cmgt */
	TYPED(0x00200c00, 0x00000800, MOVE, SIZE, Q, X1),		/* zip1, trn1, zip2 */
	TYPED(0x0021c800, 0x00208800, INT, SIZE, Q, X1),		/* abs, cmgt, cmlt */
	TYPED(0x0000c400, 0x00004400, INT, SIZE, Q, X1),		/* sqrshl, srshl, saba */
	TYPED(0x0020cc00, 0x00200000, INT, SIZE_X2, V, X1),		/* ssubl2, ssubl, ssubw2 */
	TYPED(0x00204c00, 0x00200000, INT_FUSED, SIZE_X2, V, X1),	/* smlsl2, smlsl, smlal2 */
	TYPED(0x00600400, 0x00000000, MOVE, AT_10, Q, X1),		/* tbl, tbx, luti2 */
	TYPED(0x00209800, 0x00200000, INT, SIZE, V, HALF),		/* addhn2, addhn, subhn2 */
	TYPED(0x00405c00, 0x00004c00, FP_FUSED, SZ, Q, X1),		/* fmls, fmla, fmlal */
	TYPED(0x00206c00, 0x00204400, FP, SZ, Q, X1),			/* fmaxnm, fsub, fadd */
	TYPED(0x00202c00, 0x00200000, INT, SIZE_X2, V, X1),		/* smull2, smull, sabal */
	TYPED(0x0060b000, 0x00000000, MOVE, IMM5, Q, X1),		/* dup */
	TYPED(0x00608000, 0x00000000, MOVE, IMM5, ONE, X1),		/* mov, smov, umov */
	TYPED(0x00386000, 0x00302000, INT, SIZE, Q, X1),		/* sminv, addv, saddlv */
	TYPED(0x0029b800, 0x00203800, INT, SIZE, Q, X1),		/* suqadd, sqabs */
	TYPED(0x00406c00, 0x00006c00, FP_FUSED, SZ, Q, X1),		/* fdot, frecps, frsqrts */
	TYPED(0x00605400, 0x00205400, FP, SZ, Q, X1),			/* famax, fmulx, fmax */
	PLAIN(0x00208c00, 0x00200c00, INT),				/* orr, and, bic */
	TYPED(0x0020ac00, 0x00000400, FP, AT_10, Q, X1),		/* fmaxnm, fadd, fsub */
	TYPED(0x0029e000, 0x00204000, INT, SIZE, Q, X1),		/* cls, cnt */
	TYPED(0x00205400, 0x00200400, INT, SIZE, Q, X1),		/* add, cmtst */
	TYPED(0x0008e400, 0x0000a000, MOVE, SZ, Q, X1),			/* fcvtns, fcvtzs, fcvtms */
	TYPED(0x0029b000, 0x00202000, INT, SIZE_X2, Q, X1),		/* saddlp, sadalp */
	TYPED(0x0010c400, 0x00008000, FP, SZ, Q, X1),			/* frintn, frintz, frintm */
	TYPED(0x00214400, 0x00200000, MOVE, SIZE, Q, X1),		/* rev64, rev16 */
	TYPED(0x0000c800, 0x00008000, INT_FUSED, SIZE, Q, X1),		/* mla, sdot, smmla */
	TYPED(0x00201c00, 0x00201000, INT, SIZE_X2, V, X1),		/* sabdl2, sabdl */
	TYPED(0x00206400, 0x00200000, FP, H, Q, X1),			/* frintm, frintz, frintn */
	TYPED(0x00206000, 0x00200000, INT, SIZE, Q, X1),		/* srhadd, mul */
	TYPED(0x00284000, 0x00280000, MOVE, H, Q, X1),			/* fcvtps, fcvtns, fcvtms */
	TYPED(0x00700800, 0x00300800, FP, H, Q, X1),			/* fmaxnmv, fminnmv */
	TYPED(0x00292400, 0x00200000, OTHER, SZ, Q, X1),		/* fcmgt, fcmeq */
	TYPED(0x00889400, 0x00809000, FP, SZ, Q, X1),			/* fabs, frecpe */
	TYPED(0x0021a000, 0x00210000, MOVE, SIZE, V, HALF),		/* sqxtn2, sqxtn */
	PLAIN(0x00c10400, 0x00000000, CRYPTO),				/* aese, aesd, aesmc */
	TYPED(0x00204000, 0x00200000, MOVE, SIZE, V, HALF),		/* xtn2, xtn */
	TYPED(0x00a82400, 0x00200000, MOVE, FTYPE, Q, X1),		/* fcvtas, scvtf */
	TYPED(0x00209800, 0x00000800, FP_FUSED, H, Q, X1),		/* fmla, fmls */
	TYPED(0x00406800, 0x00400800, FP, H, Q, X1),			/* fmulx, famax */
	TYPED(0x00008c00, 0x00000c00, FP_FUSED, AT_13, Q, X1),		/* frecps, frsqrts */
	TYPED(0x00888c00, 0x00008800, FP, FTYPE, Q, X1),		/* frint64z, frint32z */
	TYPED(0x00403400, 0x00400400, FP_FUSED, ESZ, V, X1),		/* fmla, fmls, fmlalltt */
	TYPED(0x00007400, 0x00003400, FP, H, Q, X1),			/* fmax, fmin */
	TYPED(0x00802400, 0x00000000, MOVE, H, Q, X1),			/* scvtf, fcvtas, luti4 */
	TYPED(0x00409000, 0x00000000, MOVE, ESZ, ONE, X4),		/* fcvtn2, bfcvtn2, fcvtn */
	TYPED(0x00209000, 0x00201000, MOVE, FTYPE, V, X1),		/* fcvtl2, fcvtl */
	TYPED(0x00212400, 0x00200000, OTHER, FTYPE, Q, X1),		/* fcmeq, fcmgt */
	TYPED(0x00201400, 0x00201000, FP, FTYPE, Q, X1),		/* fabs, frecpe */
	TYPED(0x00201400, 0x00200400, OTHER, FTYPE, Q, X1),		/* fcmeq */
	TYPED(0x00a04400, 0x00804400, FP_FUSED, FTYPE, V, X1),		/* fmlalt, fmlalb, fmmla */
	TYPED(0x00404000, 0x00000000, INT_FUSED, S, Q, X1),		/* usdot, usmmla */
	PLAIN(0x00200c00, 0x00200000, CRYPTO),				/* pmull2, pmull */
	TYPED(0x00311000, 0x00200000, OTHER, SIZE, Q, X1),		/* fcmlt */
	TYPED(0x00203000, 0x00201000, FP, D, Q, X1),			/* famax, fmulx */
	TYPED(0x00200c00, 0x00200c00, FP_FUSED, SZ, V, X1),		/* frsqrts, frecps */
	TYPED(0x00009400, 0x00008400, FP_FUSED, S, V, X1),		/* fmlallbb, fmlalltb */
	TYPED(0x00201000, 0x00201000, FP, D, Q, X1),			/* fmax, fmin */
	TYPED(0x00200800, 0x00000800, FP_FUSED, H, Q, X1),		/* fdot */
	TYPED(0x00001400, 0x00000400, OTHER, H, Q, X1),			/* fcmeq */
	TYPED(0x00400400, 0x00000400, MOVE, B, ONE, X4),		/* fcvtn, fcvtn2 */
	TYPED(0x00000400, 0x00000400, MOVE, B, Q, HALF),		/* fcvtn */
	TYPED(0x00201000, 0x00000000, MOVE, MSZ, Q, X1),		/* luti4, luti2 */
	TYPED(0x00a00000, 0x00200000, MOVE, S, ONE, X2),		/* fcvtn, fcvtn2 */
	TYPED(0x00400000, 0x00000000, INT, S, Q, X1),			/* urecpe */
	TYPED(0x00200000, 0x00200000, OTHER, H, Q, X1),			/* fcmlt */
	TYPED(0x00000000, 0x00000000, MOVE, H, Q, X1),			/* luti4, luti2 */
};

static const struct op_rule asimd_indexed[] = {
	TYPED(0x00088400, 0x00080400, INT, IMMH, Q, X1),		/* shl, srsra, ursra */
	TYPED(0x00082400, 0x00080400, INT, IMMH, V, HALF),		/* shrn, uqshrn2, rshrn */
	TYPED(0x00108400, 0x00100400, INT, IMMH, Q, X1),		/* usra, ushr, ssra */
	PLAIN(0x00781400, 0x00000400, MOVE),				/* movi, mvni */
	TYPED(0x2000a400, 0x00002000, INT_FUSED, MSZ, V, X1),		/* smlal2, smlal */
	PLAIN(0x00705400, 0x00001400, INT),				/* orr, bic */
	TYPED(0x00102400, 0x00100400, INT, IMMH, V, HALF),		/* sqshrun, sqrshrun */
	TYPED(0x00104400, 0x00104400, MOVE, IMMH, Q, X1),		/* scvtf, ucvtf, fcvtzu */
	TYPED(0x0000e400, 0x0000a000, INT, MSZ, V, X1),			/* sqdmull, sqdmull2 */
	TYPED(0x00204400, 0x00000400, INT, TSZ_X2, V, X1),		/* sshll2, ushll2, ushll */
	TYPED(0x00208400, 0x00200400, INT, SZ, Q, X1),			/* sli, sshr, ushr */
	TYPED(0x20c08000, 0x00800000, FP_FUSED, S, Q, X1),		/* fmlal, fmla, fmls */
	TYPED(0x00c0a000, 0x0080a000, INT_FUSED, SIZE, Q, X1),		/* usdot, sdot, udot */
	TYPED(0x20009400, 0x00008000, INT, SIZE, Q, X1),		/* mul, sqdmulh */
	TYPED(0x00003400, 0x00002000, INT_FUSED, MSZ, V, X1),		/* umlal2, umlal, umlsl2 */
	TYPED(0x20009400, 0x20000000, INT_FUSED, SIZE, Q, X1),		/* mla, mls */
	TYPED(0x0080d000, 0x00809000, FP, SIZE, Q, X1),			/* fmul, fmulx */
	TYPED(0x00809400, 0x00001000, FP_FUSED, H, Q, X1),		/* fcmla, fmla, fmls */
	TYPED(0x2000d400, 0x2000d000, INT_FUSED, SIZE, Q, X1),		/* sqrdmlah, sqrdmlsh */
	TYPED(0x20800000, 0x20800000, FP_FUSED, S, Q, X1),		/* fmlal2, fmlsl2, fcmla */
	TYPED(0x00202400, 0x00200400, INT, SZ, ONE, X2),		/* shrn2, sqshrn2 */
	TYPED(0x00204400, 0x00204400, MOVE, SZ, Q, X1),			/* fcvtzs, fcvtzu, ucvtf */
	TYPED(0x00405000, 0x00001000, FP, H, Q, X1),			/* fmul, fmulx */
	TYPED(0x20000400, 0x20000000, FP_FUSED, S, V, X1),		/* fmlallbb, fmlalltb */
	TYPED(0x0000e400, 0x0000c000, INT, SIZE, Q, X1),		/* sqrdmulh */
	TYPED(0x00200400, 0x00200400, INT, D, V, X1),			/* sshll, ushll, sshll2 */
	TYPED(0x00003400, 0x00001000, FP_FUSED, MSZ, Q, X1),		/* fdot, fmla, fmls */
	PLAIN(0x00409000, 0x00001000, INT),				/* bic, orr */
	TYPED(0x00000c00, 0x00000c00, MOVE, TSZ_X2, Q, X1),		/* fmov, fcvtzs, fcvtzu */
	TYPED(0x00408000, 0x00000000, FP_FUSED, S, Q, X1),		/* fdot */
	TYPED(0x00400400, 0x00000000, INT_FUSED, S, Q, X1),		/* sudot */
	TYPED(0x2000a400, 0x0000a400, MOVE, SZ, Q, X1),			/* fmov, scvtf */
	TYPED(0x00802400, 0x00002000, FP_FUSED, S, Q, X1),		/* bfdot */
	TYPED(0x00804000, 0x00000000, FP_FUSED, H, Q, X1),		/* fdot */
	TYPED(0x00004000, 0x00000000, FP_FUSED, H, V, X1),		/* fmlalt, fmlalb */
	TYPED(0x00800000, 0x00800000, FP_FUSED, S, V, X1),		/* bfmlalb, bfmlalt */
	PLAIN(0x00402000, 0x00000000, MOVE),				/* mvni, movi */
	TYPED(0x00008000, 0x00008000, MOVE, D, Q, X1),			/* fmov, ucvtf */
	TYPED(0x00000000, 0x00000000, INT, D, Q, X1),			/* sqshl, shl, uqshl */
};

static const struct op_rule ldst_literal[] = {
	TYPED(0xc0000000, 0x00000000, LOAD, S, ONE, X1),		/* ldr */
	TYPED(0x80000000, 0x00000000, LOAD, D, ONE, X1),		/* ldr */
	PLAIN(0x00000000, 0x00000000, LOAD),				/* ldr */
};

static const struct op_rule ldst_ordered[] = {
	PLAIN(0x00000800, 0x00000000, NONE),				/* setgp, setgptn */
	TYPED(0x00c00000, 0x00400000, LOAD, LDST, ONE, X1),		/* ldapur */
	TYPED(0x00800000, 0x00000000, STORE, LDST, ONE, X1),		/* stlur */
	PLAIN(0x00400000, 0x00400000, LOAD),				/* ldapur */
	PLAIN(0x00000000, 0x00000000, STORE),				/* stlur */
};

static const struct op_rule fp[] = {
	TYPED(0x00200c00, 0x00200400, OTHER, FTYPE, ONE, X1),		/* fccmpe, fccmp */
	TYPED(0x00067800, 0x00000000, MOVE, SF, ONE, X1),		/* fcvtzu, fcvtzs, fcvtns */
	TYPED(0x00200400, 0x00200400, MOVE, FTYPE, ONE, X1),		/* fcsel */
	TYPED(0x00200800, 0x00200800, FP, FTYPE, ONE, X1),		/* fmul, fmax, fadd */
	TYPED(0x001a6000, 0x00020000, MOVE, FTYPE, ONE, X1),		/* ucvtf, scvtf, fmov */
	TYPED(0x00087000, 0x00000000, MOVE, SF, ONE, X1),		/* fcvtau, fcvtas, fcvtms */
	TYPED(0x00280000, 0x00080000, MOVE, SF, ONE, X1),		/* fcvtzs, fcvtzu */
	TYPED(0x00045000, 0x00044000, FP, FTYPE, ONE, X1),		/* frintn, frintm, frintx */
	TYPED(0x000a3000, 0x000a0000, MOVE, SF, ONE, X1),		/* fcvtnu, fcvtns, fcvtas */
	TYPED(0x00200000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* scvtf, ucvtf */
	TYPED(0x00003000, 0x00002000, OTHER, FTYPE, ONE, X1),		/* fcmp, fcmpe */
	TYPED(0x00035000, 0x00014000, FP, FTYPE, ONE, X1),		/* fneg, fsqrt, frint64z */
	TYPED(0x00004000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* scvtf, ucvtf, fmov */
	TYPED(0x00029000, 0x00008000, FP, FTYPE, ONE, X1),		/* fabs, frint32x */
	TYPED(0x000a0000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* fmov */
	TYPED(0x00011000, 0x00010000, MOVE, H, ONE, X1),		/* fcvt, bfcvt */
	TYPED(0x00021000, 0x00000000, FP, SZ, ONE, X1),			/* frint32z */
	TYPED(0x00009000, 0x00000000, MOVE, S, ONE, X1),		/* fcvt */
	TYPED(0x00001000, 0x00000000, MOVE, D, ONE, X1),		/* fcvt */
	TYPED(0x00000000, 0x00000000, MOVE, FTYPE, ONE, X1),		/* fmov */
};

static const struct op_rule fp_fused[] = {
	TYPED(0x00000000, 0x00000000, FP_FUSED, FTYPE, ONE, X1),	/* fmadd, fmsub, fnmadd */
};

static const struct op_rule sve_compare[] = {
	UNDER(0x00000000, 0x00000000, INT, SIZE, Z, X1, PG),		/* cmphi, cmphs, cmpls */
};

static const struct op_rule sve_predicate[] = {
	PLAIN(0x0020a000, 0x00200000, OTHER),				/* whilegt, whilels */
	PLAIN(0x0000c000, 0x00004000, OTHER),				/* whilele, whilehs */
	TYPED(0x00304000, 0x00204000, INT, SIZE, Z, X1),		/* add, sub, uqsub */
	PLAIN(0x00300800, 0x00200800, OTHER),				/* sqincp, uqincp, sqdecp */
	UNDER(0x00204000, 0x00000000, INT, SIZE, Z, X1, PG),		/* cmpgt, cmpge, cmpne */
	PLAIN(0x00005000, 0x00001000, OTHER),				/* whilerw, whilewr */
	PLAIN(0x00200000, 0x00000000, OTHER),				/* ptrues, ptrue, pnext */
	TYPED(0x00182000, 0x00080000, INT, SIZE, Z, X1),		/* decp, sqincp, incp */
	PLAIN(0x00108000, 0x00008000, OTHER),				/* cntp, firstp, lastp */
	PLAIN(0x00008000, 0x00000000, NONE),				/* ctermeq, ctermne */
	TYPED(0x00080000, 0x00000000, INT, SIZE, Z, X1),		/* mul */
	PLAIN(0x00012000, 0x00000000, MOVE),				/* mov */
	TYPED(0x00010000, 0x00010000, MOVE, SIZE, Z, X1),		/* fmov */
	PLAIN(0x00000200, 0x00000200, MOVE),				/* mov */
	TYPED(0x00001de0, 0x00000000, MOVE, SIZE, Z, X1),		/* mov */
	PLAIN(0x00000000, 0x00000000, MOVE),				/* mov */
};

static const struct op_rule ldst_pair[] = {
	PLAIN(0x80400000, 0x80000000, STORE),				/* sttp, stp, sttnp */
	PLAIN(0x80000000, 0x80000000, LOAD),				/* ldtp, ldp, ldtnp */
	TYPED(0x40400000, 0x00000000, STORE, S, ONE, X1),		/* stp, stnp */
	TYPED(0x00400000, 0x00000000, STORE, D, ONE, X1),		/* stp, stnp */
	TYPED(0x40000000, 0x00000000, LOAD, S, ONE, X1),		/* ldp, ldnp */
	TYPED(0x00000000, 0x00000000, LOAD, D, ONE, X1),		/* ldp, ldnp */
};

static const struct op_rule asimd_unsigned[] = {
	TYPED(0x00205400, 0x00200400, INT, SIZE, Q, X1),		/* uqsub, cmeq, sub */
	TYPED(0x0020c400, 0x00204400, INT, SIZE, Q, X1),		/* uqshl, ushl, urshl */
	TYPED(0x00201c00, 0x00201000, INT, SIZE_X2, V, X1),		/* usubw2, usubw, uabdl */
	TYPED(0x00215400, 0x00201000, INT, SIZE, Q, X1),		/* usqadd, neg, cmle */
	TYPED(0x0000cc00, 0x00008000, INT_FUSED, SIZE_X2, V, X1),	/* umlsl2, umlal2, umlal */
	TYPED(0x00205400, 0x00205400, FP, SZ, Q, X1),			/* fscale, famin, fmul */
	TYPED(0x00609000, 0x00401000, FP, H, Q, X1),			/* faddp, fmaxp, fdiv */
	TYPED(0x0020c800, 0x00204000, INT, SIZE, V, HALF),		/* raddhn2, raddhn */
	TYPED(0x00200c00, 0x00200000, INT, SIZE_X2, V, X1),		/* usubl2, usubl, uaddl */
	TYPED(0x00208800, 0x00200000, INT, SIZE, Q, X1),		/* cmhi, urhadd */
	TYPED(0x00206400, 0x00206400, OTHER, SZ, Q, X1),		/* facge, fcmge, fcmgt */
	TYPED(0x0000e800, 0x00008000, INT_FUSED, SIZE, Q, X1),		/* mls, sqrdmlah, udot */
	TYPED(0x0008e400, 0x0000e000, FP, IMMH, Q, X1),			/* fsqrt, frint64x, fneg */
	TYPED(0x0021b000, 0x00203000, INT, SIZE, Q, X1),		/* sqneg, cmhs */
	TYPED(0x0001c400, 0x00008000, INT, SIZE, Q, X1),		/* cmge, umaxv */
	TYPED(0x0060a000, 0x00402000, OTHER, AT_13, Q, X1),		/* fcmge, facge, fcmgt */
	PLAIN(0x0020a400, 0x00200400, INT),				/* eor, bsl, bit */
	TYPED(0x0008e400, 0x00008000, FP, SZ, Q, X1),			/* frintx, frinti, frinta */
	TYPED(0x00908400, 0x00008000, MOVE, IMMH, Q, X1),		/* fcvtnu, fcvtmu, fcvtau */
	TYPED(0x0020e000, 0x0000c000, FP_FUSED, SIZE, Q, X1),		/* fcmla */
	TYPED(0x0021a000, 0x00202000, INT, SIZE_X2, Q, X1),		/* uaddlp, uadalp */
	TYPED(0x00307000, 0x00207000, MOVE, H, V, X1),			/* bf1cvtl, f2cvtl2 */
	TYPED(0x0040c800, 0x0000c000, FP, S, Q, X1),			/* fminnmp, fmaxnmp */
	TYPED(0x00202400, 0x00202400, INT, SIZE, Q, X1),		/* sqrdmulh, cmhs */
	TYPED(0x00619000, 0x00210000, MOVE, SIZE, V, HALF),		/* sqxtun, sqxtun2, uqxtn */
	TYPED(0x00486000, 0x00482000, MOVE, H, Q, X1),			/* fcvtnu, fcvtzu, fcvtmu */
	TYPED(0x0021d000, 0x00204000, INT, SIZE, Q, X1),		/* clz */
	TYPED(0x00219000, 0x00211000, INT, SIZE_X2, V, X1),		/* shll, shll2 */
	TYPED(0x00504400, 0x00000000, MOVE, SIZE, Q, X1),		/* fcvtzu, rev32, fcvtpu */
	TYPED(0x00684000, 0x00680000, FP, H, Q, X1),			/* frintx, frinti, frinta */
	TYPED(0x00910400, 0x00800000, OTHER, SIZE, Q, X1),		/* fcmle, fcmge */
	TYPED(0x0020c000, 0x00008000, INT_FUSED, SIZE, Q, X1),		/* sqrdmlsh, ummla */
	TYPED(0x00408400, 0x00000400, MOVE, IMM5, ONE, X1),		/* mov */
	TYPED(0x00204c00, 0x00204c00, FP_FUSED, S, Q, X1),		/* fmlsl2, fmlal2 */
	TYPED(0x00611000, 0x00210000, INT, SIZE, Q, X1),		/* uminv, ursqrte */
	TYPED(0x00e00800, 0x00400000, FP, SIZE, Q, X1),			/* fcadd, fmaxnmp */
	TYPED(0x4008e000, 0x4000c000, FP, SZ, V, X1),			/* frsqrte, fmaxnmv */
	TYPED(0x00880400, 0x00080000, MOVE, SIZE, Q, X1),		/* ucvtf, fcvtau, ext */
	TYPED(0x00a08000, 0x00008000, FP_FUSED, SIZE_X2, Q, X1),	/* bfdot, fmmla, bfmmla */
	TYPED(0x00209000, 0x00201000, INT, SIZE_HALF, Q, X1),		/* mvn, rbit */
	TYPED(0x00090400, 0x00090000, FP, FTYPE, Q, X1),		/* frsqrte, fsqrt */
	TYPED(0x00082400, 0x00080000, OTHER, H, Q, X1),			/* fcmle, fcmge */
	TYPED(0x00008800, 0x00008000, FP, SZ, Q, X1),			/* fcadd, fmaxnmp */
	TYPED(0x00208000, 0x00008000, FP_FUSED, S, V, X1),		/* fmmla, bfmlalt */
	TYPED(0x00802000, 0x00800000, FP, AT_10, Q, X1),		/* fminnmp, frsqrte */
	TYPED(0x00018000, 0x00000000, MOVE, SIZE, Q, X1),		/* rev32, ext */
	PLAIN(0x00000400, 0x00000400, CRYPTO),				/* pmul */
	TYPED(0x00506000, 0x00406000, MOVE, TSZ, ONE, X2),		/* fcvtxn, fcvtxn2 */
	TYPED(0x00408000, 0x00400000, MOVE, SIZE, V, HALF),		/* sqxtun, sqxtun2, uqxtn */
	TYPED(0x00100000, 0x00000000, MOVE, SIZE, Q, X1),		/* fcvtzu, fcvtpu, ext */
	TYPED(0x00401000, 0x00400000, INT, H, Q, X1),			/* uminv */
	TYPED(0x00800000, 0x00800000, FP, H, Q, X1),			/* fneg */
	TYPED(0x00000000, 0x00000000, MOVE, B, Q, X1),			/* ext */
};

static const struct op_rule ldst_register[] = {
	TYPED(0x00c00800, 0x00400800, LOAD, LDST, ONE, X1),		/* ldr */
	TYPED(0x00800800, 0x00000800, STORE, LDST, ONE, X1),		/* str */
	TYPED(0x81200800, 0x00200000, FP, H, ONE, X1),			/* ldbfmaxl, ldfmaxl */
	TYPED(0x81200000, 0x80200000, FP, LDST, ONE, X1),		/* ldfmax, ldfmaxl */
	PLAIN(0x00c00000, 0x00800000, STORE),				/* str, stur */
	PLAIN(0x00800000, 0x00800000, LOAD),				/* ldr, ldur */
	TYPED(0x00400000, 0x00000000, STORE, LDST, ONE, X1),		/* str, stur */
	TYPED(0x00000000, 0x00000000, LOAD, LDST, ONE, X1),		/* ldr, ldur */
};

static const struct op_rule sve2_multiply[] = {
	UNDER(0x0020c000, 0x00008000, INT, SIZE, Z, X1, PG),		/* sqneg, sqabs, uhsubr */
	TYPED(0x00208000, 0x00000000, INT_FUSED, SIZE, Z, X1),		/* cmla, sqrdcmlah */
	TYPED(0x00804000, 0x00800000, INT_FUSED, SIZE, Z, X1),		/* smlalb, umlalb, smlslb */
	TYPED(0x00202000, 0x00002000, MOVE, SIZE, Z, X1),		/* zipq1, uzpq1, zipq2 */
	TYPED(0x00a08000, 0x00a08000, INT, SIZE, Z, X1),		/* sqdmullb, sqdmullt */
	TYPED(0x00201800, 0x00000000, INT, SIZE, Z, X1),		/* sclamp, uclamp */
	TYPED(0x00007000, 0x00004000, INT_FUSED, SZ, Z, X1),		/* cdot, udot, sdot */
	TYPED(0x00200400, 0x00000400, INT, SIZE, Z, X1),		/* sabal, uabal */
	TYPED(0x00004000, 0x00000000, INT_FUSED, H, Z, X1),		/* sdot, udot, mla */
	TYPED(0x00008000, 0x00000000, INT_FUSED, SIZE_HALF, Z, X1),	/* cmla, sqrdcmlah */
	TYPED(0x00800000, 0x00000000, INT, H, Z, X1),			/* mul, sqdmulh, sqrdmulh */
	TYPED(0x00000000, 0x00000000, INT_FUSED, D, Z, X1),		/* madpt, mlapt */
};

static const struct op_rule sve2_widen_narrow[] = {
	TYPED(0x00209000, 0x00001000, INT, SIZE, Z, X1),		/* umullb, umullt, ssublb */
	TYPED(0x00a0c000, 0x00200000, INT, TSZ, Z, HALF),		/* sqrshrunb, shrnb */
	TYPED(0x00203000, 0x00000000, INT, SIZE, Z, X1),		/* saddwt, saddwb, uaddwt */
	TYPED(0x0020e000, 0x00206000, INT, SIZE_HALF, Z, HALF),		/* addhnb, rsubhnb */
	TYPED(0x0020d000, 0x0000c000, INT, TSZ, Z, X1),			/* srsra, ssra, ursra */
	TYPED(0x00205800, 0x00005800, INT, SIZE, Z, X1),		/* saba, uaba, cadd */
	TYPED(0x00205800, 0x00001000, INT, SIZE, Z, X1),		/* bext, eorbt, bdep */
	PLAIN(0x00006800, 0x00006800, CRYPTO),				/* pmullb, pmullt, aesemc */
	TYPED(0x00a18000, 0x00200000, MOVE, TSZ, Z, HALF),		/* sqxtnb, uqxtnb, sqxtnt */
	TYPED(0x00209000, 0x00008000, INT, TSZ_X2, Z, X1),		/* sshllb, ushllb, ushllt */
	TYPED(0x00206000, 0x00004000, INT, SZ, Z, X1),			/* sbclt, sbclb, adclb */
	TYPED(0x0020c000, 0x0000c000, INT, TSZ, Z, X1),			/* sri, sli */
	TYPED(0x00202000, 0x00002000, INT, SIZE, Z, X1),		/* bgrp, sqdmullb */
	UNDER(0x0020a000, 0x00208000, INT, SIZE, Z, X1, PG),		/* match, nmatch, histcnt */
	TYPED(0x00908000, 0x00900000, INT, H, Z, X1),			/* sqshrn, sqshrun */
	TYPED(0x00808000, 0x00800000, INT, B, Z, X1),			/* sqshrn, sqrshrn */
	PLAIN(0x0000c000, 0x0000c000, CRYPTO),				/* sm4ekey, rax1, aesd */
	TYPED(0x00200000, 0x00000000, INT_FUSED, S, Z, X1),		/* usmmla, ummla, smmla */
	TYPED(0x00009800, 0x00009000, MOVE, AT_10, Z, X1),		/* luti4, luti2 */
	TYPED(0x00001000, 0x00001000, MOVE, H, Z, X1),			/* luti4, sqcvtun, luti2 */
	TYPED(0x00800c00, 0x00000c00, MOVE, SIZE, Z, X1),		/* luti6 */
	TYPED(0x00000800, 0x00000800, MOVE, H, Z, X1),			/* luti2, uqcvtn, luti6 */
	TYPED(0x00408000, 0x00008000, INT, B, Z, X1),			/* histseg */
	TYPED(0x00400000, 0x00400000, MOVE, B, Z, X1),			/* luti4 */
	TYPED(0x00000000, 0x00000000, MOVE, H, Z, X1),			/* sqcvtn */
};

static const struct op_rule asimd_scalar[] = {
	TYPED(0x00208400, 0x00200400, INT, SIZE, ONE, X1),		/* sqshl, uqshl, sqadd */
	TYPED(0x00113c00, 0x00003800, INT, SIZE, ONE, X1),		/* sqabs, usqadd, suqadd */
	TYPED(0x00898c00, 0x00018800, MOVE, SZ, ONE, X1),		/* fcvtas, ucvtf, fcvtmu */
	TYPED(0x0010d000, 0x0000c000, OTHER, SZ, ONE, X1),		/* fcmgt, fcmge, fcmlt */
	TYPED(0x00114c00, 0x00010800, MOVE, SIZE, ONE, X1),		/* sqxtun, fcvtzs, fcvtpu */
	TYPED(0x00204400, 0x00200400, INT, SIZE, ONE, X1),		/* sqdmulh, sqrdmulh */
	PLAIN(0x00200400, 0x00000000, CRYPTO),				/* sha1c, sha1p, sha1m */
	TYPED(0x20180400, 0x20100000, FP, SZ, ONE, X2),			/* fmaxnmp, fminnmp */
	TYPED(0x00403400, 0x00402400, OTHER, AT_13, ONE, X1),		/* facgt, facge, fcmge */
	TYPED(0x00812c00, 0x00010800, MOVE, SIZE, ONE, X1),		/* uqxtn, sqxtn, ucvtf */
	TYPED(0x00294800, 0x00290800, MOVE, AT_13, ONE, X1),		/* fcvtzs, fcvtns, fcvtnu */
	TYPED(0x00118c00, 0x00018800, FP, SZ, ONE, X1),			/* frecpe, frsqrte */
	TYPED(0x00203400, 0x00203400, FP_FUSED, SZ, ONE, X1),		/* frsqrts, frecps */
	TYPED(0x00d04400, 0x00c00000, INT, TSZ, ONE, X1),		/* cmgt, cmeq, cmge */
	TYPED(0x00d10400, 0x00d00000, OTHER, H, ONE, X1),		/* fcmge, fcmgt, fcmlt */
	TYPED(0x00202400, 0x00200400, FP, SZ, ONE, X1),			/* fmulx, fabd */
	TYPED(0x00004c00, 0x00000000, INT_FUSED, SIZE_X2, ONE, X1),	/* sqdmlsl, sqdmlal */
	TYPED(0x00500c00, 0x00100800, FP, H, ONE, X2),			/* fmaxnmp, fmaxp, faddp */
	TYPED(0x00014800, 0x00004800, OTHER, SZ, ONE, X1),		/* fcmle, fcmeq, facgt */
	TYPED(0x00208000, 0x00008000, INT_FUSED, SIZE, ONE, X1),	/* sqrdmlah, sqrdmlsh */
	TYPED(0x00600000, 0x00000000, MOVE, IMM5, ONE, X1),		/* mov */
	TYPED(0x00402800, 0x00400800, FP, H, ONE, X1),			/* fmulx, frecpe, frsqrte */
	TYPED(0x00181000, 0x00000000, MOVE, S, ONE, X1),		/* fcvtxn, sqxtn, uqxtn */
	PLAIN(0x00d00000, 0x00000000, CRYPTO),				/* sha1h, sha1su1 */
	TYPED(0x20002000, 0x00000000, INT, SIZE_X2, ONE, X1),		/* sqdmull */
	TYPED(0x20200000, 0x00000000, FP_FUSED, H, ONE, X1),		/* frecps, frsqrts */
	TYPED(0x00400000, 0x00000000, OTHER, S, ONE, X1),		/* fcmeq, fcmgt, fcmge */
	TYPED(0x00080000, 0x00080000, FP, H, ONE, X1),			/* frecpx, fabd */
	TYPED(0x20000000, 0x00000000, INT, D, Q, X1),			/* addp */
	TYPED(0x00000000, 0x00000000, FP, H, ONE, X1),			/* fabd */
};

static const struct op_rule asimd_scalar_indexed[] = {
	TYPED(0x00004400, 0x00000400, INT, IMMH, ONE, X1),		/* uqrshrn, sqshrun */
	TYPED(0x00008400, 0x00000400, INT, IMMH, ONE, X1),		/* sqshlu, uqshl, sqshl */
	TYPED(0x00000400, 0x00000400, MOVE, IMMH, ONE, X1),		/* ucvtf, scvtf, fcvtzs */
	TYPED(0x0080a000, 0x00800000, FP_FUSED, SIZE, ONE, X1),		/* fmla, fmls */
	TYPED(0x0000a000, 0x00002000, INT_FUSED, SIZE_X2, ONE, X1),	/* sqdmlal, sqdmlsl */
	TYPED(0x00806000, 0x00800000, FP, SIZE, ONE, X1),		/* fmul, fmulx */
	TYPED(0x2000c000, 0x0000c000, INT, SIZE, ONE, X1),		/* sqrdmulh, sqdmulh */
	TYPED(0x20004000, 0x20004000, INT_FUSED, SIZE, ONE, X1),	/* sqrdmlah, sqrdmlsh */
	TYPED(0x0000a000, 0x00008000, FP, H, ONE, X1),			/* fmul, fmulx */
	TYPED(0x00008000, 0x00000000, FP_FUSED, H, ONE, X1),		/* fmla, fmls */
	TYPED(0x00000000, 0x00000000, INT, SIZE_X2, ONE, X1),		/* sqdmull */
};

static const struct op_rule sve_fp_widen[] = {
	UNDER(0x00388000, 0x00108000, FP, SIZE, Z, X1, PG),		/* fmaxnmqv, fmaxnmp */
	UNDER(0x00368000, 0x00108000, FP, SIZE, Z, X1, PG),		/* frintn, frintp, frintm */
	TYPED(0x00a0d000, 0x00a04000, FP_FUSED, S, Z, X1),		/* fmlalb, fmlalt */
	TYPED(0x00e08400, 0x00208000, FP_FUSED, S, Z, X1),		/* fmlallbb, fdot, fmmla */
	TYPED(0x00a0c800, 0x00a08000, FP_FUSED, S, Z, X1),		/* bfmlalb, fmlslb */
	UNDER(0x00358000, 0x00118000, FP, SIZE, Z, X1, PG),		/* frecpx, fsqrt */
	UNDER(0x00208000, 0x00000000, FP_FUSED, SIZE, Z, X1, PG),	/* fcmla */
	UNDER(0x00b12000, 0x00802000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvtnt, bfcvtnt */
	UNDER(0x00a30000, 0x00830000, MOVE, SIZE, Z, X1, PG),		/* fcvtzu, fcvtzs, fcvtlt */
	UNDER(0x00a42000, 0x00802000, MOVE, SIZE, Z, X1, PG),		/* fcvt, fcvtlt */
	TYPED(0x00606000, 0x00604000, FP_FUSED, S, Z, X1),		/* fmlallbt, fmlalltt */
	TYPED(0x00a03800, 0x00a00000, FP_FUSED, SIZE, Z, X1),		/* fmla, fmls, fmlalltb */
	TYPED(0x0080e000, 0x00000000, FP_FUSED, H, Z, X1),		/* fmls, fmla, bfmla */
	TYPED(0x00a01000, 0x00a01000, FP_FUSED, SIZE_HALF, Z, X1),	/* fcmla, fmlalt */
	TYPED(0x00408000, 0x00400000, FP, SIZE, Z, X1),			/* fclamp, fmul, bfmul */
	UNDER(0x00670000, 0x00440000, MOVE, SIZE, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00c44000, 0x00c40000, MOVE, S, Z, HALF, PG),		/* scvtf, ucvtf, fcvtzs */
	UNDER(0x00b10000, 0x00910000, MOVE, SZ, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00624000, 0x00000000, FP, SZ, Z, X1, PG),		/* fcadd, frint64x */
	UNDER(0x00620000, 0x00000000, FP, D, Z, X1, PG),		/* frint32z, frint32x */
	TYPED(0x00a06000, 0x00200000, FP_FUSED, SIZE_X2, Z, X1),	/* fdot, bfdot */
	TYPED(0x0020a400, 0x0020a000, FP_FUSED, H, Z, X1),		/* fmmla, bfmmla */
	TYPED(0x0060c000, 0x0020c000, FP_FUSED, SZ, Z, X1),		/* fmmla, fmlalltb */
	UNDER(0x00640000, 0x00040000, FP, AT_13, Z, X1, PG),		/* flogb */
	UNDER(0x00e00000, 0x00000000, MOVE, SZ, Z, HALF, PG),		/* fcvtxnt, fcvtx */
	TYPED(0x00a04400, 0x00204400, FP_FUSED, SIZE_X2, Z, X1),	/* fdot, bfmmla, fmlalb */
	UNDER(0x00904000, 0x00000000, FP, H, Z, X1, PG),		/* fcadd, bfclamp, fmul */
	TYPED(0x00808000, 0x00800000, FP, S, Z, X1),			/* fclamp, fmul */
	TYPED(0x00a00000, 0x00a00000, FP_FUSED, ESZ, Z, X1),		/* fmmla, fmlalb */
	UNDER(0x00424000, 0x00404000, MOVE, H, Z, QUARTER, PG),		/* scvtf, ucvtf */
	UNDER(0x00460000, 0x00440000, MOVE, H, Z, HALF, PG),		/* scvtf, ucvtf */
	UNDER(0x00444000, 0x00440000, MOVE, S, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00430000, 0x00430000, MOVE, D, Z, X1, PG),		/* fcvtzu, fcvtzs */
	UNDER(0x00c00000, 0x00800000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvt, bfcvt */
	UNDER(0x00440000, 0x00440000, MOVE, H, Z, X1, PG),		/* fcvtzu, fcvtzs */
	UNDER(0x00084000, 0x00000000, FP, TSZ, Z, X1, PG),		/* fcadd, bfclamp, fmul */
	UNDER(0x00804000, 0x00800000, MOVE, H, Z, QUARTER, PG),		/* fcvt */
	TYPED(0x00805000, 0x00004000, FP_FUSED, S, Z, X1),		/* fdot */
	UNDER(0x00800000, 0x00800000, MOVE, S, Z, HALF, PG),		/* fcvt */
	TYPED(0x00004000, 0x00004000, FP_FUSED, H, Z, X1),		/* fmlalb */
	TYPED(0x00000000, 0x00000000, FP, H, Z, X1),			/* bfclamp, bfmul, fmul */
};

static const struct op_rule sve_fp[] = {
	UNDER(0x00386000, 0x00002000, FP, SIZE, Z, X1, PG),		/* fmaxnmv, frintn */
	UNDER(0x00b0e000, 0x00808000, FP, SIZE, Z, X1, PG),		/* fadd, fdivr, fmul */
	UNDER(0x00204000, 0x00004000, OTHER, SIZE, Z, X1, PG),		/* fcmuo, fcmeq, facge */
	UNDER(0x0030a000, 0x00008000, FP, H, Z, X1, PG),		/* fmaxnm, fadd, fsub */
	UNDER(0x00600000, 0x00600000, FP_FUSED, SIZE, Z, X1, PG),	/* fmad, fmsb, fmls */
	UNDER(0x0028a000, 0x00088000, FP, SIZE, Z, X1, PG),		/* fmaxnm, fminnm, fadd */
	UNDER(0x0028a000, 0x00002000, OTHER, SIZE, Z, X1, PG),		/* fcmge, fcmgt, fcmlt */
	UNDER(0x00a00000, 0x00a00000, FP_FUSED, SIZE, Z, X1, PG),	/* fmad, fmls, fmsb */
	TYPED(0x0027a000, 0x00042000, MOVE, SIZE, Z, X1),		/* scvtf, ucvtf, scvtflt */
	TYPED(0x0080b000, 0x00800000, FP, SIZE, Z, X1),			/* fadd, fmul, ftsmul */
	TYPED(0x0072a000, 0x00002000, MOVE, H, Z, X1),			/* f2cvt, f1cvt, bf1cvt */
	TYPED(0x0020b000, 0x00000000, FP, H, Z, X1),			/* fadd, ftsmul, fsub */
	TYPED(0x00202000, 0x00000000, FP_FUSED, SIZE, Z, X1),		/* frecps, frsqrts, ftmad */
	UNDER(0x00148000, 0x00048000, FP, SIZE, Z, X1, PG),		/* frecpx, fsqrt */
	UNDER(0x008c8000, 0x008c8000, MOVE, SIZE, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00e20000, 0x00000000, FP, SZ, Z, X1, PG),		/* frint64z, frint64x */
	TYPED(0x00268000, 0x00060000, FP, SIZE, Z, X1),			/* frecpe, frsqrte */
	UNDER(0x004c0000, 0x00400000, MOVE, SIZE, Z, X1, PG),		/* scvtf, ucvtf */
	UNDER(0x00d28000, 0x00d08000, MOVE, SIZE_HALF, Z, HALF, PG),	/* scvtf, fcvtzs, ucvtf */
	UNDER(0x00818000, 0x00818000, MOVE, SIZE, Z, X1, PG),		/* fcvt, ucvtf */
	UNDER(0x006a0000, 0x00020000, FP, D, Z, X1, PG),		/* frint32z, frint64z */
	TYPED(0x00510000, 0x00410000, MOVE, SIZE_HALF, Z, X1),		/* fcvtzsn, fcvtzun */
	UNDER(0x00200000, 0x00200000, FP_FUSED, H, Z, X1, PG),		/* bfmls, bfmla */
	UNDER(0x00108000, 0x00100000, FP_SERIAL, SIZE, Z, X1, PG),	/* fadda */
	UNDER(0x008a0000, 0x00020000, MOVE, H, Z, QUARTER, PG),		/* ucvtf, scvtf */
	UNDER(0x00460000, 0x00460000, MOVE, IMMH, Z, X1, PG),		/* fcvtzs, fcvtzu, scvtf */
	UNDER(0x008a0000, 0x00080000, MOVE, TSZ, Z, X1, PG),		/* fcvtzs, fcvtzu */
	UNDER(0x00820000, 0x00000000, MOVE, H, Z, HALF, PG),		/* scvtf, ucvtf */
	UNDER(0x00d00000, 0x00800000, MOVE, SIZE_HALF, Z, HALF, PG),	/* fcvt, bfcvt */
	UNDER(0x00128000, 0x00028000, MOVE, S, Z, HALF, PG),		/* fcvtx, fcvt */
	UNDER(0x00c00000, 0x00400000, MOVE, SIZE, Z, X1, PG),		/* fcvtzs, fcvtzu */
	TYPED(0x00008400, 0x00000000, MOVE, B, Z, X1),			/* bfcvtn, fcvtn */
	TYPED(0x00008000, 0x00000000, MOVE, B, Z, HALF),		/* fcvtnb, fcvtnt */
	UNDER(0x00400000, 0x00400000, MOVE, H, Z, QUARTER, PG),		/* fcvt */
	UNDER(0x00800000, 0x00800000, MOVE, S, Z, X1, PG),		/* scvtf */
	UNDER(0x00040000, 0x00000000, FP, H, Z, X1, PG),		/* flogb */
	UNDER(0x00000000, 0x00000000, FP, D, Z, X1, PG),		/* flogb */
};

static const struct op_rule sme_outer[] = {
	TYPED(0x00808000, 0x00008000, INT_FUSED, S, TILE, X1),		/* smop4a, smop4s, umop4a */
	TYPED(0x00800008, 0x00000000, FP_FUSED, S, TILE, X1),		/* fmop4a, fmop4s, ftmopa */
	UNDER(0x01000008, 0x01000008, FP_FUSED, H, TILE, X1, OUTER),	/* fmop4s, bfmop4s */
	UNDER(0x00400000, 0x00400000, FP_FUSED, SIZE, TILE, X1, OUTER),	/* fmop4s, fmop4a, fmops */
	TYPED(0x01000000, 0x01000000, FP_FUSED, S, TILE, X1),		/* bfmops, fmops, fmopa */
	TYPED(0x00200008, 0x00200008, FP_FUSED, H, TILE, X1),		/* fmop4a, fmopa */
	UNDER(0x00200008, 0x00000000, FP_FUSED, S, TILE, X1, OUTER),	/* fmopa, fmops */
	UNDER(0x00200000, 0x00000000, INT_FUSED, S, TILE, X1, OUTER),	/* bmopa, bmops */
	TYPED(0x00000000, 0x00000000, FP_FUSED, S, TILE, X1),		/* fmopa */
};

static const struct op_rule sve_gather[] = {
	PLAIN(0x01a08000, 0x00200000, OTHER),				/* prfb, prfh, prfw */
	UNDER(0x01008000, 0x00000000, GATHER, LDST, Z, X1, PG),		/* ldff1h, ld1h, ld1sh */
	PLAIN(0x4060c000, 0x0000c000, OTHER),				/* prfh, prfb, prfd */
	PLAIN(0x40c08000, 0x00c00000, OTHER),				/* prfd, prfh, prfb */
	UNDER(0x00608000, 0x00208000, GATHER, LDST, Z, X1, PG),		/* ldff1b, ld1b, ld1sb */
	UNDER(0x00808000, 0x00000000, GATHER, LDST, Z, X1, PG),		/* ldff1w, ld1w, ld1sw */
	PLAIN(0x41a00000, 0x40200000, OTHER),				/* prfw, prfd, prfb */
	UNDER(0x40400000, 0x40400000, GATHER, LDST, Z, X1, PG),		/* ldff1d, ld1d, ldff1h */
	PLAIN(0x4000e000, 0x4000e000, OTHER),				/* prfw, prfh, prfd */
	UNDER(0x0040a000, 0x00008000, GATHER, LDST, Z, X1, PG),		/* ldnt1sh, ldnt1sb */
	UNDER(0x00406000, 0x00406000, LOAD, AT_13, Z, X1, PG),		/* ld1rd, ld1rb, ld1rw */
	UNDER(0x01c00000, 0x00400000, LOAD, AT_13, Z, X1, PG),		/* ld1rb */
	UNDER(0x41000000, 0x41000000, GATHER, LDST, Z, X1, PG),		/* ldff1d, ld1d */
	UNDER(0x00406000, 0x00400000, LOAD, D, Z, X1, PG),		/* ld1rsb, ld1rsw, ld1rsh */
	UNDER(0x01404000, 0x01400000, LOAD, S, Z, X1, PG),		/* ld1rsb, ld1rsh */
	UNDER(0x01400000, 0x00400000, LOAD, AT_13, Z, X1, PG),		/* ld1rh */
	PLAIN(0x00008000, 0x00000000, LOAD),				/* ldr */
	UNDER(0x40400000, 0x00000000, GATHER, S, Z, X1, PG),		/* ldnt1b, ldnt1h, ldnt1w */
	UNDER(0x00800000, 0x00800000, LOAD, H, Z, X1, PG),		/* ld1rsb */
	UNDER(0x40000000, 0x00000000, LOAD, S, Z, X1, PG),		/* ld1rw */
	UNDER(0x00000000, 0x00000000, GATHER, Q, Z, X1, PG),		/* ld1q */
};

static const struct op_rule sme_multi[] = {
	UNDER(0x00a08000, 0x00200000, STORE, AT_13, Z, X2, PN),		/* stnt1b, stnt1w, stnt1d */
	UNDER(0x00808000, 0x00000000, LOAD, AT_13, Z, X2, PN),		/* ldnt1b, ldnt1d, ldnt1w */
	UNDER(0x00a00000, 0x00000000, LOAD, AT_13, Z, X4, PN),		/* ldnt1d, ldnt1b, ldnt1h */
	UNDER(0x00800000, 0x00000000, STORE, AT_13, Z, X4, PN),		/* stnt1d, stnt1h, stnt1w */
	TYPED(0x00000000, 0x00000000, INT_FUSED, SIZE, TILE, X1),	/* umopa, umops, smopa */
};

static const struct op_rule sve_load[] = {
	UNDER(0x0060c000, 0x0060c000, LOAD, MSZ, Z, X4, PG),		/* ld4d, ld4w, ld4b */
	UNDER(0x00600000, 0x00600000, LOAD, ESZ, Z, X1, PG),		/* ld1w, ld1d, ld1b */
	TYPED(0x0010c000, 0x00000000, LOAD, MSZ, Z, X1),		/* ld1rqd, ld1rod, ld1row */
	UNDER(0x0040c000, 0x0040c000, LOAD, MSZ, Z, X3, PG),		/* ld3d, ld3w, ld3h */
	UNDER(0x01400000, 0x00400000, LOAD, ESZ, Z, X1, PG),		/* ld1h, ld1b, ldff1h */
	UNDER(0x0020c000, 0x0020c000, LOAD, MSZ, Z, X2, PG),		/* ld2d, ld2w, ld2h */
	UNDER(0x01802000, 0x00002000, LOAD, ESZ, Z, X1, PG),		/* ldff1b, ld1b, ldnf1b */
	UNDER(0x01202000, 0x01202000, LOAD, S, Z, X1, PG),		/* ldff1sh, ldff1sb */
	UNDER(0x00a0e000, 0x0080a000, LOAD, FTYPE, Z, X1, PG),		/* ld1sb, ldnf1sb, ld1sw */
	UNDER(0x00a0c000, 0x00804000, LOAD, FTYPE, Z, X1, PG),		/* ldff1sb, ld1sb */
	UNDER(0x0010c000, 0x0000c000, LOAD, MSZ, Z, X1, PG),		/* ldnt1w, ldnt1h, ldnt1d */
	UNDER(0x00400000, 0x00400000, LOAD, MSZ, Z, X1, PG),		/* ld1w, ldff1w, ldnf1w */
	UNDER(0x00202000, 0x00202000, LOAD, MSZ, Z, X1, PG),		/* ldff1h, ld1h, ldnf1h */
	UNDER(0x0000e000, 0x0000a000, LOAD, D, Z, X1, PG),		/* ldnf1sh, ld1sh */
	TYPED(0x0000e000, 0x00000000, LOAD, MSZ, Z, X1),		/* ld1rqh, ld1rqb, ld1rob */
	UNDER(0x00204000, 0x00000000, LOAD, Q, Z, X1, PG),		/* ld1d, ld1w */
	UNDER(0x01802000, 0x01802000, LOAD, Q, Z, X4, PG),		/* ld4q */
	UNDER(0x0080a000, 0x0000a000, LOAD, Q, Z, X3, PG),		/* ld3q */
	UNDER(0x01208000, 0x01000000, LOAD, D, Z, X1, PG),		/* ldff1sh, ld1sh */
	UNDER(0x01008000, 0x00000000, LOAD, ESZ, Z, X1, PG),		/* ld1b, ld1h */
	UNDER(0x00008000, 0x00000000, LOAD, S, Z, X1, PG),		/* ld1sh, ld1sb */
	UNDER(0x00202000, 0x00000000, LOAD, MSZ, Z, X1, PG),		/* ldnt1d, ldnt1w, ldnt1h */
	UNDER(0x01000000, 0x00000000, LOAD, Q, Z, X2, PG),		/* ld2q */
	UNDER(0x00800000, 0x00000000, LOAD, Q, Z, X3, PG),		/* ld3q */
	UNDER(0x00000000, 0x00000000, LOAD, Q, Z, X4, PG),		/* ld4q */
};

static const struct op_rule sme_move[] = {
	UNDER(0x001d0000, 0x00000000, MOVE, SIZE, Z, X1, PG),		/* mov, movaz */
	TYPED(0x000c0c00, 0x00040000, MOVE, SIZE, Z, X2),		/* mov, movaz */
	TYPED(0x00040c00, 0x00040400, MOVE, SIZE, Z, X4),		/* mov, movaz */
	TYPED(0x00c84000, 0x00880000, MOVE, AT_12, Z, X4),		/* luti2, luti4, luti6 */
	TYPED(0x00c80000, 0x00c80000, MOVE, AT_12, Z, X1),		/* luti2, luti4, luti6 */
	UNDER(0x00d00000, 0x00c00000, MOVE, Q, Z, X1, PG),		/* mov, movaz */
	TYPED(0x00880000, 0x00880000, MOVE, AT_12, Z, X2),		/* luti2, luti4 */
	UNDER(0x00800000, 0x00800000, INT, SIZE, TILE, X1, OUTER),	/* addva, addha */
	TYPED(0x00080400, 0x00000000, MOVE, D, Z, X2),			/* mov, movaz */
	PLAIN(0x00440000, 0x00440000, MOVE),				/* movt */
	TYPED(0x00080000, 0x00000000, MOVE, D, Z, X4),			/* mov, movaz */
	PLAIN(0x00000000, 0x00000000, OTHER),				/* zero */
};

static const struct op_rule sme_vectors[] = {
	TYPED(0x00709040, 0x00108000, INT_FUSED, MSZ, Z, X16),		/* smlall, umlall, smlsll */
	TYPED(0x0020e900, 0x0020a800, INT, SIZE, Z, X4),		/* umin, smin, umax */
	TYPED(0x0020e100, 0x0020a000, INT, SIZE, Z, X2),		/* smax, umin, umax */
	TYPED(0x00a0ea00, 0x00a0a800, FP, SIZE, Z, X4),			/* fmin, fminnm, fmax */
	TYPED(0x00a0e200, 0x00a0a000, FP, SIZE, Z, X2),			/* fmax, fmin, fminnm */
	TYPED(0x00b09c02, 0x00300000, INT_FUSED, SZ, Z, X16),		/* smlall, umlsll, umlall */
	TYPED(0x0020f400, 0x0020c400, INT, SIZE, Z, X1),		/* sclamp, uclamp */
	TYPED(0x00701000, 0x00000000, INT_FUSED, MSZ, Z, X4),		/* smlall, umlsll, umlall */
	TYPED(0x0020ea00, 0x0020a000, FP, H, Z, X2),			/* bfmax, bfminnm, fmaxnm */
	TYPED(0x0020e200, 0x0020a000, FP, H, Z, X4),			/* bfmax, bfmaxnm, fmax */
	TYPED(0x00a09c02, 0x00200000, INT_FUSED, FTYPE, Z, X8),		/* smlall, umlsll, umlall */
	TYPED(0x00f09c00, 0x00301400, INT_FUSED, S, Z, X4),		/* sdot, sudot, udot */
	TYPED(0x00708020, 0x00508020, INT_FUSED, S, Z, X4),		/* sudot, udot, usdot */
	TYPED(0x00609020, 0x00000000, INT_FUSED, MSZ, Z, X8),		/* umlall, smlall, smlsll */
	TYPED(0x00b09810, 0x00301810, INT, SZ, Z, X4),			/* sub, add */
	TYPED(0x00b09408, 0x00301000, FP_FUSED, IMMH, Z, X4),		/* fmla, fdot, bfdot */
	TYPED(0x00309c00, 0x00200400, INT_FUSED, SZ, Z, X4),		/* smlall, umlall, smlsll */
	TYPED(0x00219810, 0x00201810, INT, SZ, Z, X2),			/* sub, add */
	TYPED(0x00f09000, 0x00700000, INT_FUSED, S, Z, X8),		/* umlsl, smlsl, smlal */
	TYPED(0x00a19820, 0x00a00000, INT_FUSED, SZ, Z, X8),		/* smlall, smlsll, umlall */
	TYPED(0x00a09810, 0x00a01810, INT, SIZE, Z, X4),		/* sub, add */
	TYPED(0x00309c00, 0x00301c00, FP_FUSED, H, Z, X4),		/* bfmls, fmls, bfmla */
	TYPED(0x00a0f800, 0x0020d800, INT, SIZE_HALF, Z, X1),		/* sqrshrn, sqrshr */
	TYPED(0x00b09c04, 0x00300800, FP_FUSED, S, Z, X8),		/* fmlal, fmlsl, bfmlsl */
	TYPED(0x00219428, 0x00201000, FP_FUSED, SZ, Z, X2),		/* fmla, bfdot, fdot */
	TYPED(0x00f01000, 0x00c01000, INT_FUSED, ESZ, Z, X2),		/* smlal, umlsl, smlsl */
	TYPED(0x0036ec00, 0x0026e000, MOVE, H, Z, X2),			/* bf2cvt, f1cvt, f2cvt */
	TYPED(0x00a0d800, 0x00a0d800, INT, H, Z, X1),			/* sqrshr, sqrshrn */
	TYPED(0x00f00000, 0x00800000, FP_FUSED, S, Z, X2),		/* fmlal, fmlsl, bfmlal */
	TYPED(0x0020d400, 0x0020d000, MOVE, SIZE, Z, X1),		/* zip, uzp */
	TYPED(0x00a09820, 0x00a00000, INT_FUSED, SIZE, Z, X16),		/* smlall, umlall, smlsll */
	TYPED(0x00419c24, 0x00000800, FP_FUSED, S, Z, X4),		/* fmlal, fmlsl, bfmlal */
	TYPED(0x00a0f000, 0x0020c000, FP, H, Z, X1),			/* bfclamp, fclamp */
	TYPED(0x00e09020, 0x00c01000, INT_FUSED, S, Z, X4),		/* smlsl, smlal, umlsl */
	TYPED(0x00a09c00, 0x00201c00, FP_FUSED, H, Z, X2),		/* bfmls, fmls, bfmla */
	TYPED(0x00f09000, 0x00109000, FP_FUSED, IMMH, Z, X4),		/* fmla, fmls, bfmla */
	TYPED(0x00619400, 0x00600000, INT_FUSED, S, Z, X4),		/* smlal, umlsl, umlal */
	TYPED(0x00819c20, 0x00811800, FP_FUSED, SZ, Z, X4),		/* fmla, fmls, fmlsl */
	TYPED(0x0035ec00, 0x0025e000, MOVE, SIZE, Z, X2),		/* uunpk, sunpk */
	TYPED(0x00f01000, 0x00101000, FP_FUSED, IMMH, Z, X2),		/* bfmla, fmla, fmls */
	TYPED(0x00b09020, 0x00100000, FP_FUSED, MSZ, Z, X2),		/* fmls, fvdot, bfvdot */
	TYPED(0x00f08008, 0x00500000, INT_FUSED, S, Z, X2),		/* sdot, udot, uvdot */
	TYPED(0x00b08c08, 0x00200408, INT_FUSED, S, Z, X2),		/* usdot, sdot, udot */
	TYPED(0x00709008, 0x00508000, FP_FUSED, MSZ, Z, X4),		/* fmla, fmls */
	TYPED(0x00318c08, 0x00200400, INT_FUSED, SZ, Z, X2),		/* udot, sdot */
	TYPED(0x00e08020, 0x00808000, FP_FUSED, S, Z, X8),		/* fmlsl, bfmlsl, bfmlal */
	UNDER(0x0021e000, 0x00208000, MOVE, SIZE, Z, X2, PN),		/* sel */
	TYPED(0x0020f000, 0x0020c000, FP, SIZE, Z, X1),			/* fclamp */
	TYPED(0x00700000, 0x00000000, INT_FUSED, MSZ, Z, X4),		/* usmlall, smlall */
	TYPED(0x00a11c08, 0x00a01008, FP_FUSED, H, Z, X2),		/* fmla, fmls, bfmla */
	TYPED(0x00509400, 0x00000400, FP_FUSED, SZ, Z, X2),		/* fmlal, fmlsl, bfmlal */
	TYPED(0x00b08c00, 0x00200c00, INT_FUSED, S, Z, X2),		/* smlsl, umlal, smlal */
	TYPED(0x00e09000, 0x00c09000, INT_FUSED, S, Z, X8),		/* smlsl, umlsl, smlal */
	TYPED(0x00a08408, 0x00200408, INT_FUSED, TSZ, Z, X4),		/* sdot, udot */
	TYPED(0x00e00020, 0x00800000, FP_FUSED, S, Z, X4),		/* bfmlal, fmlal, bfmlsl */
	TYPED(0x00b08808, 0x00300808, FP_FUSED, IMMH, Z, X4),		/* fmls */
	UNDER(0x0020e000, 0x00208000, MOVE, SIZE, Z, X4, PN),		/* sel */
	TYPED(0x00e09000, 0x00e00000, INT_FUSED, S, Z, X8),		/* umlsl, smlsl, smlal */
	TYPED(0x00f08000, 0x00700000, INT_FUSED, SZ, Z, X4),		/* sdot, udot */
	TYPED(0x00b78c00, 0x00338000, MOVE, B, Z, X1),			/* sqcvt, uqcvt, sqcvtn */
	TYPED(0x00201c10, 0x00201800, FP_FUSED, SZ, Z, X2),		/* fmls, fmla */
	TYPED(0x00a01408, 0x00a01008, FP_FUSED, H, Z, X4),		/* fmla, fmls, bfmls */
	TYPED(0x00d09804, 0x00000800, FP_FUSED, S, Z, X4),		/* fmlal, bfmlsl, bfmlal */
	TYPED(0x00a0a000, 0x00a08000, INT, H, Z, X1),			/* sqrshr, uqrshr */
	TYPED(0x00c09020, 0x00800000, FP_FUSED, IMMH, Z, X8),		/* fmlal, fmlsl, bfmlsl */
	TYPED(0x00bc8c00, 0x00b48000, MOVE, SIZE, Z, X4),		/* uunpk, sunpk, zip */
	TYPED(0x00259001, 0x00218001, MOVE, H, Z, X1),			/* uqcvt, sqcvtu, sqcvt */
	TYPED(0x00c00020, 0x00c00020, FP_FUSED, H, Z, X2),		/* fdot, fvdot, fmlal */
	TYPED(0x00951800, 0x00801800, FP, SIZE, Z, X2),			/* fsub, fadd */
	TYPED(0x00f08000, 0x00d08000, INT_FUSED, TSZ, Z, X4),		/* sdot, udot, uvdot */
	TYPED(0x00a08008, 0x00008008, FP_FUSED, S, Z, X4),		/* fdot, bfdot */
	TYPED(0x00318c00, 0x00200c00, FP, H, Z, X2),			/* bfadd, fsub, bfsub */
	TYPED(0x0027cc00, 0x0023c000, MOVE, H, Z, X1),			/* sqcvt, uqcvt, sqcvtu */
	TYPED(0x00a11c08, 0x00a11400, INT_FUSED, SIZE, Z, X4),		/* sdot, udot */
	TYPED(0x00a41800, 0x00a01800, FP, SIZE, Z, X4),			/* fsub, fadd */
	TYPED(0x00a7cc00, 0x0020c000, MOVE, H, Z, X1),			/* fcvt, fcvtn, bfcvt */
	TYPED(0x005ccc00, 0x0000c000, MOVE, S, Z, X2),			/* fcvt, fcvtl, ucvtf */
	TYPED(0x00209c08, 0x00201400, INT_FUSED, SZ, Z, X2),		/* sdot, udot */
	TYPED(0x00508018, 0x00100018, FP_FUSED, IMMH, Z, X4),		/* fdot, fmlal */
	TYPED(0x00a00c00, 0x00a00c00, FP, H, Z, X4),			/* fadd, bfadd, fsub */
	TYPED(0x00b1c000, 0x00a0c000, FP, SIZE, Z, X2),			/* fmul, frintn, frinta */
	TYPED(0x002bcc00, 0x0020c000, MOVE, B, Z, X1),			/* fcvt, bfcvt, fcvtn */
	TYPED(0x00a11008, 0x00a01008, INT_FUSED, S, Z, X2),		/* sdot, usdot, udot */
	TYPED(0x00e08000, 0x00000000, INT_FUSED, S, Z, X8),		/* usmlall, sumlall */
	TYPED(0x00d08800, 0x00d00800, FP_FUSED, ESZ, Z, X4),		/* fvdott, fvdotb */
	TYPED(0x00309020, 0x00101000, FP_FUSED, MSZ, Z, X2),		/* bfdot, fdot */
	TYPED(0x0020c800, 0x00208000, INT, SIZE, Z, X2),		/* add */
	TYPED(0x00209008, 0x00001008, INT_FUSED, TSZ, Z, X2),		/* usdot, sudot */
	TYPED(0x0031d000, 0x0020c000, FP, H, Z, X2),			/* fmul, bfmul */
	TYPED(0x00609000, 0x00600000, INT_FUSED, S, Z, X4),		/* umlal, smlsl, umlsl */
	TYPED(0x00808810, 0x00000010, FP_FUSED, MSZ, Z, X2),		/* fdot, bfdot */
	TYPED(0x00701000, 0x00501000, INT_FUSED, S, Z, X4),		/* udot, sdot */
	TYPED(0x00308028, 0x00100000, FP_FUSED, TSZ_X2, Z, X2),		/* fmla, fmls */
	TYPED(0x00c18010, 0x00810010, FP_FUSED, IMMH, Z, X4),		/* bfdot, fdot, fmlal */
	TYPED(0x00300028, 0x00100008, INT_FUSED, D, Z, X2),		/* sdot, udot */
	TYPED(0x00209400, 0x00201400, INT_FUSED, S, Z, X4),		/* sdot, udot, usdot */
	TYPED(0x00508008, 0x00100008, FP_FUSED, ESZ, Z, X4),		/* fdot */
	TYPED(0x00b18000, 0x00b18000, FP, SIZE, Z, X4),			/* fmul, frintp */
	TYPED(0x00218010, 0x00210010, INT, SZ, Z, X2),			/* add, sub */
	TYPED(0x00808008, 0x00000008, FP_FUSED, ESZ, Z, X2),		/* fdot */
	TYPED(0x00203400, 0x00201400, MOVE, Q, Z, X1),			/* uzp, zip */
	TYPED(0x00908c00, 0x00100800, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00908400, 0x00100000, FP_FUSED, S, Z, X16),		/* fmlall */
	TYPED(0x0020c000, 0x00208000, INT, SIZE, Z, X4),		/* add */
	TYPED(0x00201400, 0x00201400, MOVE, H, Z, X2),			/* luti6 */
	TYPED(0x00500c00, 0x00500000, MOVE, SIZE, Z, X4),		/* uunpk, sunpk, zip */
	TYPED(0x00610000, 0x00610000, FP, SIZE, Z, X4),			/* fmul */
	TYPED(0x00d00000, 0x00400000, FP_FUSED, ESZ, Z, X4),		/* fmlall */
	TYPED(0x00600000, 0x00600000, FP, SIZE, Z, X2),			/* fmul */
	TYPED(0x00218c00, 0x00200800, FP_FUSED, H, Z, X4),		/* fmlal */
	TYPED(0x00419400, 0x00000000, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00a48c00, 0x00208000, MOVE, S, Z, X4),			/* scvtf, fcvtzs, fcvtzu */
	TYPED(0x00a38000, 0x00218000, FP, H, Z, X4),			/* bfmul */
	TYPED(0x00818410, 0x00800000, FP_FUSED, H, Z, X2),		/* fdot, fmlal */
	TYPED(0x00200c00, 0x00200c00, FP_FUSED, H, Z, X2),		/* fmlal */
	TYPED(0x00008020, 0x00008020, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00211000, 0x00201000, FP_FUSED, S, Z, X2),		/* fdot */
	TYPED(0x00801020, 0x00801020, FP_FUSED, H, Z, X4),		/* fdot, fmlal */
	TYPED(0x00908000, 0x00100000, FP_FUSED, TSZ_X2, Z, X4),		/* fmlall */
	TYPED(0x00801000, 0x00801000, FP_FUSED, S, Z, X4),		/* fdot */
	TYPED(0x00908c00, 0x00908000, FP, S, Z, X4),			/* frintn, frintm, frinta */
	TYPED(0x00908000, 0x00908000, FP, S, Z, X2),			/* fmul */
	TYPED(0x00a00000, 0x00000000, FP_FUSED, S, Z, X16),		/* fmlall */
	TYPED(0x00400000, 0x00400000, FP_FUSED, FTYPE, Z, X2),		/* fmlal */
	TYPED(0x00009802, 0x00000002, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00200824, 0x00200820, FP_FUSED, H, Z, X8),		/* fmlal */
	TYPED(0x00a00020, 0x00a00020, FP_FUSED, S, Z, X16),		/* fmlall */
	TYPED(0x00010c00, 0x00000000, MOVE, B, Z, X4),			/* uzp, zip */
	TYPED(0x00810000, 0x00000000, FP, H, Z, X2),			/* bfmul */
	TYPED(0x00900800, 0x00100000, MOVE, Q, Z, X4),			/* uzp, zip */
	TYPED(0x00001000, 0x00001000, FP_FUSED, S, Z, X2),		/* fdot */
	TYPED(0x00200c00, 0x00200000, FP, S, Z, X2),			/* frintp */
	TYPED(0x00808000, 0x00808000, FP, S, Z, X4),			/* fmul */
	TYPED(0x00800000, 0x00800000, FP_FUSED, S, Z, X8),		/* fmlall */
	TYPED(0x00008000, 0x00000000, FP_FUSED, H, Z, X4),		/* fmlal */
	TYPED(0x00000000, 0x00000000, FP, H, Z, X4),			/* bfmul */
};

static const struct op_rule asimd_crypto[] = {
	PLAIN(0x00400000, 0x00400000, CRYPTO),				/* sm3ss1, sm3tt1a */
	PLAIN(0x00800000, 0x00000000, INT),				/* eor3, bcax */
	TYPED(0x00000000, 0x00000000, INT, D, Q, X1),			/* xar */
};

static const struct op_rule sme_slices[] = {
	UNDER(0x01200000, 0x00200000, STORE, SIZE, Z, X1, PG),		/* st1h, st1w, st1d */
	UNDER(0x01000000, 0x00000000, LOAD, SIZE, Z, X1, PG),		/* ld1d, ld1b, ld1w */
	UNDER(0x00a00000, 0x00a00000, STORE, Q, Z, X1, PG),		/* st1q */
	UNDER(0x00800000, 0x00800000, LOAD, Q, Z, X1, PG),		/* ld1q */
	PLAIN(0x00200000, 0x00200000, STORE),				/* str */
	PLAIN(0x00000000, 0x00000000, LOAD),				/* ldr */
};

static const struct op_rule sve_store[] = {
	UNDER(0x00706000, 0x00706000, STORE, MSZ, Z, X4, PG),		/* st4d, st4b, st4h */
	UNDER(0x00306000, 0x00306000, STORE, MSZ, Z, X2, PG),		/* st2h, st2b, st2d */
	UNDER(0x00506000, 0x00106000, STORE, MSZ, Z, X1, PG),		/* stnt1w, stnt1b, stnt1h */
	UNDER(0x00106000, 0x00106000, STORE, MSZ, Z, X3, PG),		/* st3b, st3w, st3h */
	UNDER(0x01c04000, 0x01000000, SCATTER, MSZ, Z, HALF, PG),	/* st1w, stnt1w */
	UNDER(0x0180c000, 0x01808000, SCATTER, TSZ, Z, X1, PG),		/* st1d */
	UNDER(0x00c0e000, 0x00c00000, STORE, SIZE_X2, Z, X4, PG),	/* st4q */
	UNDER(0x00c0a000, 0x00c08000, SCATTER, MSZ, Z, HALF, PG),	/* st1h */
	UNDER(0x0180e000, 0x00800000, STORE, Q, Z, X3, PG),		/* st3q */
	UNDER(0x01c04000, 0x00800000, SCATTER, SIZE_HALF, Z, QUARTER, PG),	/* st1h, stnt1h */
	UNDER(0x0060e000, 0x00406000, STORE, MSZ, Z, X3, PG),		/* st3d, st3b, st3w */
	UNDER(0x00e04000, 0x00c04000, STORE, MSZ, Z, HALF, PG),		/* st1h, st1d */
	UNDER(0x0140a000, 0x01408000, SCATTER, SIZE_X2, Z, X1, PG),	/* st1w */
	UNDER(0x0060a000, 0x00602000, STORE, MSZ, Z, X4, PG),		/* st4w, st4b, st4h */
	UNDER(0x01604000, 0x00000000, SCATTER, B, Z, EIGHTH, PG),	/* st1b, stnt1b */
	PLAIN(0x01c0a000, 0x01800000, STORE),				/* str */
	UNDER(0x01602000, 0x00002000, STORE, MSZ, Z, X1, PG),		/* st1b, stnt1b, stnt1h */
	UNDER(0x01e04000, 0x00604000, STORE, B, Z, EIGHTH, PG),		/* st1b */
	UNDER(0x01406000, 0x00406000, STORE, MSZ, Z, QUARTER, PG),	/* st1b, st1h */
	UNDER(0x0080e000, 0x0080e000, STORE, MSZ, Z, X1, PG),		/* st1d, st1h */
	UNDER(0x01604000, 0x01404000, STORE, MSZ, Z, X1, PG),		/* st1w */
	UNDER(0x00e04000, 0x00604000, STORE, MSZ, Z, HALF, PG),		/* st1w */
	UNDER(0x0020e000, 0x00206000, STORE, MSZ, Z, X2, PG),		/* st2b, st2h, st2w */
	UNDER(0x01a04000, 0x00204000, STORE, B, Z, HALF, PG),		/* st1b */
	UNDER(0x0000e000, 0x00000000, STORE, Q, Z, X2, PG),		/* st2q */
	UNDER(0x01a08000, 0x00808000, SCATTER, MSZ, Z, QUARTER, PG),	/* st1h */
	UNDER(0x01804000, 0x00800000, SCATTER, MSZ, Z, HALF, PG),	/* st1h, stnt1h */
	UNDER(0x01208000, 0x00208000, SCATTER, SIZE_HALF, Z, QUARTER, PG),	/* st1h, st1b */
	UNDER(0x0040a000, 0x00408000, SCATTER, B, Z, QUARTER, PG),	/* st1b */
	UNDER(0x01008000, 0x00008000, SCATTER, B, Z, EIGHTH, PG),	/* st1b */
	UNDER(0x0080a000, 0x00008000, SCATTER, S, Z, HALF, PG),		/* st1w */
	UNDER(0x01402000, 0x00400000, STORE, MSZ, Z, QUARTER, PG4),	/* st1b, st1h */
	UNDER(0x0080c000, 0x00804000, STORE, MSZ, Z, X1, PG),		/* st1h, st1d, stnt1d */
	UNDER(0x00800000, 0x00800000, SCATTER, SIZE_X2, Z, X1, PG),	/* st1d, stnt1d */
	UNDER(0x0000c000, 0x0000c000, STORE, S, Z, QUARTER, PG),	/* st1w */
	UNDER(0x00208000, 0x00008000, SCATTER, S, Z, HALF, PG),		/* st1w */
	UNDER(0x01400000, 0x01400000, SCATTER, S, Z, X1, PG),		/* st1w, stnt1w */
	UNDER(0x00400000, 0x00400000, SCATTER, B, Z, QUARTER, PG),	/* stnt1b */
	UNDER(0x01002000, 0x01000000, STORE, S, Z, QUARTER, PG),	/* st1w */
	UNDER(0x00200000, 0x00000000, STORE, MSZ, Z, X1, PG),		/* st1b, stnt1w */
	UNDER(0x00000000, 0x00000000, SCATTER, Q, Z, X1, PG),		/* st1q */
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
