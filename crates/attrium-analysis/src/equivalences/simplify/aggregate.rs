//! Fields of structs and arrays, and lanes of vectors.

use attrium_domain::Int;

use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};

/// How many insertions into other places an extraction looks past.
const MAX_INSERTIONS: usize = 64;

impl Terms {
    pub(super) fn simpler_extract_value(
        &mut self,
        ty: Ty,
        mut aggregate: Number,
        field: u32,
    ) -> Option<Number> {
        for _ in 0..MAX_INSERTIONS {
            let Term { kind, operands: [first, second, _], .. } = self.term(aggregate);
            match kind {
                Kind::InsertValue(inserted) if inserted == field => return Some(second),
                Kind::InsertValue(_) => aggregate = first,
                Kind::Intrinsic(intrinsic) => {
                    let simpler = self.field_of_checked(intrinsic, first, second, field);
                    if simpler.is_some() {
                        return simpler;
                    }
                    break;
                }
                _ => break,
            }
        }
        let extracted = Term::new(Kind::ExtractValue(field), ty, &[aggregate]);
        Some(self.part_of_uniform(ty, aggregate).unwrap_or_else(|| self.intern(extracted)))
    }

    pub(super) fn simpler_insert_value(
        &mut self,
        aggregate: Number,
        element: Number,
        field: u32,
    ) -> Option<Number> {
        let Term { kind, operands: [source, ..], .. } = self.term(element);
        (kind == Kind::ExtractValue(field) && source == aggregate).then_some(aggregate)
    }

    pub(super) fn simpler_extract_element(
        &mut self,
        ty: Ty,
        mut vector: Number,
        lane: Number,
    ) -> Option<Number> {
        for _ in 0..MAX_INSERTIONS {
            let Term { kind, operands: [first, element, inserted], .. } = self.term(vector);
            let constant = |number| self.as_int(number).and_then(Int::to_u64);
            match (kind, constant(inserted), constant(lane)) {
                (Kind::Splat, ..) => return Some(first),
                (Kind::InsertElement, ..) if inserted == lane => return Some(element),
                (Kind::InsertElement, Some(a), Some(b)) if a == b => return Some(element),
                (Kind::InsertElement, Some(_), Some(_)) => vector = first,
                _ => break,
            }
        }
        self.part_of_uniform(ty, vector)
    }

    fn part_of_uniform(&mut self, ty: Ty, whole: Number) -> Option<Number> {
        if self.is_poison(whole) {
            return Some(self.poison(ty));
        }
        self.is_zero(whole).then(|| self.zero(ty))
    }
}
