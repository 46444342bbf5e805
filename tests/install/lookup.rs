//! How an installed entry finds the binary.

use super::{PROJECT, write_program};
use crate::support::{Repo, Run};

#[test]
fn the_nearest_copy_runs_and_none_is_a_failure() {
    let repo = Repo::committed(&PROJECT.replace("--- ", "--- -my: app/"));
    repo.git("config core.hooksPath hooks");
    repo.run_in("-my: app", "install git", "").exits(0);
    let run = |shell: &str| {
        repo.link("on path/sh", shell);
        let mut hook = repo.command(shell);
        hook.arg("hooks/pre-commit").env("HOME", repo.root.join("home")).env("PATH", repo.root.join("on path"));
        let run = Run::of(&mut hook, "");
        repo.remove("on path/sh");
        run
    };
    // pnpm keeps the binary's package beside the launcher's, in its store.
    repo.write("node_modules/.pnpm/layerlint@1/node_modules/layerlint/", "");
    repo.link("node_modules/layerlint", ".pnpm/layerlint@1/node_modules/layerlint");
    repo.write("-my: app/node_modules/layerlint/", "");

    repo.write("on path/", "");

    let shells = ["/bin/sh", "/bin/bash"];
    for shell in shells {
        run(shell).exits(2).tells("layerlint did not run");
    }
    for place in [
        "home/.local/bin",
        "home/.cargo/bin",
        "on path",
        "node_modules/.pnpm/layerlint@1/node_modules/layerlint-bin-linux-x64/bin",
        "venv/bin",
        ".venv/bin",
        "-my: app/node_modules/layerlint-bin-linux-x64/bin",
        "-my: app/.venv/bin",
    ] {
        write_program(&repo, &format!("{place}/layerlint"), &format!("#!/bin/sh\necho \"<{place}> $# $*\"\nexit 1\n"));
        for shell in shells {
            run(shell).exits(1).prints(&format!("<{place}> 3 check --staged ./-my: app"));
        }
    }
}
