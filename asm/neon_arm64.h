// Instructions that Go's assembler lacks. Each takes register numbers in Go's
// order, with the destination last.

// MUL Vd.4S, Vn.4S, Vm.4S
#define VMUL_S4(m, n, d) WORD $(0x4EA09C00 | (m)<<16 | (n)<<5 | (d))

// MUL Vd.8H, Vn.8H, Vm.8H
#define VMUL_H8(m, n, d) WORD $(0x4E609C00 | (m)<<16 | (n)<<5 | (d))

// CMGE Vd.4S, Vn.4S, Vm.4S: all ones where n >= m, signed
#define VCMGE_S4(m, n, d) WORD $(0x4EA03C00 | (m)<<16 | (n)<<5 | (d))
