//! Which targets have which library functions. Elsewhere the same name is the program's own.

/// The functions of ISO C in the table, other than [reserved](is_reserved) names and mathematics.
const ISO_C: &str = "abs labs llabs isdigit tolower toupper getenv atoi atol atoll malloc calloc \
    aligned_alloc realloc free sprintf snprintf sscanf vsprintf vsnprintf vsscanf remove rename feof \
    ferror clearerr mktime fopen tmpfile printf scanf fprintf fscanf vprintf vscanf vfprintf vfscanf \
    puts perror putchar getchar fgetc getc fflush rewind fputc putc ungetc fputs fgets fread fwrite \
    fseek ftell fgetpos fsetpos setbuf setvbuf fclose system abort exit atexit qsort";

/// `name` is in the library's table. Those there that work on floating point are all ISO C's.
pub(super) fn has_function(triple: &str, name: &str, is_math: bool) -> bool {
    let is_any = |parts: &[&str]| parts.iter().any(|part| triple.contains(part));
    let is_gpu = ["nvptx", "amdgcn", "amdgpu", "r600", "spir", "dxil"]
        .iter()
        .any(|it| triple.starts_with(it));
    let lacks_posix = is_any(&["windows", "win32", "uefi"]) && !is_any(&["gnu", "cygnus"]);
    match name {
        _ if is_gpu => false,
        _ if name.starts_with("vec_") => is_any(&["aix"]),
        _ if name.starts_with("memset_pattern") => is_any(&["apple", "darwin", "macos"]),
        _ if name.ends_with("64") || name.ends_with("_unlocked") => is_any(&["linux"]),
        _ if lacks_posix => is_math || is_reserved(name) || ISO_C.split(' ').any(|it| it == name),
        _ => true,
    }
}

/// C keeps these names for its library.
fn is_reserved(name: &str) -> bool {
    ["_", "str", "mem", "wcs"].iter().any(|prefix| name.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::has_function;

    #[test]
    fn a_name_counts_only_where_the_library_has_it() {
        let triples = [
            "x86_64-pc-linux-gnu",
            "arm64-apple-macosx14",
            "x86_64-pc-windows-msvc",
            "powerpc-ibm-aix",
        ];
        for (name, expected) in [
            ("malloc", [true, true, true, true]),
            ("strlen", [true, true, true, true]),
            ("access", [true, true, false, true]),
            ("fopen64", [true, false, false, false]),
            ("memset_pattern16", [false, true, false, false]),
            ("vec_free", [false, false, false, true]),
        ] {
            assert_eq!(triples.map(|triple| has_function(triple, name, false)), expected, "{name}");
        }
        for gpu in ["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa", "amdgpu9.0a-amd-amdhsa"] {
            assert!(!has_function(gpu, "sin", true), "{gpu}");
        }
    }
}
