//! The kinds of instruction.

use std::fmt;

macro_rules! opcodes {
    ($($variant:ident $keyword:literal,)*) => {
        /// A kind of instruction. It displays as its keyword.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
            /// An instruction from a newer LLVM, or one with a type or a flag from it. It may do anything.
            Unknown,
        }

        impl Opcode {
            /// Its keyword in the text, or `unknown`.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                    Self::Unknown => "unknown",
                }
            }

            pub(super) fn from_keyword(keyword: &str) -> Self {
                match keyword {
                    $($keyword => Self::$variant,)*
                    "tail" | "musttail" | "notail" => Self::Call,
                    _ => Self::Unknown,
                }
            }
        }
    };
}

opcodes! {
    Ret "ret", Br "br", Switch "switch", IndirectBr "indirectbr", Invoke "invoke", CallBr "callbr",
    Resume "resume", CatchSwitch "catchswitch", CatchRet "catchret", CleanupRet "cleanupret",
    Unreachable "unreachable", FNeg "fneg", Add "add", FAdd "fadd", Sub "sub", FSub "fsub",
    Mul "mul", FMul "fmul", UDiv "udiv", SDiv "sdiv", FDiv "fdiv", URem "urem", SRem "srem",
    FRem "frem", Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    ExtractElement "extractelement", InsertElement "insertelement", ShuffleVector "shufflevector",
    ExtractValue "extractvalue", InsertValue "insertvalue", Alloca "alloca", Load "load",
    Store "store", Fence "fence", CmpXchg "cmpxchg", AtomicRmw "atomicrmw",
    GetElementPtr "getelementptr", Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc",
    FpExt "fpext", FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
    PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr", BitCast "bitcast",
    AddrSpaceCast "addrspacecast", ICmp "icmp", FCmp "fcmp", Phi "phi", Select "select",
    Freeze "freeze", Call "call", VaArg "va_arg", LandingPad "landingpad", CatchPad "catchpad",
    CleanupPad "cleanuppad",
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}
