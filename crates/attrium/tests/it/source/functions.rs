//! Names, parameters and frames.

use std::fmt::Write;

use attrium::source::{Passing, TypeKind};
use expect_test::expect;

use super::{KERNELS, OPTIMISED, READS, SIGNATURES};
use crate::support::load;

fn signatures(ir: &str) -> String {
    let ((db, module), mut text) = (load(ir), String::new());
    for function in db.functions(module).unwrap() {
        let source = db.source_function(function).unwrap().unwrap();
        let signature = db.source_signature(function).unwrap().unwrap();
        write!(text, "{} {} -> {}", source.location, source.name, signature.result).unwrap();
        for (is_so, word) in [
            (source.is_local, " local"),
            (source.is_generic, " generic"),
            (signature.is_variadic, " variadic"),
            (signature.result_pointer == Some(0), " sret"),
        ] {
            text += if is_so { word } else { "" };
        }
        for parameter in signature.parameters {
            let passing = match parameter.passing {
                Passing::Pieces(pieces) => (pieces.into_iter())
                    .map(|it| {
                        format!("[{} at {} {}]", it.index, it.offset, it.field.unwrap_or_default())
                    })
                    .collect(),
                other => format!("{other:?}"),
            };
            let (name, ty) = (parameter.name.unwrap_or("_".into()), parameter.ty);
            let is_const = ty.pointee.as_ref().is_some_and(|pointee| pointee.is_const);
            let to_const = if is_const { " to const" } else { "" };
            write!(text, "\n  {name}: {ty}, {:?}{to_const}, {passing}", ty.kind).unwrap();
        }
        text.push('\n');
    }
    text
}

#[test]
fn clang_parameters_are_traced_through_the_calling_convention() {
    expect![[r#"
        signatures.cpp:13 ns::S::make -> Big sret
          this: const ns::S *, Pointer to const, Direct(1)
          two: Two, Aggregate, [2 at 0 data][3 at 8 size]
          _: Empty, Aggregate, Unknown
          odd: Odd, Aggregate, [4 at 0 ][5 at 8 c]
          big: Big, Aggregate, Indirect(6)
          owner: Owner, Aggregate, Indirect(7)
          r: const int &, Reference to const, Direct(8)
        signatures.cpp:15 ns::scalars -> void variadic
          flag: bool, Bool, Direct(0)
          color: Color, Unsigned, Direct(1)
          name: Name, Pointer to const, Direct(2)
          argv: char *const *, Pointer to const, Direct(3)
          rows: int (*)[4], Pointer, Direct(4)
          log: void (*)(int, ...), Pointer, Direct(5)
        signatures.cpp:18 ns::user -> int
          a: int *, Pointer, Direct(0)
          b: int *, Pointer, Direct(1)
        signatures.cpp:17 ns::twice -> int generic
          x: int, Signed, Direct(0)
        signatures.cpp:17 ns::twice -> unsigned int generic
          x: unsigned int, Unsigned, Direct(0)
        signatures.cpp:10 ns::(anonymous namespace)::hidden -> int local
          _: int, Signed, Direct(0)
        signatures.cpp:20 ns::user::(lambda)::operator() -> int local
          this: const (unnamed) *, Pointer to const, Direct(0)
          q: int, Signed, Direct(1)
    "#]]
    .assert_eq(&signatures(SIGNATURES));
}

#[test]
fn rustc_parameters_are_traced_through_the_calling_convention() {
    expect![[r#"
        kernels.rs:7 <kernels::Pair as kernels::Run>::run -> u32
          self: &Pair, Reference to const, Direct(0)
        kernels.rs:7 <kernels::Pair as kernels::Run>::run::{closure#0} -> u32 local
          _: &{closure_env#0}, Reference to const, Unknown
        kernels.rs:19 kernels::before_the_check -> u32
          x: u32, Unsigned, Direct(0)
        kernels.rs:11 kernels::Pair::make -> Big sret
          self: &mut Pair, Reference, Direct(1)
          bytes: &[u8], Reference to const, [2 at 0 data_ptr][3 at 8 length]
          _: (), Void, Unknown
          big: Big, Aggregate, Indirect(4)
          pair: Pair, Aggregate, [5 at 0 a][6 at 4 b]
          maybe: Option<&u8>, Aggregate, [7 at 0 ]
          raw: *const i8, Pointer to const, Direct(8)
        kernels.rs:30 kernels::last -> u32
          x: u32, Unsigned, Direct(0)
        kernels.rs:14 kernels::table -> u8
          entries: &[u8; 16], Reference to const, Direct(0)
          hash: usize, Unsigned, Direct(1)
        kernels.rs:36 kernels::spread -> u32
          x: u32, Unsigned, Direct(0)
        kernels.rs:23 kernels::renamed -> u32
          x: u32, Unsigned, Direct(0)
    "#]]
    .assert_eq(&signatures(KERNELS));
}

#[test]
fn optimised_code_maps_no_parameter_wrongly() {
    let (plain, optimised) = (load(SIGNATURES), load(OPTIMISED));
    let mut mapped = 0;
    for function in optimised.0.functions(optimised.1).unwrap() {
        let name = optimised.0.function_name(function).unwrap();
        let expected = plain.0.function(plain.1, name.as_str()).unwrap().unwrap();
        let expected = plain.0.source_signature(expected).unwrap().unwrap().parameters;
        let found = optimised.0.source_signature(function).unwrap().unwrap().parameters;
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!((&found.name, &found.ty), (&expected.name, &expected.ty));
            let indices = found.passing.indices();
            assert!(indices.iter().all(|it| expected.passing.indices().contains(it)), "{found:?}");
            mapped += indices.len();
        }
    }
    assert!(mapped > 0);
}

#[test]
fn inlined_code_has_a_frame_for_each_function() {
    let (db, module) = load(READS);
    let function = db.function(module, "inlined").unwrap().unwrap();
    let reads = db.variable_reads(function).unwrap().into_iter().filter(|it| it.name == "bits");
    let chains = reads.map(|read| {
        let frames = db.source_frames(read.instruction).unwrap().into_iter();
        frames.map(|it| format!("{} {}; ", it.function.name, it.location)).collect::<String>()
    });
    assert_eq!(
        Vec::from_iter(chains),
        ["low reads.c:5:10; inlined reads.c:22:22; ", "low reads.c:5:10; inlined reads.c:23:10; "]
    );
}

#[test]
fn cyclic_metadata_ends() {
    let (db, module) = load(
        r#"define void @f(ptr %p) !dbg !0 {
          #dbg_value(ptr %p, !5, !DIExpression(), !7)
          %a = load i8, ptr %p, !dbg !8
          %b = load i8, ptr %p, !dbg !9
          ret void, !dbg !7
        }
        !0 = distinct !DISubprogram(name: "f", scope: !0, file: !1, line: 1, type: !2)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !DISubroutineType(types: !3)
        !3 = !{!4, !4, !4}
        !4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !2)
        !5 = !DILocalVariable(name: "p", arg: 4294967295, scope: !0, type: !6)
        !6 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !6)
        !7 = !DILocation(line: 2, scope: !0)
        !8 = !DILocation(line: 2, scope: !0, inlinedAt: !8)
        !9 = !DILocation(line: 2, scope: !10)
        !10 = !DILexicalBlock(scope: !10)"#,
    );
    let function = db.function(module, "f").unwrap().unwrap();
    assert!(super::listing(&db, function).unwrap().len() < 1 << 20);
    assert_eq!(db.source_signature(function).unwrap().unwrap().result.kind, TypeKind::Pointer);
    let instructions = db.instructions(function).unwrap().into_iter();
    assert_eq!(
        Vec::from_iter(instructions.map(|it| db.source_frames(it).unwrap().len())),
        [0, 0, 1]
    );
}
