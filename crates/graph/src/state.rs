//! The `.layerlint` folder, and writes that are never seen half done.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = ".layerlint";

/// Writes a file under the state folder of `root`, and gives its path.
pub fn write(root: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let folder = root.join(FOLDER);
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(&folder))?;
    let ignore_file = folder.join(".gitignore");
    if !ignore_file.exists() {
        write_atomically(&ignore_file, b"*\n")?;
    }
    write_atomically(&path, bytes).map(|()| path)
}

/// Replaces a file in one step, keeping its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Created like any other file, so that the umask applies rather than a private mode.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new(".")), create)?;
    file.write_all(bytes)?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Reads a file, refusing a pipe or device, on which a read could wait for ever.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a regular file")) }
}
