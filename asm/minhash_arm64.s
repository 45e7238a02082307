//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "neon_arm64.h"

// In both kernels, V0 to V7 hold the 32 running minima, V8 to V15 the words to
// multiply, and V24 their factor.
#define RESET_MINIMA \
	VMOVI $255, V0.B16 \
	VMOVI $255, V1.B16 \
	VMOVI $255, V2.B16 \
	VMOVI $255, V3.B16 \
	VMOVI $255, V4.B16 \
	VMOVI $255, V5.B16 \
	VMOVI $255, V6.B16 \
	VMOVI $255, V7.B16

// LOAD_WORDS advances p.
#define LOAD_WORDS(p) \
	VLD1.P 64(p), [V8.S4, V9.S4, V10.S4, V11.S4]   \
	VLD1.P 64(p), [V12.S4, V13.S4, V14.S4, V15.S4]

// LOWER multiplies the words by the factor and lowers the minima.
#define LOWER(MULTIPLY, lanes) \
	MULTIPLY(24, 8, 25)                 \
	MULTIPLY(24, 9, 26)                 \
	MULTIPLY(24, 10, 27)                \
	MULTIPLY(24, 11, 28)                \
	VUMIN V25.lanes, V0.lanes, V0.lanes \
	VUMIN V26.lanes, V1.lanes, V1.lanes \
	VUMIN V27.lanes, V2.lanes, V2.lanes \
	VUMIN V28.lanes, V3.lanes, V3.lanes \
	MULTIPLY(24, 12, 25)                \
	MULTIPLY(24, 13, 26)                \
	MULTIPLY(24, 14, 27)                \
	MULTIPLY(24, 15, 28)                \
	VUMIN V25.lanes, V4.lanes, V4.lanes \
	VUMIN V26.lanes, V5.lanes, V5.lanes \
	VUMIN V27.lanes, V6.lanes, V6.lanes \
	VUMIN V28.lanes, V7.lanes, V7.lanes

// FOLD takes the key's register both by name and by number.
#define FOLD(minima, key, number) \
	VADD  minima.S4, key.S4, key.S4    \
	VMUL_S4(29, number, number)        \
	VUSHR $15, key.S4, minima.S4       \
	VEOR  minima.B16, key.B16, key.B16 \
	VSHL  $1, key.S4, key.S4

// func bandKeysVector(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width)
TEXT ·bandKeysVector(SB), NOSPLIT, $0-57
	MOVD steps_base+8(FP), R1
	MOVD steps_len+16(FP), R2
	ADD  R2<<7, R1, R2               // end of the steps
	MOVD multipliers_base+32(FP), R3
	MOVD multipliers_len+40(FP), R4
	MOVBU w+56(FP), R5

	MOVD $const_foldMultiplier, R0
	VDUP R0, V29.S4

	// V16 to V23 hold the keys.
	VMOVI $0, V16.B16
	VMOVI $0, V17.B16
	VMOVI $0, V18.B16
	VMOVI $0, V19.B16
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16

row:
	VLD1R.P 4(R3), [V24.S4]
	RESET_MINIMA
	MOVD    R1, R0
	CBNZ    R5, halves

whole:
	LOAD_WORDS(R0)
	LOWER(VMUL_S4, S4)
	CMP R2, R0
	BLO whole
	B   fold

halves:
	LOAD_WORDS(R0)
	LOWER(VMUL_H8, H8)
	CMP R2, R0
	BLO halves

fold:
	FOLD(V0, V16, 16)
	FOLD(V1, V17, 17)
	FOLD(V2, V18, 18)
	FOLD(V3, V19, 19)
	FOLD(V4, V20, 20)
	FOLD(V5, V21, 21)
	FOLD(V6, V22, 22)
	FOLD(V7, V23, 23)
	SUB  $1, R4
	CBNZ R4, row

	MOVD   keys+0(FP), R0
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0)
	VST1   [V20.S4, V21.S4, V22.S4, V23.S4], (R0)
	RET

// func minimaVector(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width)
TEXT ·minimaVector(SB), NOSPLIT, $0-41
	MOVD hashes_base+8(FP), R1
	MOVD hashes_len+16(FP), R2
	MOVD multipliers+32(FP), R3
	LOAD_WORDS(R3)
	RESET_MINIMA
	MOVBU w+40(FP), R5
	CBNZ  R5, halves

whole:
	VLD1R.P 4(R1), [V24.S4]
	LOWER(VMUL_S4, S4)
	SUB     $1, R2
	CBNZ    R2, whole
	B       done

halves:
	VLD1R.P 4(R1), [V24.S4]
	LOWER(VMUL_H8, H8)
	SUB     $1, R2
	CBNZ    R2, halves

done:
	MOVD   minima+0(FP), R0
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R0)
	RET
