//! Files in the middle of an edit give their intact imports, and report the broken ones.

use super::expect;
use crate::support::Repo;

#[track_caller]
fn expect_imports_around(slips: &[&str], file: &str, import: &str, target: &str) {
    let repo = Repo::new(&format!("--- {target}"));
    for slip in slips {
        repo.write(file, format!("{import}\n{slip}\n{import}\n"));
        let expected = [1, slip.lines().count() + 2].map(|line| format!("{file}:{line} {target} static"));
        assert_eq!(Vec::from_iter(repo.edges()), expected, "{slip}");
    }
}

#[test]
fn python_imports_survive_whatever_is_left_open() {
    let slips = [
        "total = sum([1,",
        "def f(a,",
        "name = 'open",
        "'''open",
        "'''open\ndef f():\n    '''Closed.'''",
        "text = f'{value",
        "text = f'''{value:",
        "from os import (path,",
        "import",
        ")]}",
        "<<<<<<< HEAD\nx = (\n=======\nx = [\n>>>>>>> topic",
    ];
    expect_imports_around(&slips, "main.py", "from a import b", "a.py");
}

#[test]
fn script_imports_survive_whatever_is_left_open() {
    let slips = [
        "call({ list: [1,",
        "const name = 'open",
        "const text = `open",
        "const text = `${open",
        "const text = `open\nconst other = `closed`",
        "const pattern = /[open",
        "/* open /* twice",
        "const view = <div>",
        "const view = <div title=\"open",
        "const view = <div>{items.map(item => <b>",
        "import { open,",
        "import open from",
        "import",
        "export {",
        "<<<<<<< HEAD\nlet x = (\n=======\nlet x = [\n>>>>>>> topic",
    ];
    for import in ["import { b } from './a'", "export * from './a'", "const b = require('./a')"] {
        expect_imports_around(&slips, "main.tsx", import, "a.ts");
    }
}

#[test]
fn an_import_that_cannot_be_read_is_a_finding() {
    expect(
        "
        --- a.py
        --- main.py
        from a import (  # expect: unreadable-file
        <<<<<<< HEAD
            one,
        =======
            two,
        >>>>>>> topic
        )
        from a import  # expect: unreadable-file
        import a  # edge: a.py
        --- b.ts
        --- main.ts
        export { // expect: unreadable-file
        <<<<<<< HEAD
          one,
        =======
          two,
        >>>>>>> topic
        } from './b'
        export { local; }
        import { one two } from './b' // expect: unreadable-file
        import one './b' // expect: unreadable-file
        import './b' // edge: b.ts
        ",
    );
}

#[test]
fn no_break_spaces_hide_no_python_import() {
    expect(
        "
        --- a.py
        --- main.py
        from\u{a0}a\u{a0}import\u{a0}b  # expect: unreadable-file
        import os,\u{a0}a  # expect: unreadable-file
        def f():
        \u{a0} \u{a0} import a  # edge: a.py
        ",
    );
}

#[test]
fn a_broken_manifest_is_a_finding_and_other_imports_still_resolve() {
    expect(
        r#"
        --- pyproject.toml
        [project # expect: unreadable-file
        --- src/a.py
        --- src/main.py
        import a  # edge: src/a.py
        --- web/tsconfig.json
        { "compilerOptions": } // expect: unreadable-file
        --- web/a.ts
        --- web/main.ts
        import './a' // edge: web/a.ts
        "#,
    );
}
