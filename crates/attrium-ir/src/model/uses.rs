//! Where each parameter and instruction result is used.

use crate::{Body, Index, InstId, Lists, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub user: InstId,
    /// The position among the user's operands.
    pub operand: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseLists {
    param_count: usize,
    lists: Lists<Use>,
}

impl UseLists {
    pub fn new(body: &Body) -> Self {
        let mut pairs = Vec::with_capacity(body.operands.len());
        for (user, _) in body.insts.iter() {
            for (operand, &value) in (0..).zip(body.operands(user)) {
                if let Some(index) = body.local_index(value) {
                    pairs.push((index as u32, Use { user, operand }));
                }
            }
        }
        let lists = Lists::grouped(body.local_count(), &pairs);
        Self { param_count: body.header.params.len(), lists }
    }

    /// In the order of the text. Constants have no list.
    pub fn of(&self, value: Value) -> &[Use] {
        match value {
            Value::Const(_) => &[],
            Value::Param(index) => self.lists.get(index as usize),
            Value::Inst(inst) => self.lists.get(self.param_count + inst.index()),
        }
    }
}
