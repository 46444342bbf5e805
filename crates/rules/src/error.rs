//! Why a check could not be made.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use layerlint_syntax::Span;

/// The text of a file that a user wrote.
#[derive(Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// A place in such a file.
#[derive(Clone, Debug)]
pub struct Origin {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Origin {
    pub(crate) fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), range }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn span(&self) -> Span {
        let boundary = |offset| self.text().floor_char_boundary(offset);
        Span::of(self.text(), boundary(self.range.start)..boundary(self.range.end))
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error { origin: Some(self.clone()), ..Error::new(message) }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    pub origin: Option<Origin>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, origin: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The whole error on one line.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(origin) = &self.origin {
            let start = origin.span().start;
            write!(out, "{}:{}:{}: ", origin.path(), start.line, start.column)?;
        }
        write!(out, "{}", self.message)?;
        self.help.iter().try_for_each(|help| write!(out, " ({help})"))
    }
}

impl std::error::Error for Error {}
