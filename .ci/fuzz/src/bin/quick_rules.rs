#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| mishu_fuzz::grammars::quick_rules(input));
