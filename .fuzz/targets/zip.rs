#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| matcen_fuzz::zip(bytes));
