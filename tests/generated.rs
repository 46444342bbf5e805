//! Random projects for the property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Repo;

pub const FOLDERS: [&str; 5] = ["top", "mid", "low", "free", "free/deep"];
pub const MODULES: usize = 10;

pub const CONFIG: &str = r#"
[[layers]]
order = ["p/top", "p/mid", "p/low"]
optional = true

[[forbid]]
from = ["p/low", "p/mid/m1"]
to = "p/free/deep"
packages = "pg"
indirect = true
optional = true
skip = "type"

[[independent]]
paths = "p/mid/*"
optional = true

[[private]]
paths = "p/top"
entry = "m0"
optional = true

[[allow]]
from = "p/free/*"
to = "p/low"
optional = true

[[layout]]
in = "p/**"
deny = "index.ts"
"#;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50, ..Config::default() }
}

/// A module, in one of the forms that can take each other's place.
#[derive(Clone, Copy, Debug)]
pub struct File {
    module: usize,
    form: usize,
}

impl File {
    pub fn path(self) -> String {
        format!("{}{}", stem(self.module), [".py", "/__init__.py", ".ts", "/index.ts"][self.form])
    }

    /// Imports each module given; one past the last is the package `pg`.
    pub fn text(self, imports: &[(usize, bool)]) -> String {
        let line = |&(module, is_type): &(usize, bool)| match (self.form < 2, module == MODULES) {
            (true, true) => "import pg\n".to_owned(),
            (false, true) => "import 'pg'\n".to_owned(),
            (true, _) => format!(
                "{}import {}\n",
                if is_type { "if TYPE_CHECKING: " } else { "" },
                stem(module).replace('/', ".")
            ),
            (false, _) => format!("import {}{{ a }} from '@/{}'\n", if is_type { "type " } else { "" }, stem(module)),
        };
        imports.iter().map(line).collect()
    }
}

fn stem(module: usize) -> String {
    format!("p/{}/m{module}", FOLDERS[module % FOLDERS.len()])
}

pub type Source = (File, Vec<(usize, bool)>);

pub fn file() -> impl Strategy<Value = File> {
    (0..MODULES, 0..4usize).prop_map(|(module, form)| File { module, form })
}

pub fn source() -> impl Strategy<Value = Source> {
    (file(), prop::collection::vec((0..=MODULES, prop::bool::weighted(0.2)), 0..4))
}

pub fn sources() -> impl Strategy<Value = Vec<Source>> {
    prop::collection::vec(source(), 15..30)
}

pub fn repo(sources: &[Source]) -> Repo {
    let repo = Repo::new(
        "--- p/__init__.py\n--- tsconfig.json\n{ \"compilerOptions\": { \"paths\": { \"@/*\": [\"./*\"] } } }",
    );
    repo.write("layerlint.toml", CONFIG);
    sources.iter().for_each(|(file, imports)| repo.write(&file.path(), file.text(imports)));
    repo
}

#[derive(Clone, Debug)]
pub enum Change {
    Write(Source),
    /// Keeps the size and the modification time.
    Disguised(File),
    Rename(File, File),
    Delete(File),
}

pub fn changes() -> impl Strategy<Value = Vec<Change>> {
    let change = prop_oneof![
        source().prop_map(Change::Write),
        file().prop_map(Change::Disguised),
        (file(), file()).prop_map(|(from, to)| Change::Rename(from, to)),
        file().prop_map(Change::Delete),
    ];
    prop::collection::vec(change, 2..6)
}

impl Change {
    pub fn apply(&self, repo: &Repo) {
        let exists = |file: &File| repo.root.join(file.path()).exists();
        match self {
            Self::Write((file, imports)) => repo.write(&file.path(), file.text(imports)),
            Self::Disguised(file) if exists(file) => {
                let path = repo.root.join(file.path());
                let modified = path.metadata().unwrap().modified().unwrap();
                repo.write(
                    &file.path(),
                    repo.read(&file.path()).replace("import", "#mport").replace("#mport {", "// ort {"),
                );
                std::fs::File::open(path).unwrap().set_modified(modified).unwrap();
            }
            Self::Rename(from, to) if exists(from) && from.path() != to.path() => {
                repo.write(&to.path(), "");
                std::fs::rename(repo.root.join(from.path()), repo.root.join(to.path())).unwrap();
            }
            Self::Delete(file) if exists(file) => repo.remove(&file.path()),
            _ => {}
        }
    }
}
