//! The pools that a body is read into. Each thread keeps them from one function to the next, and hands out
//! copies of exactly the right size. Nothing grows piecemeal then, and no body keeps spare room.

use std::cell::Cell;
use std::sync::Arc;

use la_arena::Arena;
use text_size::TextSize;

use super::builder::ForwardUse;
use crate::{Body, InstId, Spellings};
use crate::{FunctionAttrs, FunctionHeader, FunctionType, Type, ValueAttrs};

/// The pools of a longer function are too large to keep.
const LONGEST_KEPT_TEXT: usize = 1 << 20;

thread_local! {
    static SPARE: Cell<Option<Scratch>> = const { Cell::new(None) };
}

pub(super) struct Scratch {
    pub body: Body,
    pub spellings: Spellings,
    pub tbaa: Vec<(InstId, u32)>,
    pub metadata_references: Vec<(u32, TextSize)>,
    pub forward_uses: Vec<ForwardUse>,
}

impl Scratch {
    /// Its pools are empty. The body's header and personality are left for the caller to set.
    pub fn take() -> Self {
        SPARE.take().unwrap_or_else(|| Self {
            body: Body {
                header: placeholder_header(),
                blocks: Arena::new(),
                insts: Arena::new(),
                consts: Arena::new(),
                calls: Arena::new(),
                geps: Arena::new(),
                operands: Vec::new(),
                targets: Vec::new(),
                argument_attrs: Vec::new(),
                result_attrs: Vec::new(),
                personality: None,
            },
            spellings: Spellings::default(),
            tbaa: Vec::new(),
            metadata_references: Vec::new(),
            forward_uses: Vec::new(),
        })
    }

    pub fn give_back(mut self, text_length: usize) {
        if text_length > LONGEST_KEPT_TEXT {
            return;
        }
        // Every field is named, so that a new pool cannot carry one function's entries into the next.
        let Self {
            body,
            spellings: Spellings { params, blocks: labels, results },
            tbaa,
            metadata_references,
            forward_uses,
        } = &mut self;
        let Body {
            header: _,
            blocks,
            insts,
            consts,
            calls,
            geps,
            operands,
            targets,
            argument_attrs,
            result_attrs,
            personality: _,
        } = body;
        blocks.clear();
        insts.clear();
        consts.clear();
        calls.clear();
        geps.clear();
        operands.clear();
        targets.clear();
        argument_attrs.clear();
        result_attrs.clear();
        params.clear();
        labels.clear();
        results.clear();
        tbaa.clear();
        metadata_references.clear();
        forward_uses.clear();
        SPARE.set(Some(self));
    }
}

pub(super) fn placeholder_header() -> Arc<FunctionHeader> {
    Arc::new(FunctionHeader {
        ty: FunctionType { result: Type::Opaque, params: Box::default(), variadic: false },
        calling_convention: 0,
        attrs: FunctionAttrs::default(),
        result: ValueAttrs::NONE,
        params: Box::default(),
        callbacks: Box::default(),
        has_prologue: false,
    })
}
