use attrium_ir::{BlockId, Body, Cfg, Dominators, Index};

/// Whether a path from the entry reaches `target` without entering `avoided`.
fn is_reached(body: &Body, target: BlockId, avoided: Option<BlockId>) -> bool {
    let (mut seen, mut pending) = (vec![false; body.blocks.len()], vec![body.entry()]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block.index()], true) {
            pending.extend(body.successors(block));
        }
    }
    seen[target.index()]
}

#[test]
fn dominance_is_as_defined_on_random_graphs() {
    for seed in 0..3000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = rng.usize(2..16);
        let block = |index| {
            let [first, second] = [(); 2].map(|()| rng.usize(1..count));
            format!("b{index}: br i1 %c, label %b{first}, label %b{second}\n")
        };
        let text =
            format!("define void @f(i1 %c) {{\n{}}}", String::from_iter((0..count).map(block)));
        let body = &*crate::body(&text);
        let dominators = Dominators::new(body, &Cfg::new(body));
        for (above, _) in body.blocks.iter() {
            for (below, _) in body.blocks.iter() {
                let expected =
                    is_reached(body, below, None) && !is_reached(body, below, Some(above));
                assert_eq!(dominators.dominates(above, below), expected, "{text}");
            }
        }
    }
}
