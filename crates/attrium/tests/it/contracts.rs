//! Reading `attrium.toml`. The command's tests check programs against it.

use attrium::contracts::Contracts;
use expect_test::expect;

const VALID: &str = "version = 1
[[require]]
functions = [\"a::*\"]
never = [\"panics\"]
attributes = [\"readonly\"]
[[assume]]
functions = [\"dsp_*\"]
never = [\"allocates\"]
[[allow]]
functions = [\"a::f\"]
kinds = [\"bounds check\"]
reason = \"größe\"
";

#[test]
fn a_mistake_is_an_error_at_its_place() {
    assert!(Contracts::parse(VALID).unwrap().has_requirements());
    let error =
        |(old, new)| format!("{}\n", Contracts::parse(&VALID.replacen(old, new, 1)).unwrap_err());
    let mistakes = [
        ("version = 1", ""),
        ("version = 1", "version = 2"),
        ("version = 1", "version = 1\ncommand = \"make\""),
        ("[[require]]", "[[requires]]"),
        ("[[require]]", "[require]"),
        ("functions", "function"),
        ("[\"a::*\"]", "\"a::*\""),
        ("[\"a::*\"]", "[]"),
        ("[\"a::*\"]", "[\"\"]"),
        ("[\"a::*\"]", "[\"a::*\""),
        ("\"panics\"", "\"panic\""),
        ("\"readonly\"", "\"pure\""),
        ("never = [\"panics\"]\nattributes = [\"readonly\"]", ""),
        ("never = [\"allocates\"]", ""),
        ("\"bounds check\"", "\"bounds-check\""),
        ("kinds = [\"bounds check\"]", ""),
        ("reason = \"größe\"", ""),
        ("\"größe\"", "\"größe\" x"),
    ];
    expect![[r#"
        1:1: the file must start with `version = 1`
        1:11: this Attrium reads only `version = 1`
        2:1: unknown key `command`; expected one of `version`, `require`, `assume`, `allow`
        2:3: unknown key `requires`; did you mean `require`?
        2:1: `require` must be written as `[[require]]`
        3:1: unknown key `function`; did you mean `functions`?
        3:13: `functions` must be written as `functions = ["..."]`
        3:13: `functions` is empty
        3:14: expected a string that is not empty
        4:1: missing comma between array elements, expected `,`
        4:10: unknown effect `panic`; did you mean `panics`?
        5:15: unknown attribute `pure`; expected one of `nofree`, `norecurse`, `noreturn`, `nosync`, `nounwind`, `willreturn`, `readnone`, `readonly`, `argmemonly`
        2:1: this table needs `never` or `attributes`
        6:1: this table needs `never`
        11:10: unknown kind of site `bounds-check`; did you mean `bounds check`?
        9:1: this table needs `kinds`, `effects` or `code`
        9:1: this table needs a `reason`
        12:18: unexpected key or value, expected newline, `#`
    "#]].assert_eq(&mistakes.map(error).concat());
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_place() {
    let clean = VALID.replace("never", "nevr");
    let saved = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    let [clean, saved] =
        [clean, saved].map(|text| Contracts::parse(&text).unwrap_err().to_string());
    assert_eq!(clean, saved);
}
