//! Walks memory SSA back from a read to the last write or merge that may matter to it.

use attrium_domain::{Access, Location as Memory, MemoryEffects};
use attrium_ir::{Atomicity, Const, Index, InstId, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Location;
use super::aliasing::{hidden_access, may_wrap_pointers, shared_access};
use crate::equivalences::calls::Role;
use crate::equivalences::conditions::Stretch;
use crate::equivalences::order::{ENTRY, Point, Position};
use crate::equivalences::solver::Solver;
use crate::equivalences::terms::Number;

/// A walk of this many steps is worth remembering.
pub(super) const LONG_WALK: usize = 16;

/// All that an instruction reads.
pub(super) struct Footprint<'a> {
    pub locations: &'a [Location],
    /// It also reads memory that no pointer reaches.
    pub reads_hidden: bool,
    /// Where the last leaf of its operands is defined. Above that they would name other bytes, as
    /// in an earlier iteration, and no read with the same operands can be there.
    pub birth: Position,
    /// What a dominating load of the same bytes has already walked.
    pub shortcut: Option<Stretch>,
}

impl Solver<'_> {
    /// The earliest write or merge that lies on every path to `memory`, and after which nothing
    /// changes the footprint. Everything before the footprint's birth counts as `ENTRY`. Also
    /// says how many steps it took.
    pub(super) fn last_change(
        &mut self,
        read: &Footprint<'_>,
        memory: Position,
    ) -> (Position, usize) {
        // The larger the body, the shorter each walk, so that their sum stays linear.
        let max_steps = (20_000_000 / self.order.len()).clamp(2 * LONG_WALK, 300);
        let clamp = |memory| if memory < read.birth { ENTRY } else { memory };
        // Sorted. Taking the highest first makes paths that split meet again.
        let mut frontier: SmallVec<[Position; 8]> = smallvec![clamp(memory)];
        let mut passed: SmallVec<[Position; 32]> = SmallVec::new();
        let (mut best, mut steps) = (clamp(memory), 0);
        while let Some(memory) = frontier.pop() {
            if frontier.is_empty() {
                if let Some(known) = read.shortcut.filter(|known| known.later == memory) {
                    return (known.earlier, steps + LONG_WALK);
                }
                best = memory;
            }
            if memory <= read.birth {
                break;
            }
            let earlier: SmallVec<[Position; 4]> = match self.order.point(memory) {
                Point::Inst(write) if self.may_change(write, read) => break,
                Point::Inst(write) => {
                    steps += 1;
                    smallvec![*self.memory_before.read(write.index(), &mut self.agenda)]
                }
                Point::Start(block) => {
                    steps += self.order.incoming(block).len();
                    if self.is_sealed(block) || steps > max_steps {
                        break;
                    }
                    self.live_edges(block).into_iter().map(|(_, memory)| memory).collect()
                }
            };
            if steps > max_steps {
                break;
            }
            passed.insert(passed.partition_point(|&other| other > memory), memory);
            for memory in earlier.into_iter().map(clamp) {
                if passed.binary_search_by(|other| memory.cmp(other)).is_err()
                    && let Err(place) = frontier.binary_search(&memory)
                {
                    frontier.insert(place, memory);
                }
            }
        }
        (best, steps)
    }

    /// What tells apart two calls with the operands `list`.
    pub fn memory_read_by_call(
        &mut self,
        call: InstId,
        list: Number,
        memory: Position,
    ) -> Position {
        let Some(effects) = self.inputs.calls.of(self.body, call).map(|call| call.memory) else {
            return memory;
        };
        if effects.any().is_empty() {
            return ENTRY;
        }
        let locations = self.reach_of_call(call, Access::READ);
        let birth = self.terms.latest(list);
        let reads_hidden = !hidden_access(effects).is_empty();
        let read = Footprint { locations: &locations, reads_hidden, birth, shortcut: None };
        let (memory, _) = self.last_change(&read, memory);
        if memory <= birth { ENTRY } else { memory }
    }

    pub(super) fn location(&mut self, inst: InstId, pointer: Value, size: Option<u32>) -> Location {
        let address = self.number_of(pointer).unwrap_or(Number::NONE);
        self.aliasing.through(inst, pointer, size).at_address(address)
    }

    /// The length of a `memset`, `memcpy` or `memmove`, if it is a constant.
    pub(super) fn length(&mut self, call: InstId) -> Option<u32> {
        let length = self.number_of(self.body.arguments(call)[2])?;
        self.terms.as_int(length)?.to_u64()?.try_into().ok()
    }

    /// Where a call may read, or write, memory that pointers can reach.
    fn reach_of_call(&mut self, call: InstId, access: Access) -> SmallVec<[Location; 4]> {
        let mut reach = SmallVec::new();
        let Some(facts) = self.inputs.calls.of(self.body, call) else { return reach };
        let mut reaches_shared = shared_access(facts.memory).contains(access);
        // A callee can also use an argument by way of a copy that it keeps in other memory.
        if reaches_shared || facts.memory.get(Memory::Argument).contains(access) {
            let is_sized = matches!(facts.role, Role::Fills | Role::Copies);
            let size = if is_sized { self.length(call) } else { None };
            let arguments = self.inputs.calls.arguments(self.body, call);
            for (&value, argument) in self.body.arguments(call).iter().zip(arguments) {
                if !argument.access.contains(access) {
                    continue;
                }
                let ty = self.body.type_of(value);
                reaches_shared |= may_wrap_pointers(ty);
                if ty.is_pointer() {
                    reach.push(self.location(call, value, size));
                }
            }
        }
        if reaches_shared {
            reach.insert(0, self.aliasing.shared(call));
        }
        reach
    }

    fn may_change(&mut self, write: InstId, read: &Footprint<'_>) -> bool {
        let operands = self.body.operands(write);
        let is_volatile = self.aliasing.is_volatile(write);
        let (written, atomicity) = match self.body.insts[write].op {
            Op::Store { size, atomicity } => (Some((operands[1], size)), atomicity),
            Op::AtomicRmw { size, atomicity } => (Some((operands[0], size)), atomicity),
            Op::CmpXchg { size, success, failure } => {
                (Some((operands[0], size)), success.max(failure))
            }
            // A device may have changed what a volatile load reads.
            Op::Load { size, atomicity } => (Some((operands[0], size)), atomicity),
            Op::Fence(atomicity) => (None, atomicity),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => {
                return self.call_may_change(write, read);
            }
            _ => return true,
        };
        // An ordering lets in the writes of other threads.
        let is_ordered = atomicity > Atomicity::Monotonic;
        if read.reads_hidden && (is_volatile || is_ordered)
            || is_ordered && self.touches(&self.aliasing.shared(write), read)
        {
            return true;
        }
        // Writing through `undef` is undefined.
        let written =
            written.filter(|&(pointer, _)| self.body.as_const(pointer) != Some(&Const::Undef));
        written.is_some_and(|(pointer, size)| {
            let written = self.location(write, pointer, size);
            self.touches(&written, read)
        })
    }

    fn call_may_change(&mut self, call: InstId, read: &Footprint<'_>) -> bool {
        let Some(facts) = self.inputs.calls.of(self.body, call) else { return true };
        // On a second return, or a resumption, any later write of this function may have happened.
        if facts.role == Role::ReturnsTwice
            || self.inputs.prepared.is_coroutine && facts.memory == MemoryEffects::ALL
            || read.reads_hidden && hidden_access(facts.memory).contains(Access::WRITE)
        {
            return true;
        }
        if matches!(facts.role, Role::Fills | Role::Copies) && self.lies_before_target(call, read) {
            return false;
        }
        let is_shared = shared_access(facts.memory).contains(Access::WRITE);
        // An allocation gives its block its first contents.
        if is_shared && self.touches(&self.aliasing.shared(call), read)
            || matches!(facts.role, Role::Allocates { .. }) && {
                let block = self.location(call, Value::Inst(call), None);
                read.locations.iter().any(|location| location.origin == block.origin)
            }
        {
            return true;
        }
        self.reach_of_call(call, Access::WRITE).iter().any(|written| self.touches(written, read))
    }

    /// A `memset` or a `memcpy` of any length leaves alone what ends before its target.
    fn lies_before_target(&mut self, call: InstId, read: &Footprint<'_>) -> bool {
        let Some(target) = self.number_of(self.body.arguments(call)[0]) else { return false };
        read.locations.iter().all(|read| {
            let distance = self.aliasing.distance(read.address, target, &self.terms);
            distance.zip(read.size).is_some_and(|(distance, size)| distance >= size.into())
        })
    }

    fn touches(&mut self, written: &Location, read: &Footprint<'_>) -> bool {
        read.locations.iter().any(|read| self.aliasing.may_alias(read, written, &self.terms))
    }
}
