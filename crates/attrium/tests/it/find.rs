//! Finding functions by their demangled names, and showing those.

use attrium::{AttributeKind, Database, FunctionSearch, Position};
use expect_test::expect;

use crate::support::load;

fn search(symbols: &str, patterns: &[&str]) -> String {
    let define = |name| format!("define void @\"{name}\"() {{ ret void }}\n");
    let (db, _) = load(&symbols.split_whitespace().map(define).collect::<String>());
    let line = |pattern: &&str| {
        let (verdict, functions) = match db.find_functions(pattern).unwrap() {
            FunctionSearch::Found(functions) => ("is", functions),
            FunctionSearch::Ambiguous(functions) => ("may be", functions),
            FunctionSearch::Missing(functions) => ("is near", functions),
            other => panic!("{other:?}"),
        };
        let names = functions.iter().map(|&it| db.function_name(it).unwrap().readable());
        format!("{pattern} {verdict} [{}]\n", names.collect::<Vec<_>>().join("; "))
    };
    patterns.iter().map(line).collect()
}

#[test]
fn cpp_names() {
    let symbols = "_Z5totalIiET_PS0_ _Z5totalIN1n1SEET_PS2_ _ZN1a3getEi _ZN1a3getEPc _ZNK1b3getEv
        _ZN1altERKS_ _ZN1aclEi _ZN12_GLOBAL__N_14nameB5cxx11Ev _Z4fillILm4EEvv
        _Z3runv _ZZ3runvENKUlvE_clEv _ZN1a3runEv _ZN1a4mainEv main";
    let patterns = [
        "total",
        "total<int>",
        "int total<int>",
        "total< S >",
        "total<long>",
        "get",
        "a::get",
        "get(char *)",
        "get() const",
        "::get",
        "operator<",
        "a::operator()",
        "name",
        "fill<4>",
        "@run",
        "main",
        "ttoal",
        "zebra",
    ];
    expect![[r#"
        total is [int total<int>(int*); n::S total<n::S>(n::S*)]
        total<int> is [int total<int>(int*)]
        int total<int> is [int total<int>(int*)]
        total< S > is [n::S total<n::S>(n::S*)]
        total<long> is near [int total<int>(int*); n::S total<n::S>(n::S*)]
        get may be [a::get(int); a::get(char*); b::get() const]
        a::get is [a::get(int); a::get(char*)]
        get(char *) is [a::get(char*)]
        get() const is [b::get() const]
        ::get is near [a::get(int); a::get(char*); b::get() const]
        operator< is [a::operator<(a const&)]
        a::operator() is [a::operator()(int)]
        name is [(anonymous namespace)::name[abi:cxx11]()]
        fill<4> is [void fill<(unsigned long)4>()]
        @run is [run()]
        main is [@"main"]
        ttoal is near [int total<int>(int*); n::S total<n::S>(n::S*)]
        zebra is near []
    "#]]
    .assert_eq(&search(symbols, &patterns));
}

#[test]
fn rust_names() {
    let symbols = "_ZN1r4pick17h0000000000000001E _ZN1r4pick17h0000000000000002E
        _ZN1r4pick28_$u7b$$u7b$closure$u7d$$u7d$17h0000000000000003E
        _ZN41_$LT$r..S$u20$as$u20$core..fmt..Debug$GT$3fmt17h0000000000000004E
        _ZN43_$LT$r..S$u20$as$u20$core..fmt..Display$GT$3fmt17h0000000000000005E
        _ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$7reverse17h0000000000000006E
        _RINvCs1_1r5totallEB2_ _RINvCs1_1r5totalhEB2_ _RNvMCs1_1rINtB2_1ShE3new";
    let patterns = [
        "pick",
        "r::pick::{{closure}}",
        "S::fmt",
        "Debug::fmt",
        "<S as Display>::fmt",
        "slice::reverse",
        "[T]::reverse",
        "total",
        "total<i32>",
        "r::total::<u8>",
        "S::new",
        "S<u8>::new",
        "q::pick",
    ];
    expect![[r#"
        pick is [r::pick; r::pick]
        r::pick::{{closure}} is [r::pick::{{closure}}]
        S::fmt may be [<r::S as core::fmt::Debug>::fmt; <r::S as core::fmt::Display>::fmt]
        Debug::fmt is [<r::S as core::fmt::Debug>::fmt]
        <S as Display>::fmt is [<r::S as core::fmt::Display>::fmt]
        slice::reverse is [core::slice::<impl [T]>::reverse]
        [T]::reverse is [core::slice::<impl [T]>::reverse]
        total is [r::total::<i32>; r::total::<u8>]
        total<i32> is [r::total::<i32>]
        r::total::<u8> is [r::total::<u8>]
        S::new is [<r::S<u8>>::new]
        S<u8>::new is [<r::S<u8>>::new]
        q::pick is near [r::pick; r::pick]
    "#]]
    .assert_eq(&search(symbols, &patterns));
}

#[test]
fn nonsense_finds_nothing() {
    let deep = "<(".repeat(50_000);
    let patterns = ["", "@", "::", "<", ">", "<>", ")(", "f)", "f<", "<as>::", "é", &deep];
    let found = search("_Z1fi _ZN1a1gEv", &patterns);
    assert_eq!(found.matches(" is near [").count(), patterns.len(), "{found:.400}");
}

#[test]
fn messages_demangle() {
    let mut db = Database::new();
    let text = "declare void @_ZN1n3logEPi(ptr)
        define void @f(ptr %p) { call void @_ZN1n3logEPi(ptr %p) ret void }
        define void @g() { call void @_ZN1r4pick17h0000000000000001E() ret void }";
    let module = db.add_module("a.ll", text).unwrap();
    assert_eq!(db.diagnostics(module).unwrap()[0].message, "`r::pick` is not defined");
    let parameter = Position::Parameter(db.function(module, "f").unwrap().unwrap(), 0);
    let why = db.explain(parameter, AttributeKind::Captures).unwrap().unwrap();
    assert_eq!(why.steps[0].message, "it is passed to `n::log(int*)`");
    assert!(why.suggestion.unwrap().contains("parameter 1 of `n::log(int*)`,"));

    let log = db.function(module, "_ZN1n3logEPi").unwrap().unwrap();
    db.remove_function(log).unwrap();
    let error = db.deduce_attrs(log).unwrap_err();
    assert_eq!(error.to_string(), "function `n::log(int*)` has been removed");
}

#[test]
fn an_alias_finds_its_target() {
    let mut db = Database::new();
    let text = "@_ZN1SC1Ev = weak_odr alias void (), ptr @_ZN1SC2Ev
        @_ZN1k1bEv = alias void (), ptr @_ZN1SC1Ev
        @circle = alias void (), ptr @circle
        define void @_ZN1SC2Ev() { ret void }";
    let module = db.add_module("a.ll", text).unwrap();
    let target = db.functions(module).unwrap();
    for name in ["@_ZN1SC1Ev", "S::S", "k::b", "b"] {
        assert_eq!(
            db.find_functions(name).unwrap(),
            FunctionSearch::Found(target.clone()),
            "{name}"
        );
    }
    assert_eq!(db.find_functions("circle").unwrap(), FunctionSearch::Missing(vec![]));
}

#[test]
fn constrained_cpp_names() {
    let symbols = "_Z3conITk3NumiET_S0_ _Z3reqIiQ3NumIT_EES0_S0_ _Z2auITnDaLi4EEiv
        _ZN1n1SIiE3getITkSt8integrallEEvT_ _ZZ3conITk3NumiET_S0_ENKUlvE_clEv
        _ZN1n1SIiEC2IJiEQcl2okIDpTL0__EEEEDpOT_ _ZN12_GLOBAL__N_14hideITk3NumiEEvT_
        _ZNSt5tupleIJPiSt14default_deleteIiEEEC2EvQfraa26is_default_constructible_vIT_E
        _ZNKSt10unique_ptrIiSt14default_deleteIiEEdeEvQrqXdeclsr3stdE7declvalINSt15__uniq_ptr_implIT_T0_E7pointerEEEE
        _ZSt12construct_atIiJiEQaant20is_unbounded_array_vIT_ErqXgsnwcvPvLi0E_S0_pispclsr3stdE7declvalIT0_EEEEEPS0_S3_DpOS2_";
    let patterns = [
        "con",
        "req",
        "au",
        "S::S",
        "S::get",
        "operator()",
        "hide",
        "tuple",
        "operator*",
        "construct_at",
    ];
    expect![[r#"
        con is [con]
        req is [int req<int>(int)]
        au is [int au<4>()]
        S::S is [n::S::S]
        S::get is [n::S::get]
        operator() is [con::{lambda#1}::operator()]
        hide is [(anonymous namespace)::hide]
        tuple is [std::tuple<int*, std::default_delete<int> >::tuple()]
        operator* is [std::unique_ptr::operator*]
        construct_at is [std::construct_at]
    "#]]
    .assert_eq(&search(symbols, &patterns));
}
