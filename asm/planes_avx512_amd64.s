//go:build !purego

#include "textflag.h"

#define in     SI
#define out    DI
#define keeps  R8
#define blanks R9

// A step loads and stores only the words that are kept, so it needs no spare capacity.
//
// func squeezeAVX512(to, from []uint32, kept, blanked uint64, blank uint32)
TEXT ·squeezeAVX512(SB), NOSPLIT, $0-68
	MOVQ         to_base+0(FP), out
	MOVQ         from_base+24(FP), in
	MOVQ         kept+48(FP), keeps
	MOVQ         blanked+56(FP), blanks
	VBROADCASTSS blank+64(FP), Z4
	MOVL         $0xffff, DX

step:
	KMOVW       keeps, K1
	KMOVW       blanks, K2
	VMOVDQU32.Z (in), K1, Z0
	VMOVDQA32   Z4, K2, Z0
	VPCOMPRESSD Z0, K1, Z0
	MOVWLZX     keeps, AX
	POPCNTL     AX, AX
	BZHIL       AX, DX, BX
	KMOVW       BX, K3
	VMOVDQU32   Z0, K3, (out)
	LEAQ        (out)(AX*4), out
	ADDQ        $64, in
	SHRQ        $16, blanks
	SHRQ        $16, keeps
	JNZ         step
	VZEROUPPER
	RET
