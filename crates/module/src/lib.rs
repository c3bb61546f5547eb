//! SPIR-V binary reader and disassembler.
