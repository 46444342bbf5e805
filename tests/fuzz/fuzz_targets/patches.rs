#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (patch, saved) = text.split_once('\0').unwrap_or((text, "one\ntwo\n"));
    layerlint_agents::apply_patch(patch, saved);
});
