//! The ids of a prepared body, and tables keyed by them.
//!
//! Forwarding inserts phis, so an instruction has another id than in the body as written. The two are of different
//! types, and only [`Prepared`](crate::Prepared) converts between them.

use attrium_ir::DenseMap;
use la_arena::Idx;

#[derive(Debug, PartialEq, Eq)]
pub enum PreparedInst {}

pub type Address = attrium_ir::Address<InstId>;
pub type Body = attrium_ir::RetypedBody<PreparedInst>;
pub type InstId = Idx<PreparedInst>;
pub type Order<'a> = attrium_ir::order::Order<'a, PreparedInst>;
pub type Value = attrium_ir::Value<InstId>;
pub type Use = attrium_ir::Use<InstId>;
pub type UseLists = attrium_ir::UseLists<InstId>;

/// A table for parameters and instructions. An entry is the default until it is set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueMap<V> {
    params: Box<[V]>,
    insts: DenseMap<InstId, V>,
}

impl<V: Copy + Default> ValueMap<V> {
    pub fn new(body: &Body) -> Self {
        let params = vec![V::default(); body.header.params.len()].into();
        Self { params, insts: DenseMap::filled(body.insts.len(), V::default()) }
    }

    #[inline]
    pub fn get(&self, value: Value) -> V {
        match value {
            Value::Const(_) => V::default(),
            Value::Param(index) => self.params[index as usize],
            Value::Inst(inst) => self.insts[inst],
        }
    }

    /// Constants have no entry.
    #[inline]
    pub fn set(&mut self, value: Value, entry: V) {
        match value {
            Value::Const(_) => {}
            Value::Param(index) => self.params[index as usize] = entry,
            Value::Inst(inst) => self.insts[inst] = entry,
        }
    }
}
