//! A file's top-level statements, got by skimming, for code that moves or rewrites them.
//!
//! It costs about as much as the name table. Where scopes matter, parse one statement with
//! [`Skeleton::outline`] instead of the whole file.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem::Finder;

use crate::bytes::{find_words, is_word, skip_while};
use crate::names::{Coverage, NameTable, Source};
use crate::outline::Outline;
pub use crate::top_level::{LocalExport, Statement, StatementKind};
use crate::{FileFacts, FileType, ImportItem, ImportSyntax, Language, python, script};

pub struct Skeleton {
    pub file_type: FileType,
    /// The decoded file, which all ranges refer to.
    pub text: String,
    /// Its imports are numbered as the graph's are.
    pub facts: FileFacts,
    pub imports: Vec<ImportSyntax>,
    pub items: Vec<ImportItem>,
    pub statements: Vec<Statement>,
    /// Comments and docstrings, in order.
    prose: Vec<Range<usize>>,
    /// One for each statement, parsed on first use.
    outlines: Vec<OnceLock<Option<Box<Outline>>>>,
}

impl Skeleton {
    /// `names` is the name table of the same text. `None` if the file is half-edited.
    pub fn new(file_type: FileType, text: String, names: &NameTable) -> Option<Self> {
        if names.coverage == Coverage::Unreadable {
            return None;
        }
        let (facts, details) = crate::extract_details(file_type, &text);
        let (statements, prose) = match file_type.language() {
            Language::Python => python::skeleton::read(&text)?,
            Language::TypeScript => script::skeleton::read(file_type, &text)?,
        };
        let outlines = statements.iter().map(|_| OnceLock::new()).collect();
        let mut skeleton =
            Self { file_type, text, facts, imports: details.syntax, items: details.items, statements, prose, outlines };
        for item in 0..skeleton.items.len() {
            let start = skeleton.syntax(&skeleton.items[item]).range.start;
            if let Some(index) = skeleton.statement_at(start)
                && skeleton.statements[index].range.start == start
            {
                skeleton.statements[index].kind = StatementKind::Import;
            }
        }
        for binding in names.bindings() {
            if let Source::Defined(Some(name)) = binding.source
                && let Some(index) = skeleton.statement_at(binding.at as usize)
            {
                let defines = &mut skeleton.statements[index].defines;
                if !defines.iter().any(|known| known == name) {
                    defines.push(name.to_owned());
                }
            }
        }
        Some(skeleton)
    }

    pub fn language(&self) -> Language {
        self.file_type.language()
    }

    pub fn specifier(&self, item: &ImportItem) -> &str {
        self.facts.specifier(&self.facts.imports[item.import as usize])
    }

    pub fn syntax(&self, item: &ImportItem) -> &ImportSyntax {
        &self.imports[item.import as usize]
    }

    /// Where an import's specifier is. `None` if it is not written in one piece.
    pub fn specifier_range(&self, import: usize) -> Option<Range<usize>> {
        let (syntax, specifier) = (&self.imports[import], self.facts.specifier(&self.facts.imports[import]));
        if self.text.get(syntax.specifier.clone()) == Some(specifier) {
            return Some(syntax.specifier.clone());
        }
        let call = &self.text[syntax.range.clone()];
        let quote = ['"', '\''].iter().find_map(|quote| call.find(&format!("{quote}{specifier}{quote}")))?;
        Some(syntax.range.start + quote + 1..syntax.range.start + quote + 1 + specifier.len())
    }

    /// The name that an item binds or passes on.
    pub fn local<'a>(&'a self, item: &'a ImportItem) -> &'a str {
        item.local(self.specifier(item))
    }

    pub fn statement_at(&self, offset: usize) -> Option<usize> {
        let index = self.statements.partition_point(|statement| statement.range.end <= offset);
        self.statements.get(index)?.range.contains(&offset).then_some(index)
    }

    /// The statements that define a name: several for overloads, or for a type and a value.
    pub fn defining(&self, name: &str) -> Vec<usize> {
        (0..self.statements.len())
            .filter(|&index| self.statements[index].defines.iter().any(|own| own == name))
            .collect()
    }

    pub fn code(&self, statement: usize) -> &str {
        &self.text[self.statements[statement].range.clone()]
    }

    /// Whether an offset is in the block that only runs if the file is run as a program.
    pub fn is_in_main_block(&self, offset: usize) -> bool {
        self.statement_at(offset).is_some_and(|index| self.code(index).starts_with("if __name__"))
    }

    /// Whether an offset is in an `if TYPE_CHECKING:` statement at the top of the file.
    pub fn is_for_checker(&self, offset: usize) -> bool {
        let first_line = self.statement_at(offset).and_then(|index| self.code(index).lines().next());
        first_line.is_some_and(|line| line.starts_with("if ") && line.ends_with("TYPE_CHECKING:"))
    }

    /// Whether the parser finds the name at an offset in a type.
    pub fn is_in_type(&self, offset: usize) -> bool {
        self.statement_at(offset).is_some_and(|index| {
            let at = offset - self.statements[index].range.start;
            self.outline(index).is_some_and(|outline| outline.uses_in(&(at..at + 1)).iter().any(|used| used.is_in_type))
        })
    }

    /// Parses one statement, in which the file's other names count as globals. Offsets start at the statement.
    pub fn outline(&self, statement: usize) -> Option<&Outline> {
        let file_type = if self.file_type.has_markup() { FileType::TypeScript } else { self.file_type };
        let parse = || Outline::new(file_type, self.code(statement).to_owned()).filter(Outline::is_valid).map(Box::new);
        self.outlines[statement].get_or_init(parse).as_deref()
    }

    pub fn line(&self, offset: usize) -> u32 {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() as u32 + 1
    }

    pub fn newline(&self) -> &'static str {
        if self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
    }

    pub fn is_prose(&self, offset: usize) -> bool {
        let index = self.prose.partition_point(|prose| prose.end <= offset);
        self.prose.get(index).is_some_and(|prose| prose.contains(&offset))
    }

    /// Where a name may be used: every place outside imports and prose where it is not some value's member.
    /// A local variable or a string of the same spelling counts too.
    pub fn mentions(&self, name: &str) -> Vec<usize> {
        let source = self.text.as_bytes();
        let mut found: Vec<_> = find_words(source, &Finder::new(name)).collect();
        // Svelte reads a store as `$name`.
        if self.file_type.has_markup() {
            found.extend(find_words(source, &Finder::new(&format!("${name}"))).map(|at| at + 1));
        }
        found.retain(|&at| !is_member(source, at) && !self.is_prose(at) && !self.is_in_import(at));
        found
    }

    /// Each word in a range that [`Self::mentions`] would give, with its offset.
    pub fn words(&self, range: Range<usize>) -> Vec<(usize, &str)> {
        let source = &self.text.as_bytes()[..range.end];
        let (mut words, mut at) = (Vec::new(), range.start);
        while at < range.end {
            let start = skip_while(source, at, |byte| !is_word(byte));
            at = skip_while(source, start, is_word);
            if at > start && !is_member(source, start) && !self.is_prose(start) {
                words.push((start, &self.text[start..at]));
            }
        }
        words
    }

    /// Where JSX elements may end. A string that holds markup counts too.
    pub fn jsx_tags(&self) -> impl Iterator<Item = usize> {
        let text = if self.file_type.has_jsx() { self.text.as_str() } else { "" };
        text.match_indices("</").chain(text.match_indices("/>")).map(|(at, _)| at).filter(|&at| !self.is_prose(at))
    }

    /// The names that follow the offset, as `b` and `c` follow `a` in `a.b.c`.
    pub fn members(&self, mut at: usize) -> impl Iterator<Item = &str> {
        std::iter::from_fn(move || {
            let start = at + self.text[at..].strip_prefix('.').map(|_| 1)?;
            at = skip_while(self.text.as_bytes(), start, is_word);
            (at > start).then(|| &self.text[start..at])
        })
    }

    fn is_in_import(&self, offset: usize) -> bool {
        let index = self.imports.partition_point(|import| import.range.end <= offset);
        self.imports.get(index).is_some_and(|import| import.range.contains(&offset))
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(['\n', '\r']).map_or(0, |newline| newline + 1)
    }

    /// The lines of a range with their line end, if nothing but a closing comment shares them.
    pub fn own_lines(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let start = self.line_start(range.start);
        let end = self.text[range.end..].find('\n').map_or(self.text.len(), |newline| range.end + newline + 1);
        let rest = self.text[range.end..end].trim_start_matches([';', ' ', '\t']);
        let is_comment = rest.starts_with('#')
            || rest.starts_with("//")
            || (rest.starts_with("/*") && rest.trim_end().ends_with("*/"));
        (self.text[start..range.start].trim().is_empty() && (rest.trim().is_empty() || is_comment))
            .then_some(start..end)
    }

    /// A statement with the comments that belong to it: those directly above, and one at the end of its line.
    pub fn with_comments(&self, statement: usize) -> Range<usize> {
        let range = &self.statements[statement].range;
        let Some(lines) = self.own_lines(range) else { return range.clone() };
        let floor = statement.checked_sub(1).map_or(0, |before| self.statements[before].range.end);
        let mut start = lines.start;
        for comment in self.prose[..self.prose.partition_point(|prose| prose.end <= start)].iter().rev() {
            let gap = &self.text[comment.end..start];
            let line = self.line_start(comment.start);
            if line < floor || gap.matches('\n').count() > 1 || !self.text[line..comment.start].trim().is_empty() {
                break;
            }
            start = line;
        }
        // What opens the file is about the file, unless it is plainly this statement's documentation.
        let header = &self.text[start..lines.start];
        let is_documentation =
            header.starts_with("/**") && !["@license", "@file", "Copyright"].iter().any(|mark| header.contains(mark));
        if start == 0 && !is_documentation { lines } else { start..lines.end }
    }
}

fn is_member(source: &[u8], at: usize) -> bool {
    source[..at].ends_with(b".") && !source[..at].ends_with(b"...")
}
