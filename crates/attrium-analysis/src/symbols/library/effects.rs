//! The entries of the table's column of effects. Each is that of the worst common implementation.

use crate::effect::Known;
use crate::effect::SiteKind::*;

pub const NOTHING: &Known = &Known::of(&[]);
pub const HEAP: &Known = &Known::of(&[Allocation]);
pub const FREE: &Known = &Known::of(&[Deallocation]);
/// It throws when there is no memory.
pub const NEW: &Known = &Known::of(&[Allocation, OutOfMemory]);
pub const PAGES: &Known = &Known::of(&[Allocation, SystemCall]);
/// Releasing a lock counts too, since waking a waiter is a system call.
pub const LOCK: &Known = &Known::of(&[Lock]);
pub const LOCK_HEAP: &Known = &Known::of(&[Allocation, Lock]);
pub const WAIT: &Known = &Known::of(&[Wait]);
pub const KERNEL: &Known = &Known::of(&[SystemCall]);
/// Any system call, `exit` among them.
pub const RAW_KERNEL: &Known = &KERNEL.leaving();
pub const IO: &Known = &Known::of(&[Io]);
/// A stream allocates its buffer on first use, and so do the tables of locales, time zones and users.
pub const STREAM: &Known = &Known::of(&[Allocation, Io]);
/// `_FORTIFY_SOURCE` aborts on an overflow.
pub const CHECKED: &Known = &Known::of(&[Bounds]);
pub const CHECKED_HEAP: &Known = &Known::of(&[Allocation, Bounds]);
pub const CHECKED_IO: &Known = &Known::of(&[Io, Bounds]);
pub const CHECKED_JUMP: &Known = &Known::of(&[SystemCall, Abort]).leaving();
pub const CHECKED_STREAM: &Known = &Known::of(&[Allocation, Io, Bounds]);
pub const PRINTS: &Known = &Known { prints: true, ..*HEAP };
pub const CHECKED_PRINTS: &Known = &Known { prints: true, ..*CHECKED_HEAP };
pub const POLLS: &Known = &Known { polls: true, ..*NOTHING };
/// Before it allocates, glibc asks the kernel how much memory there is.
pub const SORTS: &Known = &PAGES.calling(3);
pub const SEARCHES: &Known = &NOTHING.calling(4);
pub const ONCE: &Known = &LOCK.calling(1);
/// It runs constructors, destructors or signal handlers.
pub const RUNS_HANDLERS: &Known = &STREAM.hiding();
pub const JUMP: &Known = &NOTHING.leaving();
/// It ends the process, or restores the signal mask.
pub const LEAVES_BY_KERNEL: &Known = &KERNEL.leaving();
pub const ABORT: &Known = &Known::panic(&[Abort]);
pub const ASSERTION: &Known = &Known::panic(&[Assertion]);
pub const THROW: &Known = &Known::panic(&[Throw]);
pub const OUT_OF_MEMORY: &Known = &Known::panic(&[OutOfMemory]);
pub const CATCH: &Known = &Known { catches: true, ..*NOTHING };
/// It runs the exception's destructor, which must not leave by an exception of its own.
pub const END_CATCH: &Known = &Known { hides: true, ..*FREE };
