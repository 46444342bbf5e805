use crate::support::{Repo, text};

#[test]
fn chains_count_unless_they_go_through_a_gateway() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        from = ["web", "!web/bridge.ts"]
        to = "server"
        via = "server/public.ts"
        --- web/page.ts
        import '../server/db' // expect: forbid
        import '../barrel' // expect: forbid
        import './bridge'
        import '../server/public'
        import './other'
        --- web/other.ts
        import '../server/db' // expect: forbid
        --- web/bridge.ts
        import '../server/db'
        --- barrel.ts
        export * from './server/db'
        --- server/public.ts
        import './db'
        --- server/db.ts
        import '../web/page'
        "#,
    )
    .expect_findings();
}

#[test]
fn imports_inside_the_overlap_are_allowed() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        name = "into"
        from = "src"
        to = "src/db"
        [[forbid]]
        name = "out"
        from = "src/db"
        to = "src"
        --- src/page.ts
        import './db/rows' // expect: into
        import './text'
        --- src/text.ts
        --- src/db/rows.ts
        import './pool'
        import '../text' // expect: out
        --- src/db/pool.ts
        "#,
    )
    .expect_findings();
}

#[test]
fn packages_are_matched_on_the_name_as_imported() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        from = "**"
        packages = ["sqlalchemy.orm", "django", "!django.utils", "next/server", "node:fs", "@aws-sdk/*", "lodash", "@acme/db"]
        --- a.py
        import sqlalchemy
        from sqlalchemy import orm  # expect: forbid
        from sqlalchemy import text
        import sqlalchemy.orm.session  # expect: forbid
        import sqlalchemy.ormolu
        from django import db  # expect: forbid
        from django import utils
        import django_filters
        import fs
        --- a.ts
        import 'next'
        import 'next/server' // expect: forbid
        import 'fs' // expect: forbid
        import 'node:fs/promises' // expect: forbid
        import 'fs-extra'
        import '@aws-sdk/client-s3/dist' // expect: forbid
        import '@aws-sdk-x/other'
        import 'lodash.debounce'
        import './lodash'
        import '@acme/db' // expect: forbid
        --- lodash.ts
        --- package.json
        { "workspaces": ["db"] }
        --- db/package.json
        { "name": "@acme/db" }
        --- db/index.ts
        "#,
    )
    .expect_findings();
}

#[test]
fn a_star_is_every_third_party_package_and_std_the_library() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        name = "third"
        from = "domain"
        packages = ["*", "!attrs"]
        [[forbid]]
        name = "std"
        from = "domain"
        packages = ["std:*", "!typing"]
        --- domain/a.py
        import requests  # expect: third
        import attrs, typing, ours
        import os.path  # expect: std
        --- domain/a.ts
        import 'react' // expect: third
        import 'path' // expect: std
        --- ours.py
        "#,
    )
    .expect_findings();
}

#[test]
fn wrapping_a_package_is_allowed_unless_indirect_is_set() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        name = "default"
        from = "domain"
        to = "api"
        packages = "requests"
        [[forbid]]
        name = "strict"
        from = "domain"
        packages = "requests"
        indirect = true
        --- domain.py
        import wrapper  # expect: strict
        --- wrapper.py
        import requests
        --- api.py
        "#,
    )
    .expect_findings();
}

#[test]
fn the_rules_own_fix_comes_first_with_its_placeholders_filled() {
    let report = Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        from = "web"
        to = "server"
        severity = "warning"
        why = "It leaks."
        fix = "In {file} ({from_layer}), fetch {names} of {target} ({to_layer}) from /api/{id}."
        --- web/page.ts
        import { a, b as c } from '../server/db' // expect: forbid
        --- server/db.ts
        "#,
    )
    .expect_findings();
    let finding = &report["findings"][0];
    assert!(
        text(&finding["fix"]).starts_with("In web/page.ts (web), fetch a, b of server/db.ts (server) from /api/{id}.")
    );
    assert_eq!((text(&finding["why"]), text(&finding["severity"])), ("It leaks.", "warning"));
}
