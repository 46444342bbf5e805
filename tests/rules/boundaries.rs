//! `allow`, `independent` and `private`.

use crate::support::Repo;

#[test]
fn allow_restricts_only_the_keys_that_are_given() {
    Repo::new(
        r#"
        --- layerlint.toml
        allow = [
          { name = "files", from = "core", to = [] },
          { name = "among", from = "core", to = "lib/a", among = "lib" },
          { name = "packages", from = "core", packages = [] },
          { name = "std", from = "core", packages = ["!std:*", "typing", "*"] },
        ]
        --- core/a.py
        import core.b, typing
        import lib.a  # expect: files
        import lib.b  # expect: files, among
        import other  # expect: files
        import requests  # expect: packages
        import os  # expect: std
        --- core/b.py
        --- lib/a.py
        import other
        --- lib/b.py
        --- other.py
        "#,
    )
    .expect_findings();
}

#[test]
fn independent_units_may_share_what_is_outside_them() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[independent]]
        paths = ["app/*", "!app/shared"]
        --- app/__init__.py
        --- app/shared.py
        --- app/bridge.py
        import app.cart.total  # expect: independent
        --- app/cart/total.py
        import app, app.shared, loose
        --- app/users.py
        import app.shared, glue  # expect: independent
        --- loose.py
        import app.cart.total
        --- glue.py
        import loose
        "#,
    )
    .expect_findings();
}

#[test]
fn private_units_are_entered_through_their_index_by_default() {
    Repo::new(
        r#"
        --- layerlint.toml
        private = [{ name = "entry", paths = "features/*" }, { name = "only", paths = "db", importers = "repo" }]
        --- features/index.ts
        export * from './cart'
        --- features/cart/index.ts
        export * from './total'
        --- features/cart/total.ts
        import '../search'
        import '../search/box' // expect: entry
        --- features/search/index.tsx
        --- features/search/box.ts
        --- db/index.ts
        --- repo.ts
        import './db'
        --- main.ts
        import './features'
        import './db' // expect: only
        "#,
    )
    .expect_findings();
}

#[test]
fn names_are_judged_through_a_whole_module_too() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[private]]
        paths = "api"
        names = "open"
        --- api.ts
        --- good.ts
        import * as api from './api'
        import { open as go } from './api'
        api.open()
        --- bad.ts
        import * as a from './api' // expect: private
        import * as b from './api' // expect: private
        export * from './api' // expect: private
        const { hidden } = require('./api') // expect: private
        a.hidden(b)
        --- api/__init__.py
        --- good.py
        import api
        api.open()
        --- bad.py
        import api as a  # expect: private
        from api import *  # expect: private
        a.hidden
        "#,
    )
    .expect_findings();
}

#[test]
fn a_python_module_named_index_does_not_stand_for_its_folder() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[private]]
        paths = "search"
        [[independent]]
        paths = "search/*"
        --- app.py
        import search
        import search.index  # expect: private
        --- search/__init__.py
        import search.query
        --- search/index.py
        import search.query  # expect: independent
        --- search/query.py
        "#,
    )
    .expect_findings();
}
