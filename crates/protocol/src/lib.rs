//! Requests to the spvlens engine and its replies, as plain data.
