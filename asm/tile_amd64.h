// What the tile kernels for AVX2 and AVX-512 share.

#define step  BX
#define end   CX
#define first DX // the counters to start from

// FIND_ROWS leaves in AX and R8 where two rows lie in the tile, given the offset of their numbers.
#define FIND_ROWS(offset) \
	MOVWLZX offset(step), AX        \
	MOVWLZX (offset+2)(step), R8    \
	ANDL    $(const_TileRows-1), AX \
	ANDL    $(const_TileRows-1), R8 \
	SHLL    $6, AX                  \
	SHLL    $6, R8
