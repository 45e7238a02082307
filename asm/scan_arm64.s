//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "neon_arm64.h"

#define hits  R1
#define limit R2
#define found R3
#define row   R4
#define other R5
#define end   R6
#define w0    R7
#define w1    R8
#define w2    R9
#define w3    R10
#define slack R11
#define ends  R12
#define rows  R13
#define mask  R14

// SPLAT_ROW fills v with the row's word of a column.
#define SPLAT_ROW(column, v) \
	ADD   row<<2, column, R0 \
	VLD1R (R0), [v.S4]

// LOAD_OTHERS puts the eight other rows' words of a column in a and b.
#define LOAD_OTHERS(column, a, b) \
	ADD  other<<2, column, R0 \
	VLD1 (R0), [a.S4, b.S4]

// COUNT gives each byte of a and b the number of bits in which it differs from v.
#define COUNT(column, v, a, b) \
	LOAD_OTHERS(column, a, b) \
	VEOR v.B16, a.B16, a.B16  \
	VEOR v.B16, b.B16, b.B16  \
	VCNT a.B16, a.B16         \
	VCNT b.B16, b.B16

// ADD_COUNT adds such counts to V16 and V17.
#define ADD_COUNT(column, v) \
	COUNT(column, v, V18, V19)     \
	VADD V18.B16, V16.B16, V16.B16 \
	VADD V19.B16, V17.B16, V17.B16

// TO_SLACK_UNITS sums each lane's bytes, which a product gathers in the highest.
#define TO_SLACK_UNITS(v, number) \
	VMUL_S4(30, number, number) \
	VUSHR $24, v.S4, v.S4       \
	VMUL_S4(31, number, number)

// func scanVector(room []Hit, b *Block, start int) (n, next int)
TEXT ·scanVector(SB), NOSPLIT, $0-56
	MOVD room_base+0(FP), hits
	MOVD room_len+8(FP), limit
	MOVD b+24(FP), R0
	MOVD Block_Bits+0(R0), w0
	MOVD Block_Bits+24(R0), w1
	MOVD Block_Bits+48(R0), w2
	MOVD Block_Bits+72(R0), w3
	MOVD Block_Slack(R0), slack
	MOVD Block_End(R0), ends
	MOVD Block_End+8(R0), rows
	MOVD start+32(FP), row
	MOVD ZR, found

	VMOVI $1, V30.B16
	MOVD  $const_SlackUnit, R0
	VDUP  R0, V31.S4
	B     more

compareRow:
	SPLAT_ROW(w0, V0)
	SPLAT_ROW(w1, V1)
	SPLAT_ROW(w2, V2)
	SPLAT_ROW(w3, V3)
	SPLAT_ROW(slack, V4)
	MOVWU (ends)(row<<2), end
	ADD   $1, row, other

compareEight:
	COUNT(w0, V0, V16, V17)
	ADD_COUNT(w1, V1)
	ADD_COUNT(w2, V2)
	ADD_COUNT(w3, V3)
	TO_SLACK_UNITS(V16, 16)
	TO_SLACK_UNITS(V17, 17)
	LOAD_OTHERS(slack, V18, V19)
	VADD  V4.S4, V18.S4, V18.S4
	VADD  V4.S4, V19.S4, V19.S4
	VCMGE_S4(16, 18, 16)
	VCMGE_S4(17, 19, 17)
	VUZP1 V17.H8, V16.H8, V16.H8
	VUZP1 V16.B16, V16.B16, V16.B16
	VMOV  V16.D[0], mask            // a byte for each of the eight
	ANDS  $0x0101010101010101, mask
	BNE   hit

nextEight:
	ADD $8, other
	CMP end, other
	BLO compareEight
	ADD $1, row

more:
	CMP rows, row
	BHS done
	CMP limit, found
	BLO compareRow

done:
	MOVD found, n+40(FP)
	MOVD row, next+48(FP)
	RET

hit:
	RBIT mask, R0
	CLZ  R0, R0
	ADD  R0>>3, other, R0
	CMP  end, R0
	BHS  nextEight
	MOVW row, Hit_Row(hits)
	MOVW R0, Hit_Other(hits)
	ADD  $Hit__size, hits
	ADD  $1, found
	SUB  $1, mask, R0
	ANDS R0, mask
	BNE  hit
	B    nextEight
