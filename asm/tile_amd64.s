//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "tile_amd64.h"

#define out   DI
#define half  SI // of the tile's first row
#define over  Y8
#define all   Y15

// Y0 to Y7 are the bits of the counters.

// ADDTWO adds a and b to a bit of the counters, and leaves the carry in a. It spoils b.
#define ADDTWO(bit, a, b) \
	VPXOR a, b, Y14     \
	VPAND a, b, a       \
	VPAND bit, Y14, b   \
	VPXOR bit, Y14, bit \
	VPOR  a, b, a

// ADDROWS adds the two rows whose numbers are at an offset to the lowest bit.
#define ADDROWS(offset, carry) \
	FIND_ROWS(offset)            \
	VMOVDQU (half)(AX*1), carry  \
	VMOVDQU (half)(R8*1), Y13    \
	ADDTWO(Y0, carry, Y13)

// CARRY adds one bit to a bit of the counters.
#define CARRY(bit, in, next) \
	VPAND bit, in, next \
	VPXOR bit, in, bit

// func lackingAVX2(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool
TEXT ·lackingAVX2(SB), NOSPLIT, $0-49
	MOVQ     lanes+0(FP), out
	MOVQ     t+8(FP), half
	MOVQ     rows_base+16(FP), R9
	MOVQ     rows_len+24(FP), end
	MOVQ     start+40(FP), first
	LEAQ     (R9)(end*2), end
	LEAQ     64(half), R10
	XORL     R11, R11        // 1 once a lane is left
	VPCMPEQD all, all, all

nextHalf:
	VPBROADCASTQ 0(first), Y0
	VPBROADCASTQ 8(first), Y1
	VPBROADCASTQ 16(first), Y2
	VPBROADCASTQ 24(first), Y3
	VPBROADCASTQ 32(first), Y4
	VPBROADCASTQ 40(first), Y5
	VPBROADCASTQ 48(first), Y6
	VPBROADCASTQ 56(first), Y7
	VPXOR        over, over, over
	MOVQ         R9, step

nextStep:
	ADDROWS(0, Y9)
	ADDROWS(4, Y10)
	ADDTWO(Y1, Y9, Y10)
	ADDROWS(8, Y11)
	ADDROWS(12, Y12)
	ADDTWO(Y1, Y11, Y12)
	ADDTWO(Y2, Y9, Y11)
	CARRY(Y3, Y9, Y10)
	CARRY(Y4, Y10, Y9)
	CARRY(Y5, Y9, Y10)
	CARRY(Y6, Y10, Y9)
	CARRY(Y7, Y9, Y10)
	VPOR   Y10, over, over
	VPTEST all, over
	JCS    halfDone
	ADDQ   $16, step
	CMPQ   step, end
	JB     nextStep
	MOVL   $1, R11

halfDone:
	VPXOR   all, over, over
	VMOVDQU over, (out)
	ADDQ    $32, out
	ADDQ    $32, half
	CMPQ    half, R10
	JB      nextHalf
	VZEROUPPER
	MOVB    R11, ret+48(FP)
	RET
