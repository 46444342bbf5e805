//! The names that import and export statements bind and offer.

use tree_sitter::Node;

use super::build::Builder;
use super::{Export, ExportSource, Imported, Value, callee};
use crate::parser;

fn imported(builder: &Builder, statement: Node, specifier: Node, item: Node, name: Option<String>) -> Imported {
    let quotes =
        usize::from(matches!(specifier.kind(), "string" | "template_string") && specifier.byte_range().len() > 1);
    let specifier_range = specifier.start_byte() + quotes..specifier.end_byte() - quotes;
    let specifier = builder.outline.text.get(specifier_range.clone()).unwrap_or_default().to_owned();
    Imported { specifier, name, statement: statement.byte_range(), specifier_range, item: item.byte_range() }
}

/// The name and the alias of an item; the same node if it has no alias.
fn name_and_alias(item: Node) -> (Node, Node) {
    let name = item.child_by_field_name("name").unwrap_or(item);
    (name, item.child_by_field_name("alias").unwrap_or(name))
}

fn unquoted(builder: &Builder, name: Node) -> String {
    builder.text(name).trim_matches(['"', '\'']).to_owned()
}

pub fn add_import(builder: &mut Builder, statement: Node) {
    builder.passed = statement.byte_range();
    let module = statement.child_by_field_name("module_name");
    let mut source = statement.child_by_field_name("source");
    let mut items = Vec::new();
    parser::visit(statement, |node| {
        let is_item = match node.kind() {
            "dotted_name" | "relative_import" | "aliased_import" | "wildcard_import" | "import_specifier"
            | "namespace_import" | "identifier" => true,
            "import_require_clause" => {
                source = node.child_by_field_name("source");
                false
            }
            _ => false,
        };
        items.extend((is_item && Some(node) != module).then_some(node));
        !is_item
    });
    for item in items {
        let (name, alias) = name_and_alias(item);
        let (local, specifier, name) = match (item.kind(), module.or(source)) {
            ("wildcard_import", Some(module)) => {
                let wildcard = imported(builder, statement, module, item, None);
                builder.outline.wildcards.push(wildcard);
                continue;
            }
            // `import a.b` binds `a`.
            (_, None) => (alias.named_child(0).unwrap_or(alias), name, None),
            ("namespace_import", Some(source)) => (item.named_child(0).unwrap_or(item), source, None),
            ("identifier", Some(source)) => {
                (item, source, statement.child_by_field_name("source").map(|_| "default".to_owned()))
            }
            (_, Some(source)) => (alias, source, Some(unquoted(builder, name))),
        };
        let value = Value::Imported(imported(builder, statement, specifier, item, name));
        builder.bind(local, value);
    }
}

fn has_type(node: Node) -> bool {
    parser::children(node).iter().any(|part| part.kind() == "type")
}

pub fn add_export(builder: &mut Builder, statement: Node) {
    let (source, parts) = (statement.child_by_field_name("source"), parser::children(statement));
    let is_default = parts.iter().any(|part| part.kind() == "default");
    let mut exports = Vec::new();
    for part in &parts {
        match (part.kind(), source) {
            ("*", Some(source)) => {
                let wildcard = imported(builder, statement, source, *part, None);
                builder.outline.wildcards.push(wildcard);
            }
            ("namespace_export", Some(source)) => {
                let module = ExportSource::Module(imported(builder, statement, source, *part, None));
                exports.extend(part.named_child(0).map(|name| Export {
                    name: unquoted(builder, name),
                    source: module,
                    is_type_only: has_type(statement),
                }));
            }
            ("export_clause", _) => exports.extend(parser::operands(*part).into_iter().map(|item| {
                let (name, alias) = name_and_alias(item);
                let from_module =
                    source.map(|source| imported(builder, statement, source, item, Some(unquoted(builder, name))));
                Export {
                    name: unquoted(builder, alias),
                    is_type_only: has_type(statement) || has_type(item),
                    source: from_module.map_or(ExportSource::Local(builder.text(name)), ExportSource::Module),
                }
            })),
            _ => {}
        }
    }
    let value = statement.child_by_field_name("value");
    let declaration = statement.child_by_field_name("declaration");
    let declaration = declaration
        .map(|node| if node.kind() == "ambient_declaration" { node.named_child(0).unwrap_or(node) } else { node });
    let declarators = declaration
        .map(parser::operands)
        .unwrap_or_default()
        .into_iter()
        .filter(|part| part.kind() == "variable_declarator");
    let names = declaration.into_iter().chain(declarators).filter_map(|node| node.child_by_field_name("name"));
    for name in names.chain(value.filter(|value| value.kind() == "identifier")) {
        parser::visit(name, |node| {
            if node.kind().contains("identifier") && node.kind() != "property_identifier" {
                let local = builder.text(node);
                exports.push(Export {
                    name: if is_default { "default".into() } else { local.clone() },
                    source: ExportSource::Local(local),
                    is_type_only: false,
                });
            }
            true
        });
    }
    if is_default && exports.is_empty() {
        exports.push(Export {
            name: "default".into(),
            source: ExportSource::Anonymous(statement.start_byte()),
            is_type_only: false,
        });
    }
    if source.is_some() {
        builder.passed = statement.byte_range();
    }
    // What a namespace exports is not the file's.
    if statement.parent().is_some_and(|parent| parent.parent().is_none()) {
        builder.outline.exports.extend(exports);
    }
}

/// What a variable stands for, given its value and the keys that it is destructured by.
pub fn value_of(builder: &Builder, name: Node, value: Node, keys: Vec<String>) -> Value {
    if matches!(value.kind(), "arrow_function" | "function_expression") {
        return Value::Function;
    }
    let (root, members) = callee::dotted(value, &builder.outline.text);
    let path = [members, keys].concat();
    let Some(root) = root else { return Value::Other };
    if root.kind() != "call_expression" {
        return Value::Alias(root.start_byte(), path);
    }
    let loads = root
        .child_by_field_name("function")
        .is_some_and(|callee| matches!(&*builder.text(callee), "require" | "import"));
    let specifier = root.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
    match specifier
        .filter(|specifier| loads && path.len() < 2 && matches!(specifier.kind(), "string" | "template_string"))
    {
        Some(specifier) => Value::Imported(imported(builder, root, specifier, name, path.into_iter().next())),
        None => Value::Other,
    }
}
