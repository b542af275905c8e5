//! Classified tokens.

use std::ops::Range;

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// One line of a comment.
    Comment,
    /// An opcode, an attribute or any other bare word.
    Keyword,
    /// `i32`, `ptr` and the like.
    PrimitiveType,
    /// An integer or a floating-point number.
    Number,
    /// Text in quotes. It may span lines.
    String,
    /// The `line:` or `argmem:` that names a field.
    Field,
    /// `@name` of a function.
    Function,
    /// Any other `@name`.
    Global,
    /// `%name` of a parameter.
    Parameter,
    /// `%name` of an instruction's result.
    Value,
    /// `%name` of a block, or its label without the colon.
    Block,
    /// `%name` of a type.
    Type,
    /// `#N`.
    AttributeGroup,
    /// `!N`, or the `!name` that starts named metadata.
    Metadata,
    /// Any other `!name`, such as `!dbg` or `!DILocation`.
    MetadataKind,
    /// `$name`.
    Comdat,
    /// Punctuation, and whatever is not IR.
    Other,
}

/// What a name does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It is defined here.
    Definition,
    /// It names a function or a variable that is defined in another module.
    Declaration,
    /// It is the callee of a direct call.
    Call,
    /// Anything else, and every token that is not a name.
    Use,
}

/// One token or comment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// What it does.
    pub role: Role,
    /// Where it is in the module.
    pub range: Range<usize>,
    /// Its spelling.
    pub text: &'a str,
}
