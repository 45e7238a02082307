//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Y0 to Y3 hold the 32 running minima in both kernels.
#define RESET_MINIMA \
	VPCMPEQD Y0, Y0, Y0 \
	VPCMPEQD Y1, Y1, Y1 \
	VPCMPEQD Y2, Y2, Y2 \
	VPCMPEQD Y3, Y3, Y3

// LOWER multiplies Y8 by the 32 words at p and lowers the minima.
#define LOWER(p, MULTIPLY, MINIMUM) \
	MULTIPLY 0(p), Y8, Y9   \
	MULTIPLY 32(p), Y8, Y10 \
	MULTIPLY 64(p), Y8, Y11 \
	MULTIPLY 96(p), Y8, Y12 \
	MINIMUM  Y9, Y0, Y0     \
	MINIMUM  Y10, Y1, Y1    \
	MINIMUM  Y11, Y2, Y2    \
	MINIMUM  Y12, Y3, Y3

#define FOLD(minima, key) \
	VPADDD  minima, key, key \
	VPMULLD Y13, key, key    \
	VPSRLD  $15, key, minima \
	VPXOR   minima, key, key \
	VPADDD  key, key, key

#define STORE(a, b, c, d, p) \
	VMOVDQU a, 0(p)  \
	VMOVDQU b, 32(p) \
	VMOVDQU c, 64(p) \
	VMOVDQU d, 96(p)

// func bandKeysVector(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width)
TEXT ·bandKeysVector(SB), NOSPLIT, $0-57
	MOVQ steps_base+8(FP), SI
	MOVQ steps_len+16(FP), DX
	SHLQ $7, DX
	ADDQ SI, DX                      // end of the steps
	MOVQ multipliers_base+32(FP), BX
	MOVQ multipliers_len+40(FP), CX

	MOVL         $const_foldMultiplier, AX
	VMOVD        AX, X13
	VPBROADCASTD X13, Y13
	VPXOR        Y4, Y4, Y4          // Y4 to Y7 hold the keys
	VPXOR        Y5, Y5, Y5
	VPXOR        Y6, Y6, Y6
	VPXOR        Y7, Y7, Y7

row:
	VPBROADCASTD (BX), Y8
	RESET_MINIMA
	MOVQ         SI, AX
	CMPB         w+56(FP), $0
	JNE          halves

whole:
	LOWER(AX, VPMULLD, VPMINUD)
	ADDQ $128, AX
	CMPQ AX, DX
	JB   whole
	JMP  fold

halves:
	LOWER(AX, VPMULLW, VPMINUW)
	ADDQ $128, AX
	CMPQ AX, DX
	JB   halves

fold:
	FOLD(Y0, Y4)
	FOLD(Y1, Y5)
	FOLD(Y2, Y6)
	FOLD(Y3, Y7)
	ADDQ $4, BX
	DECQ CX
	JNZ  row

	MOVQ keys+0(FP), DI
	STORE(Y4, Y5, Y6, Y7, DI)
	VZEROUPPER
	RET

// func minimaVector(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width)
TEXT ·minimaVector(SB), NOSPLIT, $0-41
	MOVQ hashes_base+8(FP), SI
	MOVQ hashes_len+16(FP), CX
	MOVQ multipliers+32(FP), BX
	RESET_MINIMA
	CMPB w+40(FP), $0
	JNE  halves

whole:
	VPBROADCASTD (SI), Y8
	LOWER(BX, VPMULLD, VPMINUD)
	ADDQ         $4, SI
	DECQ         CX
	JNZ          whole
	JMP          done

halves:
	VPBROADCASTD (SI), Y8
	LOWER(BX, VPMULLW, VPMINUW)
	ADDQ         $4, SI
	DECQ         CX
	JNZ          halves

done:
	MOVQ minima+0(FP), DI
	STORE(Y0, Y1, Y2, Y3, DI)
	VZEROUPPER
	RET
