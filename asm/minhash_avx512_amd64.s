//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Z0 and Z1 hold the 32 running minima in both kernels, and Z15 has every bit set.
#define RESET_MINIMA \
	VMOVDQA32 Z15, Z0 \
	VMOVDQA32 Z15, Z1

// LOWER multiplies Z8 by the 32 words at p and lowers the minima.
#define LOWER(p, MULTIPLY, MINIMUM) \
	MULTIPLY 0(p), Z8, Z9   \
	MULTIPLY 64(p), Z8, Z10 \
	MINIMUM  Z9, Z0, Z0     \
	MINIMUM  Z10, Z1, Z1

// LOWER_TWICE also lowers Z2 and Z3 by the multiplier in Z7, for the price of one load.
#define LOWER_TWICE(p, MULTIPLY, MINIMUM) \
	VMOVDQU32 0(p), Z11    \
	VMOVDQU32 64(p), Z12   \
	MULTIPLY  Z11, Z8, Z9  \
	MULTIPLY  Z12, Z8, Z10 \
	MULTIPLY  Z11, Z7, Z11 \
	MULTIPLY  Z12, Z7, Z12 \
	MINIMUM   Z9, Z0, Z0   \
	MINIMUM   Z10, Z1, Z1  \
	MINIMUM   Z11, Z2, Z2  \
	MINIMUM   Z12, Z3, Z3

#define FOLD(minima, key) \
	VPADDD  minima, key, key \
	VPMULLD Z13, key, key    \
	VPSRLD  $15, key, minima \
	VPXORD  minima, key, key \
	VPADDD  key, key, key

// func bandKeysAVX512(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width)
TEXT ·bandKeysAVX512(SB), NOSPLIT, $0-57
	MOVQ steps_base+8(FP), SI
	MOVQ steps_len+16(FP), DX
	SHLQ $7, DX
	ADDQ SI, DX                      // end of the steps
	MOVQ multipliers_base+32(FP), BX
	MOVQ multipliers_len+40(FP), CX

	MOVL         $const_foldMultiplier, AX
	VPBROADCASTD AX, Z13
	VPTERNLOGD   $0xff, Z13, Z13, Z15
	VPXORD       Z4, Z4, Z4           // Z4 and Z5 hold the keys
	VPXORD       Z5, Z5, Z5
	JMP          moreRows

twoRows:
	VPBROADCASTD (BX), Z8
	VPBROADCASTD 4(BX), Z7
	RESET_MINIMA
	VMOVDQA32    Z15, Z2
	VMOVDQA32    Z15, Z3
	MOVQ         SI, AX
	CMPB         w+56(FP), $0
	JNE          halvesTwice

wholeTwice:
	LOWER_TWICE(AX, VPMULLD, VPMINUD)
	ADDQ $128, AX
	CMPQ AX, DX
	JB   wholeTwice
	JMP  foldTwice

halvesTwice:
	LOWER_TWICE(AX, VPMULLW, VPMINUW)
	ADDQ $128, AX
	CMPQ AX, DX
	JB   halvesTwice

foldTwice:
	FOLD(Z0, Z4)
	FOLD(Z1, Z5)
	FOLD(Z2, Z4)
	FOLD(Z3, Z5)
	ADDQ $8, BX
	SUBQ $2, CX

moreRows:
	CMPQ CX, $1
	JA   twoRows
	JB   store

	// One multiplier is left.
	VPBROADCASTD (BX), Z8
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
	FOLD(Z0, Z4)
	FOLD(Z1, Z5)

store:
	MOVQ      keys+0(FP), DI
	VMOVDQU32 Z4, 0(DI)
	VMOVDQU32 Z5, 64(DI)
	VZEROUPPER
	RET

// func minimaAVX512(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width)
TEXT ·minimaAVX512(SB), NOSPLIT, $0-41
	MOVQ       hashes_base+8(FP), SI
	MOVQ       hashes_len+16(FP), CX
	MOVQ       multipliers+32(FP), BX
	VPTERNLOGD $0xff, Z15, Z15, Z15
	RESET_MINIMA
	CMPB       w+40(FP), $0
	JNE        halves

whole:
	VPBROADCASTD (SI), Z8
	LOWER(BX, VPMULLD, VPMINUD)
	ADDQ         $4, SI
	DECQ         CX
	JNZ          whole
	JMP          done

halves:
	VPBROADCASTD (SI), Z8
	LOWER(BX, VPMULLW, VPMINUW)
	ADDQ         $4, SI
	DECQ         CX
	JNZ          halves

done:
	MOVQ      minima+0(FP), DI
	VMOVDQU32 Z0, 0(DI)
	VMOVDQU32 Z1, 64(DI)
	VZEROUPPER
	RET
