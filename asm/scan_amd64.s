//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "scan_amd64.h"

DATA laneNumbers<>(SB)/8, $0x0706050403020100
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $8

DATA nibbleCounts<>+0(SB)/8, $0x0302020102010100
DATA nibbleCounts<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleCounts<>(SB), RODATA|NOPTR, $16

#define SPLAT(word, x, y) \
	MOVL         $word, AX \
	VMOVD        AX, x     \
	VPBROADCASTD x, y

// COUNT replaces each byte of v by the number of bits set in it.
#define COUNT(v) \
	VPSRLD  $4, v, Y9   \
	VPAND   Y14, v, v   \
	VPAND   Y14, Y9, Y9 \
	VPSHUFB v, Y15, v   \
	VPSHUFB Y9, Y15, Y9 \
	VPADDB  Y9, v, v

#define BROADCAST_ROW \
	VPBROADCASTD (w0)(row*4), Y0    \
	VPBROADCASTD (w1)(row*4), Y1    \
	VPBROADCASTD (w2)(row*4), Y2    \
	VPBROADCASTD (w3)(row*4), Y3    \
	VPBROADCASTD (slack)(row*4), Y4 \
	MOVL         (ends)(row*4), end

#define DIFFER \
	VPXOR (w0)(other*4), Y0, Y5 \
	VPXOR (w1)(other*4), Y1, Y6 \
	VPXOR (w2)(other*4), Y2, Y7 \
	VPXOR (w3)(other*4), Y3, Y8

// TOO_FAR sets the lanes of Y5 whose counts in Y5 and Y7 add up to more than the slack.
#define TOO_FAR \
	VPADDB     Y7, Y5, Y5               \
	VPMADDUBSW Y13, Y5, Y5              \
	VPMADDWD   Y12, Y5, Y5              \
	VPADDD     (slack)(other*4), Y4, Y6 \
	VPCMPGTD   Y6, Y5, Y5

// STORE_FOUR adds the lanes that a shuffle names to the Other of the suspect in Y7.
#define STORE_FOUR(shuffle, offset) \
	VPSRLQ  $9, shuffle, shuffle  \
	VPSLLQ  $32, shuffle, shuffle \
	VPADDD  Y7, shuffle, shuffle  \
	VMOVDQU shuffle, offset(hit)

// A branch on the outcome of a comparison would be a coin toss, and a slow one,
// so there is none. A first pass lists the groups of eight that may hold a hit,
// by a count that is cheaper and never too high. A second counts those in full.
//
// func scanVector(room []Hit, b *Block, start int) (n, next int)
TEXT ·scanVector(SB), NOSPLIT, $0-56
	MOVQ b+24(FP), AX
	MOVQ room_len+8(FP), full
	LOAD_BLOCK
	MOVQ start+32(FP), row

	VBROADCASTI128 nibbleCounts<>(SB), Y15
	SPLAT(0x0f0f0f0f, X14, Y14)
	SPLAT(0x01010101*const_SlackUnit, X13, Y13)
	SPLAT(0x00010001, X12, Y12)
	JMP            moreRows

siftRow:
	BROADCAST_ROW
	LEAQ 1(row), other

	// Most buckets end within eight rows, so the first step is taken without
	// asking whether the row has partners.
siftEight:
	DIFFER
	VPOR      Y6, Y5, Y5              // in sparse bitmaps, few of the bits coincide
	VPOR      Y8, Y7, Y7
	COUNT(Y5)
	COUNT(Y7)
	TOO_FAR
	VMOVMSKPS Y5, BX
	MOVL      row, Hit_Row(suspect)
	MOVL      other, Hit_Other(suspect)
	LEAQ      Hit__size(suspect), AX
	CMPL      BX, $0xff
	CMOVQNE   AX, suspect
	ADDQ      $8, other
	CMPQ      other, end
	JB        siftEight
	INCQ      row

moreRows:
	CMPQ row, rows
	JAE  sifted
	CMPQ suspect, full
	JB   siftRow

sifted:
	MOVQ      row, next+48(FP)
	MOVQ      suspect, full
	MOVQ      b+24(FP), AX
	MOVQ      Block_suspects(AX), suspect
	MOVQ      room_base+0(FP), hit
	VPMOVZXBD laneNumbers<>(SB), Y11
	JMP       moreSuspects

countEight:
	MOVL   Hit_Row(suspect), row
	MOVL   Hit_Other(suspect), other
	BROADCAST_ROW
	DIFFER
	COUNT(Y5)
	COUNT(Y6)
	COUNT(Y7)
	COUNT(Y8)
	VPADDB Y6, Y5, Y5
	VPADDB Y8, Y7, Y7
	TOO_FAR

	VPBROADCASTD Hit_Other(suspect), Y6
	VPBROADCASTD (ends)(row*4), Y7
	VPADDD       Y11, Y6, Y6
	VPCMPGTD     Y6, Y7, Y7
	VPANDN       Y7, Y5, Y5             // near enough, and in the bucket
	VMOVMSKPS    Y5, BX
	POPCNTL      BX, end

	// All eight are stored, the hits first.
	XORL         $0xff, BX
	SHLL         $4, BX
	LEAQ         ·packShuffles(SB), AX
	VPMOVZXWQ    (AX)(BX*1), Y5
	VPMOVZXWQ    8(AX)(BX*1), Y6
	VPBROADCASTQ (suspect), Y7
	STORE_FOUR(Y5, 0)
	STORE_FOUR(Y6, 32)
	LEAQ         (hit)(end*8), hit
	ADDQ         $Hit__size, suspect

moreSuspects:
	CMPQ suspect, full
	JB   countEight

	SUBQ room_base+0(FP), hit
	SHRQ $3, hit
	MOVQ hit, n+40(FP)
	VZEROUPPER
	RET
