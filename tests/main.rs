//! Tests that run the real binary on tiny repositories.

mod advice;
mod baseline;
mod built_in;
mod ci_formats;
mod config;
mod extremes;
mod files;
mod formats;
mod generated;
mod graph;
mod hooks;
#[cfg(unix)]
mod install;
mod lsp;
mod properties;
mod resolution;
mod rules;
mod scope;
mod since;
mod staged;
mod support;
mod watch;
