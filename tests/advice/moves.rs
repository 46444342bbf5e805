//! `layerlint move FILE:NAMES`.

use super::{assert_clean, layered, node, python, refused};

#[test]
fn a_script_definition_takes_its_helpers_comments_and_imports() {
    let repo = layered(
        r#"
        --- package.json
        { "type": "module" }
        --- app/low/base.js
        export const BASE = 2
        --- app/top/app.js
        import { BASE } from '../low/base.js'
        const twice = (n) => n * BASE
        /** The most guests in a room. */
        export const limit = () => twice(4)
        export const app = () => limit()
        --- app/top/main.js
        import { app, limit as most } from './app.js'
        import * as all from './app.js'
        console.log('got', app(), most(), all.limit())
        "#,
    );
    repo.run("move app/top/app.js:limit app/low/limits.js").exits(0).prints("created app/low/limits.js");
    let moved = "import { BASE } from './base.js'\n\nconst twice = (n) => n * BASE\n/** The most guests in a room. */\nexport const limit = () => twice(4)\n";
    assert_eq!(repo.read("app/low/limits.js"), moved);
    let left = "import { limit } from '../low/limits.js'\nexport { limit } from '../low/limits.js'\nexport const app = () => limit()\n";
    assert_eq!(repo.read("app/top/app.js"), left);
    assert!(repo.read("app/top/main.js").contains("import { limit as most } from '../low/limits.js'"));
    node(&repo, "app/top/main.js").exits(0).prints("got 8 8 8");
}

#[test]
fn a_python_definition_joins_a_module_and_lazy_and_guarded_imports_stay_so() {
    let repo = layered(
        r#"
        --- app/low/money.py
        """Money."""

        import math

        CENT = math.floor(1.5)
        --- app/low/cart.py
        class Cart: ...
        --- app/top/views.py
        from __future__ import annotations

        import math
        from typing import TYPE_CHECKING

        from app.low.money import CENT

        if TYPE_CHECKING:
            from app.low.cart import Cart


        # Rounds up.
        def total(cart: Cart):
            return math.ceil(2.5) * CENT


        def view():
            return "view"
        --- app/mid/bill.py
        def bill():
            from app.top import views
            return views.total(None)
        print("got", bill())
        "#,
    );
    repo.run("move app/top/views.py:total app/low/money.py").exits(0);
    let money = repo.read("app/low/money.py");
    assert!(money.starts_with("\"\"\"Money.\"\"\"\n\nfrom __future__ import annotations\nimport math\n"), "{money}");
    assert!(money.contains("if TYPE_CHECKING:\n    from app.low.cart import Cart\n"), "{money}");
    assert!(
        money.ends_with("(1.5)\n\n\n# Rounds up.\ndef total(cart: Cart):\n    return math.ceil(2.5) * CENT\n"),
        "{money}"
    );
    let views = repo.read("app/top/views.py");
    assert!(["math", "Cart", "CENT", "TYPE_CHECKING"].iter().all(|orphan| !views.contains(orphan)), "{views}");
    assert!(repo.read("app/mid/bill.py").contains("    from app.low.money import total\n    return total(None)"));
    python(&repo, "app.mid.bill").exits(0).prints("got 3");
    assert_clean(&repo);
}

#[test]
fn a_public_name_or_one_with_many_importers_is_still_offered() {
    let many: String =
        (0..11).map(|index| format!("--- app/top/u{index}.py\nfrom app.top.limits import MAX\n")).collect();
    for (header, others, is_offered) in [("__all__ = ['MAX']\n", "", true), ("", &many[..], true), ("", "", false)] {
        let repo = layered(&format!(
            "{others}--- app/top/limits.py\n{header}MAX = 8\nMIN = 1\n--- app/low/room.py\nfrom app.top.limits import MAX\nMAX"
        ));
        repo.run("move app/top/limits.py:MAX app/low/limits.py").exits(0).prints("changed 3 files");
        assert_eq!(repo.read("app/top/limits.py").contains("from app.low.limits import MAX"), is_offered, "{header}");
        assert_clean(&repo);
    }
}

#[test]
fn a_default_export_and_merged_declarations_move_whole_and_an_emptied_file_goes() {
    let repo = layered(
        r#"
        --- app/top/size.ts
        interface Size { n: number }
        function Size(n: number): Size { return { n } }
        Size.zero = 0
        export default Size
        --- app/mid/a.ts
        import Measure from '../top/size'
        Measure(1)
        "#,
    );
    repo.run("move app/top/size.ts:default app/low/size.ts").exits(0).prints("deleted app/top/size.ts");
    assert_eq!(
        repo.read("app/low/size.ts"),
        "export interface Size { n: number }\nexport function Size(n: number): Size { return { n } }\nSize.zero = 0\n"
    );
    assert_eq!(repo.read("app/mid/a.ts"), "import { Size as Measure } from '../low/size'\nMeasure(1)\n");
}

#[test]
fn a_patch_follows_the_only_code_that_reads_the_name() {
    let fixture = |rest: &str| {
        layered(&format!(
            "--- app/low/conf.py\ndef setting(): return 'real'\n--- app/top/utils.py\nfrom app.low.conf import setting\ndef method(): return setting()\ndef main(): {rest}\n--- tests/test_cli.py\nfrom unittest.mock import patch\nfrom app.top.utils import method\nwith patch('app.top.utils.setting', lambda: 'fake'):\n    print('got', method())"
        ))
    };
    let repo = fixture("...");
    repo.run("move app/top/utils.py:method app/low/method.py").exits(0);
    python(&repo, "tests.test_cli").exits(0).prints("got fake");
    refused(
        &fixture("setting()"),
        "app/top/utils.py:method app/low/method.py",
        "`setting` is patched by way of its module, tests/test_cli.py:3",
    );
}

#[test]
fn python_code_that_would_behave_differently_elsewhere_is_refused() {
    for (home, reason) in [
        ("n = 0\ndef f():\n    global n\n    n += 1", "`n` is a variable that other code assigns to"),
        ("import celery\n@celery.task\ndef f(): ...", "has the decorator `@celery.task`"),
        ("from django.db import models\nclass f(models.Model): ...", "is a Django model"),
        ("def f(): return __file__", "uses `__file__`"),
        ("import logging\nlog = logging.getLogger(__name__)\ndef f(): log.info('')", "uses `__name__`"),
        ("f = {}\nf.update(a=1)", "is changed or registered by other code"),
        ("try:\n    f = 1\nexcept E:\n    f = 2", "is bound under a condition"),
        ("from elsewhere import *\ndef f(): return S", "`S`, which may come from a `*` import"),
        ("def f(): ...\n--- app/top/a.pyi\ndef f(): ...", "has a twin, app/top/a.pyi"),
        ("from app.low.user import U\nf = U\n--- app/low/user.py\nU = 1\nfrom app.top.a import f", "import cycle"),
        ("def f(): ...\n--- app/low/b.py\nf = 2", "`f` would clash"),
        ("from app.top.c import C\nf = C\n--- app/top/c.py\nC = 1", "would break `layers` at app/low/b.py:1"),
        ("def f(): ...\n--- tests/t.py\nfrom app.top import a\npatch.object(a, 'f')", "is patched"),
        ("g = 1", "`f` is not defined"),
    ] {
        refused(&layered(&format!("--- app/top/a.py\n{home}")), "app/top/a.py:f app/low/b.py", reason);
    }
}

#[test]
fn script_code_that_would_behave_differently_elsewhere_is_refused() {
    for (home, reason) in [
        ("export let f = 0\nexport const bump = () => f++", "is a variable that other code assigns to"),
        ("'use server'\nexport const f = async () => 1", "would cross a `use server` boundary"),
        (
            "'use client'\nexport const f = () => 1\n--- app/low/b.ts\nexport const g = 1",
            "would cross a `use client` boundary",
        ),
        ("export const f = import.meta.url", "uses `import.meta`"),
        ("const f = 1\nmodule.exports = { f }", "is not an ordinary module"),
        ("export class f {}\ncustomElements.define('x-f', f)", "is changed or registered"),
        (
            "export const f = () => 1\n--- app/mid/u.ts\nimport { f } from '../top/a'\n--- app/top/u.test.ts\nvi.mock('./a')",
            "is patched",
        ),
    ] {
        refused(&layered(&format!("--- app/top/a.ts\n{home}")), "app/top/a.ts:f app/low/b.ts", reason);
    }
    let repo = layered("--- app/top/a.tsx\n'use client'\nexport const F = () => <p />\nexport const g = 1");
    refused(&repo, "app/top/a.tsx:F app/low/b.ts", "is not a kind of file");
    repo.run("move app/top/a.tsx:F app/low/b.tsx").exits(0);
    assert!(repo.read("app/low/b.tsx").starts_with("'use client'\n"));
}

#[test]
fn line_ends_are_kept_and_the_diff_applies() {
    let repo = layered("--- app/low/");
    repo.write("app/top/a.py", "\u{feff}A = '層'\r\nB = 2\r\n");
    repo.write("app/mid/b.py", "from app.top.a import A\r\nA\r\n");
    repo.run("move app/top/a.py:A app/low/a.py").exits(0);
    assert_eq!(
        (repo.read("app/top/a.py"), repo.read("app/low/a.py")),
        ("\u{feff}B = 2\r\n".into(), "A = '層'\r\n".into())
    );

    let repo = layered("--- app/top/a.py\nA = 1\nB = 2\n--- app/mid/b.py\nfrom app.top.a import A\nA");
    repo.write("change.diff", repo.run("move app/top/a.py:A app/low/a.py --diff").exits(0).stdout);
    assert!(!repo.root.join("app/low").exists());
    repo.git("apply change.diff");
    assert_clean(&repo);
}

#[test]
fn the_advised_command_works_from_a_folder_below_the_root() {
    let repo = layered("--- app/top/a.py\nA = 1\nB = 2\n--- app/mid/b.py\nfrom app.top.a import A\nA");
    repo.run_in("app/mid", "move app/top/a.py:A app/low/a.py", "").exits(0);
    assert_clean(&repo);
}

#[test]
fn a_move_is_refused_if_it_makes_a_file_load_what_may_fail_to_load() {
    let moved = |target: &str| {
        let repo = layered(&format!(
            "--- app/top/a.py\ndef f(): ...\n--- app/top/main.py\nfrom app.top.a import f\nf()\n--- app/low/b.py\n{target}"
        ));
        repo.run("move app/top/a.py:f app/low/b.py")
    };
    for fragile in [
        "try:\n    import psycopg\nexcept ImportError:\n    import psycopg2",
        "import os\nif not os.environ:\n    raise SystemExit",
        "from django.db import models\nclass Room(models.Model): ...",
    ] {
        moved(fragile).exits(1).tells("would come to load a module that needs");
    }
    moved("import requests\nfrom django.db import models\nclass Rank(Func):\n    output_field = models.IntegerField()\n    def f(self): raise E")
        .exits(0);
}

#[test]
fn an_import_that_the_move_takes_away_makes_no_cycle() {
    let fixture = |taken: &str| {
        layered(&format!(
            "--- app/top/a.py\nN = 1\nM = N\n--- app/low/__init__.py\nfrom app.low import b\n--- app/low/b.py\nfrom app.top.a import {taken}\nprint({taken})"
        ))
    };
    fixture("N").run("move app/top/a.py:N app/low/c.py").exits(0);
    fixture("N, M").run("move app/top/a.py:N app/low/c.py").exits(1).tells("import cycle");
}

#[test]
fn each_definition_of_a_file_can_leave_a_re_export_in_turn() {
    let repo = layered(
        "--- app/top/a.ts\n// About.\n\nexport const a = 1\nexport const b = {\n  c: 1,\n}\n--- app/top/index.ts\nexport * from './a'\n--- app/low/x.ts",
    );
    repo.run("move app/top/a.ts:a app/low/a.ts").exits(0);
    repo.run("move app/top/a.ts:b app/low/b.ts").exits(0);
    assert_eq!(repo.read("app/top/a.ts"), "// About.\n\nexport { a } from '../low/a'\nexport { b } from '../low/b'\n");
}

#[test]
fn a_default_import_stays_outside_the_braces() {
    let repo = layered(
        "--- package.json\n{\"dependencies\": {\"react\": \"1\"}}\n--- app/top/a.ts\nimport React, { memo, useId } from 'react'\nexport const id = () => React.x + useId()\nexport const b = memo(React)",
    );
    repo.run("move app/top/a.ts:id app/top/id.ts").exits(0);
    assert!(repo.read("app/top/id.ts").starts_with("import React, { useId } from 'react'\n"));
    assert!(repo.read("app/top/a.ts").starts_with("import React, { memo } from 'react'\n"));
}

#[test]
fn an_offender_that_cannot_follow_does_not_hold_up_the_others() {
    let clashing =
        "--- app/top/a.py\nLIMIT = 1\n--- app/low/c.py\nfrom app.top import a\nLIMIT = a.LIMIT + 1\nprint(LIMIT)\n";
    refused(&layered(clashing), "app/top/a.py:LIMIT app/low/limits.py", "would clash");
    let repo = layered(&format!("{clashing}--- app/low/b.py\nfrom app.top.a import LIMIT\nprint(LIMIT)"));
    repo.run("move app/top/a.py:LIMIT app/low/limits.py").exits(0);
    assert!(repo.read("app/low/b.py").contains("from app.low.limits import LIMIT"));
    python(&repo, "app.low.c").prints("2");
}

#[test]
fn a_route_goes_on_exporting_what_is_moved_out_of_it() {
    let left_in = |folder: &str| {
        let repo = layered(&format!(
            "--- app/{folder}/a.ts\nexport const meta = 1\nexport const other = 2\n--- app/b.ts\nimport {{ meta }} from './{folder}/a'\nmeta"
        ));
        repo.run(&format!("move app/{folder}/a.ts:meta app/meta.ts")).exits(0);
        repo.read(&format!("app/{folder}/a.ts"))
    };
    assert!(left_in("routes").contains("export { meta } from '../meta'"));
    assert!(!left_in("lib").contains("meta"));
}

#[test]
fn an_offender_that_may_not_import_the_destination_keeps_its_finding() {
    let lowest = "--- app/top/a.py\nLIMIT = 1\n--- app/low/c.py\nfrom app.top.a import LIMIT\nprint(LIMIT)\n";
    refused(&layered(lowest), "app/top/a.py:LIMIT app/mid/limits.py", "would break");
    let repo = layered(&format!("{lowest}--- app/mid/b.py\nfrom app.top.a import LIMIT\nprint(LIMIT)"));
    repo.run("move app/top/a.py:LIMIT app/mid/limits.py").exits(0);
    assert!(repo.read("app/mid/b.py").contains("from app.mid.limits import LIMIT"));
    python(&repo, "app.low.c").prints("1");
}

#[test]
fn an_annotation_before_a_default_value_is_no_assignment() {
    let repo =
        |line: &str| layered(&format!("--- app/top/a.py\nSize = int\n--- app/low/b.py\nfrom app.top import a\n{line}"));
    let annotated = repo("size: a.Size = 1");
    annotated.run("move app/top/a.py:Size app/low/sizes.py").exits(0);
    assert!(annotated.read("app/low/b.py").contains("size: Size = 1"));
    refused(&repo("if True: a.Size = 1"), "app/top/a.py:Size app/low/sizes.py", "is patched");
}
