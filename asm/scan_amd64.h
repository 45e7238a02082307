// What the scans for AVX2 and AVX-512 share.

#define suspect DI
#define full    R14
#define row     SI
#define other   CX
#define end     DX
#define w0      R8
#define w1      R9
#define w2      R10
#define w3      R11
#define slack   R12
#define ends    R13
#define rows    R15 // in the first pass
#define hit     R15 // in the second

// LOAD_BLOCK takes the Block in AX, and the length of the room in full.
// A suspect takes a byte for each hit that it may hold.
#define LOAD_BLOCK \
	MOVQ Block_Bits+0(AX), w0        \
	MOVQ Block_Bits+24(AX), w1       \
	MOVQ Block_Bits+48(AX), w2       \
	MOVQ Block_Bits+72(AX), w3       \
	MOVQ Block_Slack(AX), slack      \
	MOVQ Block_End(AX), ends         \
	MOVQ Block_End+8(AX), rows       \
	MOVQ Block_suspects(AX), suspect \
	ADDQ suspect, full
