//! The types of variables and parameters.

use std::cell::Cell;
use std::fmt;
use std::iter::successors;

use attrium_ir::debug::Node;

use super::language::Language;
use super::names::segments;

/// How many nodes are read for one type. Types may form cycles, and a spelling may double at each level.
const MOST_NODES: usize = 96;

/// What a type is, once aliases and qualifiers are seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// A signed integer or character, or an enumeration of C or C++ over one.
    Signed,
    /// An unsigned one.
    Unsigned,
    /// `bool`.
    Bool,
    /// A floating-point number.
    Float,
    /// A raw pointer. In Rust it may have a length or a vtable beside its address.
    Pointer,
    /// A reference, of which the same is true.
    Reference,
    /// A struct, class, union, tuple or array, or a Rust enumeration.
    Aggregate,
    /// What a function pointer points to.
    Function,
    /// `void`, or Rust's `()`.
    Void,
    /// Anything else.
    Other,
}

/// A type. It displays as its spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceType {
    /// As the language would write it: `const struct voice *`, `&mut [u8]`. Aliases keep their names.
    pub spelling: String,
    /// What it is.
    pub kind: TypeKind,
    /// Its size, if that is given.
    pub bits: Option<u64>,
    /// It is `const`, perhaps through an alias, or it is behind Rust's `&` or `*const`.
    pub is_const: bool,
    /// It is `volatile`, perhaps through an alias.
    pub is_volatile: bool,
    /// What a pointer or a reference leads to. For a Rust slice, that is the element.
    pub pointee: Option<Box<SourceType>>,
}

impl fmt::Display for SourceType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}

impl SourceType {
    /// No node stands for `void`.
    pub(super) fn of(node: Option<Node>, language: Language) -> Self {
        Self::nested(node, language, 0)
    }

    fn nested(node: Option<Node>, language: Language, depth: usize) -> Self {
        const DEEPEST_POINTEE: usize = 8;
        let speller = Speller { language, nodes_left: Cell::new(MOST_NODES) };
        let has = |wanted| layers(node.clone()).any(|layer| tag(&layer) == wanted);
        let mut ty = Self {
            spelling: speller.declaration(node.clone(), String::new()),
            kind: TypeKind::Void,
            bits: None,
            is_const: has("const_type"),
            is_volatile: has("volatile_type"),
            pointee: None,
        };
        let Some(node) = underlying(node) else { return ty };
        (ty.kind, ty.bits) = (kind(&node, language), node.number("size"));
        if matches!(ty.kind, TypeKind::Pointer | TypeKind::Reference) && depth < DEEPEST_POINTEE {
            let address = match tag(&node) {
                "structure_type" => node.list("elements").flatten().next().and_then(base),
                _ => Some(node),
            };
            let mut pointee = Self::nested(address.and_then(base), language, depth + 1);
            pointee.is_const |= language == Language::Rust
                && !ty.spelling.starts_with("&mut ")
                && ["&", "*const "].iter().any(|prefix| ty.spelling.starts_with(prefix));
            ty.pointee = Some(Box::new(pointee));
        }
        ty
    }
}

fn tag<'a>(node: &Node<'a>) -> &'a str {
    node.word("tag").trim_start_matches("DW_TAG_")
}

fn base(node: Node) -> Option<Node> {
    node.child("baseType")
}

fn is_wrapper(node: &Node) -> bool {
    matches!(
        tag(node),
        "typedef"
            | "template_alias"
            | "const_type"
            | "volatile_type"
            | "restrict_type"
            | "atomic_type"
    )
}

/// The type, and what is under each of its aliases and qualifiers.
fn layers(node: Option<Node>) -> impl Iterator<Item = Node> {
    successors(node, |node| node.child("baseType").filter(|_| is_wrapper(node))).take(MOST_NODES)
}

fn underlying(node: Option<Node>) -> Option<Node> {
    layers(node).find(|layer| !is_wrapper(layer))
}

fn kind(node: &Node, language: Language) -> TypeKind {
    let name = node.word("name").trim_start_matches('"');
    let is_rust = language == Language::Rust;
    match tag(node) {
        "pointer_type" | "structure_type" if is_rust && name.starts_with('&') => {
            TypeKind::Reference
        }
        "structure_type" if is_rust && name.starts_with('*') => TypeKind::Pointer,
        "pointer_type" => TypeKind::Pointer,
        "reference_type" | "rvalue_reference_type" => TypeKind::Reference,
        "structure_type" | "class_type" | "union_type" | "array_type" => TypeKind::Aggregate,
        "enumeration_type" if is_rust => TypeKind::Aggregate,
        "enumeration_type" => {
            underlying(node.child("baseType")).map_or(TypeKind::Other, |it| encoded_kind(&it))
        }
        _ if node.kind == "DISubroutineType" => TypeKind::Function,
        _ if is_rust && node.number::<u64>("size").unwrap_or(0) == 0 => TypeKind::Void,
        _ => encoded_kind(node),
    }
}

fn encoded_kind(node: &Node) -> TypeKind {
    match node.word("encoding").trim_start_matches("DW_ATE_") {
        "signed" | "signed_char" => TypeKind::Signed,
        "unsigned" | "unsigned_char" | "UTF" => TypeKind::Unsigned,
        "boolean" => TypeKind::Bool,
        "float" => TypeKind::Float,
        _ => TypeKind::Other,
    }
}

/// The path to the field that is just these bits of a type, such as `inner.length`.
pub(super) fn field_at(ty: Option<Node>, mut offset: u64, bits: u64) -> Option<String> {
    const DEEPEST_FIELD: usize = 16;
    let (mut path, mut ty) = (Vec::new(), underlying(ty)?);
    for _ in 0..DEEPEST_FIELD {
        let start = |member: &Node| member.number::<u64>("offset").unwrap_or(0);
        let size = |member: &Node| underlying(member.child("baseType"))?.number::<u64>("size");
        let holds = |member: &Node| {
            matches!(tag(member), "member" | "inheritance")
                && !member.has_flag("flags", "DIFlagStaticMember")
                && offset
                    .checked_sub(start(member))
                    .and_then(|at| at.checked_add(bits))
                    .is_some_and(|end| Some(end) <= size(member))
        };
        let mut members = ty.list("elements").flatten().filter(holds);
        // In a union, or among bit-fields, no one field is meant.
        let (Some(member), None) = (members.next(), members.next()) else { break };
        offset -= start(&member);
        path.extend(member.string("name"));
        ty = underlying(member.child("baseType"))?;
    }
    (!path.is_empty() && offset == 0 && ty.number("size") == Some(bits)).then(|| path.join("."))
}

struct Speller {
    language: Language,
    nodes_left: Cell<usize>,
}

impl Speller {
    /// C spells a type inside out: `declarator` is what has been made of the layers around this one.
    fn declaration(&self, node: Option<Node>, declarator: String) -> String {
        let is_rust = self.language == Language::Rust;
        let around = |name: &str| match declarator.starts_with('[') || declarator.is_empty() {
            true => format!("{name}{declarator}"),
            false => format!("{name} {declarator}"),
        };
        let Some(node) = node else { return around(if is_rust { "()" } else { "void" }) };
        let Some(left) = self.nodes_left.get().checked_sub(1) else { return around("...") };
        self.nodes_left.set(left);
        let inner = node.child("baseType");
        let plain = |node| self.declaration(node, String::new());
        match (tag(&node), node.string("name")) {
            (_, Some(name)) if is_rust => around(&without_paths(&name)),
            (_, Some(_)) if self.language == Language::Cpp => around(&segments(&node).join("::")),
            ("structure_type", Some(name)) => around(&format!("struct {name}")),
            ("union_type", Some(name)) => around(&format!("union {name}")),
            ("enumeration_type", Some(name)) => around(&format!("enum {name}")),
            (_, Some(name)) => around(&name),
            (tag @ ("pointer_type" | "reference_type" | "rvalue_reference_type"), _) => {
                let sign = match tag {
                    "pointer_type" => "*",
                    "reference_type" => "&",
                    _ => "&&",
                };
                let binds_tighter =
                    |it: &Node| it.kind == "DISubroutineType" || self::tag(it) == "array_type";
                match inner.as_ref().is_some_and(binds_tighter) {
                    true => self.declaration(inner, format!("({sign}{declarator})")),
                    false => self.declaration(inner, format!("{sign}{declarator}")),
                }
            }
            (tag @ ("const_type" | "volatile_type" | "restrict_type" | "atomic_type"), _) => {
                let word = if tag == "atomic_type" { "_Atomic" } else { &tag[..tag.len() - 5] };
                let mut named = layers(inner.clone())
                    .skip_while(|it| is_wrapper(it) && it.word("name").is_empty());
                match named.next().is_some_and(|it| self::tag(&it) == "pointer_type") {
                    true => self.declaration(inner, around(word)),
                    false => format!("{word} {}", self.declaration(inner, declarator)),
                }
            }
            ("array_type", _) => {
                let counts = node.list("elements").flatten().take(MOST_NODES);
                let counts = counts.map(|it| it.number::<u64>("count").map(|it| it.to_string()));
                let counts = counts.map(Option::unwrap_or_default).collect::<Vec<_>>().join("][");
                match is_rust {
                    true => around(&format!("[{}; {counts}]", plain(inner))),
                    false => self.declaration(inner, format!("{declarator}[{counts}]")),
                }
            }
            _ if node.kind == "DISubroutineType" => {
                let mut types = node.list("types").take(MOST_NODES);
                let result = types.next().flatten();
                let parameter = |ty: Option<Node>| match ty {
                    Some(_) => self.declaration(ty, String::new()),
                    None => "...".to_owned(),
                };
                let parameters = types.map(parameter).collect::<Vec<_>>().join(", ");
                self.declaration(result, format!("{declarator}({parameters})"))
            }
            _ => around("(unnamed)"),
        }
    }
}

/// `&mut Vec<u8>` for rustc's `&mut alloc::vec::Vec<u8, alloc::alloc::Global>`.
fn without_paths(name: &str) -> String {
    let is_word = |character: char| character.is_alphanumeric() || "_{}#".contains(character);
    let name = name.replace(", alloc::alloc::Global>", ">");
    let mut parts: Vec<_> = name.split("::").collect();
    let last = parts.pop();
    parts.into_iter().map(|part| part.trim_end_matches(is_word)).chain(last).collect()
}
