//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "scan_amd64.h"

// A suspect is the first pair of a group of sixteen, and then a bit for each pair that is a hit.
#define SUSPECT_HITS Hit__size
#define SUSPECT_SIZE (2*Hit__size)

DATA laneNumbers<>+0(SB)/8, $0x0706050403020100
DATA laneNumbers<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $16

// STORE_EIGHT adds eight lane numbers to the Other of the pair in Z2.
#define STORE_EIGHT(lanes, offset) \
	VPMOVZXDQ lanes, Z1   \
	VPSLLQ    $32, Z1, Z1 \
	VPADDD    Z2, Z1, Z1  \
	VMOVDQU32 Z1, offset(hit)

// As with AVX2, no branch depends on a comparison. A first pass lists the groups
// of sixteen that hold a hit, and a second stores their hits.
//
// func scanAVX512(room []Hit, b *Block, start int) (n, next int)
TEXT ·scanAVX512(SB), NOSPLIT, $0-56
	MOVQ      b+24(FP), AX
	MOVQ      room_len+8(FP), full
	LOAD_BLOCK
	MOVQ      start+32(FP), row
	VPMOVZXBD laneNumbers<>(SB), Z11
	JMP       moreRows

compareRow:
	VPBROADCASTD (w0)(row*4), Z0
	VPBROADCASTD (w1)(row*4), Z1
	VPBROADCASTD (w2)(row*4), Z2
	VPBROADCASTD (w3)(row*4), Z3
	VPBROADCASTD (slack)(row*4), Z4
	MOVL         (ends)(row*4), end
	LEAQ         1(row), other
	SUBQ         other, end         // from here on, how many partners are left

compareSixteen:
	VPXORD       (w0)(other*4), Z0, Z5
	VPXORD       (w1)(other*4), Z1, Z6
	VPXORD       (w2)(other*4), Z2, Z7
	VPXORD       (w3)(other*4), Z3, Z8
	VPOPCNTD     Z5, Z5
	VPOPCNTD     Z6, Z6
	VPOPCNTD     Z7, Z7
	VPOPCNTD     Z8, Z8
	VPADDD       Z6, Z5, Z5
	VPADDD       Z8, Z7, Z7
	VPADDD       Z7, Z5, Z5
	VPSLLD       $const_slackUnitBits, Z5, Z5
	VPADDD       (slack)(other*4), Z4, Z6
	VPBROADCASTD end, Z7
	VPCMPGTD     Z11, Z7, K1                  // in the bucket
	VPCMPD       $2, Z6, Z5, K1, K2           // and near enough
	KMOVW        K2, BX
	MOVL         row, Hit_Row(suspect)
	MOVL         other, Hit_Other(suspect)
	MOVL         BX, SUSPECT_HITS(suspect)
	LEAQ         SUSPECT_SIZE(suspect), AX
	TESTL        BX, BX
	CMOVQNE      AX, suspect
	ADDQ         $16, other
	SUBQ         $16, end
	JG           compareSixteen
	INCQ         row

moreRows:
	CMPQ row, rows
	JAE  compared
	CMPQ suspect, full
	JB   compareRow

compared:
	MOVQ row, next+48(FP)
	MOVQ suspect, full
	MOVQ b+24(FP), AX
	MOVQ Block_suspects(AX), suspect
	MOVQ room_base+0(FP), hit
	JMP  moreSuspects

	// All sixteen are stored, the hits first.
storeHits:
	MOVL          SUSPECT_HITS(suspect), BX
	KMOVW         BX, K1
	VMOVDQA32     Z11, Z0
	VPCOMPRESSD   Z11, K1, Z0
	VPBROADCASTQ  (suspect), Z2
	STORE_EIGHT(Y0, 0)
	VEXTRACTI64X4 $1, Z0, Y0
	STORE_EIGHT(Y0, 64)
	POPCNTL       BX, BX
	LEAQ          (hit)(BX*8), hit
	ADDQ          $SUSPECT_SIZE, suspect

moreSuspects:
	CMPQ suspect, full
	JB   storeHits

	SUBQ room_base+0(FP), hit
	SHRQ $3, hit
	MOVQ hit, n+40(FP)
	VZEROUPPER
	RET
