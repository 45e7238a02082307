//go:build !purego

#include "textflag.h"

// Sixteen bytes from offset 16-n keep the first n bytes of a vector.
DATA firstBytes<>+0(SB)/8, $-1
DATA firstBytes<>+8(SB)/8, $-1
GLOBL firstBytes<>(SB), RODATA|NOPTR, $32

#define WORDS(name, word) \
	DATA name<>(SB)/4, $(word*0x10001) \
	GLOBL name<>(SB), RODATA|NOPTR, $4

WORDS(x1F, 0x1F)
WORDS(x3F, 0x3F)
WORDS(x80, 0x80)
WORDS(xBF, 0xBF)
WORDS(xDF, 0xDF)
WORDS(xEF, 0xEF)
WORDS(x780, 0x780)

#define in       SI
#define out      DI
#define left     CX
#define owed     R8  // a bit for each byte ahead that must be a continuation
#define wrong    R9
#define shuffles R10
#define masks    R11

// PACK stores those of the eight words of x whose bit in skipped is clear.
#define PACK(x, skipped) \
	POPCNTL skipped, DX                 \
	SHLL    $4, skipped                 \
	VPSHUFB (shuffles)(skipped*1), x, x \
	VMOVDQU x, (out)                    \
	NEGQ    DX                          \
	LEAQ    16(out)(DX*2), out

// Every byte is decoded as if a character began there, and the results of the
// continuation bytes are then squeezed out. So no branch depends on the mix of scripts.
//
// func decodeAVX2(points []uint16, s string) int
TEXT ·decodeAVX2(SB), NOSPLIT, $0-48
	MOVQ points_base+0(FP), out
	MOVQ s_base+24(FP), in
	MOVQ s_len+32(FP), left
	LEAQ ·packShuffles(SB), shuffles
	LEAQ firstBytes<>(SB), masks
	XORL owed, owed
	XORL wrong, wrong

	VPXOR        Y7, Y7, Y7          // not zero after an overlong or a four-byte form
	VPBROADCASTD x1F<>(SB), Y8
	VPBROADCASTD x3F<>(SB), Y9
	VPBROADCASTD x80<>(SB), Y10
	VPBROADCASTD xBF<>(SB), Y11
	VPBROADCASTD xDF<>(SB), Y12
	VPBROADCASTD xEF<>(SB), Y13
	VPBROADCASTD x780<>(SB), Y14

step:
	XORL      DX, DX
	MOVL      $16, AX
	SUBQ      left, AX
	CMOVQLT   DX, AX
	VMOVDQU   (in), X1
	VPAND     (masks)(AX*1), X1, X1 // what lies past the end becomes zeros
	VPMOVZXBW X1, Y0
	VPMOVMSKB X1, AX
	MOVL      AX, DX
	ORL       owed, DX
	JNZ       multibyte
	VMOVDQU   Y0, (out)
	ADDQ      $32, out
	JMP       next

multibyte:
	VPADDB    X1, X1, X1
	VPMOVMSKB X1, BX
	VPADDB    X1, X1, X1
	VPMOVMSKB X1, DX
	ANDL      AX, BX             // leads
	ANDL      BX, DX             // leads of three bytes
	XORL      BX, AX             // continuations
	LEAL      (BX)(DX*2), BX     // a carry here means a lead after a lead, which is caught
	LEAL      (owed)(BX*2), owed
	MOVWLZX   owed, DX
	XORL      AX, DX
	ORL       DX, wrong
	SHRL      $16, owed

	VPMOVZXBW 1(in), Y1
	VPMOVZXBW 2(in), Y2
	VPAND     Y9, Y1, Y1
	VPAND     Y9, Y2, Y2
	VPAND     Y8, Y0, Y3
	VPSLLW    $6, Y3, Y3
	VPOR      Y3, Y1, Y1     // as two bytes
	VPSLLW    $6, Y1, Y3
	VPOR      Y3, Y2, Y2     // as three
	VPCMPGTW  Y11, Y0, Y3
	VPCMPGTW  Y12, Y0, Y4
	VPSUBUSW  Y13, Y0, Y5
	VPOR      Y5, Y7, Y7
	VPBLENDVB Y3, Y1, Y0, Y0
	VPBLENDVB Y4, Y2, Y0, Y0
	VPAND     Y10, Y3, Y3
	VPAND     Y14, Y4, Y4
	VPADDW    Y4, Y3, Y3     // the least code point of that length
	VPSUBUSW  Y0, Y3, Y3
	VPOR      Y3, Y7, Y7

	VEXTRACTI128 $1, Y0, X1
	MOVBLZX      AX, BX
	SHRL         $8, AX
	PACK(X0, BX)
	PACK(X1, AX)

next:
	ADDQ $16, in
	SUBQ $16, left
	JG   step

	SUBQ    points_base+0(FP), out
	SHRQ    $1, out
	ADDQ    left, out              // less the zeros
	MOVQ    $-1, AX
	ORL     owed, wrong
	CMOVQNE AX, out
	VPTEST  Y7, Y7
	CMOVQNE AX, out
	MOVQ    out, ret+40(FP)
	VZEROUPPER
	RET

DATA unpackOrder<>+0(SB)/8, $0x0703060205010400
GLOBL unpackOrder<>(SB), RODATA|NOPTR, $8

#define TEST(offset, y) \
	VPAND    offset(SI), Y4, y \
	VPCMPEQD Y5, y, y

#define TEST32(offset, found) \
	TEST(offset, Y0)      \
	TEST((offset+32), Y1) \
	TEST((offset+64), Y2) \
	TEST((offset+96), Y3) \
	VPACKSSDW Y1, Y0, Y0  \
	VPACKSSDW Y3, Y2, Y2  \
	VPACKSSWB Y2, Y0, Y0  \
	VPERMD    Y0, Y6, Y0  \
	VPMOVMSKB Y0, found

// func whereAVX2(words *[WhereWidth]uint32, mask, want uint32) uint64
TEXT ·whereAVX2(SB), NOSPLIT, $0-24
	MOVQ         words+0(FP), SI
	VBROADCASTSS mask+8(FP), Y4
	VBROADCASTSS want+12(FP), Y5
	VPMOVZXBD    unpackOrder<>(SB), Y6
	TEST32(0, AX)
	TEST32(128, BX)
	SHLQ         $32, BX
	ORQ          BX, AX
	MOVQ         AX, ret+16(FP)
	VZEROUPPER
	RET
