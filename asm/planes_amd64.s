//go:build !purego

#include "textflag.h"

// Packing works within each half of a vector. This order puts its bytes back in a row.
DATA rowOrder<>+0(SB)/8, $0x0703060205010400
GLOBL rowOrder<>(SB), RODATA|NOPTR, $8

DATA eachBit<>+0(SB)/8, $0x8040201008040201
GLOBL eachBit<>(SB), RODATA|NOPTR, $8

#define BYTE_OF(offset, y) \
	VMOVDQU offset(SI), y \
	VPSRLVD Y4, y, y      \
	VPAND   Y5, y, y

// BYTES32 leaves the wanted byte of 32 words in y.
#define BYTES32(offset, y) \
	BYTE_OF(offset, Y0)      \
	BYTE_OF((offset+32), Y1) \
	BYTE_OF((offset+64), Y2) \
	BYTE_OF((offset+96), Y3) \
	VPACKUSDW Y1, Y0, Y0     \
	VPACKUSDW Y3, Y2, Y2     \
	VPACKUSWB Y2, Y0, Y0     \
	VPERMD    Y0, Y6, y

// PLANE stores the highest bit of each byte, and moves the next one there.
#define PLANE(number) \
	VPMOVMSKB Y7, AX             \
	VPMOVMSKB Y8, BX             \
	SHLQ      $32, BX            \
	ORQ       BX, AX             \
	MOVQ      AX, (number*8)(DI) \
	VPADDB    Y7, Y7, Y7         \
	VPADDB    Y8, Y8, Y8

// func planesAVX2(planes *Planes, words *[WhereWidth]uint32, lowest int)
TEXT ·planesAVX2(SB), NOSPLIT, $0-24
	MOVQ         planes+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         lowest+16(FP), AX
	VMOVD        AX, X4
	VPBROADCASTD X4, Y4
	VPCMPEQD     Y5, Y5, Y5
	VPSRLD       $24, Y5, Y5
	VPMOVZXBD    rowOrder<>(SB), Y6
	BYTES32(0, Y7)
	BYTES32(128, Y8)
	PLANE(7)
	PLANE(6)
	PLANE(5)
	PLANE(4)
	PLANE(3)
	PLANE(2)
	PLANE(1)
	PLANE(0)
	VZEROUPPER
	RET

#define in      SI
#define out     DI
#define left    CX
#define keeps   R8
#define blanks  R9
#define places  R10

// A step stores eight words, of which the later steps overwrite those that were not kept.
//
// func squeezeAVX2(to, from []uint32, n int, kept, blanked uint64, blank uint32)
TEXT ·squeezeAVX2(SB), NOSPLIT, $0-76
	MOVQ         to_base+0(FP), out
	MOVQ         from_base+24(FP), in
	MOVQ         n+48(FP), left
	MOVQ         kept+56(FP), keeps
	MOVQ         blanked+64(FP), blanks
	VBROADCASTSS blank+72(FP), Y4
	VPMOVZXBD    eachBit<>(SB), Y5
	LEAQ         ·keptPlaces(SB), places

	// The last step may store over the eight words from n on, so they are put back.
	LEAQ    (in)(left*4), DX
	VMOVDQU (DX), Y6

step:
	VMOVD        blanks, X1
	VPBROADCASTD X1, Y1
	VPAND        Y5, Y1, Y1
	VPCMPEQD     Y5, Y1, Y1
	VMOVDQU      (in), Y0
	VBLENDVPS    Y1, Y4, Y0, Y0
	MOVBLZX      keeps, AX
	VPMOVZXBD    (places)(AX*8), Y2
	VPERMD       Y0, Y2, Y0
	VMOVDQU      Y0, (out)
	POPCNTL      AX, AX
	LEAQ         (out)(AX*4), out
	ADDQ         $32, in
	SHRQ         $8, keeps
	SHRQ         $8, blanks
	SUBQ         $8, left
	JG           step

	VMOVDQU Y6, (DX)
	VZEROUPPER
	RET
