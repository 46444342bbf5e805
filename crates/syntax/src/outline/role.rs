//! What a node means for the names of a file, in each language's grammar.
//!
//! A tree-sitter query could say the same, but compiling one takes longer than most checks do.

use tree_sitter::Node;

use super::ScopeKind;

#[derive(Clone, Copy)]
pub enum Role {
    /// Has names of its own.
    Scope(ScopeKind),
    /// The name of such a node, which belongs to the scope around it.
    Declare,
    /// A name, or a pattern or list of them, that is bound where it stands.
    Bind,
    /// A name that a function shares with the module.
    Global,
    Use,
    /// A name that is only part of something else, as `b` is in `a.b`.
    Member,
    Annotation,
    Call,
}

/// A named node, and the field of its parent that holds it.
pub struct Place<'a> {
    pub kind: &'a str,
    pub field: &'a str,
    pub parent: Node<'a>,
    pub parent_kind: &'a str,
}

/// The role that a node has from its place, and then the one that it has anywhere.
pub fn in_python(place: &Place) -> [Option<Role>; 2] {
    let placed = match (place.parent_kind, place.field, place.kind) {
        ("function_definition" | "class_definition", "name", "identifier") => Some(Role::Declare),
        ("assignment" | "for_statement" | "for_in_clause" | "type_alias_statement", "left", _)
        | ("augmented_assignment", "left", "identifier")
        | ("named_expression", "name", "identifier")
        | ("delete_statement", _, _) => Some(Role::Bind),
        ("global_statement", _, "identifier") => Some(Role::Global),
        ("attribute", "attribute", "identifier") | ("keyword_argument", "name", "identifier") => Some(Role::Member),
        _ => None,
    };
    let own = match place.kind {
        "identifier" => Some(Role::Use),
        "call" => Some(Role::Call),
        "type" => Some(Role::Annotation),
        "parameters" | "lambda_parameters" | "as_pattern_target" => Some(Role::Bind),
        "function_definition" | "lambda" => Some(Role::Scope(ScopeKind::Function)),
        "class_definition" => Some(Role::Scope(ScopeKind::Class)),
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            Some(Role::Scope(ScopeKind::Block))
        }
        _ => None,
    };
    [placed, own]
}

/// The same for TypeScript and JavaScript.
pub fn in_script(place: &Place) -> [Option<Role>; 2] {
    let placed = match (place.parent_kind, place.field) {
        (
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "type_alias_declaration",
            "name",
        ) => Some(Role::Declare),
        ("variable_declarator" | "enum_declaration" | "function_expression" | "type_parameter", "name")
        | ("arrow_function" | "catch_clause", "parameter") => Some(Role::Bind),
        ("internal_module", "name") if place.kind == "identifier" => Some(Role::Bind),
        // Without `const`, `let` or `var`, the loop assigns to a name from outside.
        ("for_in_statement", "left") if place.parent.child_by_field_name("kind").is_some() => Some(Role::Bind),
        ("nested_type_identifier", "name") => Some(Role::Member),
        _ => None,
    };
    let own = match place.kind {
        "identifier" | "type_identifier" | "shorthand_property_identifier" => Some(Role::Use),
        "call_expression" | "new_expression" => Some(Role::Call),
        "type_annotation" | "type_arguments" | "type_query" | "nested_type_identifier" => Some(Role::Annotation),
        "formal_parameters" => Some(Role::Bind),
        "function_declaration"
        | "generator_function_declaration"
        | "function_expression"
        | "generator_function"
        | "arrow_function"
        | "method_definition"
        | "function_signature" => Some(Role::Scope(ScopeKind::Function)),
        "class_declaration" | "abstract_class_declaration" | "class" => Some(Role::Scope(ScopeKind::Class)),
        "statement_block"
        | "for_statement"
        | "for_in_statement"
        | "catch_clause"
        | "switch_body"
        | "interface_declaration"
        | "type_alias_declaration"
        | "function_type"
        | "constructor_type"
        | "method_signature"
        | "abstract_method_signature"
        | "call_signature"
        | "construct_signature" => Some(Role::Scope(ScopeKind::Block)),
        _ => None,
    };
    [placed, own]
}
