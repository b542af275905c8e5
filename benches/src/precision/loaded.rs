//! A module as LLVM prints it, read with Attrium's parser.

use anyhow::{Result, ensure};
use attrium::{Database, Function, Instruction, Opcode};

pub struct Loaded<'a> {
    pub db: Database,
    pub text: &'a str,
    pub functions: Vec<Function>,
}

impl<'a> Loaded<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut db = Database::new();
        let module = db.add_module("compared.ll", text)?;
        let functions = db.functions(module)?;
        // A function that is left out would count for neither tool.
        for &function in &functions {
            ensure!(!db.is_broken(function)?, "cannot read {}", db.function_name(function)?);
        }
        Ok(Self { db, text, functions })
    }

    pub fn opcode(&self, instruction: Instruction) -> Result<Opcode> {
        Ok(self.db.operation(instruction)?.map_or(Opcode::Unknown, |it| it.opcode))
    }

    pub fn text_of(&self, instruction: Instruction) -> Result<&'a str> {
        Ok(&self.text[self.db.instruction_range(instruction)?])
    }

    /// The type of the result, if the text shows that it is an integer or a plain pointer.
    pub fn scalar_type(&self, instruction: Instruction) -> Result<Option<&'a str>> {
        const FLAGS: [&str; 6] = ["nuw", "nsw", "exact", "disjoint", "volatile", "atomic"];
        let text = self.text_of(instruction)?;
        let is_plain = !text.contains('<') && !text.contains("addrspace");
        let Some((_, operation)) = text.split_once(" = ").filter(|_| is_plain) else {
            return Ok(None);
        };
        let words = operation.split([' ', ',']).skip(1);
        let mut words = words.filter(|word| !word.is_empty() && !FLAGS.contains(word));
        use Opcode::*;
        let found = match self.opcode(instruction)? {
            ICmp | FCmp => Some("i1"),
            GetElementPtr => Some("ptr"),
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => words.last(),
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor
            | Phi | Load | Freeze => words.next(),
            Select => words.nth(2),
            Call => words.take_while(|word| !word.starts_with(['@', '%'])).last(),
            _ => None,
        };
        Ok(found.filter(|&ty| ty == "ptr" || is_integer(ty)))
    }
}

pub fn is_integer(ty: &str) -> bool {
    ty.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
}
