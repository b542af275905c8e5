//! Which targets have which library functions. Elsewhere the same name is the program's own.

/// Who specifies a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standard {
    /// ISO C, or a name that it keeps for its library: one that starts with `_`, `str`, `mem` or `wcs`.
    C,
    /// ISO C's mathematics. Each also has a `float` form ending in `f` and a `long double` form ending in `l`.
    Math,
    /// POSIX, and the extensions that its systems share.
    Posix,
    Linux,
    Apple,
    Aix,
    /// The Itanium C++ ABI.
    Cxx,
    Rust,
}

impl Standard {
    pub(super) fn is_on(self, triple: &str) -> bool {
        let is_any = |parts: &[&str]| parts.iter().any(|part| triple.contains(part));
        let gpus = ["nvptx", "amdgcn", "amdgpu", "r600", "spir", "dxil"];
        !gpus.iter().any(|it| triple.starts_with(it))
            && match self {
                Self::C | Self::Math | Self::Cxx | Self::Rust => true,
                Self::Posix => !is_any(&["windows", "win32", "uefi"]) || is_any(&["gnu", "cygnus"]),
                Self::Linux => is_any(&["linux"]),
                Self::Apple => is_any(&["apple", "darwin", "macos"]),
                Self::Aix => is_any(&["aix"]),
            }
    }
}
