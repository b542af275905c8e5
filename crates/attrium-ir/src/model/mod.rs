//! The data that the parser produces and the analyses read.

mod attrs;
mod body;
mod cfg;
mod constant;
mod contents;
mod dominators;
mod flow;
mod index;
mod inst;
mod layout;
mod layout_string;
mod lists;
mod loops;
mod metadata;
pub mod order;
mod retyped;
mod semidominators;
mod source_map;
mod spellings;
mod symbol;
mod target;
mod types;
mod uses;

pub use attrs::{FunctionAttrs, FunctionFlags, ValueAttrs, ValueFlags};
pub use body::{Block, BlockId, Body, InstId, ListRange, Value};
pub use cfg::Cfg;
pub use constant::{Const, ConstId};
pub use contents::{Constant, repeated};
pub use dominators::Dominators;
pub use flow::{ControlFlow, VerifiedBody};
pub use index::{Index, filled};
pub use inst::{
    Atomicity, BinaryOp, Bundle, Call, CallId, CastOp, Gep, GepId, Inst, InstFlags, Op, TailKind,
    wrap_offset,
};
pub use layout::{DataLayout, StructLayout};
pub use lists::Lists;
pub use loops::Loops;
pub use metadata::{AccessTag, MetadataNode, MetadataOperand, TbaaType};
pub use retyped::{Insts, RetypedBody, retyped};
pub use source_map::{LocalName, SourceMap};
pub use spellings::{Spelling, Spellings};
pub use symbol::{
    Alias, Callback, FunctionHeader, GlobalVariable, Initializer, Linkage, SymbolHeader, SymbolId,
    SymbolKind,
};
pub use types::{FloatKind, FunctionType, SequenceType, StructType, Type};
pub use uses::{Use, UseLists};
