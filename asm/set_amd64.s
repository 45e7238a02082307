//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// These kernels use no vectors. They are here for the conditional move, which
// the compiler will not emit ahead of a load, and take half the instructions.

#define in      SI
#define end     DI
#define members R8
#define slots   R9
#define mask    R10
#define base    R11
#define n       R12
#define h       AX
#define slot    BX
#define at      CX

#define BEGIN \
	MOVQ Set_Members(AX), members \
	MOVQ Set_Slots(AX), slots     \
	MOVQ Set_Slots+8(AX), mask    \
	DECQ mask                     \
	MOVL Set_Base(AX), base       \
	LEAQ (in)(end*8), end

#define TAKE_HASH \
	MOVQ (in), h           \
	MOVL 1(in), slot       \
	MOVQ h, (members)(n*8) \
	ADDQ $8, in

// PROBE leaves the carry set if the slot is empty.
#define PROBE \
	ANDL    mask, slot          \
	MOVL    (slots)(slot*4), at \
	SUBL    base, at            \
	CMOVLCS n, at

// func loadAVX2(s *Set, hashes []uint64) int
TEXT ·loadAVX2(SB), NOSPLIT, $0-40
	MOVQ s+0(FP), AX
	MOVQ hashes_base+8(FP), in
	MOVQ hashes_len+16(FP), end
	BEGIN
	XORL n, n
	JMP  more

hash:
	TAKE_HASH

probe:
	PROBE
	ADCL $0, n
	CMPQ h, (members)(at*8)
	JNE  taken
	ADDL base, at
	MOVL at, (slots)(slot*4)

more:
	CMPQ in, end
	JB   hash
	MOVQ n, ret+32(FP)
	RET

taken:
	INCL slot
	JMP  probe

// func overlapAVX2(s *Set, hashes []uint64, least int) int
TEXT ·overlapAVX2(SB), NOSPLIT, $0-48
	MOVQ s+0(FP), AX
	MOVQ hashes_base+8(FP), in
	MOVQ hashes_len+16(FP), end
	MOVQ end, DX                // the overlap that is still possible
	MOVQ least+32(FP), R13
	MOVQ Set_Members+8(AX), n
	BEGIN
	JMP  more

hash:
	TAKE_HASH

probe:
	PROBE
	SBBQ $0, DX
	CMPQ h, (members)(at*8)
	JNE  taken

more:
	CMPQ DX, R13
	JL   done
	CMPQ in, end
	JB   hash

done:
	MOVQ DX, ret+40(FP)
	RET

taken:
	INCL slot
	JMP  probe
