//! The changes by hand that do without an import, as data.

use crate::{MoveRequest, Place};

#[derive(Clone, Debug)]
pub enum Instead {
    DropReexport,
    /// Only the block that runs the file as a program makes the import.
    MoveDemo,
    /// The imported file only passes the names on from these, which the chain does not go through.
    Bypass {
        homes: Vec<String>,
        /// The names that are defined in a higher layer.
        forbidden: Vec<String>,
    },
    Copy(Vec<Literal>),
    /// The names are the higher layer's data models, which the file fills in.
    Record,
    Interface(Interface),
    /// The type only fills a parameter of this other type, which the file may not import either.
    DropArgument {
        of: String,
    },
    MoveDown(Descent),
    /// Several files of the lower layer show the component, so it belongs there.
    MoveComponent(Descent),
    MoveUp(Ascent),
    /// The method only serves this class of the higher layer.
    MoveMethod {
        class: Named,
        /// The lines of the file's other imports of the same module.
        other_lines: Vec<u32>,
    },
    /// The class is only tested for. A member would serve too, or else a base class that is declared in `home`.
    Marker {
        class: Named,
        home: Option<String>,
    },
    /// A React context goes down with the hooks that read it, and its provider stays.
    MoveContext {
        descent: Descent,
        provider: Option<Named>,
    },
    /// A component or a React hook's value reaches the file through a new context.
    Context {
        is_component: bool,
        home: String,
        provider: Option<Named>,
    },
    Parameter,
    /// The one function that uses it does nothing but call it, and its callers may do so themselves.
    Inline {
        calls: Vec<Place>,
    },
    Hook(Hook),
    /// One statement imports this many modules, only to put them in a table.
    Registry {
        modules: usize,
        entry_point: Option<String>,
    },
    /// The users must stay, as `dependent` needs them, and nothing else could supply the names.
    Stay {
        dependent: Option<Place>,
    },
    /// The uses must first be put in a function.
    Defer,
}

impl Instead {
    /// The files that it would write to, which need not exist.
    pub(crate) fn homes(&self) -> Vec<&str> {
        match self {
            Self::MoveDown(descent) | Self::MoveComponent(descent) | Self::MoveContext { descent, .. } => {
                descent.moves.iter().map(|one| one.to.as_str()).collect()
            }
            Self::MoveUp(Ascent { to: home, .. })
            | Self::Interface(Interface { home, .. })
            | Self::Hook(Hook { home, .. })
            | Self::Context { home, .. }
            | Self::Marker { home: Some(home), .. } => vec![home],
            _ => Vec::new(),
        }
    }
}

/// A definition and where it is.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub place: Place,
}

/// A constant that its package must keep, so that the importer needs one of its own.
#[derive(Clone, Debug)]
pub struct Literal {
    pub name: String,
    pub value: String,
}

/// A type of the lower side's own, in place of one that must stay above.
#[derive(Clone, Debug)]
pub struct Interface {
    pub name: String,
    pub home: String,
    /// The imported names that it replaces.
    pub replaces: Vec<String>,
    pub members: Vec<String>,
    /// Set if a value was lost track of, so that more may be read.
    pub may_be_more: bool,
    /// Set if they are classes, whose values can only be used by way of members.
    pub has_members: bool,
    /// The import's other names, which can simply move to `home`.
    pub values: Vec<String>,
    /// The files that would use it.
    pub users: Vec<String>,
}

/// Pure definitions of several files, which can only go down together.
#[derive(Clone, Debug)]
pub struct Descent {
    /// What is imported comes first.
    pub moves: Vec<MoveRequest>,
    pub left_out: Vec<LeftOut>,
    /// Files in no layer that the code needs, and that lead to forbidden code by imports of their own.
    pub through: Vec<String>,
    /// Those of them that import the moved code themselves.
    pub repointed: Vec<String>,
    /// An import in one of them that still leads to the same layer.
    pub other_cause: Option<Place>,
    /// How many files of this side import it.
    pub files: usize,
}

/// What a type refers to, and does not take along.
#[derive(Clone, Debug)]
pub enum LeftOut {
    /// Only members are picked from it, at the place, and those can be written out.
    Picked(Named),
    /// The members that use it stay. `helper` is the type that is only made of it, and stays too.
    Part { needed: Named, helper: Option<String> },
}

/// The code that uses an import goes to the higher layer.
#[derive(Clone, Debug)]
pub struct Ascent {
    /// The definitions of the file that use the import, or use those.
    pub names: Vec<String>,
    /// Set if the file would have nothing left.
    pub is_whole_file: bool,
    pub to: String,
    /// Set if that is where its callers are, outside the layers.
    pub is_by_callers: bool,
    /// Those of other files below, which go along.
    pub followers: Vec<Named>,
    /// Those of other files below, which cannot.
    pub pinned: Vec<Named>,
    /// A file below that passes one of them on.
    pub barrel: Option<String>,
    /// Set if other projects may use one of them: an entry file passes it on, or nothing here calls it.
    pub is_public: bool,
    /// The higher layer's own barrel.
    pub new_barrel: Option<String>,
    /// A decorator that may register one of them.
    pub decorator: Option<String>,
}

/// A variable on the lower side, which the higher side sets.
#[derive(Clone, Debug)]
pub struct Hook {
    /// The names that it stands for.
    pub names: Vec<String>,
    /// The import's other names, which are plain values and can be defined below.
    pub values: Vec<String>,
    pub copies: Vec<Literal>,
    pub home: String,
    /// How many files of this side would use it.
    pub files: usize,
    /// The lines of the file's other imports of the same module.
    pub other_lines: Vec<u32>,
    /// The file that defines the names, and sets it.
    pub set_in: String,
    /// The `__init__.py` that always loads that file.
    pub loader: String,
}
