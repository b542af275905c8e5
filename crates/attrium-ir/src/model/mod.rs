//! The data that the parser produces and the analyses read.

mod address;
mod attrs;
mod binary;
mod body;
mod cfg;
mod components;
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
mod on_ranges;
pub mod order;
mod retyped;
mod semidominators;
mod source_map;
mod spellings;
mod symbol;
mod target;
mod types;
mod uses;

pub use address::Address;
pub use attrs::{FunctionAttrs, FunctionFlags, ValueAttrs, ValueFlags};
pub use binary::BinaryOp;
pub use body::{Body, Value};
pub use cfg::Cfg;
pub use components::strongly_connected;
pub use constant::{Const, ConstId, Initializer};
pub use contents::{Constant, repeated};
pub use dominators::Dominators;
pub use flow::{ControlFlow, VerifiedBody};
pub use index::{DenseMap, Index};
pub use inst::{
    Atomicity, Block, BlockId, Bundle, Call, CallId, CastOp, Gep, GepId, Inst, InstFlags, InstId,
    Op, TailKind, wrap_offset,
};
pub use layout::DataLayout;
pub use lists::{ListRange, Lists};
pub use loops::Loops;
pub use metadata::{AccessTag, MetadataNode, MetadataOperand, TbaaType};
pub use retyped::{Insts, RetypedBody, retyped};
pub use source_map::{LocalName, SourceMap};
pub use spellings::{Spelling, Spellings};
pub use symbol::{
    Alias, Callback, FunctionHeader, GlobalVariable, Linkage, SymbolHeader, SymbolId, SymbolKind,
};
pub use types::{FloatKind, FunctionType, SequenceType, StructLayout, StructType, Type};
pub use uses::{Use, UseLists};
