//! `layerlint move` of files and folders.

use super::{assert_clean, layered, node, python, refused};
use crate::support::Repo;

#[test]
fn a_python_file_takes_every_form_of_import_its_patches_the_config_and_the_baseline() {
    let repo = Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        name = "inn/desk/keys.py"
        from = "inn/desk/keys.py"
        to = "inn/web"
        --- pyproject.toml
        [project.scripts]
        keys = "inn.desk.keys:main"
        --- inn/__init__.py
        --- inn/web/__init__.py
        PORT = 1
        --- inn/desk/__init__.py
        --- inn/desk/size.py
        N = 3
        --- inn/desk/keys.pyi
        --- inn/desk/keys.py
        from .size import N
        from inn.web import PORT
        KEY = N + PORT
        --- inn/desk/main.py
        import importlib
        import inn.desk.keys
        from . import keys, size
        from .keys import KEY
        from unittest.mock import patch
        with patch('inn.desk.keys.KEY', 9):
            print('got', inn.desk.keys.KEY, keys.KEY, KEY, size.N, importlib.import_module("inn.desk.keys").KEY)
        "#,
    );
    repo.run("baseline").exits(0);
    repo.run("move inn/desk/keys.py inn/base/codes.py")
        .exits(0)
        .prints("created inn/base/__init__.py")
        .prints("to inn/base/codes.pyi");
    python(&repo, "inn.desk.main").exits(0).prints("got 9 9 4 3 9");
    assert!(repo.read("layerlint.toml").contains("name = \"inn/desk/keys.py\"\nfrom = \"inn/base/codes.py\""));
    assert!(repo.read("pyproject.toml").contains("inn.base.codes:main"));
    assert!(!repo.read("layerlint.baseline").contains("[\"inn/desk/keys.py"));
    repo.run("check").exits(0).prints("1 baselined");
}

#[test]
fn a_script_is_named_in_each_importers_own_style() {
    let repo = layered(
        r#"
        --- tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./app/*"] } } }
        --- app/top/style.css
        --- app/low/unit.ts
        --- app/top/money.ts
        import '../low/unit'
        export const money = 1
        --- app/top/a.ts
        import { money } from "@/top/money";
        export * from './money.js'
        const lazy = () => import('./money')
        --- app/top/a.test.ts
        vi.mock('./money')
        fetch('./money')
        "#,
    );
    repo.run("move app/top/money.ts app/low/cash/").exits(0);
    assert_eq!(repo.read("app/low/cash/money.ts"), "import '../unit'\nexport const money = 1\n");
    let expected = "import { money } from \"@/low/cash/money\";\nexport * from '../low/cash/money.js'\nconst lazy = () => import('../low/cash/money')\n";
    assert_eq!(repo.read("app/top/a.ts"), expected);
    assert_eq!(repo.read("app/top/a.test.ts"), "vi.mock('../low/cash/money')\nfetch('./money')\n");
}

#[test]
fn a_folder_moves_with_its_assets_and_a_layer_keeps_its_pattern() {
    let repo = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["ui", "data"]
        --- package.json
        { "type": "module" }
        --- unit.js
        export const unit = 2
        --- data/index.js
        export { rows } from './rows.js'
        --- data/rows.js
        import { unit } from '../unit.js'
        export const rows = 3 * unit
        --- ui/main.js
        import { rows } from '../data/index.js'
        console.log('got', rows)
        "#,
    );
    repo.write("data/logo.png", b"\x89PNG\0\xff");
    repo.run("move data src/store").exits(0);
    node(&repo, "ui/main.js").exits(0).prints("got 6");
    assert_eq!(std::fs::read(repo.root.join("src/store/logo.png")).unwrap(), b"\x89PNG\0\xff");
    assert!(repo.read("layerlint.toml").contains(r#"["ui", "src/store"]"#) && !repo.root.join("data").exists());
    assert_clean(&repo);
}

#[test]
fn a_python_package_moves_with_the_imports_of_its_modules() {
    let repo = layered(
        r#"
        --- app/__init__.py
        --- app/low/__init__.py
        --- app/low/unit.py
        UNIT = 2
        --- app/top/__init__.py
        --- app/top/money/__init__.py
        from .cents import CENTS
        --- app/top/money/cents.py
        from ...low.unit import UNIT
        CENTS = 50 * UNIT
        --- app/top/main.py
        from app.top import money
        from .money.cents import CENTS
        import app.top.money.cents as cents
        print('got', money.CENTS, CENTS, cents.CENTS)
        "#,
    );
    repo.run("move app/top/money app/low/cash").exits(0);
    python(&repo, "app.top.main").exits(0).prints("got 100 100 100");
    assert_clean(&repo);
}

#[test]
fn a_move_that_cannot_be_made_whole_changes_nothing() {
    for (fixture, arguments, reason) in [
        ("--- app/top/a.py\n--- app/low/b.py", "app/top/a.py app/low/b.py", "`app/low/b.py` is there already"),
        ("--- app/top/a.py\nimport app.top.b\n--- app/top/b.py", "app/top/a.py app/low/a.py", "would break `layers`"),
        ("--- app/top/a.py\nopen(__file__)", "app/top/a.py app/low/a.py", "uses `__file__`"),
        ("--- app/top/migrations/a.py", "app/top/migrations/a.py app/low/a.py", "may be found by its path"),
        ("--- app/top/a.py", "app/top/a.py app/low/a.ts", "is not a kind of file"),
        (
            "--- app/top/a.ts\n--- app/top/b.ts\n--- all.ts\nimport.meta.glob('./app/top/*.ts')",
            "app/top/a.ts app/low/a.ts",
            "cannot be rewritten",
        ),
        (
            "--- package.json\n{ \"name\": \"p\", \"main\": \"dist/app/top/a.js\" }\n--- app/top/a.ts",
            "app/top/a.ts app/low/a.ts",
            "is an entry of its package",
        ),
        (
            "--- app/top/__init__.py\n--- app/top/a.py\n--- m.py\nimport app.top\napp.top.a.f()",
            "app/top/a.py app/low/a.py",
            "cannot be rewritten, m.py:2",
        ),
    ] {
        refused(&layered(fixture), arguments, reason);
    }
}

#[test]
fn a_layer_under_within_is_renamed_unless_other_folders_share_its_pattern() {
    let repo = Repo::committed(
        "--- layerlint.toml\n[[layers]]\nwithin = 'shop'\norder = ['api', 'store']\n--- shop/__init__.py\n--- shop/api/a.py\nimport shop.store.b\n--- shop/store/b.py",
    );
    repo.run("move shop/store shop/db").exits(0);
    assert!(repo.read("layerlint.toml").contains("order = ['api', 'db']"));
    repo.run("move shop/db db").exits(0);
    assert!(repo.read("layerlint.toml").contains("order = ['api', '/db']"));
    repo.run("move shop inn").exits(0);
    assert!(repo.read("layerlint.toml").contains("within = 'inn'\norder = ['api', '/db']"));

    let shared = Repo::new(
        "--- layerlint.toml\n[[layers]]\nwithin = 'apps/*'\norder = ['api', 'store']\n--- apps/a/api/a.ts\n--- apps/a/store/b.ts\n--- apps/b/api/a.ts\n--- apps/b/store/b.ts",
    );
    shared.run("move apps/a/store apps/a/db");
    assert!(shared.read("layerlint.toml").contains("order = ['api', 'store']"));
}

#[test]
fn a_python_call_that_imports_by_name_follows_its_module() {
    let calls =
        "pkgutil.resolve_name('app.top.a')\npkgutil.resolve_name('app.top.a:K')\nimport_string('app.top.a.K')\n";
    let header = "import pkgutil\nfrom django.utils.module_loading import import_string\n";
    let repo = layered(&format!("--- app/top/a.py\nK = 1\n--- main.py\n{header}{calls}"));
    repo.run("move app/top/a.py app/low/b.py").exits(0);
    assert_eq!(repo.read("main.py").trim(), format!("{header}{}", calls.replace("top.a", "low.b")).trim());
}

#[test]
fn a_file_is_not_advised_to_move_into_a_cycle() {
    let fix = |init: &str| {
        super::fix_of(&layered(&format!(
            "--- app/mid/__init__.py\n{init}\n--- app/mid/mail.py\nimport smtplib\ndef send(): smtplib\n--- app/low/a.py\ndef f():\n    from app.mid.mail import send\n    send()\n--- app/top/b.py\nfrom app.low.a import f\nf()\n--- app/hub.py\nimport app.top.b"
        )))
    };
    assert!(fix("").contains("layerlint move app/low/a.py app/mid/a.py"));
    assert!(!fix("import app.hub  # layerlint: ignore[layers] test").contains("layerlint move"));
}
