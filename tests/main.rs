//! Tests that run the real binary on tiny repositories.

mod built_in;
mod config;
mod files;
mod formats;
mod generated;
mod properties;
mod resolution;
mod rules;
mod scope;
mod support;
