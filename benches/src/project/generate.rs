//! Writes a C project whose right answers are known.
//!
//! Each unit's `step` calls that of the unit before it, its `peek` is a node of a tree of calls, and its `walk` is on
//! one cycle through all units. All share a header with an inline function, and each has a `static` of the same name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

/// A header that declared every unit's functions would make clang's own work quadratic.
const UNITS_IN_A_HEADER: usize = 20;
const COMMON: &str = "\
#pragma once
#include <stddef.h>
void *malloc(size_t size);
struct state { int total; const int *kept; void *buffer; };
static inline int clamp(int n) { return n < 0 ? 0 : n > 255 ? 255 : n; }
";

pub struct Generated {
    pub root: PathBuf,
    pub units: usize,
}

impl Generated {
    pub fn write(root: &Path, units: usize) -> Result<Self> {
        let project = Self { root: root.into(), units };
        fs::create_dir_all(root.join("src"))?;
        fs::create_dir_all(root.join("include"))?;
        fs::write(root.join("include/common.h"), COMMON)?;
        let all = Vec::from_iter(0..units);
        for (part, members) in all.chunks(UNITS_IN_A_HEADER).enumerate() {
            let declarations = String::from_iter(members.iter().map(|unit| {
                format!(
                    "int peek{unit}(const int *in);\n\
                     void step{unit}(struct state *state, const int *in);\n\
                     int walk{unit}(const int *in, int depth);\n"
                )
            }));
            let header = format!("#pragma once\n#include \"common.h\"\n{declarations}");
            fs::write(root.join(format!("include/part{part}.h")), header)?;
        }
        let mut entries = Vec::new();
        for unit in all {
            project.write_unit(unit, "")?;
            let file = source(unit);
            let arguments = ["cc", "-O2", "-Iinclude", "-c", &file];
            entries.push(json!({ "directory": root, "file": file, "arguments": arguments }));
        }
        fs::write(root.join("compile_commands.json"), json!(entries).to_string())?;
        Ok(project)
    }

    pub fn edited_unit(&self) -> usize {
        self.units / 2
    }

    /// Makes one `step` allocate and keep `in`, and with it those of all later units. Each `number` gives another text.
    pub fn edit(&self, number: usize) -> Result<()> {
        let added = format!("  state->kept = in;\n  state->buffer = malloc({number} + 1);\n");
        self.write_unit(self.edited_unit(), &added)
    }

    pub fn undo(&self) -> Result<()> {
        self.write_unit(self.edited_unit(), "")
    }

    fn write_unit(&self, unit: usize, added: &str) -> Result<()> {
        let (previous, parent, next) = (unit.saturating_sub(1), unit / 2, (unit + 1) % self.units);
        let includes = [0, unit, previous, parent, next]
            .map(|it| format!("#include \"part{}.h\"\n", it / UNITS_IN_A_HEADER))
            .concat();
        let (peeked, stepped) = match unit {
            0 => ("*in".into(), String::new()),
            _ => (format!("peek{parent}(in)"), format!("  step{previous}(state, in);\n")),
        };
        let text = format!(
            "{includes}
static int mix(int n) {{ return clamp(n) ^ {unit}; }}

int peek{unit}(const int *in) {{ return mix({peeked}); }}

void step{unit}(struct state *state, const int *in) {{
{added}{stepped}  for (int i = 0; i < 4; i++) state->total += peek0(in + i);
}}

int walk{unit}(const int *in, int depth) {{ return depth > 0 ? walk{next}(in, depth - 1) : peek{unit}(in); }}
"
        );
        Ok(fs::write(self.root.join(source(unit)), text)?)
    }
}

fn source(unit: usize) -> String {
    format!("src/unit{unit}.c")
}
