//! What the name of a command's compiler says. The compiler itself never runs.

use std::path::{Path, PathBuf};

/// Longest first, as some end in others.
const DRIVERS: [&str; 6] = ["clang++", "clang", "gcc", "g++", "c++", "cc"];
/// Their flags are of another kind, and dropping those would change the code's meaning.
const FOREIGN: [&str; 3] = ["cl", "clang-cl", "icx-cl"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Program {
    pub is_clang: bool,
    /// It compiles a `.c` file as C++.
    pub is_cpp: bool,
    pub is_foreign: bool,
    pub target: Option<String>,
    /// Where a cross compiler that is named by its path keeps the C library's headers.
    pub headers: Option<PathBuf>,
}

impl Program {
    /// Launchers such as `ccache` and `env A=b` come before the compiler, and flags after it.
    pub fn of(words: &[String]) -> Self {
        let mut leading = words.iter().take_while(|word| !word.starts_with('-'));
        let named = |word: &String| Self::named(word).filter(|_| !word.contains('='));
        leading.find_map(named).unwrap_or_default()
    }

    fn named(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?.to_lowercase();
        let name = name.trim_end_matches(".exe").trim_end_matches("-posix");
        let name = name.trim_end_matches("-win32");
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || ".-".contains(it));
        if FOREIGN.contains(&name) {
            return Some(Self { is_foreign: true, ..Self::default() });
        }
        let (prefix, driver) =
            DRIVERS.iter().find_map(|&driver| Some((name.strip_suffix(driver)?, driver)))?;
        if matches!(prefix, "dist" | "ice") {
            return None;
        }
        let is_triple = |it: &&str| it.contains('-') || matches!(*it, "avr" | "msp430");
        let target = prefix.strip_suffix('-').filter(is_triple);
        let installation = Path::new(path).parent().and_then(Path::parent);
        let headers = (target.zip(installation.filter(|it| it.is_absolute())))
            .map(|(target, installation)| installation.join(target).join("include"));
        Some(Self {
            is_clang: driver.starts_with("clang"),
            is_cpp: driver.ends_with("++"),
            is_foreign: false,
            target: target.map(str::to_owned),
            headers,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_language_and_the_target() {
        for (command, is_cpp, target) in [
            ("/usr/bin/cc -c a.c", false, None),
            ("ccache distcc g++-12 a.cc", true, None),
            (
                "env CC=x-y-gcc icecc /opt/bin/arm-none-eabi-gcc-13.2.1",
                false,
                Some("arm-none-eabi"),
            ),
            ("x86_64-w64-mingw32-g++-posix", true, Some("x86_64-w64-mingw32")),
            ("aarch64-linux-android21-clang++", true, Some("aarch64-linux-android21")),
            ("avr-gcc", false, Some("avr")),
            ("musl-gcc", false, None),
            ("./wrapper.sh -o a-b-g++", false, None),
        ] {
            let program = Program::of(&shlex::split(command).unwrap());
            assert_eq!((program.is_cpp, program.target.as_deref()), (is_cpp, target), "{command}");
        }
        assert!(Program::of(&["C:\\VC\\CL.EXE".into()]).is_foreign);
    }
}
