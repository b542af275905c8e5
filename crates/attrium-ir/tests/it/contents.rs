//! Loads from constants.

use attrium_ir::{Const, Constant, Module, Type};

#[test]
fn constants_are_read_by_member_or_by_byte() {
    let module = Module::parse(
        r#"@g = constant { [4 x i8], i16, [2 x i1], i32 } { [4 x i8] c"abcd", i16 1, [2 x i1] zeroinitializer, i32 undef }"#,
    );
    let whole = Constant::of(module[module.find("g").unwrap()].initializer.as_ref().unwrap());
    let read = |(offset, bits)| match whole.read(offset, &Type::Int(bits), module.layout())? {
        Const::Int(int) => int.to_u64(),
        other => panic!("{other:?}"),
    };
    assert_eq!([(0, 32), (3, 16), (7, 1)].map(read), [Some(0x6463_6261), Some(0x164), Some(0)]);
    assert_eq!([(4, 1), (6, 2), (8, 32), (12, 8)].map(read), [None; 4]);
}
