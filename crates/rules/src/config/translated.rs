//! Runs import-linter's config where there is none of ours.

use std::path::Path;

use layerlint_graph::{SourceTree, state};
use layerlint_translate::import_linter::{self, FILE_NAMES, Use};
use layerlint_translate::{Fault, Loss, Source};

use super::{Config, File, load};
use crate::{Error, Origin, Severity};

/// A part of that config that our rules do not say in the same way.
pub struct Untranslated {
    pub origin: Origin,
    pub severity: Severity,
    pub message: String,
}

pub fn is_in(dir: &Path) -> bool {
    FILE_NAMES.iter().any(|name| {
        let bytes = state::read_regular(&dir.join(name));
        bytes.is_ok_and(|bytes| import_linter::is_config(name, &layerlint_syntax::decode(None, &bytes)))
    })
}

/// The config in the tree's root: the file of this name, or else the one that import-linter would read.
pub fn load(tree: &SourceTree, named: Option<&str>) -> Result<Option<Config>, Error> {
    let Some(source) = import_linter::find(tree, named)? else { return Ok(None) };
    let translation = import_linter::translate(tree, source, Use::Check)?;
    let Source { path, text } = &translation.source;
    let theirs = File::new(path, text.clone());
    let untranslated = translation.gaps.iter().map(|gap| Untranslated {
        origin: theirs.origin(&gap.place),
        severity: if gap.loss == Loss::Unchecked { Severity::Error } else { Severity::Warning },
        message: gap.message.clone(),
    });
    let untranslated = untranslated.collect();
    let config = load::load_file(tree, SourceTree::ROOT, path.clone(), &theirs.translated(translation.write()))?;
    Ok(config.map(|config| Config { untranslated, ..config }))
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let origin = fault.at.map(|(source, place)| File::new(&source.path, source.text).origin(&place));
        Self { origin, ..Self::new(fault.message) }
    }
}
