//! Owns open SPIR-V modules and answers spvlens requests.
