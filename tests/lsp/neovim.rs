//! A real editor, set up as the manual says.

use std::path::Path;

use super::PROJECT;
use crate::support::{BINARY, Repo, Run, project_root};

#[test]
#[ignore = "needs Neovim 0.11 or later as `nvim`"]
fn neovim_shows_an_unsaved_violation_and_its_quick_fix_clears_it() {
    let (repo, home) = (Repo::new(PROJECT), Repo::new(""));
    home.write("init.lua", super::documented("lua"));
    let others = std::env::var_os("PATH").unwrap();
    let path = std::iter::once(Path::new(BINARY).parent().unwrap().to_owned()).chain(std::env::split_paths(&others));
    let mut neovim = repo.command("nvim");
    neovim.env_clear().env("HOME", &home.root).env("PATH", std::env::join_paths(path).unwrap());
    neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(home.root.join("init.lua"));
    neovim.arg("-l").arg(project_root().join("tests/lsp/neovim.lua"));
    Run::of(&mut neovim, "").exits(0).prints("cleared");
    assert_eq!(repo.read("low/use.py"), "");
}
