//! What each kind of rule reports, and what it leaves alone.

mod exemptions;
mod forbid;
mod layers;
