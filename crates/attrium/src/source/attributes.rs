//! The attributes that hold of every instance of a source function, by the names of its parameters.

use attrium_db::queries::deduced_summary;

use super::language::Language;
use super::parameters::{Parameter, Passing, Piece, Signature};
use super::program::{Definition, Program};
use super::range::{VariableRange, integer_bits};
use super::types::{SourceType, TypeKind};
use crate::{Attribute, AttributeKind, AttributeSet, Function, Position, Result, Snapshot};

/// What a fact is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The function.
    Function,
    /// Its result.
    Result,
    /// A parameter or a local variable. A part of a parameter that arrives on its own goes by a name such as
    /// `span.data` or `bytes.len()`, and an unnamed parameter by one such as `#2`.
    Variable(String),
}

/// What holds of one subject.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SubjectAttributes {
    /// What they are about.
    pub subject: Subject,
    /// Empty for a parameter that is passed as a pointer to a copy, and for a result that is returned in that way.
    pub attributes: AttributeSet,
    /// In one of the instances.
    pub(super) ty: Option<SourceType>,
    /// The `range`, in the numbers of the source's type.
    pub(super) range: Option<VariableRange>,
    /// It is `nonnull` because null would be undefined behaviour, not because no caller passes it.
    pub(super) rejects_null: bool,
    /// In that instance; `None` if it has no attributes of its own.
    pub(super) position: Option<Position>,
}

/// What holds of a source function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceAttributes {
    /// The function, its result, and then its parameters.
    pub subjects: Vec<SubjectAttributes>,
    pub(super) language: Language,
    /// What the function may do through the pointers that the source shows. Its `argmem` also counts the hidden ones.
    pub(super) argument_access: attrium_domain::Access,
}

impl SourceAttributes {
    pub(super) fn get(&self, subject: &Subject) -> Option<&SubjectAttributes> {
        self.subjects.iter().find(|it| it.subject == *subject)
    }

    /// Those of one instance.
    pub(super) fn of(db: &Snapshot, function: Function, language: Language) -> Result<Self> {
        let (known, signature) = (db.deduce_attrs(function)?, db.source_signature(function)?);
        let summary =
            db.read_function(function, |db, it| deduced_summary(db, it).map(|it| it.1))?;
        let subject = |subject, position: Option<Position>, ty: Option<SourceType>| {
            let attributes = match position {
                Some(Position::Function(_)) => *known.function(),
                Some(Position::Result(_)) => *known.result(),
                Some(Position::Parameter(_, index)) => known.parameters()[index],
                _ => AttributeSet::default(),
            };
            let rejects_null = matches!(position, Some(Position::Parameter(_, index))
                if summary.as_ref().is_some_and(|it| it.params[index].rejects_null));
            let range = ty.as_ref().and_then(|ty| range_of(&attributes, ty));
            SubjectAttributes { subject, attributes, ty, range, rejects_null, position }
        };
        let result = signature.as_ref().map(|it| it.result.clone());
        let mut subjects = vec![
            subject(Subject::Function, Some(Position::Function(function)), None),
            subject(Subject::Result, Some(Position::Result(function)), result),
        ];
        let parameter = |name, index: Option<usize>, ty| {
            subject(Subject::Variable(name), index.map(|it| Position::Parameter(function, it)), ty)
        };
        let Some(signature) = signature else {
            let names = db.parameter_names(function)?.into_iter().enumerate();
            subjects
                .extend(names.map(|(index, name)| parameter(name.to_string(), Some(index), None)));
            return Ok(Self { subjects, language, argument_access: attrium_domain::Access::all() });
        };
        for (number, source) in (1..).zip(&signature.parameters) {
            let name = source.name.clone().unwrap_or_else(|| format!("#{number}"));
            let ty = Some(source.ty.clone());
            match &source.passing {
                &Passing::Direct(index) => subjects.push(parameter(name, Some(index), ty)),
                Passing::Pieces(pieces) => subjects.extend(pieces.iter().map(|piece| {
                    let label = piece_name(&name, source, piece, pieces.len());
                    let ty = ty.clone().filter(|_| label == name);
                    parameter(label, Some(piece.index), ty)
                })),
                _ => subjects.push(parameter(name, None, ty)),
            }
        }
        let argument_access = visible_access(db, function, &signature)?;
        Ok(Self { subjects, language, argument_access })
    }

    fn keep_common(&mut self, other: &Self) {
        self.argument_access |= other.argument_access;
        for ours in &mut self.subjects {
            // The elements of a parameter pack share one name, so a fact about it must hold of each.
            let named =
                Vec::from_iter(other.subjects.iter().filter(|it| it.subject == ours.subject));
            if named.is_empty() {
                (ours.attributes, ours.range, ours.rejects_null) = Default::default();
            }
            for theirs in named {
                if theirs == ours {
                    continue;
                }
                ours.attributes = common(&ours.attributes, &theirs.attributes);
                let ranges = ours.range.as_ref().zip(theirs.range.as_ref());
                ours.range = ranges.map(|(ours, theirs)| ours.join(theirs));
                ours.rejects_null &= theirs.rejects_null;
            }
        }
    }

    /// Facts from callers say nothing of the calls that were inlined.
    fn keep_for_any_caller(&mut self) {
        for it in &mut self.subjects {
            let is_function = it.subject == Subject::Function;
            let is_kept = |kind| match kind {
                AttributeKind::NoFree | AttributeKind::Returned => true,
                _ => is_function && kind != AttributeKind::NoRecurse,
            };
            (it.attributes, it.range) = (lattices(&it.attributes, &it.attributes, is_kept), None);
        }
    }
}

fn range_of(attributes: &AttributeSet, ty: &SourceType) -> Option<VariableRange> {
    let (range, bits) = (attributes.range()?.wrapped(), integer_bits(ty)?);
    // A `bool` has one bit in a register, and more in its type.
    let is_narrow_bool = ty.kind == TypeKind::Bool && range.bits() < bits;
    VariableRange::new(ty, Some(if is_narrow_bool { range.zext(bits) } else { range }))
}

fn piece_name(name: &str, parameter: &Parameter, piece: &Piece, count: usize) -> String {
    let is_wide = matches!(parameter.ty.kind, TypeKind::Pointer | TypeKind::Reference);
    match piece.field.as_deref() {
        Some("data_ptr" | "pointer") if is_wide => name.to_owned(),
        Some("length") if is_wide => format!("{name}.len()"),
        None if count == 1 && piece.offset == 0 => name.to_owned(),
        None => format!("{name}+{}", piece.offset),
        // rustc calls the fields of a tuple `__0` and so on, and a closure's borrow of `x` `_ref__x`.
        Some(field) => field.split('.').fold(name.to_owned(), |path, field| {
            let index = field.strip_prefix("__").filter(|it| it.parse::<u32>().is_ok());
            format!("{path}.{}", index.or(field.strip_prefix("_ref__")).unwrap_or(field))
        }),
    }
}

/// Argument memory is what is reached through the parameters themselves, so their own attributes bound it.
fn visible_access(
    db: &Snapshot,
    function: Function,
    signature: &Signature,
) -> Result<attrium_domain::Access> {
    let mut access = attrium_domain::Access::empty();
    for (index, known) in db.deduce_attrs(function)?.parameters().iter().enumerate() {
        let is_hidden = signature.result_pointer == Some(index)
            || signature
                .parameter_at(index)
                .is_some_and(|it| matches!(it.passing, Passing::Indirect(_)));
        let ty = db
            .read_function(function, attrium_db::queries::body)?
            .map(|it| &it.header.ty.params[index]);
        if !is_hidden
            && ty.is_none_or(|ty| {
                ty.int_bits().is_none() && !matches!(ty, attrium_ir::Type::Float(_))
            })
        {
            access |= known.access;
        }
    }
    Ok(if signature.is_variadic { attrium_domain::Access::all() } else { access })
}

/// What both say of captures and accesses, and those of their plain promises that are wanted.
fn lattices(
    first: &AttributeSet,
    second: &AttributeSet,
    is_wanted: impl Fn(AttributeKind) -> bool,
) -> AttributeSet {
    use AttributeKind::{ReadNone, ReadOnly, WriteOnly};
    let mut both = AttributeSet::default();
    for attribute in first.iter() {
        if let Attribute::Keyword(kind) = attribute
            && !matches!(kind, ReadNone | ReadOnly | WriteOnly)
        {
            both.add_if(kind, is_wanted(kind) && second.get(kind).is_some());
        }
    }
    both.captures = first.captures | second.captures;
    both.access = first.access | second.access;
    both.memory = first.memory | second.memory;
    both
}

/// Attributes that both sets promise.
fn common(first: &AttributeSet, second: &AttributeSet) -> AttributeSet {
    let both = lattices(first, second, |_| true);
    // What is not beyond the other set is implied by it.
    let implied = |ours: &AttributeSet, theirs| ours.beyond(&ours.beyond(theirs));
    both.with(&implied(first, second)).with(&implied(second, first))
}

impl Program<'_> {
    /// What holds of every instance of `definition`. `None` if it is not analysed: all of its copies are inlined, or
    /// one has an error.
    pub fn attributes(
        &self,
        db: &Snapshot,
        definition: &Definition,
    ) -> Result<Option<SourceAttributes>> {
        let mut all: Option<SourceAttributes> = None;
        for &instance in &definition.instances {
            if db.is_broken(instance)? {
                return Ok(None);
            }
            let own = SourceAttributes::of(db, instance, definition.language)?;
            all.get_or_insert_with(|| own.clone()).keep_common(&own);
        }
        if let Some(all) = all.as_mut().filter(|_| !definition.inlined_into.is_empty()) {
            all.keep_for_any_caller();
            if self.may_have_other_copies(db, definition)? {
                all.argument_access = attrium_domain::Access::all();
                for it in &mut all.subjects {
                    (it.attributes, it.rejects_null) = Default::default();
                }
            }
        }
        Ok(all)
    }

    /// Whether an inlined copy may be of other code than any instance: for other generic arguments, or from a header
    /// under another unit's macros. Attributes are deduced for instances alone.
    fn may_have_other_copies(&self, db: &Snapshot, definition: &Definition) -> Result<bool> {
        let has_instance =
            |host: &Function| definition.instances.iter().any(|it| it.module() == host.module());
        let is_compiled_once = definition.language == Language::Rust
            || definition.inlined_into.iter().all(has_instance);
        let source = db.source_function(definition.instances[0])?;
        Ok(!is_compiled_once || source.is_none_or(|it| it.is_generic))
    }
}
