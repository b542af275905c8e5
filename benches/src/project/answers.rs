//! Checks what `effects` and `attrs` say of a generated project.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::generate::Generated;

pub struct Question {
    pub command: &'static str,
    /// Whether a row shows what the edit adds. `None` if it shows neither that nor the opposite.
    shows_edit: fn(&Value) -> Option<bool>,
}

pub const QUESTIONS: [Question; 2] = [
    Question {
        command: "effects",
        shows_edit: |row| match row["allocates"].as_str()? {
            "never" => Some(false),
            "may" => Some(true),
            _ => None,
        },
    },
    Question {
        command: "attrs",
        shows_edit: |row| {
            let input = row["parameters"].as_array()?.iter().find(|it| it["name"] == "in")?;
            Some(!input["attributes"].as_array()?.contains(&"captures(none)".into()))
        },
    },
];

impl Question {
    pub fn check(&self, output: &str, project: &Generated, is_edited: bool) -> Result<()> {
        let mut answers = HashMap::new();
        for line in output.lines() {
            let row: Value = serde_json::from_str(line)?;
            let name = row["source"]["name"].as_str().context("a row has no name")?;
            answers.insert(name.to_owned(), ((self.shows_edit)(&row), line));
        }
        for unit in 0..project.units {
            let is_reached = is_edited && unit >= project.edited_unit();
            for (stem, expected) in [("step", is_reached), ("peek", false), ("walk", false)] {
                let name = format!("{stem}{unit}");
                let (found, line) =
                    answers.get(&name).with_context(|| format!("no row has {name}"))?;
                ensure!(*found == Some(expected), "the answer for {name} is wrong:\n{line}");
            }
        }
        Ok(())
    }
}
