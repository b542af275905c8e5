//! `attrium graph` on a project.

use super::{View, instances, question, why_not_analysed};
use crate::failure::Failure;
use crate::output;
use crate::session::analysing;

pub fn print(
    view: &View,
    name: Option<&String>,
    words: &[String],
    is_cfg: bool,
) -> Result<(), Failure> {
    let (View { db, program, .. }, mut graphs) = (view, Vec::new());
    if let Some(name) = name.filter(|_| !words.is_empty()) {
        let answers = question::answers(view, name, words, None)?.into_iter().flat_map(|it| it.1);
        return output::print_all(answers.map(|(_, found)| program.explanation_dot(&found)));
    }
    let definitions = view.select(&Vec::from_iter(name.cloned()))?;
    let functions = instances(&definitions);
    if is_cfg {
        for function in functions {
            graphs.extend(program.control_flow_dot(db, function)?);
        }
        if let ([], [first, ..]) = (&graphs[..], &definitions[..]) {
            return Err(Failure::new(format_args!(
                "`{}` is not analysed: {}",
                first.name,
                why_not_analysed(first)
            )));
        }
    } else {
        graphs.push(analysing(&functions, || {
            // Deduced on all cores first, so that drawing only reads the answers.
            db.map_functions(&functions, |db, function| db.deduce_attrs(function).map(drop))?;
            program.call_graph_dot(db, &definitions)
        })?);
    }
    output::print_all(graphs)
}
