//! The `, !name !N` that follow an instruction. Only those that have meaning are looked up.

use std::sync::Arc;

use attrium_domain::{Alignment, FloatClasses, Int, WrappedRange};
use attrium_syntax::TokenKind;
use text_size::TextRange;

use super::Builder;
use crate::parse::attributes::saturate;
use crate::parse::cursor::Parsed;
use crate::{
    CallId, Const, Index, InstFlags, ListRange, MetadataNode, MetadataOperand, Op, ScopeList, Type,
    ValueAttrs, ValueFlags,
};

/// Any number of instructions can share a node, so a longer one is not read.
const MAX_OPERANDS: usize = 256;

impl<'a> Builder<'a> {
    #[inline]
    fn attachment_name(&mut self) -> Parsed<Option<&'a str>> {
        if self.p.previous.kind != TokenKind::Comma && !self.p.eat(TokenKind::Comma) {
            return Ok(None);
        }
        Ok(Some(self.p.expect(TokenKind::MetadataName)?.text(self.p.text)))
    }

    pub fn skip_attachments(&mut self) -> Parsed {
        while self.attachment_name()?.is_some() {
            self.p.skip_metadata()?;
        }
        Ok(())
    }

    /// Reads the next instruction's attachments and files its result attributes. Gives the `N` of `!dbg !N`.
    #[inline]
    pub fn attachments(&mut self, op: Op, ty: &Type) -> Parsed<Option<u32>> {
        let mut debug_location = None;
        let mut may_have_attrs = op.call().is_some();
        while let Some(name) = self.attachment_name()? {
            match name {
                "!dbg" if self.p.at(TokenKind::MetadataId) => {
                    debug_location = Some(self.p.metadata_reference()?)
                }
                "!tbaa" if self.p.at(TokenKind::MetadataId) => {
                    let number = self.p.metadata_reference()?;
                    self.note_tbaa(number);
                }
                "!alias.scope" | "!noalias" => self.scope_list(name == "!noalias")?,
                _ => {
                    self.attachment(name, op, ty)?;
                    may_have_attrs = true;
                }
            }
        }
        if may_have_attrs && self.result_attrs != ValueAttrs::NONE {
            self.body.result_attrs.push((self.next_inst(), std::mem::take(&mut self.result_attrs)));
        }
        Ok(debug_location)
    }

    /// The last of two attachments with one name counts.
    #[inline]
    pub fn note_tbaa(&mut self, number: u32) {
        let inst = self.next_inst();
        self.tbaa.pop_if(|(last, _)| *last == inst);
        self.tbaa.push((inst, number));
    }

    fn scope_list(&mut self, is_noalias: bool) -> Parsed {
        let inst = self.next_inst();
        let start = self.scopes.partition_point(|it| it.inst < inst);
        self.scopes.extract_if(start.., |it| it.is_noalias == is_noalias).for_each(drop);
        if !self.p.at(TokenKind::MetadataId) {
            return self.p.skip_metadata();
        }
        let node = self.p.metadata_reference()?;
        self.scopes.push(ScopeList { inst, is_noalias, node });
        Ok(())
    }

    fn attachment(&mut self, name: &str, op: Op, ty: &Type) -> Parsed {
        let is_load = matches!(op, Op::Load { .. });
        match (name, op.call()) {
            ("!range", call) if is_load || call.is_some() => {
                let (node, attrs) = (self.short_node()?, &mut self.result_attrs);
                let hull = node.as_ref().and_then(|node| range(node, ty));
                // Where one range cannot say it all, some values inside the one that is kept are poison too.
                if hull.is_none()
                    || attrs.range.is_some()
                    || node.is_some_and(|node| node.operands.len() > 2)
                {
                    attrs.add_unseen_limit();
                }
                attrs.range = attrs.range.take().or(hull.map(Arc::new));
                return Ok(());
            }
            ("!dereferenceable" | "!dereferenceable_or_null", _) if is_load && ty.is_pointer() => {
                let bytes = self.attached_number()?.map_or(0, saturate);
                *(if name == "!dereferenceable" {
                    &mut self.result_attrs.dereferenceable
                } else {
                    &mut self.result_attrs.dereferenceable_or_null
                }) = bytes;
                return Ok(());
            }
            ("!llvm.loop", None) => {
                let id = self.p.spelling();
                if self.short_node()?.is_some_and(|node| self.must_progress(&node)) {
                    self.loop_marks.push((id, self.next_inst()));
                    self.flags |= InstFlags::LOOP_MUSTPROGRESS;
                }
                return Ok(());
            }
            ("!callees", Some(call)) => return self.callees(call),
            ("!nonnull", _) if is_load && ty.is_pointer() => {
                self.result_attrs.flags |= ValueFlags::NONNULL
            }
            ("!noundef", _) if is_load => self.result_attrs.flags |= ValueFlags::NOUNDEF,
            ("!align", _) if is_load => {
                match self.attached_number()?.filter(|bytes| bytes.is_power_of_two()) {
                    Some(bytes) => self.result_attrs.set_align(Alignment::of_bytes(bytes)),
                    None => self.result_attrs.add_unseen_limit(),
                }
                return Ok(());
            }
            ("!nofpclass", _) if is_load => {
                let mask = self.attached_number()?.and_then(|mask| mask.try_into().ok());
                match mask.and_then(FloatClasses::from_bits) {
                    Some(classes) => self.result_attrs.set_nofpclass(classes),
                    None => self.result_attrs.add_unseen_limit(),
                }
                return Ok(());
            }
            ("!invariant.load", _) if is_load => self.flags |= InstFlags::INVARIANT_LOAD,
            ("!invariant.group", None) => self.flags |= InstFlags::INVARIANT_GROUP,
            ("!fpmath", _) => self.flags |= InstFlags::FAST_MATH,
            _ => {}
        }
        self.p.skip_metadata()
    }

    /// The `N` of `!{i64 N}`.
    fn attached_number(&mut self) -> Parsed<Option<u64>> {
        Ok(self.p.attached_node()?.and_then(|node| integer(node.operands.first()?)?.to_u64()))
    }

    fn short_node(&mut self) -> Parsed<Option<Arc<MetadataNode>>> {
        Ok(self.p.attached_node()?.filter(|node| node.operands.len() <= MAX_OPERANDS))
    }

    /// The loop's own id and its source locations come first, so the search runs backwards and stops at a location.
    fn must_progress(&self, node: &MetadataNode) -> bool {
        let properties = node
            .operands
            .iter()
            .skip(1)
            .rev()
            .filter_map(|(_, operand)| self.p.resolve_node(operand));
        properties.take_while(|property| property.kind.is_empty()).any(|property| {
            matches!(&property.operands[..], [(_, MetadataOperand::String(name))] if &**name == "llvm.loop.mustprogress")
        })
    }

    /// LLVM's passes can leave an inner loop's id on the latch of the loop around it, which made no such promise.
    /// So an id counts only if all of its branches can lead to one block.
    pub(super) fn drop_shared_loop_marks(&mut self) {
        self.loop_marks.retain(|(_, branch)| branch.index() < self.body.insts.len());
        self.loop_marks.sort_unstable();
        for marks in self.loop_marks.chunk_by(|a, b| a.0 == b.0).filter(|marks| marks.len() > 1) {
            let mut common = self.body.targets(marks[0].1).iter().take(2);
            if !common.any(|to| marks.iter().all(|mark| self.body.targets(mark.1).contains(to))) {
                for &(_, branch) in marks {
                    self.body.insts[branch].flags -= InstFlags::LOOP_MUSTPROGRESS;
                }
            }
        }
    }

    fn callees(&mut self, call: CallId) -> Parsed {
        let Some(node) = self.short_node()? else { return Ok(()) };
        let symbol = |(_, operand): &(_, _)| {
            if let MetadataOperand::Symbol(symbol) = operand { Some(*symbol) } else { None }
        };
        // A list with anything else in it does not name every callee.
        let symbols: Vec<_> =
            node.operands.iter().map(symbol).collect::<Option<_>>().unwrap_or_default();
        let start = self.body.operands.len() as u32;
        for symbol in symbols {
            self.push_const(
                &Type::Ptr(0),
                Const::Address { symbol, offset: 0, inbounds: true },
                TextRange::default(),
            );
        }
        self.body.calls[call].callees = ListRange { start, end: self.body.operands.len() as u32 };
        Ok(())
    }
}

fn integer((_, operand): &(Box<str>, MetadataOperand)) -> Option<&Int> {
    if let MetadataOperand::Int(int) = operand { Some(int) } else { None }
}

/// One range that holds all of the node's half-open pairs.
fn range(node: &MetadataNode, ty: &Type) -> Option<WrappedRange> {
    let bits = ty.int_bits().filter(|_| !node.operands.is_empty())?;
    node.operands.chunks(2).try_fold(WrappedRange::empty(bits), |all, pair| {
        let bound =
            |index: usize| integer(pair.get(index)?).filter(|int| int.bits() == bits).cloned();
        Some(all.union(&WrappedRange::half_open(bound(0)?, bound(1)?)))
    })
}
