//! Takes from a command the flags that decide what its code means, and nothing else.
//!
//! Clang expands any argument that starts with `@` as a response file, and does so again after its driver has split
//! `-Dx` into two. So no value that is passed on may start with one: paths are made absolute, and the others are
//! checked.

use std::path::{Path, PathBuf};

use super::program::Program;
use crate::layout::language_of;
use crate::{Form, Language};

/// Each stands for `-fNAME` and `-fno-NAME`.
const SWITCHES: &str = "\
    PIC PIE pic pie access-control aligned-allocation aligned-new approx-func asm associative-math \
    assume-sane-operator-new async-exceptions blocks builtin char8_t check-new common concepts coroutines \
    cx-fortran-rules cx-limited-range cxx-exceptions declspec delayed-template-parsing delete-null-pointer-checks \
    digraphs dollars-in-identifiers elide-constructors exceptions experimental-library fast-math finite-loops \
    finite-math-only fixed-point freestanding gnu-keywords gnu89-inline honor-infinities honor-nans hosted inline \
    inline-functions jump-tables lax-vector-conversions math-errno merge-all-constants ms-compatibility ms-extensions \
    non-call-exceptions openmp openmp-simd operator-names pack-struct permissive plan9-extensions reciprocal-math \
    rounding-math rtti semantic-interposition short-enums short-wchar signaling-nans signed-bitfields signed-char \
    signed-zeros single-precision-constant sized-deallocation slp-vectorize strict-aliasing strict-enums \
    strict-overflow strict-return threadsafe-statics trapping-math trapv tree-vectorize trigraphs unroll-loops \
    unsafe-math-optimizations unsigned-bitfields unsigned-char use-cxa-atexit vectorize visibility-inlines-hidden \
    wrapv wrapv-pointer";

/// Each stands for `-fNAME=VALUE`.
const SETTINGS: &str = "\
    aligned-new bracket-depth clang-abi-compat constexpr-depth constexpr-steps denormal-fp-math excess-precision \
    exec-charset gnuc-version input-charset lax-vector-conversions ms-compatibility-version new-alignment \
    openmp-version pack-struct fp-contract fp-eval-method fp-exception-behavior fp-model sso-struct \
    strict-flex-arrays template-depth trivial-auto-var-init visibility";

const PLAIN: [&str; 8] = [
    "-ansi",
    "-nostdinc",
    "-nostdinc++",
    "-nostdlibinc",
    "-nobuiltininc",
    "-pthread",
    "-trigraphs",
    "-undef",
];

/// They start like a machine flag, but take the next word or reach beyond the machine.
const NOT_MACHINE: [&str; 8] =
    ["-main-file", "-meabi", "-migrate", "-mlink", "-mllvm", "-mmlir", "-module", "-mthread-model"];

/// They are dropped with the next word, which could pass for a flag of ours.
const DROPPED_WITH_VALUE: &str = "\
    -o -MF -MT -MQ -MJ -Xassembler -Xlinker -Xanalyzer -mllvm -mmlir -include-pch -load -plugin -add-plugin \
    -isystem-after --config --param";

/// They hand the next word to a later stage. It counts as if it stood alone.
const FORWARDERS: [&str; 2] = ["-Xclang", "-Xpreprocessor"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Flags {
    /// Those that decide the dialect, the machine and the system's headers. Most units share them.
    pub driver: Vec<String>,
    /// Macros, and the project's headers.
    pub preprocessor: Vec<String>,
    /// The folders that `preprocessor` has searched.
    pub folders: Vec<PathBuf>,
}

/// What a command says, as it is read.
struct Reader<'a> {
    directory: &'a Path,
    flags: Flags,
    language: Option<String>,
    target: Option<String>,
    optimization: &'static str,
}

impl Flags {
    /// `None` if the file is neither C nor C++.
    pub fn of(
        words: &[String],
        directory: &Path,
        file: &Path,
        form: Form,
    ) -> Result<Option<(Language, Self)>, String> {
        let program = Program::of(words);
        if program.is_foreign {
            return Err(
                "its command is written for MSVC, and only gcc's and clang's are read".into()
            );
        }
        let mut reader = Reader {
            directory,
            flags: Self::default(),
            language: None,
            target: program.target.clone(),
            optimization: "-O0",
        };
        let mut words = words.iter().flat_map(|word| match word.strip_prefix("-Wp,") {
            Some(list) => list.split(',').collect(),
            None if FORWARDERS.contains(&word.as_str()) => Vec::new(),
            None => vec![word.as_str()],
        });
        while let Some(word) = words.next() {
            reader.read(word, &mut words)?;
        }
        let language = match (reader.language.as_deref(), language_of(file)) {
            (Some("c"), _) => Language::C,
            (Some("c++"), _) | (None, Some(Language::Cpp)) => Language::Cpp,
            (None, Some(Language::C)) if program.is_cpp => Language::Cpp,
            (None, Some(Language::C)) => Language::C,
            _ => return Ok(None),
        };
        // The driver passes a file's name on as a word of its own.
        if file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@")) {
            return Err("clang would take its name for that of a response file".into());
        }
        Ok(Some((language, reader.finish(&program, language, form)?)))
    }
}

impl Reader<'_> {
    fn read<'w>(
        &mut self,
        word: &'w str,
        rest: &mut impl Iterator<Item = &'w str>,
    ) -> Result<(), String> {
        if word.contains('\0') {
            return Err("its command holds a NUL character".into());
        }
        if is_listed(DROPPED_WITH_VALUE, word) {
            rest.next();
            return Ok(());
        }
        // The value is the next word, or the rest of this one.
        let mut value_of = |names: &[&'static str]| {
            names.iter().find_map(|&name| {
                let value = match word.strip_prefix(name)? {
                    "" => rest.next()?,
                    joined if name.starts_with("--") => joined.strip_prefix('=')?,
                    joined => joined,
                };
                Some((name, value)).filter(|_| !value.contains('\0'))
            })
        };
        if let Some((name, value)) = value_of(&["-D", "-U", "--define-macro", "--undefine-macro"]) {
            if !value.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first)) {
                return Err(format!("`{value}` in its command is no macro"));
            }
            let letter = if matches!(name, "-D" | "--define-macro") { 'D' } else { 'U' };
            self.flags.preprocessor.push(format!("-{letter}{value}"));
        } else if let Some((name, value)) =
            value_of(&["-I", "--include-directory", "-isystem", "-iquote", "-idirafter", "-F"])
        {
            self.search(if name.starts_with("--") { "-I" } else { name }, value);
        } else if let Some((name, value)) = value_of(&["-include", "--include", "-imacros"]) {
            self.include(if name == "-imacros" { name } else { "-include" }, value)?;
        } else if let Some((name, value)) = value_of(&["--sysroot", "--gcc-toolchain", "-isysroot"])
        {
            let equals = if name.starts_with("--") { "=" } else { "" };
            let path = self.directory.join(value);
            self.flags.driver.push(format!("{name}{equals}{}", path.display()));
        } else if let Some((_, value)) = value_of(&["--target", "-target"]) {
            self.target = Some(value.into());
        } else if let Some((_, value)) = value_of(&["-arch"]).filter(|&(_, it)| is_plain(it)) {
            // Several would need an output each.
            if !self.flags.driver.iter().any(|flag| flag == "-arch") && !value.starts_with('-') {
                self.flags.driver.extend(["-arch".into(), value.into()]);
            }
        } else if let Some((_, value)) = value_of(&["-x"]) {
            self.language = Some(value.to_owned()).filter(|language| language != "none");
        } else if let Some((_, value)) = value_of(&["--std"]).filter(|&(_, it)| is_plain(it)) {
            self.flags.driver.push(format!("-std={value}"));
        } else if let Some(level) = word.strip_prefix("-O") {
            self.optimize(level);
        } else if is_plain(word) && decides_meaning(word) {
            self.flags.driver.push(word.into());
        }
        Ok(())
    }

    fn search(&mut self, flag: &str, folder: &str) {
        if folder.starts_with('=') {
            // It is relative to the sysroot, so only the driver can tell where it is.
            self.flags.driver.push(format!("{flag}{folder}"));
        } else if folder != "-" {
            let folder = self.directory.join(folder);
            self.flags.preprocessor.push(format!("{flag}{}", folder.display()));
            self.flags.folders.push(folder);
        }
    }

    /// The driver would swap the header for a precompiled one beside it, so this goes past the driver.
    fn include(&mut self, flag: &str, name: &str) -> Result<(), String> {
        let beside = self.directory.join(name);
        let name = if beside.is_file() { beside.display().to_string() } else { name.into() };
        if name.is_empty() || name.starts_with(['@', '-']) {
            return Err(format!("the header `{name}` in its command is missing"));
        }
        self.flags.preprocessor.extend(["-Xclang", flag, "-Xclang", &name].map(String::from));
        Ok(())
    }

    fn optimize(&mut self, level: &str) {
        self.optimization = match level {
            "0" => "-O0",
            "" | "1" | "g" => "-O1",
            "2" => "-O2",
            "s" => "-Os",
            "z" => "-Oz",
            "fast" => {
                self.flags.driver.push("-ffast-math".into());
                "-O3"
            }
            _ if level.parse::<u32>().is_ok() => "-O3",
            _ => self.optimization,
        };
    }

    fn finish(
        mut self,
        program: &Program,
        language: Language,
        form: Form,
    ) -> Result<Flags, String> {
        let mut first = vec![if language == Language::C { "-xc" } else { "-xc++" }.to_owned()];
        if let Some(target) = &self.target {
            if !is_plain(target) {
                return Err(format!("`{target}` in its command is no target"));
            }
            first.push(format!("--target={target}"));
            if !target.starts_with(std::env::consts::ARCH) {
                // For a graphics card, clang would run a program from the toolchain to find out.
                self.flags.driver.retain(|flag| !flag.contains("native"));
            }
            if !program.is_clang && target.starts_with("arm") && target.ends_with("-none-eabi") {
                first.push("-fshort-enums".into());
            }
        }
        // Clang rejects by default some code about which gcc only warns.
        first.push(if program.is_clang { "-w" } else { "-Wno-everything" }.into());
        self.flags.driver.splice(0..0, first);
        if let Some(headers) = program.headers.as_ref().and_then(|it| it.to_str()) {
            self.search("-idirafter", headers);
        }
        let form_flags: &[&str] = match (form, self.optimization) {
            (Form::Optimized, level) => &[level, "-gline-tables-only"],
            (Form::Unoptimized, "-O0") => &["-g"],
            // The preprocessor must pick the same code as in the real build.
            (Form::Unoptimized, "-Os" | "-Oz") => &["-g", "-D__OPTIMIZE__", "-D__OPTIMIZE_SIZE__"],
            (Form::Unoptimized, _) => &["-g", "-D__OPTIMIZE__"],
        };
        // Clang defines this when it does not optimise, and when it is told not to inline.
        let mut switches = self.flags.driver.iter().filter(|it| it.starts_with("-f"));
        let last = switches.rfind(|it| {
            it.ends_with("inline-functions") || matches!(it.as_str(), "-finline" | "-fno-inline")
        });
        if form == Form::Unoptimized
            && self.optimization != "-O0"
            && last.is_none_or(|it| !it.starts_with("-fno-"))
        {
            self.flags.preprocessor.insert(0, "-U__NO_INLINE__".into());
        }
        self.flags.preprocessor.splice(0..0, form_flags.iter().map(|&flag| flag.into()));
        Ok(self.flags)
    }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// It can name no file.
fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_+=,.:".contains(it))
}

fn decides_meaning(flag: &str) -> bool {
    if let Some(feature) = flag.strip_prefix("-f") {
        return match feature.split_once('=') {
            Some((name, _)) => is_listed(SETTINGS, name),
            None => {
                is_listed(SWITCHES, feature.strip_prefix("no-").unwrap_or(feature))
                    || feature.starts_with("no-builtin-")
            }
        };
    }
    // `-Wno-` can make an error a warning.
    PLAIN.contains(&flag)
        || ["-std=", "-stdlib=", "-Wno-"].iter().any(|start| flag.starts_with(start))
        || flag.starts_with("-m") && !NOT_MACHINE.iter().any(|start| flag.starts_with(start))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn kept(command: &str, form: Form) -> Result<String, String> {
        let words = shlex::split(command).unwrap();
        let (_, flags) = Flags::of(&words, Path::new("/b"), Path::new("/a.c"), form)?.unwrap();
        Ok([flags.driver, flags.preprocessor].concat().join(" "))
    }

    #[test]
    fn what_decides_meaning_is_kept() {
        let command = "ccache arm-none-eabi-gcc -Os -std=c11 -mthumb -mcpu=cortex-m4 -fwrapv -fno-builtin-free \
                       -D A=1 -Wp,-UB,-MD,a.d -I inc -isystem/s --sysroot root -include config.h -Wall -c /a.c";
        let driver = "-xc --target=arm-none-eabi -fshort-enums -Wno-everything -std=c11 -mthumb \
                      -mcpu=cortex-m4 -fwrapv -fno-builtin-free --sysroot=/b/root";
        let rest = "-DA=1 -UB -I/b/inc -isystem/s -Xclang -include -Xclang config.h";
        let unoptimized =
            format!("{driver} -g -D__OPTIMIZE__ -D__OPTIMIZE_SIZE__ -U__NO_INLINE__ {rest}");
        assert_eq!(kept(command, Form::Unoptimized), Ok(unoptimized));
        let optimized = format!("{driver} -Os -gline-tables-only {rest}");
        assert_eq!(kept(command, Form::Optimized), Ok(optimized));
    }

    #[test]
    fn the_macro_about_inlining_is_as_in_the_build() {
        for (flags, inlines) in [
            ("-O2", true),
            ("-O0", false),
            ("-O2 -fno-inline", false),
            ("-O2 -fno-inline-functions", false),
            ("-O2 -fno-inline -finline", true),
        ] {
            let kept = kept(&format!("clang {flags}"), Form::Unoptimized).unwrap();
            assert_eq!(kept.contains("-U__NO_INLINE__"), inlines, "{flags}");
        }
    }

    #[test]
    fn nothing_that_runs_loads_or_writes_is_kept() {
        for flags in [
            "-fplugin=a.so -fpass-plugin=a.so -Xclang -load -Xclang a.so -Xclang=-load -mllvm -load=a.so",
            "-mllvm=-load=a.so --config a.cfg --config=a.cfg -B bin -Bbin -specs=a -wrapper a -fuse-ld=a",
            "-o -Dx -MD -MF a.d -MJ a.json -save-temps -ftime-trace -gsplit-dwarf --coverage -fmodules",
            "-module-dependency-dir a --serialize-diagnostics a -fsave-optimization-record -Wp,-MD,a.d",
            "-ivfsoverlay a.yaml -include-pch a.pch -Xclang -include-pch -Xclang a.pch -resource-dir a",
            "-march=@a -std=@a -fvisibility=@a -arch @a -mcpu=../a --driver-mode=cl -ccc-install-dir a",
        ] {
            let kept = kept(&format!("clang {flags}"), Form::Unoptimized);
            assert_eq!(kept.as_deref(), Ok("-xc -w -g"), "{flags}");
        }
        let gpu = kept("clang --target=amdgcn -mcpu=native", Form::Unoptimized);
        assert_eq!(gpu.as_deref(), Ok("-xc --target=amdgcn -w -g"));
        assert_eq!(kept("clang -I@a", Form::Unoptimized).as_deref(), Ok("-xc -w -g -I/b/@a"));
        for flags in ["-D@a", "-U @a", "-include@a", "--target=@a", "--target=../a"] {
            assert!(kept(&format!("clang {flags}"), Form::Unoptimized).is_err(), "{flags}");
        }
    }
}
