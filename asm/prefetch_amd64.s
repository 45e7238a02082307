//go:build !purego

#include "textflag.h"

// func prefetchAVX2(items unsafe.Pointer, size uintptr, indexes *uint64, n int)
TEXT ·prefetchAVX2(SB), NOSPLIT, $0-32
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
