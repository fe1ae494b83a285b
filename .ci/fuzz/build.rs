//! Compiles the word lists, as the product's own build does.

#[path = "../../build/lexicon.rs"]
mod lexicon;
#[path = "../../src/domain/reading/grammar/sections.rs"]
mod sections;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../languages");
    std::env::set_current_dir("../..")?;
    lexicon::compile()
}
