//! Gives equal constants equal ids.

use la_arena::Arena;
use rustc_hash::FxHashMap;

use crate::{Const, ConstId, SymbolId, Type};

/// The constants that make up nearly all of a body, in a form that is cheap to hash.
#[derive(PartialEq, Eq, Hash)]
enum Simple {
    Int(u32, u64),
    Null(u32),
    Address(u32, SymbolId),
}

#[derive(Default)]
pub(super) struct ConstPool {
    pub arena: Arena<(Type, Const)>,
    simple: FxHashMap<Simple, ConstId>,
    others: FxHashMap<(Type, Const), ConstId>,
}

impl ConstPool {
    pub fn reserve(&mut self, count: usize) {
        self.simple.reserve(count);
    }

    pub fn intern(&mut self, ty: &Type, constant: Const) -> ConstId {
        let simple = match (ty, &constant) {
            (Type::Int(bits), Const::Int(int)) => {
                int.to_u64().map(|value| Simple::Int(*bits, value))
            }
            (Type::Ptr(space), Const::Null) => Some(Simple::Null(*space)),
            (Type::Ptr(space), Const::Address { symbol, offset: 0, .. }) => {
                Some(Simple::Address(*space, *symbol))
            }
            // Two of these need not be equal.
            (
                _,
                Const::Undef | Const::Opaque | Const::Confined { .. } | Const::InlineAsm { .. },
            ) => {
                return self.arena.alloc((ty.clone(), constant));
            }
            _ => None,
        };
        match simple {
            Some(key) => {
                *self.simple.entry(key).or_insert_with(|| self.arena.alloc((ty.clone(), constant)))
            }
            None => *self
                .others
                .entry((ty.clone(), constant))
                .or_insert_with_key(|key| self.arena.alloc(key.clone())),
        }
    }
}
