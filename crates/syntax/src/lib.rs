//! Reads the imports of one file. Knows nothing of other files, paths or rules.
//!
//! A skimmer steps over strings and comments and locates the places that can import. Tree-sitter
//! then says what each place means, so a gap in a grammar elsewhere in the file costs nothing.

mod bytes;
mod excuse;
mod facts;
mod language;
pub mod outline;
mod parser;
mod python;
mod query;
mod script;
mod shape;
mod text;

pub use facts::{Excuse, FileFacts, Form, Import, ImportKind, Position, Problem, Scope, Span};
pub use language::Language;
pub use query::{QueryError, UserQuery};
pub use text::{Spans, decode, line_count, rewrite};

use facts::Collector;

/// Finds the imports of a file, however broken the rest of it is.
pub fn extract(language: Language, bytes: &[u8]) -> FileFacts {
    extract_with(language, bytes, Locator::Skimmer)
}

/// Finds imports by parsing the whole file: the slow reference that the skimmers are tested against.
pub fn extract_by_parsing(language: Language, bytes: &[u8]) -> FileFacts {
    extract_with(language, bytes, Locator::Parser)
}

/// The spans of a file's outermost functions, which settle [`Scope::Unknown`]. Parses the whole file.
pub fn function_spans(language: Language, bytes: &[u8]) -> Vec<Span> {
    match text::prepare(language, bytes) {
        Ok(source) if language != Language::Python => script::function_spans(language, &source),
        _ => Vec::new(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Locator {
    Skimmer,
    Parser,
}

fn extract_with(language: Language, bytes: &[u8], locator: Locator) -> FileFacts {
    let source = match text::prepare(language, bytes) {
        Ok(source) => source,
        Err(cause) => return FileFacts::unreadable(cause),
    };
    let mut collector = Collector::new(&source);
    match language {
        Language::Python => python::collect(&source, locator, &mut collector),
        _ => script::collect(language, &source, locator, &mut collector),
    }
    collector.finish()
}
