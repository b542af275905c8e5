//! The keywords that start an instruction.

use crate::{BinaryOp, CastOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opcode {
    Binary(BinaryOp),
    Cast(CastOp),
    FNeg,
    ICmp,
    FCmp,
    Select,
    Freeze,
    Phi,
    GetElementPtr,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
    Alloca,
    Load,
    Store,
    CmpXchg,
    AtomicRmw,
    Fence,
    VaArg,
    /// Also `tail`, `musttail` and `notail`.
    Call,
    LandingPad,
    CatchPad,
    CleanupPad,
    Ret,
    Br,
    Switch,
    IndirectBr,
    Invoke,
    CallBr,
    Resume,
    CatchSwitch,
    CatchRet,
    CleanupRet,
    Unreachable,
}

impl Opcode {
    pub fn from_keyword(word: &str) -> Option<Self> {
        use Opcode::*;
        Some(match word {
            "load" => Load,
            "store" => Store,
            "br" => Br,
            "getelementptr" => GetElementPtr,
            "call" | "tail" | "musttail" | "notail" => Call,
            "icmp" => ICmp,
            "phi" => Phi,
            "alloca" => Alloca,
            "ret" => Ret,
            "select" => Select,
            "switch" => Switch,
            "add" => Binary(BinaryOp::Add),
            "sub" => Binary(BinaryOp::Sub),
            "mul" => Binary(BinaryOp::Mul),
            "udiv" => Binary(BinaryOp::UDiv),
            "sdiv" => Binary(BinaryOp::SDiv),
            "urem" => Binary(BinaryOp::URem),
            "srem" => Binary(BinaryOp::SRem),
            "shl" => Binary(BinaryOp::Shl),
            "lshr" => Binary(BinaryOp::LShr),
            "ashr" => Binary(BinaryOp::AShr),
            "and" => Binary(BinaryOp::And),
            "or" => Binary(BinaryOp::Or),
            "xor" => Binary(BinaryOp::Xor),
            "fadd" => Binary(BinaryOp::FAdd),
            "fsub" => Binary(BinaryOp::FSub),
            "fmul" => Binary(BinaryOp::FMul),
            "fdiv" => Binary(BinaryOp::FDiv),
            "frem" => Binary(BinaryOp::FRem),
            "trunc" => Cast(CastOp::Trunc),
            "zext" => Cast(CastOp::ZExt),
            "sext" => Cast(CastOp::SExt),
            "fptrunc" => Cast(CastOp::FpTrunc),
            "fpext" => Cast(CastOp::FpExt),
            "fptoui" => Cast(CastOp::FpToUi),
            "fptosi" => Cast(CastOp::FpToSi),
            "uitofp" => Cast(CastOp::UiToFp),
            "sitofp" => Cast(CastOp::SiToFp),
            "ptrtoint" => Cast(CastOp::PtrToInt),
            "ptrtoaddr" => Cast(CastOp::PtrToAddr),
            "inttoptr" => Cast(CastOp::IntToPtr),
            "bitcast" => Cast(CastOp::BitCast),
            "addrspacecast" => Cast(CastOp::AddrSpaceCast),
            "fneg" => FNeg,
            "fcmp" => FCmp,
            "freeze" => Freeze,
            "extractelement" => ExtractElement,
            "insertelement" => InsertElement,
            "shufflevector" => ShuffleVector,
            "extractvalue" => ExtractValue,
            "insertvalue" => InsertValue,
            "cmpxchg" => CmpXchg,
            "atomicrmw" => AtomicRmw,
            "fence" => Fence,
            "va_arg" => VaArg,
            "landingpad" => LandingPad,
            "catchpad" => CatchPad,
            "cleanuppad" => CleanupPad,
            "indirectbr" => IndirectBr,
            "invoke" => Invoke,
            "callbr" => CallBr,
            "resume" => Resume,
            "catchswitch" => CatchSwitch,
            "catchret" => CatchRet,
            "cleanupret" => CleanupRet,
            "unreachable" => Unreachable,
            _ => return None,
        })
    }

    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Ret | Br
                | Switch
                | IndirectBr
                | Invoke
                | CallBr
                | Resume
                | CatchSwitch
                | CatchRet
                | CleanupRet
                | Unreachable
        )
    }

    /// Whether it only hands its operands on, so that it means the same whatever their types are.
    pub fn takes_any_type(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Phi | Ret | Resume | Call | Invoke | CallBr | LandingPad | CatchPad | CleanupPad
        )
    }

    /// Whether LLVM 14 has a constant expression for it. Later versions have fewer.
    pub fn has_constant_form(self) -> bool {
        use Opcode::*;
        matches!(self, Binary(_) | Cast(_) | FNeg | ICmp | FCmp | Select | GetElementPtr)
            || matches!(
                self,
                ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue
            )
    }
}
