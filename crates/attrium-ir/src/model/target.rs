//! The data layout of a module that states only its target.

use crate::DataLayout;

/// The address spaces of Microsoft's `__ptr32` and `__ptr64`.
const SIZED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";

impl DataLayout {
    /// LLVM's tools fill in the target's own layout, so LangRef's default holds only without a target.
    /// For a target that is not listed here, no type has a size.
    pub fn of_triple(triple: &str) -> Self {
        let has = |part| triple.contains(part);
        let sizes = match triple.split('-').next().unwrap_or_default() {
            "" => return Self::default(),
            _ if has("x32") || has("ilp32") || has("emscripten") => return Self::unknown(),
            "x86_64" | "x86_64h" | "amd64" => &format!("{SIZED_POINTERS}-i64:64-i128:128-f80:128"),
            "i386" | "i486" | "i586" | "i686" if has("linux") || has("bsd") => {
                &format!("p:32:32-{SIZED_POINTERS}-i128:128-f64:32:64-f80:32")
            }
            "aarch64" | "arm64" | "arm64e" => &format!("{SIZED_POINTERS}-i64:64-i128:128"),
            "riscv64" | "powerpc64le" | "loongarch64" => "i64:64-i128:128",
            "riscv32" => "p:32:32-i64:64",
            "wasm32" => "p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20",
            _ => return Self::unknown(),
        };
        Self::parse(sizes).expect("the listed layouts are well formed")
    }
}
