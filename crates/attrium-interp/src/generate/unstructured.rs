//! One function whose blocks jump anywhere, as with `goto` and cases that fall through. Its few values are so narrow that
//! the inputs take most paths.

use std::fmt::Write;

use fastrand::Rng;

const PREDICATES: [&str; 8] = ["eq", "eq", "ne", "ult", "ugt", "uge", "slt", "sgt"];
const OPERATIONS: [&str; 8] = ["add", "add nuw", "add nsw", "sub nuw", "and", "or", "xor", "lshr"];

/// A set of blocks, one bit for each.
type Blocks = u32;

struct Function {
    rng: Rng,
    /// The last block has none, and returns.
    successors: Vec<Vec<usize>>,
    dominators: Vec<Blocks>,
    /// The `i3` values that each block defines.
    defined: Vec<Vec<String>>,
}

/// The text of a module with one such function.
pub fn unstructured_program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let successors = edges(&mut rng);
    let (count, dominators) = (successors.len(), dominators(&successors));
    let mut names = |block| -> Vec<_> {
        let phi = block > 0 && rng.u32(..3) == 0;
        let computed = rng.u32(..if block == 0 { 2 } else { 5 }) == 0;
        let kinds = [("p", phi), ("v", computed)].into_iter().filter(|it| it.1);
        kinds.map(|(kind, _)| format!("%{kind}{block}")).collect()
    };
    let defined = (0..count).map(&mut names).collect();
    let mut function = Function { rng, successors, dominators, defined };
    let blocks: String = (0..count).map(|block| function.block(block)).collect();
    format!("define void @f(i3 noundef %x, i3 noundef %y, i1 %c, i1 %d) {{\n{blocks}}}\n")
}

/// Every block has an edge from an earlier one, so all can be reached.
fn edges(rng: &mut Rng) -> Vec<Vec<usize>> {
    let (count, has_loops) = (rng.usize(4..11), rng.u32(..4) == 0);
    let mut successors = vec![Vec::new(); count];
    (1..count).for_each(|block| successors[rng.usize(block.saturating_sub(3)..block)].push(block));
    for (block, own) in successors.iter_mut().enumerate().take(count - 1) {
        for _ in 0..rng.usize(usize::from(own.is_empty())..3) {
            let goes_back = has_loops && block > 0 && !own.is_empty() && rng.u32(..4) == 0;
            own.push(if goes_back { rng.usize(1..=block) } else { rng.usize(block + 1..count) });
        }
        rng.shuffle(own);
    }
    successors
}

fn dominators(successors: &[Vec<usize>]) -> Vec<Blocks> {
    let mut dominators = vec![Blocks::MAX; successors.len()];
    dominators[0] = 1;
    for _ in successors {
        for (block, own) in successors.iter().enumerate() {
            own.iter().for_each(|&next| dominators[next] &= dominators[block] | 1 << next);
        }
    }
    dominators
}

impl Function {
    /// A value that one of `blocks` defines, or a parameter.
    fn value(&mut self, blocks: Blocks) -> String {
        let own = self.defined.iter().enumerate().filter(|(block, _)| blocks >> block & 1 == 1);
        let own = own.flat_map(|(_, names)| names).map(String::as_str);
        let all: Vec<_> = own.chain(["%x", "%x", "%y"]).collect();
        all[self.rng.usize(..all.len())].to_owned()
    }

    fn operand(&mut self, blocks: Blocks, constants_in_ten: u32) -> String {
        match self.rng.u32(..10) < constants_in_ten {
            true => self.rng.i8(-4..4).to_string(),
            false => self.value(blocks),
        }
    }

    fn comparison(&mut self, blocks: Blocks) -> String {
        let predicate = PREDICATES[self.rng.usize(..PREDICATES.len())];
        format!("icmp {predicate} i3 {}, {}", self.value(blocks), self.operand(blocks, 8))
    }

    fn phi(&mut self, block: usize) -> String {
        let mut inputs = Vec::new();
        for from in 0..self.successors.len() {
            let input = format!("[ {}, %b{from} ]", self.operand(self.dominators[from], 6));
            inputs.extend(
                self.successors[from].iter().filter(|&&it| it == block).map(|_| input.clone()),
            );
        }
        format!("phi i3 {}", inputs.join(", "))
    }

    fn block(&mut self, block: usize) -> String {
        let (mut text, here) = (format!("b{block}:\n"), self.dominators[block]);
        for name in self.defined[block].clone() {
            let definition = if name.starts_with("%p") {
                self.phi(block)
            } else {
                let (above, operation) = (here & !(1 << block), self.rng.usize(..OPERATIONS.len()));
                format!(
                    "{} i3 {}, {}",
                    OPERATIONS[operation],
                    self.value(above),
                    self.operand(above, 8)
                )
            };
            let _ = writeln!(text, "  {name} = {definition}");
        }
        // Only the first may be branched on. The others are there to be decided.
        for test in 0..4 {
            let _ = writeln!(text, "  %t{block}.{test} = {}", self.comparison(here));
        }
        text + "  " + &self.terminator(block) + "\n"
    }

    fn terminator(&mut self, block: usize) -> String {
        match self.successors[block].clone()[..] {
            [] => "ret void".into(),
            [only] => format!("br label %b{only}"),
            [first, second] => {
                let flag = ["%c", "%d"].get(self.rng.usize(..5));
                let condition = flag.map_or(format!("%t{block}.0"), ToString::to_string);
                format!("br i1 {condition}, label %b{first}, label %b{second}")
            }
            [default, ref others @ ..] => {
                let mut cases: Vec<i8> = (-4..4).collect();
                self.rng.shuffle(&mut cases);
                let cases =
                    cases.iter().zip(others).map(|(case, to)| format!(" i3 {case}, label %b{to}"));
                let subject = self.value(self.dominators[block]);
                format!("switch i3 {subject}, label %b{default} [{} ]", cases.collect::<String>())
            }
        }
    }
}
