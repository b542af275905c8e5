//! Whether an instruction may change what another one reads.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{Const, Op, Type};
use smallvec::SmallVec;

use super::addresses::Addresses;
use super::aliasing::{Aliasing, Bytes};
use crate::behavior::orders_memory;
use crate::calls::Role;
use crate::ids::{InstId, Value};
use crate::pointers::Object;
use crate::symbols::intrinsics::Intrinsic;

/// What a call may do to memory that a load could see without the call's arguments.
pub fn shared_access(effects: MemoryEffects) -> Access {
    effects.get(Location::Other) | effects.get(Location::Errno)
}

/// What a call may do to memory that only other calls can see.
pub fn hidden_access(effects: MemoryEffects) -> Access {
    effects.get(Location::Inaccessible)
        | effects.get(Location::Target0)
        | effects.get(Location::Target1)
}

/// A client of aliasing, which may know more of addresses and lengths than the text shows.
pub trait Clobbers<'a> {
    type Names: Addresses;

    fn aliasing(&self) -> &'a Aliasing<'a>;
    fn names(&self) -> &Self::Names;
    fn address(&mut self, pointer: Value) -> AddressIn<Self::Names>;
    /// The length of a `memset`, `memcpy` or `memmove`, if it is a constant.
    fn length(&mut self, call: InstId) -> Option<u32>;

    fn bytes(&mut self, inst: InstId, pointer: Value, size: Option<u32>) -> BytesIn<Self::Names> {
        self.aliasing().through(inst, pointer, self.address(pointer), size)
    }

    /// Where a call may read, or write, memory that pointers can reach.
    fn reach_of_call(
        &mut self,
        call: InstId,
        access: Access,
    ) -> SmallVec<[BytesIn<Self::Names>; 4]> {
        let (aliasing, mut reach) = (self.aliasing(), SmallVec::new());
        let Some(memory) = aliasing.call_memory(call) else { return reach };
        let (body, mut reaches_shared) = (aliasing.body, shared_access(memory).contains(access));
        // A callee can also use an argument by way of a copy that it keeps in other memory.
        if reaches_shared || memory.get(Location::Argument).contains(access) {
            let is_sized = matches!(aliasing.role(call), Role::Fills | Role::Copies);
            let size = if is_sized { self.length(call) } else { None };
            let passed = body
                .arguments(call)
                .iter()
                .zip(aliasing.inputs.calls.calls.arguments_of(body, call));
            for (&value, _) in passed.filter(|(_, it)| it.usage.own.access().contains(access)) {
                match body.type_of(value) {
                    Type::Ptr(_) => reach.push(self.bytes(call, value, size)),
                    ty => reaches_shared |= ty.may_hold_pointer(),
                }
            }
        }
        if reaches_shared {
            reach.insert(0, aliasing.shared(call, Self::Names::UNKNOWN));
        }
        reach
    }

    /// `write` is an instruction that [`Aliasing::writes`].
    fn may_change(&mut self, write: InstId, read: &Footprint<'_, Self::Names>) -> bool {
        let aliasing = self.aliasing();
        let (data, operands) = (&aliasing.body.insts[write], aliasing.body.operands(write));
        let written = match data.op {
            // A device may have changed what a volatile load reads.
            op if let Some((address, size)) = op.access() => Some((operands[address], size)),
            Op::Fence(_) => None,
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => {
                return self.call_may_change(write, read);
            }
            _ => return true,
        };
        if read.reads_hidden && (aliasing.is_volatile(write) || orders_memory(data))
            || orders_memory(data)
                && self.touches(&aliasing.shared(write, Self::Names::UNKNOWN), read)
        {
            return true;
        }
        // Writing through `undef` is undefined.
        let written =
            written.filter(|&(pointer, _)| aliasing.body.as_const(pointer) != Some(&Const::Undef));
        written.is_some_and(|(pointer, size)| {
            let written = self.bytes(write, pointer, size);
            self.touches(&written, read)
        })
    }

    fn call_may_change(&mut self, call: InstId, read: &Footprint<'_, Self::Names>) -> bool {
        let aliasing = self.aliasing();
        let (Some(memory), role) = (aliasing.call_memory(call), aliasing.role(call)) else {
            return true;
        };
        // On a second return, or a resumption, any later write of this function may have happened.
        if role == Role::ReturnsTwice
            || aliasing.inputs.prepared.is_coroutine && memory == MemoryEffects::ALL
            || read.reads_hidden && hidden_access(memory).contains(Access::WRITE)
        {
            return true;
        }
        let prepared = aliasing.inputs.prepared;
        let is_late_slot = |bytes: &Bytes<_>| matches!(bytes.object, Object::Local(it) if prepared.as_slot(it) >= Some(prepared.end_of_fixed_slots));
        if prepared.does_at_least(call, Intrinsic::StackRestore)
            && read.bytes.iter().any(is_late_slot)
        {
            return true;
        }
        // A `memset` or a `memcpy` of any length leaves alone what ends before its target.
        if matches!(role, Role::Fills | Role::Copies) {
            let target = self.address(aliasing.body.arguments(call)[0]);
            let ends_before = |read: &Bytes<_>| {
                let distance = aliasing.distance(read.address, target, self.names());
                distance.zip(read.size).is_some_and(|(distance, size)| distance >= size.into())
            };
            if read.bytes.iter().all(ends_before) {
                return false;
            }
        }
        // An allocation gives its block its first contents.
        let block = Object::Local(Value::Inst(call));
        shared_access(memory).contains(Access::WRITE)
            && self.touches(&aliasing.shared(call, Self::Names::UNKNOWN), read)
            || read.bytes.iter().any(|bytes| bytes.object == block)
            || self
                .reach_of_call(call, Access::WRITE)
                .iter()
                .any(|written| self.touches(written, read))
    }

    fn touches(&self, written: &BytesIn<Self::Names>, read: &Footprint<'_, Self::Names>) -> bool {
        read.bytes
            .iter()
            .any(|read| self.aliasing().alias(read, written, self.names()).is_possible())
    }
}

pub type AddressIn<N> = <N as Addresses>::Address;
pub type BytesIn<N> = Bytes<AddressIn<N>>;

/// All that an instruction reads.
pub struct Footprint<'a, N: Addresses> {
    pub bytes: &'a [BytesIn<N>],
    /// It also reads memory that no pointer reaches.
    pub reads_hidden: bool,
}
