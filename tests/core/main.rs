//! Tests of the library and the command line that need no GPU.

mod support;
