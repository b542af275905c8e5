//! Modules whose call graphs are the hard cases for a solver.

/// Makes a function write through its parameter, when it is inserted at [`edit_offset`].
pub const STORE: &str = "  store i8 0, ptr %p\n";

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Chain,
    Ring,
    DoublyLinkedChain,
    /// One cycle through every function, and three more calls from each at random.
    Tangle,
}

impl Shape {
    /// `@f0` up to `count`, none of which touches memory. `@f0` reaches all the others.
    pub fn module(self, count: usize) -> String {
        let mut rng = fastrand::Rng::with_seed(1);
        let define = |index: usize| {
            let next = (index + 1) % count;
            let callees = match self {
                Self::Chain => vec![index + 1],
                Self::Ring => vec![next],
                Self::DoublyLinkedChain => vec![index.wrapping_sub(1), index + 1],
                Self::Tangle => {
                    vec![next, rng.usize(..count), rng.usize(..count), rng.usize(..count)]
                }
            };
            let call = |callee| format!("  call void @f{callee}(ptr %p, i1 %go)\n");
            let calls: String =
                callees.into_iter().filter(|&callee| callee < count).map(call).collect();
            format!(
                "define void @f{index}(ptr %p, i1 %go) {{\n  br i1 %go, label %calls, label %done\n\
                 calls:\n{calls}  br label %done\ndone:\n  ret void\n}}\n"
            )
        };
        (0..count).map(define).collect()
    }
}

/// The start of the last function's last instruction.
pub fn edit_offset(module: &str) -> usize {
    module.len() - "  ret void\n}\n".len()
}
