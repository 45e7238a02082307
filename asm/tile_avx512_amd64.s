//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "tile_amd64.h"

#define tile  SI
#define left  Z8 // the lanes whose counters have not overflowed

// Z0 to Z7 are the bits of the counters.

// Truth tables for VPTERNLOG.
#define ODD      $0x96
#define MAJORITY $0xe8

// ADDTWO adds a and b to a bit of the counters, and leaves the carry in a.
#define ADDTWO(bit, a, b) \
	VMOVDQA32  bit, Z14      \
	VPTERNLOGD ODD, a, b, bit \
	VPTERNLOGD MAJORITY, Z14, b, a

// ADDROWS adds the two rows whose numbers are at an offset to the lowest bit.
#define ADDROWS(offset, carry) \
	FIND_ROWS(offset)              \
	VMOVDQU32 (tile)(AX*1), carry  \
	VMOVDQU32 (tile)(R8*1), Z13    \
	ADDTWO(Z0, carry, Z13)

// CARRY adds one bit to a bit of the counters.
#define CARRY(bit, in, next) \
	VPANDD bit, in, next \
	VPXORD bit, in, bit

// func lackingAVX512(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool
TEXT ·lackingAVX512(SB), NOSPLIT, $0-49
	MOVQ         t+8(FP), tile
	MOVQ         rows_base+16(FP), step
	MOVQ         rows_len+24(FP), end
	MOVQ         start+40(FP), first
	LEAQ         (step)(end*2), end
	VPBROADCASTQ 0(first), Z0
	VPBROADCASTQ 8(first), Z1
	VPBROADCASTQ 16(first), Z2
	VPBROADCASTQ 24(first), Z3
	VPBROADCASTQ 32(first), Z4
	VPBROADCASTQ 40(first), Z5
	VPBROADCASTQ 48(first), Z6
	VPBROADCASTQ 56(first), Z7
	VPTERNLOGD   $0xff, Z0, Z0, left

nextStep:
	ADDROWS(0, Z9)
	ADDROWS(4, Z10)
	ADDTWO(Z1, Z9, Z10)
	ADDROWS(8, Z11)
	ADDROWS(12, Z12)
	ADDTWO(Z1, Z11, Z12)
	ADDTWO(Z2, Z9, Z11)
	CARRY(Z3, Z9, Z10)
	CARRY(Z4, Z10, Z9)
	CARRY(Z5, Z9, Z10)
	CARRY(Z6, Z10, Z9)
	CARRY(Z7, Z9, Z10)
	VPANDND  left, Z10, left
	VPTESTMD left, left, K1
	KORTESTW K1, K1
	JEQ      done
	ADDQ     $16, step
	CMPQ     step, end
	JB       nextStep

done:
	KORTESTW  K1, K1
	SETNE     ret+48(FP)
	MOVQ      lanes+0(FP), DI
	VMOVDQU32 left, (DI)
	VZEROUPPER
	RET
