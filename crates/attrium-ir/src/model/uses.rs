//! Where each parameter and instruction result is used.

use crate::{Body, Index, InstId, Lists, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use<I = InstId> {
    pub user: I,
    /// The position among the user's operands.
    pub operand: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseLists<I = InstId> {
    param_count: usize,
    lists: Lists<Use<I>>,
}

impl UseLists {
    pub fn new(body: &Body) -> Self {
        Self::with_operands(body, &body.operands)
    }
}

impl<I: Index + Copy> UseLists<I> {
    /// `operands` stands in for the body's own pool.
    pub fn with_operands(body: &Body, operands: &[Value<I>]) -> Self {
        let (param_count, mut pairs) =
            (body.header.params.len(), Vec::with_capacity(operands.len()));
        for (user, inst) in body.insts.iter() {
            for (operand, &value) in (0..).zip(&operands[inst.operands.indices()]) {
                if let Some(index) = body.local_index(value.renumbered(|it| InstId::at(it.index())))
                {
                    pairs.push((index as u32, Use { user: I::at(user.index()), operand }));
                }
            }
        }
        Self { param_count, lists: Lists::grouped(body.local_count(), &pairs) }
    }

    /// In the order of the text. Constants have no list.
    pub fn of(&self, value: Value<I>) -> &[Use<I>] {
        match value {
            Value::Const(_) => &[],
            Value::Param(index) => self.lists.get(index as usize),
            Value::Inst(inst) => self.lists.get(self.param_count + inst.index()),
        }
    }
}
