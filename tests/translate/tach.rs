use super::{assert_listed, translated};

#[test]
fn modules_layers_and_domains_carry_over() {
    let result = translated(
        "tach",
        r#"
        --- tach.toml
        source_roots = ["src"]
        layers = ["top", "low"]
        exact = true
        [[modules]]
        path = "p.web"
        layer = "top"
        depends_on = [{ path = "p.old", deprecated = true }]
        depends_on_external = ["flask"]
        [[modules]]
        paths = ["p.db", "p.db.admin"]
        layer = "low"
        depends_on = []
        [[modules]]
        path = "p.log"
        utility = true
        [[modules]]
        path = "p.old"
        cannot_depend_on = ["p.db"]
        visibility = ["p.web"]
        --- src/p/pay/tach.domain.toml
        [root]
        depends_on = ["//p.db", "//p.old"]
        --- src/p/pay/__init__.py
        import p.db
        import p.old  # declared, but not visible; expect: p.pay
        --- src/p/__init__.py
        import p.db
        --- src/p/web.py
        import flask, p, p.db, p.log
        import p.old  # expect: p.web/deprecated
        import p.pay  # expect: p.web
        import requests  # expect: p.web/external
        --- src/p/db/__init__.py
        import p.log
        import p.db.admin  # expect: p.db
        import p.web  # expect: layers, p.db
        # tach-ignore(for now)
        import p.pay
        --- src/p/db/admin.py
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            import p.web
        --- src/p/db/tests/test_db.py
        import p.web
        --- src/p/log.py
        import p.web
        --- src/p/old.py
        import p.db.admin, p.db.tests.test_db
        import p.db  # expect: p.old
        "#,
    );
    assert_listed(&result, &["`exact`", "`tach-ignore`", "`visibility`"]);
}

#[test]
fn interfaces_limit_files_and_names_for_those_who_see_them() {
    let result = translated(
        "tach",
        r#"
        --- pyproject.toml
        [tool.tach]
        modules = [{ paths = ["core", "web", "admin"] }]
        interfaces = [
          { from = ["core"], expose = ["get_.*", "api.Client", "models.*"], data_types = "primitive" },
          { from = ["core"], expose = [".*"], visibility = ["admin"] },
          { from = ["web"], expose = ["[a-z]+"] },
        ]
        --- core/__init__.py
        --- core/api.py
        --- core/models.py
        --- web/__init__.py
        --- core/secret.py
        from core.api import token
        --- admin.py
        from core.secret import key
        --- web/views.py
        from core import get_user
        from core.api import Client
        from core.models import User
        from core import drop_user  # expect: core/interface/core
        from core.api import token  # expect: core/interface/core.api
        from core.secret import key  # expect: core/interface
        "#,
    );
    assert_listed(&result, &["`data_types`", "`[a-z]+`"]);
}
