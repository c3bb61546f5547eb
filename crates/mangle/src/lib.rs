//! OpenCL C signatures to symbols and back.
