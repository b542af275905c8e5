//! A range that changes at the bottom of a long chain of calls reaches the top, though no attribute changes with it.

use fastrand::Rng;

use crate::support::{Fixture, assert_fresh};

const LENGTH: usize = 10;

/// A call of `@f{callee}`: directly, through its alias or through its table.
fn call(rng: &mut Rng, name: &str, callee: usize) -> String {
    match rng.u32(..5) {
        0 => format!("%{name}.p = load ptr, ptr @t{callee}  %{name} = call i8 %{name}.p(i8 %v)"),
        1 | 2 => format!("%{name} = call i8 @a{callee}(i8 %v)"),
        _ => format!("%{name} = call i8 @f{callee}(i8 %v)"),
    }
}

/// It mostly returns what the function below it does, and may close a cycle on the side.
fn link(rng: &mut Rng, index: usize) -> String {
    let above = (index + rng.usize(..2)).min(LENGTH - 1);
    let side = if rng.u32(..10) < 3 { call(rng, "s", above) } else { String::new() };
    let (limit, result) = match index > 0 && rng.u32(..20) > 0 {
        true => (9, call(rng, "r", index - 1)),
        false => (rng.u8(1..9), "%r = phi i8 [ %v, %side ], [ 0, %0 ]".into()),
    };
    format!(
        "define i8 @f{index}(i8 %x) {{
          %v = load i8, ptr @in  %c = icmp ult i8 %v, {limit}  br i1 %c, label %side, label %end
          side: {side} br label %end
          end: {result} ret i8 %r
        }}\n"
    )
}

fn module(links: &[String]) -> String {
    let ways = |n| format!("@a{n} = alias i8 (i8), ptr @f{n}\n@t{n} = constant ptr @f{n}\n");
    format!("@in = global i8 0\n{}{}", (0..LENGTH).map(ways).collect::<String>(), links.concat())
}

fn ranges(fixture: &Fixture, name: &str) -> String {
    format!("{:?}", attrium::rows::ranges(&fixture.db, fixture.function(name)).unwrap())
}

#[test]
fn no_alias_table_or_cycle_on_the_way_hides_a_change() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut links: Vec<_> = (0..LENGTH).map(|index| link(rng, index)).collect();
        let mut fixture = Fixture::new(&module(&links));
        for _ in 0..10 {
            let index = if rng.bool() { 0 } else { rng.usize(..LENGTH) };
            let new = link(rng, index);
            let start = module(&links).find(&links[index]).unwrap();
            fixture.db.edit(fixture.module, start..start + links[index].len(), &new).unwrap();
            links[index] = new;
            let fresh = Fixture::new(&module(&links));
            for name in (0..LENGTH).filter(|_| rng.bool()).map(|it| format!("f{it}")) {
                assert_eq!(ranges(&fixture, &name), ranges(&fresh, &name), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_cycle_that_closes_after_a_long_run_of_unread_edits_is_seen() {
    let forwards =
        |name, callee| format!("define i8 @{name}() {{ %r = call i8 @{callee}() ret i8 %r }}\n");
    let ring = (0..200)
        .map(|n| format!("define void @n{n}() {{ call void @n{}() ret void }}\n", (n + 1) % 200));
    let text = format!(
        "@in = global i8 0
        declare i8 @outside()
        define i8 @b() {{
          call i8 @outside()  call i8 @c()
          %v = load i8, ptr @in  %c = icmp ult i8 %v, 3  br i1 %c, label %small, label %end
          small: br label %end
          end: %r = phi i8 [ %v, %small ], [ 0, %0 ]  ret i8 %r
        }}
        define i8 @c() {{ %r = call i8 @outside()  call i8 @d()  ret i8 %r }}
        define i8 @d() {{
          %r = call i8 @outside()  %c = icmp eq i8 %r, 0  br i1 %c, label %back, label %end
          back: %z = call i8 @outside()  br label %end
          end: ret i8 %r
        }}
        {}{}",
        [forwards("top", "a"), forwards("a", "b"), forwards("above", "a")].concat(),
        ring.collect::<String>()
    );
    let mut fixture = Fixture::new(&text);
    assert_ne!(ranges(&fixture, "top"), "[]");
    let toggles =
        [("call void @n0()", "call i8 @outside( )"), ("call i8 @outside( )", "call void @n0()")];
    for (old, new) in
        toggles.repeat(60).into_iter().chain([("%z = call i8 @outside", "%z = call i8 @above")])
    {
        let start = fixture.db.text(fixture.module).unwrap().find(old).unwrap();
        fixture.db.edit(fixture.module, start..start + old.len(), new).unwrap();
    }
    // A result from inside the cycle is not used.
    assert_eq!(ranges(&fixture, "top"), "[]");
    assert_fresh(&fixture.db);
}
