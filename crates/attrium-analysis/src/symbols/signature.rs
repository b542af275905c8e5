//! The notation of the intrinsic and library tables: `RESULT:PARAMETERS`, a letter for each.
//!
//! | Letter | Type | Meaning |
//! |---|---|---|
//! | `v`, `h`, `i`, `l`, `z`, `y` | `void`, `short`, `int`, `long` or `long long`, `size_t`, any integer | |
//! | `e`, `d`, `g` | `float`, `double`, `long double` | |
//! | `p` | pointer | Nothing is known |
//! | `m` | pointer result | Freshly allocated, or null |
//! | `a` | pointer result | Based on the capital parameter, or null |
//! | `=` | pointer result | The first argument |
//! | `n`, `r`, `w`, `x` | pointer | Not captured; untouched, read, written, or both |
//! | `N`, `R`, `W`, `X` | pointer | The same, but captured by the result |
//! | `k` | pointer | Only read, but kept |
//! | `f` | pointer | Freed, and not captured |
//! | `c` | pointer | Only read, and compared |
//! | `%`, `$` | pointer | The format of `printf` or of `scanf`, for the arguments that follow |
//! | `*` | `va_list` | Those arguments |
//! | `.` | | Variadic |

use attrium_domain::{Access, Location, MemoryEffects, PointerUsage, Usage};
use attrium_ir::{FloatKind, FunctionType, Type};

use crate::summary::{Behavior, ObjectKinds, ParamFacts, ResultFacts, Summary};
use crate::variadic::Variadic;

/// What a family of functions does besides using its arguments.
#[derive(Clone, Copy)]
pub(super) struct Family {
    pub behavior: Behavior,
    pub memory: MemoryEffects,
    pub returns: bool,
    pub may_map: bool,
}

impl Family {
    /// It touches nothing but its arguments.
    pub const SIMPLE: Self = Self {
        behavior: Behavior::all(),
        memory: MemoryEffects::NONE,
        returns: true,
        may_map: false,
    };

    pub const fn touching(mut self, location: Location, access: Access) -> Self {
        self.memory = self.memory.with(location, access);
        self
    }

    pub const fn but_not(mut self, lost: Behavior) -> Self {
        self.behavior = self.behavior.difference(lost);
        self
    }

    pub const fn anywhere(behavior: Behavior) -> Self {
        Self { behavior, memory: MemoryEffects::ALL, ..Self::SIMPLE }
    }

    pub const fn mapping(self) -> Self {
        Self { may_map: true, ..self }
    }

    pub const fn never_returning(self) -> Self {
        Self { returns: false, ..self.but_not(Behavior::WILLRETURN) }
    }

    /// The summary of a member with this signature, or `None` if `ty` is another signature.
    pub fn summary(self, signature: &str, ty: &FunctionType, size_bits: u32) -> Option<Summary> {
        let (result, params) = signature.split_once(':')?;
        let letters = params.trim_end_matches('.');
        let fits = |letter: char, ty: &Type| match letter {
            'v' => *ty == Type::Void,
            'i' => *ty == Type::Int(32) || (size_bits == 16 && *ty == Type::Int(16)),
            'z' => *ty == Type::Int(size_bits),
            'h' => *ty == Type::Int(16),
            'l' => matches!(ty, Type::Int(32 | 64)),
            'y' => matches!(ty, Type::Int(_)),
            'e' => *ty == Type::Float(FloatKind::Float),
            'd' => *ty == Type::Float(FloatKind::Double),
            'g' => matches!(ty, Type::Float(kind) if kind.bits() >= 64),
            _ => ty.is_pointer(),
        };
        let matches = result.chars().all(|letter| fits(letter, &ty.result))
            && params.ends_with('.') == ty.variadic
            && letters.len() == ty.params.len()
            && letters.chars().zip(&ty.params).all(|(letter, ty)| fits(letter, ty));
        let list = letters.find('*').map(|index| index as u32);
        let variadic = match letters.trim_end_matches('*').chars().last() {
            Some('%') => Some(Variadic { list, is_printed: true, ..Variadic::UNUSED }),
            Some('$') => {
                Some(Variadic { list, usage: Usage::READ | Usage::WRITE, ..Variadic::UNUSED })
            }
            _ => None,
        };
        let summary =
            matches.then(|| self.summary_of(result, letters.chars().map(usage_of), ty.variadic))?;
        Some(Summary { variadic, ..summary })
    }

    pub fn summary_of(
        self,
        result: &str,
        usages: impl Iterator<Item = Usage>,
        variadic: bool,
    ) -> Summary {
        let may_free = !self.behavior.contains(Behavior::NOFREE);
        let params: Box<[_]> = usages
            .map(|usage| if may_free { usage } else { usage - Usage::FREE })
            .map(PointerUsage::opaque)
            .map(|usage| ParamFacts { usage, ..ParamFacts::UNUSED })
            .collect();
        let mut through_arguments = if variadic { Access::all() } else { Access::empty() };
        through_arguments.extend(params.iter().map(|param| param.usage.own.access()));
        let mut unknown_accesses = Usage::from_access(self.memory.get(Location::Other));
        unknown_accesses.set(Usage::FREE, may_free && unknown_accesses.contains(Usage::WRITE));
        let result = ResultFacts {
            noalias: result == "m",
            returned: (result == "=").then_some(0),
            origins: match result {
                "m" => ObjectKinds::FRESH,
                "a" | "=" => ObjectKinds::ARGUMENT,
                _ => ObjectKinds::UNKNOWN,
            },
            ..ResultFacts::UNKNOWN
        };
        Summary {
            behavior: self.behavior,
            memory: self.memory.with(Location::Argument, through_arguments),
            unknown_accesses,
            result: self.returns.then_some(result),
            params,
            initialized: Default::default(),
            variadic: None,
            stored_behind: None,
        }
    }
}

fn usage_of(letter: char) -> Usage {
    let own = match letter.to_ascii_lowercase() {
        'r' | '%' | '$' => Usage::READ,
        'c' => Usage::READ | Usage::ADDRESS_LEAKS,
        'w' => Usage::WRITE,
        'x' | '*' => Usage::READ | Usage::WRITE,
        'k' => Usage::READ | Usage::ESCAPES | Usage::RETURNED,
        'f' => Usage::ACCESSES,
        'p' => Usage::all(),
        _ => Usage::empty(),
    };
    if letter.is_ascii_uppercase() { own | Usage::RETURNED } else { own }
}
