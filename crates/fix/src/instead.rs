//! The changes by hand that do without an import, as data.

use crate::{MoveRequest, Place};

#[derive(Clone, Debug)]
pub enum Instead {
    DropReexport,
    /// Only the block that runs the file as a program makes the import.
    MoveDemo,
    /// The file is what `python -m` runs.
    MoveProgram,
    /// The imported file only passes the names on from these, which the chain does not go through.
    Bypass {
        homes: Vec<String>,
    },
    Copy(Vec<Literal>),
    /// Only these constants or types are read, which are members of a class or namespace.
    Extract {
        members: Vec<Named>,
        home: String,
    },
    Interface(Interface),
    /// The one user takes a value of the type and returns one, so a type parameter serves.
    Generic,
    /// The type only fills a parameter of this other type, which the file may not import either.
    DropArgument {
        of: String,
    },
    MoveDown(Descent),
    /// Several files of the lower layer show the component, so it belongs there.
    MoveComponent(Descent),
    MoveUp(Box<Ascent>),
    /// The method only serves this class of the higher layer.
    MoveMethod {
        class: Named,
        /// The lines of the file's other imports of the same module.
        other_lines: Vec<u32>,
    },
    /// The one function that uses the import does so for an instance of this class, which may make the import.
    Delegate {
        class: Named,
    },
    /// The class is only tested for. A member would serve too, or else a base class that is declared in `home`.
    Marker {
        class: Named,
        home: Option<String>,
        /// The line of another such import in the same function, whose work the class can take over.
        other_line: Option<u32>,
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
    Hook(Box<Hook>),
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
            Self::Hook(hook) => vec![&hook.home],
            Self::MoveUp(ascent) => vec![&ascent.to],
            Self::Interface(Interface { home, .. })
            | Self::Context { home, .. }
            | Self::Extract { home, .. }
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
    /// One for each imported type.
    pub shapes: Vec<Shape>,
    pub home: String,
    /// Set if some other value is cast to it.
    pub is_cast: bool,
    /// Set if a value was lost track of, so that more may be read.
    pub may_be_more: bool,
    /// Set if they are classes, whose values can only be used by way of members.
    pub has_members: bool,
    /// The types, if the file stores or returns their values, so that code above may read other members.
    pub held: Vec<Named>,
    /// The import's other names, which can simply move to `home`.
    pub values: Vec<String>,
    /// The files that would use it.
    pub users: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub replaces: String,
    pub members: Vec<String>,
    /// Those whose own types are forbidden too.
    pub nested: Vec<String>,
}

impl Interface {
    /// How many members there are in all.
    pub fn size(&self) -> usize {
        self.shapes.iter().map(|shape| shape.members.len()).sum()
    }
}

/// Pure definitions of several files, which can only go down together.
#[derive(Clone, Debug)]
pub struct Descent {
    /// What is imported comes first.
    pub moves: Vec<MoveRequest>,
    /// The importing file's own function of the same name, which the moved one replaces.
    pub wrapper: Option<String>,
    pub left_out: Vec<LeftOut>,
    /// Set if the code needs files in no layer that lead to forbidden code by imports of their own.
    pub leads_on: bool,
    /// An import in one of them that still leads to the same layer.
    pub other_cause: Option<Place>,
    /// How many files of this side import it.
    pub files: usize,
}

/// What the code refers to, and does not take along.
#[derive(Clone, Debug)]
pub enum LeftOut {
    /// Only members are picked from it, at the place, and those can be written out.
    Picked(Named),
    /// It stays, and so does `helper`, the type that is only made of it. An interface can extend what `is_object`.
    Part { needed: Named, helper: Option<String>, is_object: bool },
    /// A logger, or a constant that holds its package's name.
    Copied(Literal),
    /// A class that is only the type of a variable, of which these members are read.
    Annotation { needed: Named, members: Vec<String> },
    /// A type in a generated file that imports nothing. That goes whole, by a change to its generator.
    Generated(Named),
}

impl LeftOut {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Picked(needed)
            | Self::Generated(needed)
            | Self::Part { needed, .. }
            | Self::Annotation { needed, .. } => &needed.name,
            Self::Copied(copy) => &copy.name,
        }
    }
}

/// The code that uses an import goes to the higher layer.
#[derive(Clone, Debug)]
pub struct Ascent {
    /// The definitions of the file that use the import, or use those.
    pub names: Vec<String>,
    /// Set if the file would have nothing left.
    pub is_whole_file: bool,
    /// Set if the file warns as it loads, and so is only there to keep an old path working.
    pub is_deprecated: bool,
    pub to: String,
    /// Set if that is where its callers are, outside the layers.
    pub is_by_callers: bool,
    /// Those of other files below, which go up too, each with a file beside its callers if it has no place there.
    pub followers: Vec<(Named, Option<String>)>,
    /// Those of other files below, which cannot.
    pub pinned: Vec<Named>,
    /// A class of the higher layer that the only one of those is handed, and that can so make the call for it.
    pub carrier: Option<Named>,
    /// A file below that passes one of them on.
    pub barrel: Option<String>,
    /// Set if other projects may use one of them: an entry file passes it on, nothing here calls it, or it is Python.
    pub is_public: bool,
    /// The higher layer's own barrel.
    pub new_barrel: Option<String>,
    /// A decorator that may register one of them.
    pub decorator: Option<String>,
}

/// A variable on the lower side, which the higher side sets.
#[derive(Clone, Debug)]
pub struct Hook {
    /// That of its interface.
    pub name: String,
    /// The names that it stands for.
    pub names: Vec<String>,
    /// The import's other names, which are plain values and can be defined below.
    pub values: Vec<String>,
    pub copies: Vec<Literal>,
    pub home: String,
    /// The other files of this side that would use it.
    pub other_files: Vec<String>,
    /// The lines of the file's other imports of the same module.
    pub other_lines: Vec<u32>,
    pub setter: Setter,
}

/// The code that is sure to set a hook before it is used.
#[derive(Clone, Debug)]
pub enum Setter {
    /// The file that defines the names, which the `__init__.py` at `loader` always loads.
    Home { file: String, loader: String },
    /// The file that starts the program.
    EntryPoint(String),
    /// The file with the `AppConfig` of the Django app that has the names.
    App(String),
}
