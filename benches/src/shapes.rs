//! Modules that are very large in one respect. Each function writes through every pointer parameter.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Shape {
    /// Blocks in a row, each of which may leave for one shared exit
    Chain,
    /// Conditionals, each inside one arm of the one before
    Diamonds,
    /// Counted loops, one after another
    Loops,
    /// One `switch`, whose cases meet in one phi
    Switch,
    /// Loads and stores through one pointer
    Uses,
    /// A function with many pointer parameters, and a call to it
    Arguments,
    /// A function that calls itself with its pointer parameters moved along by one
    Rotation,
    /// One constant array of integers
    Constant,
    /// Named types that each wrap one type, which is made of as many other named types
    Types,
}

/// The text of one element of [`Shape::Constant`], with its separator.
const ELEMENT_BYTES: usize = "i32 1000, ".len();

impl Shape {
    /// The size that it is meant to be measured at, and what that counts.
    pub fn largest(self) -> (usize, &'static str) {
        match self {
            Self::Chain => (100_000, "blocks"),
            Self::Diamonds => (10_000, "levels"),
            Self::Loops => (10_000, "loops"),
            Self::Switch => (100_000, "cases"),
            Self::Uses => (1_000_000, "uses"),
            Self::Arguments => (10_000, "arguments"),
            Self::Rotation => (10_000, "parameters"),
            Self::Constant => (50_000_000, "bytes"),
            Self::Types => (2_000, "types of each kind"),
        }
    }

    /// `size` is at least one.
    pub fn module(self, size: usize) -> String {
        match self {
            Self::Chain => chain(size),
            Self::Diamonds => diamonds(size),
            Self::Loops => loops(size),
            Self::Switch => switch(size),
            Self::Uses => uses(size),
            Self::Arguments => arguments(size),
            Self::Rotation => rotation(size),
            Self::Constant => constant(size.div_ceil(ELEMENT_BYTES)),
            Self::Types => types(size),
        }
    }
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn list(count: usize, element: impl Fn(usize) -> String) -> String {
    (0..count).map(element).collect::<Vec<_>>().join(", ")
}

/// A function of `%p` and `%x0` that runs `body` and then stores `result`.
fn function(body: &str, result: &str) -> String {
    format!(
        "define void @f(ptr %p, i32 %x0) {{\nentry:\n{body}store i32 {result}, ptr %p\nret void\n}}\n"
    )
}

fn chain(count: usize) -> String {
    let blocks = each(count, |i| {
        let next = i + 1;
        format!(
            "%x{next} = add i32 %x{i}, 1
            %c{i} = icmp ult i32 %x{next}, {limit}
            br i1 %c{i}, label %b{next}, label %exit
            b{next}:\n",
            limit = 4 * count,
        )
    });
    function(&format!("{blocks}br label %exit\nexit:\n"), "%x0")
}

fn diamonds(depth: usize) -> String {
    let opening = each(depth, |i| {
        format!(
            "%c{i} = icmp ugt i32 %x0, {i}
            br i1 %c{i}, label %then{i}, label %else{i}
            else{i}:
            store i32 {i}, ptr %p
            br label %join{i}
            then{i}:\n"
        )
    });
    let closing = each(depth, |closed| {
        let (i, inner) = (depth - closed - 1, depth - closed);
        format!(
            "br label %join{i}
            join{i}:
            %r{i} = phi i32 [ %r{inner}, %join{inner} ], [ {i}, %else{i} ]\n"
        )
    });
    let innermost = format!("br label %join{depth}\njoin{depth}:\n%r{depth} = load i32, ptr %p\n");
    function(&[opening, innermost, closing].concat(), "%r0")
}

fn loops(count: usize) -> String {
    let loops = each(count, |i| {
        let next = i + 1;
        format!(
            "br label %loop{i}
            loop{i}:
            %i{i} = phi i32 [ 0, %before{i} ], [ %step{i}, %loop{i} ]
            %sum{i} = phi i32 [ %x{i}, %before{i} ], [ %x{next}, %loop{i} ]
            %x{next} = add i32 %sum{i}, %i{i}
            store i32 %x{next}, ptr %p
            %step{i} = add nuw i32 %i{i}, 1
            %c{i} = icmp ult i32 %step{i}, 100
            br i1 %c{i}, label %loop{i}, label %before{next}
            before{next}:\n"
        )
    });
    function(&format!("br label %before0\nbefore0:\n{loops}"), &format!("%x{count}"))
}

fn switch(count: usize) -> String {
    let cases = each(count, |i| format!("i32 {}, label %case{i}\n", 2 * i));
    let blocks = each(count, |i| format!("case{i}:\n%v{i} = add i32 %x0, 1\nbr label %join\n"));
    let inputs = list(count, |i| format!("[ %v{i}, %case{i} ]"));
    let join = format!("join:\n%r = phi i32 [ 0, %entry ], {inputs}\n");
    function(&format!("switch i32 %x0, label %join [\n{cases}]\n{blocks}{join}"), "%r")
}

fn uses(count: usize) -> String {
    let accesses = each(count, |i| match i % 2 {
        0 => format!("%v{i} = load i32, ptr %p\n"),
        _ => format!("store i32 {i}, ptr %p\n"),
    });
    function(&accesses, "%v0")
}

fn arguments(count: usize) -> String {
    let parameters = list(count, |i| format!("ptr %p{i}"));
    let stores = each(count, |i| format!("store i32 {i}, ptr %p{i}\n"));
    format!(
        "define internal void @callee({parameters}) {{\n{stores}ret void\n}}\n\
        define void @f({parameters}) {{\ncall void @callee({parameters})\nret void\n}}\n"
    )
}

/// Each round of the fixpoint shows that one more parameter is written through.
fn rotation(count: usize) -> String {
    let parameters = list(count, |i| format!("ptr %p{i}"));
    let rotated = list(count, |i| format!("ptr %p{}", (i + 1) % count));
    format!(
        "define void @f({parameters}, i32 %n) {{
        store i32 %n, ptr %p0
        %is_done = icmp eq i32 %n, 0
        br i1 %is_done, label %done, label %again
        again:
        %left = sub i32 %n, 1
        call void @f({rotated}, i32 %left)
        br label %done
        done:
        ret void\n}}\n"
    )
}

fn constant(length: usize) -> String {
    let rest = each(length - 1, |i| format!(", i32 {}", 1000 + i % 9000));
    let lookup = "%at = getelementptr inbounds i32, ptr @table, i32 %x0\n%v = load i32, ptr %at\n";
    format!("@table = constant [{length} x i32] [i32 1000{rest}]\n{}", function(lookup, "%v"))
}

fn types(count: usize) -> String {
    let leaves = each(count, |i| format!("%leaf{i} = type {{ [{} x i8] }}\n", i + 1));
    let shared = format!("%shared = type {{ {} }}\n", list(count, |i| format!("%leaf{i}")));
    let wrappers = each(count, |i| format!("%wrapper{i} = type {{ %shared, i32 }}\n"));
    let stores = each(count, |i| {
        format!(
            "%at{i} = getelementptr %wrapper{i}, ptr %p, i32 0, i32 1\nstore i32 {i}, ptr %at{i}\n"
        )
    });
    [leaves, shared, wrappers, function(&stores, "%x0")].concat()
}
