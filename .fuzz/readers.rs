//! `mkdir -p .fuzz/corpus && cargo fuzz run --fuzz-dir .fuzz readers --sanitizer none .fuzz/corpus tests/fixtures`
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(surface) = tooljury::Surface::from_bytes(bytes) {
        surface.hash();
    }
});
