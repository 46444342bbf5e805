//! The one table of file extensions.

/// How a source file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    TypeScript,
    /// A `.d.ts` file, in which nothing runs.
    Declarations,
    Tsx,
    /// With JSX, which many projects put in `.js` files.
    JavaScript,
    /// A Vue or Svelte file.
    Component,
    Astro,
}

impl Language {
    pub fn of(file_name: &str) -> Option<Self> {
        Self::split(file_name).map(|(_, language)| language)
    }

    /// The name without its source extension (`.d.ts` counts as one), and the language.
    pub fn split(file_name: &str) -> Option<(&str, Self)> {
        let dot = file_name.bytes().rposition(|byte| byte == b'.')?;
        let stem = &file_name[..dot];
        let language = match &file_name[dot + 1..] {
            "py" | "pyi" => Self::Python,
            "ts" | "mts" | "cts" => match stem.strip_suffix(".d") {
                Some(stem) => return Some((stem, Self::Declarations)),
                None => Self::TypeScript,
            },
            "tsx" => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "vue" | "svelte" => Self::Component,
            "astro" => Self::Astro,
            _ => return None,
        };
        Some((stem, language))
    }

    pub(crate) fn has_jsx(self) -> bool {
        matches!(self, Self::Tsx | Self::JavaScript)
    }
}
