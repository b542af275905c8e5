//! The C, POSIX and C++ library functions, by name and signature. `signature.rs` has the notation.

use std::sync::LazyLock;

use attrium_domain::{Access, Location};
use attrium_ir::FunctionHeader;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::platforms;
use super::signature::Family;
use crate::summary::{Behavior, Summary};

const SIMPLE: Family = Family::SIMPLE;
const SETS_ERRNO: Family = SIMPLE.touching(Location::Errno, Access::WRITE);
const READS_LOCALE: Family =
    SIMPLE.touching(Location::Other, Access::READ).touching(Location::Inaccessible, Access::READ);
const PARSES: Family = READS_LOCALE.touching(Location::Errno, Access::WRITE);
/// C has a deallocation synchronise with the next allocation of the same memory.
const ALLOCATES: Family = SETS_ERRNO
    .touching(Location::Inaccessible, Access::all())
    .but_not(Behavior::NOSYNC.union(Behavior::NO_PROGRESS));
const FREES: Family = ALLOCATES.but_not(Behavior::NOFREE);
/// It may run the program's own code, as a custom conversion does, but waits for no other thread.
const KEEPS_TO_ITS_THREAD: Family = Family::anywhere(Behavior::NOUNWIND.union(Behavior::NOFREE));
/// It can wait for another thread, by a stream's lock or through the file system, and that thread can free memory.
const MAY_WAIT: Family = Family::anywhere(Behavior::NOUNWIND);
/// The same, and POSIX or glibc makes it a cancellation point, from which a cancelled thread unwinds.
const CANCELS: Family = Family::anywhere(Behavior::empty());
/// It runs code that the program supplies or can replace.
const CALLS_BACK: Family = Family::anywhere(Behavior::empty());

/// Each entry is a signature and the names that have it.
const TABLE: &[(Family, &[(&str, &str)])] = &[
    (
        SIMPLE,
        &[
            ("z:r", "strlen wcslen"),
            ("z:rz", "strnlen"),
            ("z:rr", "strspn strcspn"),
            ("i:rr", "strcmp"),
            ("i:rrz", "strncmp memcmp bcmp"),
            ("a:Ri", "strchr strrchr"),
            ("a:Riz", "memchr memrchr"),
            ("a:Rr", "strstr strpbrk"),
            ("=:Wr", "strcpy"),
            ("a:Wr", "stpcpy"),
            ("=:Xr", "strcat"),
            ("=:Xrz", "strncat"),
            ("=:Wrz", "strncpy memcpy memmove"),
            ("a:Wrz", "stpncpy mempcpy"),
            ("a:Wriz", "memccpy"),
            ("=:Wiz", "memset"),
            ("v:wrz", "memset_pattern4 memset_pattern8 memset_pattern16"),
            ("v:rwz", "bcopy"),
            ("v:wz", "bzero"),
            ("z:wrz", "strlcpy"),
            ("z:xrz", "strlcat"),
            ("i:i", "abs ffs isascii isdigit toascii htonl ntohl"),
            ("l:l", "labs llabs"),
            ("h:h", "htons ntohs"),
            ("i:l", "ffsl ffsll"),
        ],
    ),
    (
        READS_LOCALE,
        &[
            ("i:rr", "strcasecmp"),
            ("i:rrz", "strncasecmp"),
            ("i:i", "tolower toupper"),
            ("p:r", "getenv"),
        ],
    ),
    (
        PARSES,
        &[
            ("l:kwi", "strtol strtoul strtoll strtoull"),
            ("d:kw", "strtod"),
            ("e:kw", "strtof"),
            ("g:kw", "strtold"),
            ("i:r", "atoi"),
            ("l:r", "atol atoll"),
            ("d:r", "atof"),
            ("z:wrz", "strxfrm"),
            ("i:rr", "strcoll"),
        ],
    ),
    (
        ALLOCATES,
        &[
            ("m:z", "malloc valloc pvalloc vec_malloc"),
            ("m:zz", "calloc aligned_alloc memalign vec_calloc"),
            ("m:r", "strdup __strdup"),
            ("m:rz", "strndup __strndup"),
            ("i:wzz", "posix_memalign"),
        ],
    ),
    (
        FREES,
        &[
            ("v:f", "free vec_free"),
            ("m:fz", "realloc reallocf vec_realloc"),
            ("m:fzz", "reallocarray"),
        ],
    ),
    (
        KEEPS_TO_ITS_THREAD,
        &[
            ("i:wr.", "sprintf"),
            ("i:wzr.", "snprintf"),
            ("i:rr.", "sscanf __isoc99_sscanf"),
            ("i:xrp", "vsprintf"),
            ("i:xzrp", "vsnprintf"),
            ("i:rrp", "vsscanf"),
            ("i:x", "uname"),
            ("i:ix", "getitimer"),
            ("i:irx", "setitimer"),
            ("l:x", "times"),
            ("i:xx", "gettimeofday"),
            ("p:pr", "strtok"),
            ("p:prx", "strtok_r"),
            ("i:ppp", "__cxa_atexit"),
            ("i:p", "atexit"),
        ],
    ),
    (
        MAY_WAIT,
        &[
            ("i:x", "feof ferror fileno ftrylockfile"),
            ("v:x", "clearerr flockfile funlockfile"),
            ("v:xp", "setbuf"),
            ("i:xpiz", "setvbuf"),
            ("p:ir", "fdopen"),
            ("i:ix", "fstatvfs fstatvfs64"),
            ("i:rx", "statvfs statvfs64"),
            ("i:r", "rmdir unsetenv"),
            ("p:rp", "realpath"),
        ],
    ),
    (
        CANCELS,
        &[
            ("i:ri.", "open open64"),
            ("z:ixz", "read"),
            ("z:irz", "write"),
            ("z:ixzl", "pread"),
            ("z:irzl", "pwrite"),
            ("i:r", "system remove unlink"),
            ("i:ix", "fstat fstat64"),
            ("i:rx", "stat stat64 lstat lstat64"),
            ("i:ry", "access chmod mkdir"),
            ("i:ryy", "chown lchown"),
            ("i:rr", "rename utime utimes"),
            ("z:rxz", "readlink"),
            ("l:x", "mktime"),
            ("i:xz", "getlogin_r"),
            ("p:r", "getpwnam"),
            ("m:r", "opendir"),
            // The library keeps a list of its streams, so none is known to its caller alone.
            ("p:rr", "fopen fopen64 popen"),
            ("p:", "tmpfile tmpfile64"),
            ("i:r.", "printf scanf __isoc99_scanf"),
            ("i:xr.", "fprintf fscanf"),
            ("i:rp", "vprintf vscanf"),
            ("i:xrp", "vfprintf vfscanf"),
            ("i:r", "puts"),
            ("v:r", "perror"),
            ("i:i", "putchar putchar_unlocked"),
            ("i:", "getchar getchar_unlocked"),
            ("i:x", "fgetc getc getc_unlocked fgetc_unlocked _IO_getc fflush"),
            ("v:x", "rewind"),
            ("i:ix", "fputc putc putc_unlocked fputc_unlocked _IO_putc ungetc"),
            ("i:rx", "fputs fputs_unlocked"),
            ("a:Xix", "fgets fgets_unlocked"),
            ("z:xzzx", "fread fread_unlocked"),
            ("z:rzzx", "fwrite fwrite_unlocked"),
            ("i:xli", "fseek fseeko fseeko64"),
            ("l:x", "ftell ftello ftello64"),
            ("i:xx", "fgetpos"),
            ("i:xr", "fsetpos"),
            ("i:f", "fclose pclose closedir"),
        ],
    ),
    (
        Family::anywhere(Behavior::NOUNWIND).never_returning(),
        &[("v:", "abort _ZSt9terminatev"), ("v:i", "_Exit _exit")],
    ),
    (
        CALLS_BACK.never_returning(),
        &[("v:i", "exit"), ("v:ppp", "__cxa_throw"), ("v:", "__cxa_rethrow")],
    ),
    (CALLS_BACK, &[("v:pzzr", "qsort")]),
    // A program's own `operator delete` may keep the pointer, as its `operator new` may return a known one.
    (
        Family::anywhere(Behavior::NOUNWIND),
        &[
            ("v:p", "_ZdlPv _ZdaPv"),
            ("v:pz", "_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t"),
            ("v:pzz", "_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t"),
        ],
    ),
];

/// Each also has a `float` form ending in `f` and a `long double` form ending in `l`.
const MATH: &[(Family, &str, &str)] = &[
    (SIMPLE, "d:d", "fabs floor ceil trunc round roundeven rint nearbyint"),
    (SIMPLE, "d:dw", "frexp modf"),
    (SIMPLE, "d:dd", "fmin fmax copysign"),
    (SETS_ERRNO, "d:d", "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sqrt cbrt"),
    (SETS_ERRNO, "d:d", "exp exp2 exp10 expm1 log log2 log10 log1p logb erf tgamma"),
    (SETS_ERRNO, "d:dd", "pow atan2 fmod remainder hypot fdim nextafter"),
    (SETS_ERRNO, "d:di", "ldexp scalbn"),
    (SETS_ERRNO, "i:d", "ilogb"),
    (SETS_ERRNO, "d:ddw", "remquo"),
];

static BY_NAME: LazyLock<FxHashMap<SmolStr, (Family, SmolStr)>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::default();
    for &(family, entries) in TABLE {
        for &(signature, names) in entries {
            by_name.extend(names.split(' ').map(|name| (name.into(), (family, signature.into()))));
        }
    }
    for &(family, signature, names) in MATH {
        for (suffix, float) in [("", "d"), ("f", "e"), ("l", "g")] {
            let signature = SmolStr::from(signature.replace('d', float));
            let forms = names.split(' ').map(|name| format_smolstr!("{name}{suffix}"));
            by_name.extend(forms.map(|name| (name, (family, signature.clone()))));
        }
    }
    by_name
});

pub(super) fn look_up(
    name: &str,
    header: &FunctionHeader,
    triple: &str,
    pointer_bits: u32,
) -> Option<Summary> {
    let (family, signature) = BY_NAME.get(name)?;
    let is_math = signature.contains(['d', 'e', 'g']);
    if !platforms::has_function(triple, name, is_math) {
        return None;
    }
    family.summary(signature, &header.ty, pointer_bits)
}

/// Hand-written declarations often lack the attribute, and assuming it only ever loses facts.
pub(super) fn returns_twice(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    matches!(
        name,
        "setjmp" | "setjmp3" | "setjmpex" | "sigsetjmp" | "savectx" | "vfork" | "getcontext"
    ) || name == "llvm.eh.sjlj.setjmp"
}

/// The personalities of structured exception handling.
pub(super) fn catches_faults(name: &str) -> bool {
    matches!(name, "__C_specific_handler" | "_except_handler3" | "_except_handler4")
}
