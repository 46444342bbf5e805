//! Works out repairs, tries them on a fork with the real checker, and writes them.
//!
//! Knows nothing of formats or the command line: a remedy and a refusal are data, which `report` words.

mod advise;
mod decorators;
mod draft;
mod effects;
mod instead;
mod memo;
mod moves;
mod plan;
mod refusal;
mod remedy;
mod rewrite;
mod trial;
mod workbench;
pub mod writer;

pub use advise::{advise, advise_after_edit, count_fixable};
pub use draft::Draft;
pub use instead::{Ascent, Descent, Hook, Instead, Interface, LeftOut, Literal, Named, Setter, Shape};
pub use moves::{MoveRequest, plan_move, plan_moves};
pub use plan::{Fixes, plan_fixes};
pub use refusal::{Place, Reason, Refusal};
pub use remedy::{Action, Advice, Edit, Remedy, RemedyKind, Usage, User};
