//! Intrinsics, and the few C library functions whose behaviour the machine knows.

use attrium_ir::domain::{Access, Location};
use attrium_ir::{FunctionFlags, Type};

use super::call::{Site, Written};
use super::instruction::computed;
use super::integer::{self, mask};
use super::memory::width;
use super::objects::{Byte, Storage};
use super::value::{Datum, Scalar, State};
use super::{Machine, Stop};

/// The C functions that are run rather than mimicked, each with its result and parameters.
const SIGNATURES: [(&str, &str); 15] = [
    ("malloc", "pl"),
    ("calloc", "pll"),
    ("realloc", "ppl"),
    ("free", "vp"),
    ("memcpy", "pppl"),
    ("memmove", "pppl"),
    ("memset", "ppil"),
    ("memcmp", "ippl"),
    ("puts", "ip"),
    ("getpwnam", "pp"),
    ("getpid", "i"),
    ("__cxa_rethrow", "v"),
    ("abort", "v"),
    ("exit", "vi"),
    ("print", "vl"),
];

/// The C functions of the fixtures that the machine lacks. Their names promise more than a declaration does.
const LACKING: &str = "__cxa_begin_catch __dynamic_cast _exit access closedir fcntl flockfile fopen lseek printf \
    pthread_mutex_init pthread_mutex_lock pthread_mutex_trylock \
    qsort read rint snprintf sscanf strchr strerror strftime strlen vprintf vsnprintf";

fn letter(ty: &Type) -> char {
    match ty {
        Type::Void => 'v',
        Type::Ptr(0) => 'p',
        Type::Int(32) => 'i',
        Type::Int(64) => 'l',
        _ => '?',
    }
}

impl<'a> Machine<'a> {
    /// `None` if `name` is unknown code.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        site: &Site<'a>,
        written: Written<'a>,
    ) -> Result<Option<Datum>, Stop> {
        let arguments = || -> Result<Vec<_>, _> {
            site.arguments
                .iter()
                .map(|(_, datum)| datum.as_scalar().ok_or(Stop::Unsupported))
                .collect()
        };
        if let Some(name) = name.strip_prefix("llvm.") {
            if let Some(result) = self.float_intrinsic(name, &arguments()?) {
                return Ok(Some(result.into()));
            }
            self.observe_effects_of(without_types(name), site);
            return self.call_intrinsic(without_types(name), site, arguments()?).map(Some);
        }
        if LACKING.split(' ').any(|it| it == name) || name.contains("___rust_") {
            return Err(Stop::Unsupported);
        }
        let signature =
            [site.result].into_iter().chain(site.arguments.iter().map(|(ty, _)| *ty)).map(letter);
        let is_known = SIGNATURES
            .iter()
            .any(|(known, letters)| *known == name && letters.chars().eq(signature.clone()));
        if !is_known
            || written.both().iter().any(|it| it.function.flags.contains(FunctionFlags::NOBUILTIN))
        {
            return Ok(None);
        }
        self.observe_effects_of(name, site);
        Ok(Some(self.call_c(name, &arguments()?)?.into()))
    }

    fn call_c(&mut self, name: &str, arguments: &[Scalar]) -> Result<Scalar, Stop> {
        if let ("print", [value]) = (name, arguments) {
            self.observe_hidden(Location::Inaccessible, Access::WRITE);
            self.printed.push(value.is_defined().then_some(value.bits as u64));
            return Ok(*value);
        }
        if !arguments.iter().all(|argument| argument.is_defined()) {
            return Err(Stop::Undefined("undefined argument of a C function"));
        }
        if !name.starts_with("mem") {
            self.observe_hidden(Location::Inaccessible, Access::all());
        }
        let null = Scalar::new(0);
        match (name, arguments) {
            ("malloc" | "calloc" | "realloc", _) if self.is_open && self.choose().u8(..16) == 0 => {
                Ok(null)
            }
            ("malloc", [size]) => self.allocate(size.bits, Storage::Heap),
            ("calloc", [count, size]) => {
                let object = self.allocate(count.bits * size.bits, Storage::Heap)?;
                self.fill(object, null, count.bits * size.bits).map(|()| object)
            }
            ("realloc", &[old, size]) => {
                let new = self.allocate(size.bits, Storage::Heap)?;
                if self.true_address(old) != 0 {
                    let old_size = self.object(old.provenance).bytes.len() as u128;
                    self.copy(new, old, old_size.min(size.bits), false)?;
                    self.free(old)?;
                }
                Ok(new)
            }
            ("free", &[pointer]) if self.true_address(pointer) == 0 => Ok(null),
            ("free", &[pointer]) => self.free(pointer).map(|()| null),
            ("memset", &[target, byte, size]) => {
                self.fill(target, byte, size.bits).map(|()| target)
            }
            ("memcmp", &[_, _, size]) if size.bits == 0 => Ok(null),
            ("memcmp", &[left, right, size]) => self.compare_bytes(left, right, size.bits),
            ("memcpy" | "memmove", &[target, source, size]) => {
                self.copy(target, source, size.bits, name == "memmove").map(|()| target)
            }
            // Cancellation points, which fail unless the thread is cancelled.
            ("puts" | "getpwnam", &[text]) => {
                self.read(text, 1, true)?;
                if self.choose().bool() { Ok(null) } else { Err(Stop::Unwinding) }
            }
            ("getpid", []) => Ok(Scalar::new(7)),
            ("__cxa_rethrow", []) => Err(Stop::Unwinding),
            // `abort` and `exit`.
            _ => Err(Stop::Halted),
        }
    }

    fn call_intrinsic(
        &mut self,
        name: &str,
        site: &Site<'a>,
        mut arguments: Vec<Scalar>,
    ) -> Result<Datum, Stop> {
        match (name, &arguments[..]) {
            ("trap", []) => return Err(Stop::Halted),
            ("debugtrap", []) => {}
            ("assume", [condition]) if condition.is_defined() && condition.bits == 1 => {}
            ("assume", _) => return Err(Stop::Undefined("false assumption")),
            ("lifetime.start" | "lifetime.end", &[.., pointer]) => {
                self.changes += 1;
                let object = self.object_mut(pointer.provenance);
                if object.storage != Storage::Stack {
                    return Err(Stop::Unsupported);
                }
                object.is_dormant = name == "lifetime.end";
                object.bytes.fill(Byte::of(
                    if object.is_dormant { Scalar::POISON } else { Scalar::UNDEF },
                    0,
                ));
            }
            ("memcpy" | "memmove" | "memset", &[target, source, size, is_volatile]) => {
                if !size.is_defined() {
                    return Err(Stop::Undefined("undefined length"));
                }
                if is_volatile.bits == 1 && size.bits != 0 {
                    self.observe_volatile(target);
                    self.observe_volatile(source);
                    self.may_trap(false)?;
                }
                match name {
                    "memset" => self.fill(target, source, size.bits)?,
                    _ => self.copy(target, source, size.bits, name == "memmove")?,
                }
            }
            ("va_start", &[list]) => self.start_list(list)?,
            ("va_copy", &[target, source]) => self.copy(target, source, 8, true)?,
            ("va_end", _) => {}
            ("ptrmask", &[pointer, kept]) => {
                let pointer = self.settle(pointer, 64);
                // A probe's shift must stay a plain offset, or accesses would land elsewhere.
                let cleared = u128::from(self.true_address(pointer)) & !kept.bits;
                return Ok(Scalar {
                    bits: pointer.bits.wrapping_sub(cleared) & mask(64),
                    ..pointer
                }
                .into());
            }
            _ => {
                let operand_width = width(site.arguments.first().ok_or(Stop::Unsupported)?.0)?;
                for argument in &mut arguments {
                    *argument = self.settle(*argument, operand_width);
                }
                return arithmetic(name, &arguments, operand_width, site.result);
            }
        }
        Ok(Datum::NOTHING)
    }

    fn compare_bytes(&mut self, left: Scalar, right: Scalar, size: u128) -> Result<Scalar, Stop> {
        let (left, right) = (self.read(left, size, true)?, self.read(right, size, true)?);
        self.observe_bytes(&left);
        self.observe_bytes(&right);
        if left.iter().chain(&right).any(|byte| byte.state != State::Defined) {
            return Err(Stop::Undefined("memcmp of undefined bytes"));
        }
        let differing = left.iter().zip(&right).find(|(a, b)| a.value != b.value);
        let difference = differing.map_or(0, |(a, b)| i32::from(a.value) - i32::from(b.value));
        Ok(Scalar::new((difference as u32).into()))
    }

    fn copy(
        &mut self,
        target: Scalar,
        source: Scalar,
        size: u128,
        may_overlap: bool,
    ) -> Result<(), Stop> {
        if size == 0 {
            return Ok(());
        }
        let distance = u128::from(self.true_address(target).abs_diff(self.true_address(source)));
        if !may_overlap && (1..size).contains(&distance) {
            return Err(Stop::Undefined("overlapping memcpy"));
        }
        let bytes = self.read(source, size, true)?;
        self.write(target, &bytes)
    }

    fn fill(&mut self, target: Scalar, byte: Scalar, size: u128) -> Result<(), Stop> {
        if size == 0 {
            return Ok(());
        }
        let length = self.place(target, size)?.range.len();
        self.write(target, &vec![Byte::of(byte, 0); length])
    }
}

fn arithmetic(
    name: &str,
    arguments: &[Scalar],
    operand_width: u32,
    result: &Type,
) -> Result<Datum, Stop> {
    let bits: Vec<_> = arguments.iter().map(|argument| argument.bits).collect();
    if let (Some(name), &[left, right]) = (name.strip_suffix(".with.overflow"), &bits[..]) {
        let (wrapped, overflows) =
            integer::with_overflow(name, left, right, operand_width).ok_or(Stop::Unsupported)?;
        return Ok(Datum::pair(
            computed(Some(wrapped), arguments),
            computed(Some(overflows.into()), arguments),
        ));
    }
    let (bits, kept) = (integer::intrinsic(name, &bits, operand_width)?, mask(width(result)?));
    // `llvm.expect` is lowered to its first argument, whatever the hint is.
    let inputs = if name == "expect" { &arguments[..1] } else { arguments };
    Ok(computed(bits.map(|bits| bits & kept), inputs).into())
}

/// `memcpy` for `memcpy.p0.p0.i64`.
fn without_types(mut name: &str) -> &str {
    while let Some((rest, last)) = name.rsplit_once('.')
        && last.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
    {
        name = rest;
    }
    name
}
