//! Modules with a cursor, and ways to show answers inside their text.

use std::ops::Range;

use attrium::{Database, Module};
use attrium_ide::TextEdit;

pub struct Fixture {
    pub db: Database,
    pub module: Module,
    pub offset: usize,
}

impl Fixture {
    /// A line `---` separates modules, which are then linked.
    pub fn new(text: &str) -> Self {
        let mut db = Database::new();
        db.set_linked(text.contains("\n---\n"));
        let mut cursor = None;
        for (index, part) in text.split("\n---\n").enumerate() {
            let module = db.add_module(format!("{index}.ll"), part.replace("$0", "")).unwrap();
            cursor = part.find("$0").map(|offset| (module, offset)).or(cursor);
        }
        let (module, offset) = cursor.unwrap_or((db.modules()[0], 0));
        Self { db, module, offset }
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.db.text_len(self.module).unwrap()
    }

    /// Every module's text after `replacements`. Those at one place keep their order.
    pub fn replaced(&self, mut replacements: Vec<(Module, Range<usize>, String)>) -> String {
        replacements.sort_by_key(|(_, range, _)| range.start);
        let text_of = |module| {
            let mut text = self.db.text(module).unwrap();
            for (_, range, new) in replacements.iter().rev().filter(|it| it.0 == module) {
                text.replace_range(range.clone(), new);
            }
            text
        };
        self.db.modules().into_iter().map(text_of).collect::<Vec<_>>().join("\n---\n")
    }

    /// The lines that hold `places`, with each between `«` and `»`.
    pub fn marked(&self, places: impl IntoIterator<Item = (Module, Range<usize>)>) -> String {
        let mark = |(module, range): (Module, Range<usize>)| {
            (module, range.clone(), format!("«{}»", self.db.text_in(module, range).unwrap()))
        };
        let text = self.replaced(places.into_iter().map(mark).collect());
        let lines = text.lines().filter(|line| line.contains(['«', '»']) || *line == "---");
        lines.map(|line| format!("{}\n", line.trim())).collect()
    }

    /// The text after `edits`, which must be valid IR.
    pub fn edited(&self, edits: Vec<TextEdit>) -> String {
        let parts = |edit: TextEdit| (edit.location.module, edit.location.range, edit.text);
        let text = self.replaced(edits.into_iter().map(parts).collect());
        let after = Self::new(&text);
        for module in after.db.modules() {
            assert_eq!(after.db.diagnostics(module).unwrap(), [], "in {text}");
        }
        text
    }
}
