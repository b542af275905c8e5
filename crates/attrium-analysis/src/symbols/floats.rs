//! The intrinsics whose results keep to some classes of floating-point values.

use attrium_ir::FunctionType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOperation {
    Abs,
    Sqrt,
}

impl FloatOperation {
    pub(super) fn of(name: &str, ty: &FunctionType) -> Option<Self> {
        let operation = match name.strip_prefix("llvm.")?.split('.').next()? {
            "fabs" => Self::Abs,
            "sqrt" => Self::Sqrt,
            _ => return None,
        };
        matches!(&*ty.params, [only] if *only == ty.result).then_some(operation)
    }
}
