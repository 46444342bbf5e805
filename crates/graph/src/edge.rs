//! A resolved import.

use crate::FileId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The import's index in its file's facts.
    pub import: u32,
    /// For `from package import name` where the name is a submodule, the index of that name.
    pub submodule: Option<u32>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    File(FileId),
    /// Ours, but not a source file.
    Place(Box<Place>),
    /// A third-party package, installed or not.
    Package,
    Standard,
    /// Made up by a bundler or framework, or outside the repository.
    Virtual,
}

/// An asset, a folder, or a file that is not there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// `None` if the import looks like ours but nothing says where it leads.
    pub path: Option<String>,
    /// Where the import is probably a mistake, why it leads nowhere.
    pub fault: Option<String>,
}

impl Target {
    pub fn file(&self) -> Option<FileId> {
        if let Self::File(file) = self { Some(*file) } else { None }
    }
    pub(crate) fn place(path: String) -> Self {
        Self::Place(Box::new(Place { path: Some(path), fault: None }))
    }

    pub(crate) fn missing(path: String) -> Self {
        Self::Place(Box::new(Place { fault: Some(format!("there is no {path}")), path: Some(path) }))
    }

    pub(crate) fn faulty(path: Option<String>, fault: String) -> Self {
        Self::Place(Box::new(Place { path, fault: Some(fault) }))
    }
}
