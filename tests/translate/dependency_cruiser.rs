use super::{assert_listed, translated};
use crate::support::Repo;

#[test]
fn paths_groups_lookaheads_and_packages_carry_over() {
    let result = translated(
        "dependency-cruiser",
        r#"
        --- base.json
        { "forbidden": [{ "name": "cycles", "severity": "ignore", "to": { "circular": true, "viaOnly": { "dependencyTypesNot": ["type-only"] } } }] }
        --- .dependency-cruiser.json
        { "extends": "./base", // Comments are allowed.
          "options": { "tsPreCompilationDeps": true, "exclude": "^src/generated/", "maxDepth": 3 },
          "forbidden": [
            { "name": "cycles", "severity": "error" },
            { "name": "apart", "comment": "Features stand alone.", "from": { "path": "^src/features/([^/]+)/" },
              "to": { "path": "^src/features/[^/]+/", "pathNot": "^src/features/$1/" } },
            { "name": "db", "from": { "path": "^src/(?!server/)" }, "to": { "path": ["^src/db/", "node_modules/pg/"], "dependencyTypesNot": ["type-only"] } },
            { "name": "specs", "from": {}, "to": { "path": "[.](spec|test)[.]tsx?$" } },
            { "name": "node", "from": { "path": "^src/features" }, "to": { "dependencyTypes": ["core"], "path": "^(fs|os)$" } },
            { "name": "orphans", "from": { "orphan": true }, "to": {} }
          ] }
        --- src/features/index.ts
        import './cart/page'
        --- src/features/cart/page.ts
        import './total'
        import '../search/box'  // expect: apart
        import type { Row } from '../../db/rows'
        import 'node:fs'  // expect: node
        import 'path'
        --- src/features/cart/total.ts
        import type { Page } from './page'
        import 'pg'  // expect: db/2
        --- src/features/search/box.ts
        import '../../db/rows'  // expect: db
        --- src/server/app.ts
        import { a, b } from './routes'
        import '../db/rows'
        --- src/server/routes.ts
        import { app } from './app'  // expect: cycles
        import 'pg'
        --- src/db/rows.ts
        --- src/db/keys.ts
        import './rows'  // both sides match; expect: db
        --- src/generated/client.ts
        import '../db/rows'
        --- src/a.spec.ts
        import './b.spec'  // expect: specs
        --- src/b.spec.ts
        "#,
    );
    assert_listed(&result, &["`orphan: true`", "`maxDepth`"]);
    let (repo, _) = result;
    assert!(repo.read("layerlint.toml").contains("Features stand alone."));
    repo.write("src/features/later/page.ts", "import '../cart/total'");
    assert_eq!(repo.findings("src/features/later"), ["src/features/later/page.ts:1 apart"]);
}

#[test]
fn groups_become_one_rule_for_all_units_or_else_one_for_each() {
    let result = translated(
        "dependency-cruiser",
        r#"
        --- .dependency-cruiser.json
        { "forbidden": [
          { "name": "apart", "from": { "path": "(^app/)([^/]+)/" }, "to": { "path": "$1", "pathNot": "$1$2/" } },
          { "name": "inward", "from": { "path": "^app/([^/]+)/core/" }, "to": { "path": "^app/$1/ui/" } }
        ] }
        --- app/cart/core/total.ts
        import '../ui/page'  // expect: inward/cart
        import '../../shop/ui/page'  // expect: apart
        --- app/cart/ui/page.ts
        import '../core/total'
        --- app/shop/ui/page.ts
        "#,
    );
    assert_listed(&result, &["`inward`: it is written out"]);
}

#[test]
fn an_expression_that_no_pattern_says_becomes_a_list_and_says_so() {
    let result = translated(
        "dependency-cruiser",
        r#"
        --- .dependency-cruiser.cjs
        console.log('noise')
        module.exports = {
          forbidden: [{ name: 'old', from: { path: /^v\d+\// }, to: { path: '^next/' } }],
          allowed: [{ from: { path: '^v' }, to: { path: '^next/' } }],
        }
        --- v1/a.ts
        import '../next/b'  // expect: old
        --- view/a.ts
        import '../next/b'
        --- next/b.ts
        import '../lib'  // expect: not-in-allowed
        --- lib.ts
        "#,
    );
    assert_listed(&result, &["`old`: no pattern says", "`not-in-allowed`"]);
}

#[test]
fn a_config_that_throws_is_an_error_and_no_check_runs_it() {
    let repo = Repo::new("--- .dependency-cruiser.js\nthrow new Error('half written')");
    repo.run("init --from dependency-cruiser").exits(2).tells("half written");
    repo.run("check").exits(2).tells("no config found");
}
