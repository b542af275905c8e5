//! What to call LLVM's intrinsics before someone who never wrote one.

/// Those that stand for a function of C's maths library with the same name.
const MATHS: &[&str] = &[
    "acos",
    "asin",
    "atan",
    "atan2",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "exp",
    "exp10",
    "exp2",
    "fabs",
    "floor",
    "fma",
    "frexp",
    "ldexp",
    "llrint",
    "llround",
    "log",
    "log10",
    "log2",
    "lrint",
    "lround",
    "modf",
    "nearbyint",
    "pow",
    "rint",
    "round",
    "roundeven",
    "sin",
    "sincos",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "trunc",
];

/// Those that it has under another name.
const RENAMED_MATHS: &[(&str, &str)] = &[
    ("maxnum", "fmax"),
    ("minnum", "fmin"),
    ("maximum", "fmaximum"),
    ("minimum", "fminimum"),
    ("maximumnum", "fmaximum_num"),
    ("minimumnum", "fminimum_num"),
];

const OTHER_FUNCTIONS: &[&str] =
    &["abs", "memcpy", "memmove", "memset", "va_copy", "va_end", "va_start"];

/// What an operator or a declaration turns into, and what each language spells in its own way.
const OPERATIONS: &[(&[&str], &str)] = &[
    (&["fmuladd"], "a multiplication and an addition"),
    (&["stacksave", "stackrestore"], "a variable-length array"),
    (&["lifetime.start", "lifetime.end"], "the lifetime of a local variable"),
    (&["threadlocal.address"], "a thread-local variable"),
    (&["sadd.with.overflow", "uadd.with.overflow"], "a checked addition"),
    (&["ssub.with.overflow", "usub.with.overflow"], "a checked subtraction"),
    (&["smul.with.overflow", "umul.with.overflow"], "a checked multiplication"),
    (&["sadd.sat", "uadd.sat"], "a saturating addition"),
    (&["ssub.sat", "usub.sat"], "a saturating subtraction"),
    (&["fptosi.sat", "fptoui.sat"], "a conversion to an integer"),
    (&["smax", "umax"], "a maximum"),
    (&["smin", "umin"], "a minimum"),
    (&["scmp", "ucmp"], "a comparison"),
    (&["ctpop"], "a count of set bits"),
    (&["ctlz"], "a count of leading zeros"),
    (&["cttz"], "a count of trailing zeros"),
    (&["fshl", "fshr"], "a rotation or a shift"),
    (&["bswap"], "a byte swap"),
    (&["is.fpclass"], "a test of a floating-point number"),
    (&["expect", "expect.with.probability"], "a hint about a branch"),
    (&["assume"], "an assumption"),
    (&["eh.typeid.for"], "a `catch`"),
    (&["trap", "debugtrap", "ubsantrap"], "a trap"),
];

/// The symbol of an intrinsic, taken apart.
pub(super) struct Intrinsic<'a> {
    /// Without `llvm.` and the types.
    stem: &'a str,
    last_float: Option<&'a str>,
}

/// Whether a part of a symbol is a type, such as `i32`, `p0` or `v4f32`.
fn is_type(part: &str) -> bool {
    let starts = ["i", "f", "p", "v", "bf", "nxv", "ppcf"];
    let mut rests = starts.iter().filter_map(|start| part.strip_prefix(start));
    rests.any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
}

impl<'a> Intrinsic<'a> {
    pub fn of(symbol: &'a str) -> Option<Self> {
        let (mut stem, mut last_float) = (symbol.strip_prefix("llvm.")?, None);
        while let Some((rest, ty)) = stem.rsplit_once('.').filter(|it| is_type(it.1)) {
            (stem, last_float) = (rest, last_float.or(ty.contains('f').then_some(ty)));
        }
        Some(Self { stem, last_float })
    }

    /// Its name in C, or else its stem.
    pub fn name(&self) -> String {
        self.in_c().unwrap_or_else(|| self.stem.into())
    }

    /// What follows "it calls".
    pub fn in_message(&self) -> String {
        match (self.in_c(), OPERATIONS.iter().find(|it| it.0.contains(&self.stem))) {
            (Some(name), _) => format!("`{name}`"),
            (None, Some((_, what))) => format!("the compiler's built-in for {what}"),
            (None, None) => format!("the compiler's built-in `{}`", self.stem),
        }
    }

    fn in_c(&self) -> Option<String> {
        let first = self.stem.split('.').next()?;
        if OTHER_FUNCTIONS.contains(&first) {
            return Some(first.into());
        }
        let renamed = RENAMED_MATHS.iter().find(|it| it.0 == self.stem).map(|it| it.1);
        let name = renamed.or(MATHS.contains(&self.stem).then_some(self.stem))?;
        let suffix = match self.last_float {
            Some("f32") => "f",
            Some("f80" | "f128" | "ppcf128") => "l",
            _ => "",
        };
        Some(format!("{name}{suffix}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Intrinsic;

    #[test]
    fn intrinsics_go_by_what_was_written() {
        for (symbol, words) in [
            ("llvm.fabs.f32", "`fabsf`"),
            ("llvm.maxnum.f64", "`fmax`"),
            ("llvm.lround.i64.f80", "`lroundl`"),
            ("llvm.ldexp.f32.i32", "`ldexpf`"),
            ("llvm.memcpy.inline.p0.p0.i64", "`memcpy`"),
            ("llvm.uadd.with.overflow.i8", "the compiler's built-in for a checked addition"),
            ("llvm.vector.reduce.add.v4i32", "the compiler's built-in `vector.reduce.add`"),
        ] {
            assert_eq!(Intrinsic::of(symbol).unwrap().in_message(), words);
        }
        assert!(Intrinsic::of("fabs").is_none());
    }
}
