//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// This kernel uses no vectors. The compiler finds a bit with an instruction that is slow on
// some processors, and would spill the keys, so this takes a third of the time.

#define out    DI
#define chars  SI
#define starts R8
#define ends   R9
#define word   R10
#define left   R11 // characters of the word, less one
#define mask   R12
#define h      R13
#define masks  R14

DATA wordKeys<>+0(SB)/8, $const_wordKey0
DATA wordKeys<>+8(SB)/8, $const_wordKey1
DATA wordKeys<>+16(SB)/8, $const_wordKey2
DATA wordKeys<>+24(SB)/8, $const_wordKey3
GLOBL wordKeys<>(SB), RODATA|NOPTR, $32

#define TWO(offset, to) \
	MOVQ offset(word), to          \
	ANDQ offset(mask), to          \
	XORQ wordKeys<>+offset(SB), to

#define ADD_FOUR(first, second) \
	TWO(first, AX)  \
	TWO(second, BX) \
	MULQ BX         \
	XORQ DX, AX     \
	ADDQ AX, h

#define STEP \
	ADD_FOUR(0, 8)   \
	ADD_FOUR(16, 24)

// func hashWordsAVX2(hashes []uint64, text []uint32, firsts, lasts uint64)
TEXT ·hashWordsAVX2(SB), NOSPLIT, $0-64
	MOVQ hashes_base+0(FP), out
	MOVQ text_base+24(FP), chars
	MOVQ firsts+48(FP), starts
	MOVQ lasts+56(FP), ends
	LEAQ ·stepMasks+32(SB), masks // from that of one character on

nextWord:
	TZCNTQ starts, CX // a processor without it takes it for BSFQ, which gives the same
	TZCNTQ ends, left
	LEAQ   (chars)(CX*4), word
	SUBQ   CX, left
	XORL   h, h
	CMPQ   left, $const_WordStep
	JAE    wholeStep

lastStep:
	SHLQ $5, left
	LEAQ (masks)(left*1), mask
	STEP
	MOVQ h, (out)
	ADDQ $8, out
	LEAQ -1(ends), AX
	ANDQ AX, ends
	LEAQ -1(starts), AX
	ANDQ AX, starts
	JNZ  nextWord
	RET

wholeStep:
	LEAQ ((const_WordStep-1)*32)(masks), mask
	STEP
	MOVQ $const_stepMultiplier, AX
	MULQ h
	XORQ DX, AX
	MOVQ AX, h
	ADDQ $(4*const_WordStep), word
	SUBQ $const_WordStep, left
	CMPQ left, $const_WordStep
	JAE  wholeStep
	JMP  lastStep

// A word of one character leaves three of the four factors as their keys are.
//
// func hashSinglesAVX2(hashes []uint64, text []uint32, firsts uint64)
TEXT ·hashSinglesAVX2(SB), NOSPLIT, $0-56
	MOVQ hashes_base+0(FP), out
	MOVQ text_base+24(FP), chars
	MOVQ firsts+48(FP), starts
	MOVQ wordKeys<>+16(SB), AX
	MULQ wordKeys<>+24(SB)
	XORQ DX, AX
	MOVQ AX, h
	MOVQ wordKeys<>+0(SB), R10
	MOVQ wordKeys<>+8(SB), R11

nextSingle:
	TZCNTQ starts, CX
	MOVL   (chars)(CX*4), AX
	XORQ   R10, AX
	MULQ   R11
	XORQ   DX, AX
	ADDQ   h, AX
	MOVQ   AX, (out)
	ADDQ   $8, out
	LEAQ   -1(starts), AX
	ANDQ   AX, starts
	JNZ    nextSingle
	RET
