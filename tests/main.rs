//! Tests that run the real binary on tiny repositories.

mod resolution;
mod support;
