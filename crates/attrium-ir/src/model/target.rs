//! What a module's target says about its data layout.

use crate::DataLayout;

/// The address spaces of Microsoft's `__ptr32` and `__ptr64`.
const SIZED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";

impl DataLayout {
    /// The layout that LLVM 14 gives a module that states none. LangRef's default holds only without a target.
    /// For a target that is not listed here, no type has a size.
    pub(crate) fn of_triple(triple: &str) -> Self {
        let has = |part| triple.contains(part);
        let sizes = match architecture(triple) {
            "" => return Self::default(),
            _ if has("x32") || has("ilp32") || has("emscripten") => return Self::unknown(),
            "x86_64" | "x86_64h" | "amd64" => &format!("{SIZED_POINTERS}-i64:64-f80:128"),
            "i386" | "i486" | "i586" | "i686" if has("linux") || has("bsd") => {
                &format!("p:32:32-{SIZED_POINTERS}-f64:32:64-f80:32")
            }
            "aarch64" | "arm64" | "arm64e" | "riscv64" | "loongarch64" => "i64:64-i128:128",
            "powerpc64le" => "i64:64",
            "riscv32" => "p:32:32-i64:64",
            "wasm32" => "p:32:32-p10:8:8-p20:8:8-i64:64-ni:1:10:20",
            _ => return Self::unknown(),
        };
        Self::parse(sizes).expect("the listed layouts are well formed")
    }

    /// Notes what a later LLVM would make of this layout: it upgrades an old one, or compiles with the target's own.
    pub(crate) fn on_target(mut self, triple: &str) -> Self {
        let mut upgraded = self.clone();
        upgraded.apply_all(&later_parts(triple)).expect("the listed parts are well formed");
        upgraded.unstable_spaces.retain(|space| !self.unstable_spaces.contains(space));
        self.unstable_spaces.append(&mut upgraded.unstable_spaces);
        upgraded.unstable_spaces.clone_from(&self.unstable_spaces);
        self.upgraded = (upgraded != self).then(|| Box::new(upgraded));
        self
    }
}

fn architecture(triple: &str) -> &str {
    triple.split('-').next().unwrap_or_default()
}

/// The parts of a target's layout in LLVM 23 that an earlier release lacked or had otherwise, and that bear on a size,
/// an offset or the bits of a pointer.
fn later_parts(triple: &str) -> String {
    let (has, architecture) = (|part| triple.contains(part), architecture(triple));
    let is_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| architecture.starts_with(prefix));
    let is_x86_32 = matches!(architecture.as_bytes(), [b'i', b'3'..=b'9', b'8', b'6']);
    let is_msvc = (has("windows") || has("win32")) && !(has("gnu") || has("cygnus"));
    let is_64_bit = is_any(&["x86_64", "amd64", "aarch64", "arm64"]);
    let aligns_i128 = (is_x86_32 && !has("iamcu"))
        || is_64_bit
        || is_any(&["mips64", "mipsisa64", "mipsn32", "powerpc64", "ppc64", "ppu", "sparc"])
        || is_any(&["wasm", "riscv64", "loongarch64", "bpf", "nvptx"]);
    let parts = [
        (aligns_i128, "i128:128"),
        (is_x86_32 || is_64_bit, SIZED_POINTERS),
        (is_x86_32 && is_msvc, "f80:128"),
        (has("aix"), "f64:32:64"),
        (has("zos"), "p1:32:32"),
        (is_any(&["nvptx"]), "p6:32:32-i256:256"),
        (
            is_any(&["amdgcn", "amdgpu"]),
            "p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-ni:7:8:9",
        ),
    ];
    let parts = parts.into_iter().filter_map(|(applies, part)| applies.then_some(part));
    parts.collect::<Vec<_>>().join("-")
}
