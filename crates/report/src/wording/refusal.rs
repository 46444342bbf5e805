//! Says why code cannot be moved, and where the cause is.

use layerlint_fix::{Reason, Refusal};

use super::message;

/// A clause with no full stop, such as `` `createDb` needs `pg`, src/db/index.ts:1 ``.
pub fn refusal(Refusal { subject, reason, place }: &Refusal) -> String {
    let predicate = match reason {
        Reason::Breaks(finding) => {
            return format!(
                "the move would break `{}` at {}:{}: {}",
                finding.rule,
                finding.path,
                finding.span.start.line,
                message(finding)
            );
        }
        Reason::Failed(error) => return error.to_string(),
        Reason::Missing => "is not there",
        Reason::Undefined => "is not defined at the top level of that file",
        Reason::DefinedElsewhere => "is defined in another file",
        Reason::Exists => "is there already",
        Reason::NameTaken => "would clash with another use of that name",
        Reason::Unreadable => "cannot be read in full, and may be half-edited",
        Reason::OnlyRead => "would have to change too, and a file of its kind can only be changed by hand",
        Reason::WrongFileType => "is not a kind of file that can hold this code",
        Reason::NotAModule => "is not an ordinary module, so its definitions cannot be moved one by one",
        Reason::WholeModule => "is imported as a whole",
        Reason::Conditional => "is bound under a condition, or more than once",
        Reason::Reassigned => "is a variable that other code assigns to",
        Reason::SetUp => "is changed or registered by other code as its file loads",
        Reason::Registers => "may register something as its file loads",
        Reason::NeedsSetUp => "may depend on set-up that its file does as it loads",
        Reason::Decorated(decorator) => &format!("has the decorator `@{decorator}`, which may register it"),
        Reason::Model => "is a Django model, whose table is named after its app",
        Reason::TiedToPlace(word) => &format!("uses `{word}`, which depends on where it is"),
        Reason::Directive(directive) => &format!("would cross a `{directive}` boundary"),
        Reason::Stub(twin) => &format!("has a twin, {twin}, that would have to change too"),
        Reason::Patched => "is patched by way of its module",
        Reason::FromStar(name) => &format!("uses `{name}`, which may come from a `*` import"),
        Reason::Cycle(file) => &format!("would be in an import cycle with {file}"),
        Reason::FragileLoad => "would come to load a module that needs an optional package or some set-up",
        Reason::CannotRewrite => "is referred to in a way that cannot be rewritten",
        Reason::NoSpecifier => "cannot be imported by any name from there",
        Reason::Scanned => "may be found by its path rather than by an import",
        Reason::Published => "is an entry of its package",
        Reason::Needs(need) if need == subject => "comes from outside the project",
        Reason::Needs(need) => &format!("needs `{need}`"),
        Reason::NeedsForbidden { name, from } if name == from => &format!("needs `{name}`"),
        Reason::NeedsForbidden { name, from } => &format!("needs `{name}` from {from}"),
        Reason::Awaits => "has asynchronous code, which may do I/O",
        Reason::HoldsState => "holds state",
        Reason::Service => "is named as a service",
        Reason::Implements(interface) => &format!("implements `{interface}`"),
        Reason::Secret => "may be a secret",
        Reason::Popular(files) => &format!("serves {files} files where it is"),
        Reason::Generated => "is in a generated file",
        Reason::Open => "is an empty interface, which other files may add to by its place",
        Reason::Guarded => "is in a file that another rule keeps out of reach",
        Reason::TooLarge => "is too much code, with what it needs",
        Reason::NoHome => "has no place that all its users may import",
    };
    match place {
        Some(place) => format!("`{subject}` {predicate}, {}:{}", place.path, place.line),
        None => format!("`{subject}` {predicate}"),
    }
}
