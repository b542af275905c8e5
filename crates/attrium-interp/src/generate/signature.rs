//! The types and written attributes of a program's functions.

use super::{I32, Kind};

#[derive(Clone)]
pub(super) struct Signature {
    /// With its sigil.
    pub name: String,
    pub linkage: &'static str,
    pub result: Option<Kind>,
    pub result_attrs: String,
    /// Each with its attributes. A definition's last is an `i32` that bounds its recursion.
    pub params: Vec<(Kind, String)>,
    pub is_variadic: bool,
    pub attrs: String,
}

impl Signature {
    pub fn is_handler(&self) -> bool {
        self.result == Some(I32)
            && matches!(&self.params[..], [(Kind::Node, attrs), (I32, _)] if !attrs.contains("byval"))
    }

    pub fn result_type(&self) -> String {
        self.result.map_or("void".into(), |kind| kind.to_string())
    }

    /// What follows `define` or `declare`.
    pub fn header(&self) -> String {
        let params = self.params.iter().enumerate();
        let mut params: Vec<_> =
            params.map(|(index, (kind, attrs))| format!("{kind}{attrs} %p{index}")).collect();
        params.extend(self.is_variadic.then(|| "...".into()));
        let Self { name, linkage, result_attrs, attrs, .. } = self;
        let (result, params) = (self.result_type(), params.join(", "));
        format!("{linkage}{result_attrs} {result} {name}({params}){attrs}")
    }
}
