//! What a global name stands for, apart from any body or initializer.

use std::sync::Arc;

use attrium_domain::Alignment;

use crate::{FunctionAttrs, FunctionType, ValueAttrs};

/// A global name in one module. The [`Resolver`](crate::Resolver) hands these out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// `internal` or `private`.
    Local,
    /// `linkonce_odr` or `weak_odr`.
    Odr,
    AvailableExternally,
    /// `weak`, `linkonce`, `common` or `appending`.
    Weak,
    ExternWeak,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolHeader {
    pub linkage: Linkage,
    /// Written, or implied by the linkage or the visibility.
    pub dso_local: bool,
    /// `unnamed_addr` or `local_unnamed_addr`: it may share its address with another symbol.
    pub unnamed_addr: bool,
    pub address_space: u32,
    /// It has a body, an initializer or an aliasee.
    pub is_definition: bool,
    pub kind: SymbolKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function(Arc<FunctionHeader>),
    Variable(GlobalVariable),
    Alias(Alias),
    IFunc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionHeader {
    pub ty: FunctionType,
    /// LLVM's number for the convention; 0 is `ccc`.
    pub calling_convention: u16,
    pub attrs: FunctionAttrs,
    pub result: ValueAttrs,
    pub params: Box<[ValueAttrs]>,
    pub callbacks: Box<[Callback]>,
    /// It has `prologue` data, which is code that runs before the body.
    pub has_prologue: bool,
}

/// One entry of a broker's `!callback`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callback {
    /// Which of the broker's arguments is called.
    pub callee: u32,
    /// For each parameter of the callback, the broker's argument that it receives, if known.
    pub payload: Box<[Option<u32>]>,
    pub forwards_variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobalVariable {
    pub is_constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
    /// The allocation size of its type.
    pub size: Option<u64>,
    /// Where none is written, the target may pick any.
    pub align: Alignment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// The aliasee, when it is exactly another symbol's address.
    pub target: Option<SymbolId>,
}
