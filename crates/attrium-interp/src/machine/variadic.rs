//! Variadic arguments, on a target whose `va_list` is one pointer into an area of eight-byte slots.

use attrium_ir::Type;

use super::objects::Storage;
use super::value::{Datum, Scalar};
use super::{Machine, Stop};

const SLOT: u128 = 8;
const POINTER: &Type = &Type::Ptr(0);

fn next_slot(area: Scalar) -> Scalar {
    Scalar { bits: area.bits + SLOT, ..area }
}

impl Machine<'_> {
    /// Lays out what the call that has just begun was passed through its `...`.
    pub(super) fn spill(&mut self, arguments: &[(&Type, Datum)]) -> Result<(), Stop> {
        let area = self.allocate(SLOT * arguments.len() as u128, Storage::Stack)?;
        let mut slot = area;
        for (ty, argument) in arguments {
            argument.as_scalar().ok_or(Stop::Unsupported)?;
            self.store(slot, ty, argument)?;
            slot = next_slot(slot);
        }
        self.stack.last_mut().expect("a call has begun").area = Some(area);
        Ok(())
    }

    /// `llvm.va_start`, which is itself the innermost call.
    pub(super) fn start_list(&mut self, list: Scalar) -> Result<(), Stop> {
        let area = self.stack.iter().rev().nth(1).and_then(|caller| caller.area);
        self.store(list, POINTER, &area.ok_or(Stop::Unsupported)?.into())
    }

    pub(super) fn take_argument(&mut self, list: Scalar, ty: &Type) -> Result<Datum, Stop> {
        let slot = self.load(list, POINTER, true)?.as_scalar().ok_or(Stop::Unsupported)?;
        let argument = self.load(slot, ty, true)?;
        self.store(list, POINTER, &next_slot(slot).into())?;
        Ok(argument)
    }
}
