//! Turns a `getelementptr`'s walk over types into arithmetic on bytes.

use attrium_domain::Int;
use smallvec::SmallVec;

use super::cursor::Parser;
use crate::{DataLayout, Gep, InstFlags, Quoted, Type, wrap_offset};

pub(super) struct GepIndex<'a> {
    pub ty: &'a Type,
    /// The value of a scalar integer constant.
    pub constant: Option<&'a Int>,
}

impl Parser<'_> {
    pub fn gep_flags(&mut self) -> InstFlags {
        let mut flags = InstFlags::empty();
        loop {
            flags |= match self.word() {
                "inbounds" => InstFlags::INBOUNDS | InstFlags::NSW,
                "nusw" => InstFlags::NSW,
                "nuw" => InstFlags::NUW,
                _ => return flags,
            };
            self.bump();
        }
    }
}

/// The steps of one `getelementptr`, added up.
#[derive(Default)]
struct Route {
    offset: i64,
    scales: SmallVec<[i64; 2]>,
    leading_offset: i64,
    /// The sums do not tell which addresses it passes.
    is_winding: bool,
}

impl Route {
    #[inline]
    fn step(&mut self, count: i64, stride: i64) {
        let (bytes, is_huge) = count.overflowing_mul(stride);
        let (offset, wraps) = self.offset.overflowing_add(bytes);
        self.is_winding |= is_huge || wraps || bytes.signum() * self.offset.signum() < 0;
        // An index that is not zero needs a base in bounds, even if it moves nothing.
        self.is_winding |= count != 0 && stride == 0;
        self.offset = offset;
    }

    fn variable_step(&mut self, scale: i64) {
        if self.scales.is_empty() {
            self.leading_offset = self.offset;
        }
        self.is_winding |= self.offset != self.leading_offset;
        self.scales.push(scale);
    }

    #[inline]
    fn finish(self, index_bits: u32) -> Gep {
        let offset = wrap_offset(self.offset, index_bits);
        let leading_offset = i16::try_from(self.leading_offset)
            .ok()
            .filter(|_| !self.is_winding && offset == self.offset);
        Gep::Bytes { offset, scales: self.scales, index_bits, leading_offset }
    }
}

/// The result's type and the arithmetic, or why the indices do not fit `source`.
pub(super) fn gep_shape<'a>(
    layout: &DataLayout,
    source: &Type,
    base: &Type,
    indices: impl Iterator<Item = GepIndex<'a>>,
) -> Result<(Type, Gep), String> {
    let &Type::Ptr(space) = base.scalar() else {
        return Err(format!("the base of a `getelementptr` is a pointer, not {}", Quoted(base)));
    };
    let index_bits = layout.index_bits(space);
    let mut result = base.clone();
    let mut is_known = index_bits <= 64 && layout.agrees_on_pointers(space);
    let mut route = Route::default();
    let mut current = source;
    for (position, index) in indices.enumerate() {
        if !matches!(index.ty.scalar(), Type::Int(_)) {
            return Err(format!("an index is an integer, not {}", Quoted(index.ty)));
        }
        if let Some(lanes) = index.ty.lanes() {
            if result.lanes().is_some_and(|earlier| earlier != lanes) {
                return Err("the vectors of a `getelementptr` must all have one length".into());
            }
            result = index.ty.with_scalar(Type::Ptr(space));
        }
        let stride = match current {
            _ if position == 0 => layout.size(current),
            Type::Array(array) => {
                current = &array.element;
                layout.size(current)
            }
            // A vector's elements have no padding between them.
            Type::Vector(vector) => {
                current = &vector.element;
                layout.size(current).filter(|size| layout.bits(current) == Some(size * 8))
            }
            Type::Struct(_) if index.ty.lanes().is_none() => {
                let field =
                    index.constant.and_then(Int::to_u64).filter(|_| *index.ty == Type::Int(32));
                let field = field.ok_or("an index into a struct must be a constant `i32`")?;
                match layout.member_offset(current, field) {
                    Some(start) => route.step(i64::from(start != 0), start as i64),
                    None => is_known = false,
                }
                current = current
                    .member(field)
                    .ok_or_else(|| format!("{} has no field {field}", Quoted(current)))?;
                continue;
            }
            Type::Struct(_) | Type::Opaque => {
                current = &Type::Opaque;
                None
            }
            _ => {
                return Err(format!(
                    "there are too many indices: {} has no elements",
                    Quoted(current)
                ));
            }
        };
        match (stride, index.constant.map(Int::to_i64)) {
            (_, Some(Some(0))) => {}
            (Some(stride), Some(Some(count))) => route.step(count, stride as i64),
            (Some(stride), None) => route.variable_step(stride as i64),
            _ => is_known = false,
        }
    }
    if !is_known || result.lanes().is_some() {
        return Ok((result, Gep::Opaque));
    }
    Ok((result, route.finish(index_bits)))
}
