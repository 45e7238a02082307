//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define CONSTANT(name, word) \
	DATA name<>(SB)/4, $word \
	GLOBL name<>(SB), RODATA|NOPTR, $4

CONSTANT(pointMask, const_PointMask)
CONSTANT(packOffset, const_packOffset)
CONSTANT(packFirst, const_packFirst)
CONSTANT(packSecond, const_packSecond)
CONSTANT(packThird, const_packThird)

#define MIX(multiplier, v) \
	VPMULLD multiplier, v, v \
	VPSRLD  $16, v, Y3       \
	VPXOR   Y3, v, v

// func packAVX2(hashes []uint64, text []uint32, second, third uint32)
TEXT ·packAVX2(SB), NOSPLIT, $0-56
	MOVQ         hashes_base+0(FP), DI
	MOVQ         hashes_len+8(FP), CX
	MOVQ         text_base+24(FP), SI
	VPBROADCASTD pointMask<>(SB), Y8
	VBROADCASTSS second+48(FP), Y9
	VBROADCASTSS third+52(FP), Y10
	VPBROADCASTD packOffset<>(SB), Y11
	VPBROADCASTD packFirst<>(SB), Y12
	VPBROADCASTD packSecond<>(SB), Y13
	VPBROADCASTD packThird<>(SB), Y14

eight:
	VPAND  (SI), Y8, Y0
	VPAND  4(SI), Y9, Y1
	VPAND  8(SI), Y10, Y2
	VPSLLD $21, Y1, Y3
	VPADDD Y11, Y0, Y0
	VPADDD Y3, Y0, Y0
	MIX(Y12, Y0)
	VPSRLD $11, Y1, Y1
	VPSLLD $10, Y2, Y2
	VPADDD Y2, Y1, Y1
	VPADDD Y0, Y1, Y1
	MIX(Y13, Y1)
	VPADDD Y1, Y0, Y0
	MIX(Y14, Y0)

	VPUNPCKLDQ Y0, Y1, Y2
	VPUNPCKHDQ Y0, Y1, Y3
	VPERM2I128 $0x20, Y3, Y2, Y0
	VPERM2I128 $0x31, Y3, Y2, Y1
	VMOVDQU    Y0, (DI)
	VMOVDQU    Y1, 32(DI)
	ADDQ       $32, SI
	ADDQ       $64, DI
	SUBQ       $8, CX
	JG         eight
	VZEROUPPER
	RET

// Four words from index 4-n are ones in the first n lanes.
DATA firstLanes<>+0(SB)/8, $-1
DATA firstLanes<>+8(SB)/8, $-1
DATA firstLanes<>+16(SB)/8, $-1
DATA firstLanes<>+24(SB)/8, $-1
GLOBL firstLanes<>(SB), RODATA|NOPTR, $64

// FLIP shifts the ones in Y2 by the hashes in Y3. A shift by 64 or more gives zero.
#define FLIP \
	VPAND   Y8, Y3, Y3 \
	VPXOR   Y9, Y3, Y4 \
	VPSLLVQ Y3, Y2, Y3 \
	VPSLLVQ Y4, Y2, Y4 \
	VPXOR   Y3, Y0, Y0 \
	VPXOR   Y4, Y1, Y1

// func sketchAVX2(hashes []uint64) (low, high uint64)
TEXT ·sketchAVX2(SB), NOSPLIT, $0-40
	MOVQ     hashes_base+0(FP), SI
	MOVQ     hashes_len+8(FP), CX
	VPCMPEQQ Y2, Y2, Y2
	VPSRLQ   $57, Y2, Y8           // 127
	VPSRLQ   $63, Y2, Y2
	VPSLLQ   $6, Y2, Y9            // 64
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	JMP      more

four:
	VMOVDQU (SI), Y3
	FLIP
	ADDQ    $32, SI

more:
	SUBQ $4, CX
	JG   four

	NEGQ       CX
	LEAQ       firstLanes<>(SB), AX
	VMOVDQU    (AX)(CX*8), Y4
	VPMASKMOVQ (SI), Y4, Y3
	VPAND      Y4, Y2, Y2
	FLIP

	VPUNPCKLQDQ  Y1, Y0, Y2
	VPUNPCKHQDQ  Y1, Y0, Y3
	VPXOR        Y3, Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPXOR        X3, X2, X2
	VMOVQ        X2, low+24(FP)
	VPEXTRQ      $1, X2, high+32(FP)
	VZEROUPPER
	RET
