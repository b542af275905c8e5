//! Reads a `!tbaa` attachment into its structure.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{AccessTag, MetadataNode, MetadataOperand, Resolver, TbaaType};

/// These bound the cost of comparing two tags, and stop at a cycle. A tag past them says nothing.
const MAX_DEPTH: u32 = 64;
const MAX_PARTS: u32 = 1 << 16;
/// The same for the cost of reading one type, in which each of its member types counts once.
const MAX_FIELDS: usize = 4096;

/// The tag `node`, if it is in the struct-path form that front ends emit. Many tags share a type, so `type_of` is
/// the caller's chance to remember [`tbaa_type`].
pub fn access_tag(
    node: &MetadataNode,
    type_of: impl Fn(u32) -> Option<Arc<TbaaType>>,
) -> Option<AccessTag> {
    use MetadataOperand::Reference;
    let [(_, Reference(base)), (_, Reference(access)), (_, offset), rest @ ..] = &*node.operands
    else {
        return None;
    };
    Some(AccessTag {
        base: type_of(*base)?,
        access: type_of(*access)?,
        offset: as_offset(offset)?,
        is_constant: matches!(rest, [(_, flag)] if as_offset(flag) == Some(1)),
    })
}

/// The type `!number`.
pub fn tbaa_type(number: u32, resolver: &dyn Resolver) -> Option<Arc<TbaaType>> {
    let mut reader = Reader { resolver, types: FxHashMap::default(), fields_left: MAX_FIELDS };
    Some(reader.read(&MetadataOperand::Reference(number), 0)?.0)
}

fn as_offset(operand: &MetadataOperand) -> Option<u64> {
    if let MetadataOperand::Int(int) = operand { int.to_u64() } else { None }
}

struct Reader<'a> {
    resolver: &'a dyn Resolver,
    /// Each type with its number of parts when written out.
    types: FxHashMap<u32, (Arc<TbaaType>, u32)>,
    fields_left: usize,
}

impl Reader<'_> {
    fn read(&mut self, operand: &MetadataOperand, depth: u32) -> Option<(Arc<TbaaType>, u32)> {
        match operand {
            _ if depth > MAX_DEPTH => None,
            MetadataOperand::Inline(node) => self.read_node(node, depth),
            MetadataOperand::Reference(number) => {
                if !self.types.contains_key(number) {
                    let read = self.read_node(&*self.resolver.metadata(*number)?, depth)?;
                    self.types.insert(*number, read);
                }
                self.types.get(number).cloned()
            }
            _ => None,
        }
    }

    fn read_node(&mut self, node: &MetadataNode, depth: u32) -> Option<(Arc<TbaaType>, u32)> {
        let [(_, MetadataOperand::String(name)), members @ ..] = &*node.operands else {
            return None;
        };
        // Types are compared by structure, which says nothing of two distinct nodes.
        if node.is_distinct {
            return None;
        }
        self.fields_left = self.fields_left.checked_sub(members.len() / 2)?;
        let (mut fields, mut parts) = (Vec::new(), 1);
        for member in members.chunks(2) {
            let (ty, member_parts) = self.read(&member[0].1, depth + 1)?;
            // A scalar may leave out its parent's offset.
            fields.push((member.get(1).map_or(Some(0), |(_, offset)| as_offset(offset))?, ty));
            parts += member_parts;
            if parts > MAX_PARTS {
                return None;
            }
        }
        Some((Arc::new(TbaaType { name: name.clone(), fields: fields.into() }), parts))
    }
}
