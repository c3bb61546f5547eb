//! The SPIR-V grammar as static tables, with look-up and search.
