//! Root-relative paths: `/` between segments, and the empty string for the root.

use std::path::{Component, Path};

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { [folder, "/", name].concat() }
}

/// The folder and the last segment.
pub fn split(path: &str) -> (&str, &str) {
    match path.bytes().rposition(|byte| byte == b'/') {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => ("", path),
    }
}

/// The folders that hold a path, nearest first and ending with the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split(path).0)).skip(1)
}

/// What is left of `path` below `folder`: empty for the folder itself, `None` if it is elsewhere.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    let rest = if folder.is_empty() || rest.is_empty() { rest } else { rest.strip_prefix('/')? };
    (rest != ".." && !rest.starts_with("../")).then_some(rest)
}

/// The way from a folder below the root to a path.
pub fn relative(folder: &str, path: &str) -> String {
    let mut above = folder;
    let mut climbs = String::new();
    loop {
        match below(above, path) {
            Some(rest) => return climbs + rest,
            None if above.is_empty() => return climbs + path,
            None => (above, climbs) = (split(above).0, climbs + "../"),
        }
    }
}

/// Drops `.` segments, and each `..` that has a segment to cancel.
pub fn normalize(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// A relative path of the operating system's in this form.
pub fn from_os(path: &Path) -> String {
    let segments = path.components().filter(|segment| *segment != Component::CurDir);
    segments.map(|segment| segment.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
