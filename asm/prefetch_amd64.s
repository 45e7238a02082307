//go:build !purego

#include "textflag.h"

// func prefetchAtAVX2(items unsafe.Pointer, size uintptr, indexes *uint64, n int)
TEXT ·prefetchAtAVX2(SB), NOSPLIT, $0-32
	MOVQ items+0(FP), DI
	MOVQ size+8(FP), DX
	MOVQ indexes+16(FP), SI
	MOVQ n+24(FP), CX
	LEAQ -1(DI)(DX*1), BX   // an item may end in the next cache line

item:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	PREFETCHT0 (BX)(AX*1)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        item
	RET

// func prefetchAVX2(from unsafe.Pointer, bytes uintptr)
TEXT ·prefetchAVX2(SB), NOSPLIT, $0-16
	MOVQ       from+0(FP), SI
	MOVQ       bytes+8(FP), CX
	PREFETCHT0 -1(SI)(CX*1)

line:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	SUBQ       $64, CX
	JG         line
	RET
