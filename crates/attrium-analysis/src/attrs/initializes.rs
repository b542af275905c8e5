//! `initializes`: the bytes behind a parameter that every path writes before it reads them or returns.
//!
//! Only accesses through the parameter count. A path that throws or never ends need not write.

use std::ops::Range;

use attrium_domain::{ByteRanges, Usage};
use attrium_ir::{Atomicity, BlockId, Gep, InstFlags, Op, ValueFlags};
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::stages::Stages;
use crate::ids::{Address, InstId, Use, Value};
use crate::initialized::{Initialized, is_read_on_entry};
use crate::liveness::LiveBody;
use crate::symbols::intrinsics::Intrinsic;

/// Each takes a walk over the body.
const MAX_PARAMS: usize = 16;

/// The accesses cut the memory into pieces, of which each has a bit. Those that have none are not claimed.
type Pieces = u128;

const EVERYTHING: Range<i64> = i64::MIN..i64::MAX;

/// What may touch the memory: now, or later through a copy.
const TOUCHES: Usage = Usage::ACCESSES.union(Usage::READABLE_COPY);

/// Something that one instruction does. Of one instruction's, the needs come first.
#[derive(Clone, Debug)]
pub struct Event {
    pub inst: InstId,
    /// Why the bytes must have been written by now, or `None` for a plain write.
    pub need: Option<&'static str>,
    pub bytes: Range<i64>,
}

/// Where and why nothing is initialized.
pub type Obstacle = (Option<InstId>, &'static str);

pub fn initialized(stages: Stages<'_>) -> Initialized {
    let params = 0..stages.live.body.header.params.len() as u32;
    let written = params.filter(|&it| stages.uses.of(Value::Param(it)).own.contains(Usage::WRITE));
    written
        .take(MAX_PARAMS)
        .filter_map(|it| Some((it, initialized_bytes(stages, it).ok()?)))
        .collect()
}

pub fn initialized_bytes(stages: Stages<'_>, param: u32) -> Result<ByteRanges, Obstacle> {
    let LiveBody { prepared, body, .. } = stages.live;
    let flags = body.header.params[param as usize].flags;
    if prepared.has_hidden_edges || prepared.has_hidden_returns || prepared.is_coroutine {
        return Err((None, "control can leave or re-enter the body where its text does not show"));
    }
    let is_special =
        flags.intersects(ValueFlags::IN_PLACE | ValueFlags::SWIFTERROR | ValueFlags::UNKNOWN);
    if is_special || is_read_on_entry(flags) || !body.header.ty.params[param as usize].is_pointer()
    {
        return Err((None, "an attribute of the parameter, such as `writable`, counts as a read"));
    }
    let events = events(stages, param);
    if events.iter().all(|event| event.need.is_some()) {
        return Err((None, "nothing writes a known number of bytes at a known offset from it"));
    }
    let mut cuts: Vec<i64> = (events.iter().flat_map(|it| [it.bytes.start, it.bytes.end]))
        .filter(|&cut| cut != EVERYTHING.start && cut != EVERYTHING.end)
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts.truncate(Pieces::BITS as usize);
    let pieces = Flow { live: stages.live, events: &events, cuts: &cuts }.run()?;
    let runs = cuts.windows(2).enumerate().filter(|(piece, _)| pieces >> piece & 1 == 1);
    Ok(runs.map(|(_, ends)| ends[0]..ends[1]).collect())
}

/// All that is done through a parameter, in the order of the text.
pub fn events(stages: Stages<'_>, param: u32) -> Vec<Event> {
    let (live, body) = (stages.live, stages.live.body);
    let (mut found, mut merges) = (Vec::new(), FxHashSet::default());
    let mut pending: SmallVec<[_; 8]> = [(Value::Param(param), Some(0_i64))].into_iter().collect();
    while let Some((pointer, offset)) = pending.pop() {
        for used @ Use { user, operand } in live.uses(pointer) {
            match Address::step(body, user).filter(|_| operand == 0) {
                Some(step) => {
                    let moved = offset.zip(step.offset).and_then(|(a, b)| a.checked_add(b));
                    let moved = moved.filter(|it| is_exact(live, user, *it));
                    pending.push((Value::Inst(user), moved));
                }
                None if matches!(body.insts[user].op, Op::Phi | Op::Select) => {
                    pending.extend(merges.insert(user).then_some((Value::Inst(user), None)));
                }
                None => events_of(stages, used, offset, &mut |need, bytes| {
                    found.push(Event { inst: user, need, bytes })
                }),
            }
        }
    }
    found.sort_by_key(|event| (event.inst, event.need.is_none()));
    found
}

/// Whether the sum of the offsets up to `step` is too small to have wrapped.
fn is_exact(live: LiveBody<'_>, step: InstId, offset: i64) -> bool {
    match live.body.insts[step].op {
        Op::Gep(gep) if let Gep::Bytes { index_bits: bits @ ..32, .. } = live.body.geps[gep] => {
            offset.unsigned_abs() >> bits.saturating_sub(1) == 0
        }
        _ => offset.unsigned_abs() >> 31 == 0,
    }
}

/// Reports what one use does, of a pointer that lies `offset` bytes from the parameter.
fn events_of(
    stages: Stages<'_>,
    used @ Use { user, operand }: Use,
    offset: Option<i64>,
    report: &mut dyn FnMut(Option<&'static str>, Range<i64>),
) {
    let live @ LiveBody { prepared, body, .. } = stages.live;
    let data = &body.insts[user];
    let span = |size: Option<i64>| Some(offset?..offset?.checked_add(size.filter(|&it| it >= 0)?)?);
    let (usage, is_volatile) =
        (stages.uses.by(live, used).0.own, data.flags.contains(InstFlags::VOLATILE));
    let transfer = prepared.intrinsic(user).filter(|it| {
        matches!(it, Intrinsic::MemSet | Intrinsic::MemCopy)
            && !prepared.is_volatile_intrinsic(user)
            && data.op.call().is_some_and(|call| body.calls[call].bundles.is_empty())
            && matches!(data.op, Op::Call(_))
    });
    let read = "this may read the memory before it is written";
    match data.op {
        _ if !usage.intersects(TOUCHES) => {}
        Op::Store { size, atomicity: Atomicity::NotAtomic } if operand == 1 && !is_volatile => {
            span(size.map(i64::from)).into_iter().for_each(|bytes| report(None, bytes))
        }
        Op::Load { size, .. } if !is_volatile => {
            report(Some(read), span(size.map(i64::from)).unwrap_or(EVERYTHING))
        }
        _ if transfer.is_some() => match span(body.literal_length(user)) {
            bytes if operand == 1 => report(Some(read), bytes.unwrap_or(EVERYTHING)),
            bytes => bytes.into_iter().for_each(|bytes| report(None, bytes)),
        },
        _ if let Some(call) = live.call(user) => {
            // If it throws, it may have kept the pointer and written nothing.
            // A copy that is followed through the caller's slots shows only in the callee's own facts.
            let passed =
                live.arguments(user).get(operand as usize).map(|it| it.usage.settled().own);
            let may_leave_a_copy = !matches!(data.op, Op::Call(_))
                && (usage | passed.unwrap_or_default()).intersects(Usage::READABLE_COPY);
            let written = offset.filter(|_| !may_leave_a_copy).into_iter().flat_map(|offset| {
                call.initialized
                    .of(operand)
                    .iter()
                    .map(move |it| it.start + offset..it.end + offset)
            });
            let need =
                Some("the callee may read the memory or keep the pointer before it is written");
            let mut start = EVERYTHING.start;
            for bytes in written {
                report(need, std::mem::replace(&mut start, bytes.end)..bytes.start);
                report(None, bytes);
            }
            report(need, start..EVERYTHING.end);
        }
        op if op.access().is_some_and(|(address, _)| address == operand as usize) => report(
            Some("an atomic or volatile access comes before the first plain write"),
            EVERYTHING,
        ),
        _ => report(Some("the pointer goes out of sight before the memory is written"), EVERYTHING),
    }
}

struct Flow<'a> {
    live: LiveBody<'a>,
    events: &'a [Event],
    /// Piece `n` lies between cuts `n` and `n + 1`.
    cuts: &'a [i64],
}

impl Flow<'_> {
    fn pieces(&self, bytes: &Range<i64>) -> Pieces {
        let below = |offset| {
            let count = self.cuts.partition_point(|&cut| cut < offset);
            (1 << count.min(self.cuts.len().saturating_sub(1))) - 1
        };
        let (end, start): (Pieces, Pieces) = (below(bytes.end), below(bytes.start));
        end & !start
    }

    /// Goes forwards once, with the pieces that are certain to have been written. No path unwrites one, so an edge
    /// that goes backwards only has to bring what its target was taken to have.
    fn run(&self) -> Result<Pieces, Obstacle> {
        let live @ LiveBody { prepared, body, .. } = self.live;
        let writes = self.events.iter().filter(|event| event.need.is_none());
        let mut left = writes.fold(0, |all, event| all | self.pieces(&event.bytes));
        let mut require = |missing: Pieces, inst, why| {
            left &= !missing;
            if left == 0 { Err((Some(inst), why)) } else { Ok(()) }
        };
        let (mut on_entry, mut returns) = (ArenaMap::<BlockId, Pieces>::new(), false);
        on_entry.insert(body.entry(), 0);
        for &block in prepared.cfg.reverse_post_order() {
            let Some(mut written) = on_entry.get(block).copied() else { continue };
            let (first, last) = (body.block_insts(block).start(), body.terminator(block));
            let own = &self.events[self.events.partition_point(|event| event.inst < first)..];
            // What an `invoke` writes counts only where it returns to.
            let mut on_return = 0;
            for event in own.iter().take_while(|event| event.inst <= last) {
                match (event.need, self.pieces(&event.bytes)) {
                    (Some(why), pieces) => require(pieces & !written, event.inst, why)?,
                    (None, pieces) if event.inst == last => on_return |= pieces,
                    (None, pieces) => written |= pieces,
                }
            }
            if body.insts[last].op == Op::Ret && live.is_live(last) {
                returns = true;
                require(!written, last, "it can return without having written the memory")?;
            }
            for next in live.successors(block) {
                let is_return = matches!((body.insts[last].op, body.targets(last)), (Op::Invoke(_), &[to, _]) if to == next);
                let written = if is_return { written | on_return } else { written };
                if prepared.cfg.is_retreating(block, next) {
                    let assumed = on_entry.get(next).copied().unwrap_or(Pieces::MAX);
                    require(
                        assumed & !written,
                        last,
                        "a loop can be entered here before the write",
                    )?;
                } else {
                    *on_entry.entry(next).or_insert(written) &= written;
                }
            }
        }
        if returns { Ok(left) } else { Err((None, "the function never returns")) }
    }
}
