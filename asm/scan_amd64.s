//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define hits  DI
#define found R14
#define row   SI
#define other CX
#define end   DX
#define w0    R8
#define w1    R9
#define w2    R10
#define w3    R11
#define slack R12
#define ends  R13
#define rows  R15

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

// func scanVector(room []Hit, b *Block, start int) (n, next int)
TEXT ·scanVector(SB), NOSPLIT, $0-56
	MOVQ room_base+0(FP), hits
	MOVQ b+24(FP), AX
	MOVQ Block_Bits+0(AX), w0
	MOVQ Block_Bits+24(AX), w1
	MOVQ Block_Bits+48(AX), w2
	MOVQ Block_Bits+72(AX), w3
	MOVQ Block_Slack(AX), slack
	MOVQ Block_End(AX), ends
	MOVQ Block_End+8(AX), rows
	MOVQ start+32(FP), row
	XORQ found, found

	VBROADCASTI128 nibbleCounts<>(SB), Y15
	SPLAT(0x0f0f0f0f, X14, Y14)
	SPLAT(0x01010101*const_SlackUnit, X13, Y13)
	SPLAT(0x00010001, X12, Y12)
	JMP            more

compareRow:
	VPBROADCASTD (w0)(row*4), Y0
	VPBROADCASTD (w1)(row*4), Y1
	VPBROADCASTD (w2)(row*4), Y2
	VPBROADCASTD (w3)(row*4), Y3
	VPBROADCASTD (slack)(row*4), Y4
	MOVL         (ends)(row*4), end
	LEAQ         1(row), other

	// Most buckets end within eight rows, so the first step is taken without
	// asking whether the row has partners: that branch would be a coin toss.
compareEight:
	VPXOR (w0)(other*4), Y0, Y5
	VPXOR (w1)(other*4), Y1, Y6
	VPXOR (w2)(other*4), Y2, Y7
	VPXOR (w3)(other*4), Y3, Y8
	COUNT(Y5)
	COUNT(Y6)
	COUNT(Y7)
	COUNT(Y8)
	VPADDB     Y6, Y5, Y5
	VPADDB     Y8, Y7, Y7
	VPADDB     Y7, Y5, Y5
	VPMADDUBSW Y13, Y5, Y5
	VPMADDWD   Y12, Y5, Y5            // differing bits, in slack units
	VPADDD     (slack)(other*4), Y4, Y6
	VPCMPGTD   Y6, Y5, Y5
	VMOVMSKPS  Y5, BX
	XORL       $0xff, BX
	JNZ        hit

nextEight:
	ADDQ $8, other
	CMPQ other, end
	JB   compareEight
	INCQ row

more:
	CMPQ row, rows
	JAE  done
	CMPQ found, room_len+8(FP)
	JB   compareRow

done:
	MOVQ found, n+40(FP)
	MOVQ row, next+48(FP)
	VZEROUPPER
	RET

hit:
	BSFL BX, AX
	ADDQ other, AX
	CMPQ AX, end
	JAE  nextEight
	MOVL row, Hit_Row(hits)(found*8)
	MOVL AX, Hit_Other(hits)(found*8)
	INCQ found
	LEAL -1(BX), AX
	ANDL AX, BX
	JNZ  hit
	JMP  nextEight
