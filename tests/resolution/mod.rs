//! Which file each import leads to.

mod cases;
