//! The state of a body that is being read.

use attrium_domain::Alignment;
use attrium_syntax::Token;
use text_size::TextRange;

use crate::parse::cursor::Parser;
use crate::parse::locals::SlotId;
use crate::{BlockId, Body, InstFlags, InstId, Op, SourceMap, Spellings, Type, ValueAttrs};

pub(super) struct ForwardUse {
    pub operand: usize,
    pub slot: SlotId,
    /// `None` in an unknown instruction.
    pub ty: Option<Type>,
    pub range: TextRange,
}

pub(super) struct Builder<'a> {
    pub p: Parser<'a>,
    /// Until the end, each of its `targets` is the slot of a name and its constants are in the parser.
    pub body: Body,
    pub map: Option<SourceMap>,
    pub spellings: Spellings,
    pub forward_uses: Vec<ForwardUse>,
    /// Where the current block starts, unless the last instruction was a terminator.
    pub open_block: Option<InstId>,
    /// Blocks whose successors are not known because of an error, in order.
    pub damaged_blocks: Vec<BlockId>,
    /// The flags, alignment and result attributes of the instruction being read.
    pub flags: InstFlags,
    pub align: Alignment,
    pub result_attrs: ValueAttrs,
    pub tbaa: Vec<(InstId, u32)>,
    pub scopes: Vec<crate::ScopeList>,
    /// The branches whose loop must make progress, each after the text of its loop id.
    pub loop_marks: Vec<(&'a str, InstId)>,
    pub has_header: bool,
    pub has_personality: bool,
    pub is_closed: bool,
}

/// The lengths of the pools before a statement.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub operands: usize,
    pub targets: usize,
    pub argument_attrs: usize,
    pub forward_uses: usize,
}

/// An instruction that has been read up to its attachments.
pub(super) struct Operation {
    pub name: Option<Token>,
    pub op: Op,
    pub ty: Type,
    pub is_terminator: bool,
}
