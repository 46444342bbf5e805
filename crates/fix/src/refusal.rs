//! Why code cannot be moved, or should not be.

use layerlint_check::Finding;
use layerlint_config::Error;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    /// The definition or the path that the reason is about.
    pub subject: String,
    pub reason: Reason,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Reason {
    Missing,
    /// The file has no top-level definition of this name.
    Undefined,
    /// The file only passes the name on from the place.
    DefinedElsewhere,
    /// The destination is there already.
    Exists,
    /// The name means something else at the place.
    NameTaken,
    Unreadable,
    /// A notebook or MDX file, whose imports are read but never rewritten.
    OnlyRead,
    /// The destination is not a file of the same kind.
    WrongFileType,
    /// CommonJS, a component, a notebook or a declaration file.
    NotAModule,
    /// The import is of a module as a whole, so which definitions it needs is not known.
    WholeModule,
    /// Defined in a branch or loop, or more than once.
    Conditional,
    /// A `global` or `let` variable.
    Reassigned,
    /// Other code changes or registers it as its file loads.
    SetUp,
    /// Making it changes other state, which the importers of its file may count on.
    Registers,
    /// Its file prepares, at the place, a global or a library that it uses.
    NeedsSetUp,
    Decorated(String),
    /// The framework names the table after the folder.
    Model,
    /// Uses `__file__` or the like.
    TiedToPlace(String),
    /// Only one of the two files has this directive or guard import.
    Directive(String),
    /// This stub describes the file too.
    Stub(String),
    /// A test replaces it by way of its module.
    Patched,
    /// This name may come from a `*` import.
    FromStar(String),
    /// The file would be in a load-time cycle with this one.
    Cycle(String),
    /// The file would come to load the code at the place, which loads only in some settings.
    FragileLoad,
    /// It is imported, at the place, in a way that cannot be rewritten.
    CannotRewrite,
    /// The file at the place has no way to name it.
    NoSpecifier,
    /// A framework finds it by its path.
    Scanned,
    /// A manifest offers it to other projects.
    Published,
    /// The change would add this finding.
    Breaks(Box<Finding>),
    /// The change could not be checked or written.
    Failed(Box<Error>),
    /// It needs this package, global or name, which must not come along.
    Needs(String),
    /// It needs this name, from a file or package that its users may not reach.
    NeedsForbidden {
        name: String,
        from: String,
    },
    Awaits,
    HoldsState,
    /// It is named as services, clients and stores are.
    Service,
    Implements(String),
    Secret,
    /// Its file says that a tool writes it.
    Generated,
    /// An empty interface, which other files are meant to add to.
    Open,
    /// A rule other than an order keeps the importer from its file.
    Guarded,
    TooLarge,
    /// So many files of its own layer import it that it belongs there.
    Popular(usize),
    /// No folder is open to all its users.
    NoHome,
}

impl Refusal {
    pub fn new(subject: &str, reason: Reason) -> Self {
        Self { subject: subject.to_owned(), reason, place: None }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new("", Reason::Failed(Box::new(error)))
    }
}
