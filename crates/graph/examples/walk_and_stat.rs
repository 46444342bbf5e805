//! The least that a cached check must do: list the current folder's tree and stat each source file.

use std::path::Path;
use std::{fs, io};

use layerlint_syntax::Language;
use rayon::prelude::*;

fn main() -> io::Result<()> {
    println!("{} bytes", size_of_sources(Path::new("."))?);
    Ok(())
}

fn size_of_sources(dir: &Path) -> io::Result<u64> {
    let (mut size, mut folders) = (0, Vec::new());
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let name = entry.file_name();
        if entry.file_type()?.is_dir() && name != ".git" {
            folders.push(entry.path());
        } else if Language::of(&name.to_string_lossy()).is_some() {
            size += entry.metadata()?.len();
        }
    }
    Ok(size + folders.par_iter().map(|folder| size_of_sources(folder)).sum::<io::Result<u64>>()?)
}
