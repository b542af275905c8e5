//! Requests about C, C++ and Rust.

use attrium::source::{Definition, Program};
use attrium::{Function, Result};
use attrium_ide::source::{Summary, definition_around, summaries};
use attrium_ide::{Paragraph, Span};
use gen_lsp_types::{self as lsp, TextDocumentPositionParams as Place};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::is_wanted;
use super::failure::{Outcome, refusal};
use crate::context::Context;
use crate::markdown;
use crate::settings::SummaryStyle;
use crate::source::{Places, View};
use crate::text::one_line;
use crate::uri::uri_of;

pub const IR_COMMAND: &str = "attrium.openIr";
pub const IR_KIND: &str = "source.attrium.openIr";

/// The document of a request, in a project of which something is known.
struct Subject<'a> {
    view: &'a View,
    program: &'a Program<'static>,
    places: Places<'a>,
    name: String,
}

impl<'a> Subject<'a> {
    fn of(context: &'a Context) -> Result<Option<Self>> {
        let Some((view, analysis)) =
            context.source.as_ref().and_then(|it| Some((it, it.analysis.as_ref()?)))
        else {
            return Ok(None);
        };
        let places = Places::new(analysis, &view.documents, context.support.unit);
        let Some(name) = places.name_of(&view.document).map(str::to_owned) else { return Ok(None) };
        Ok(Some(Self { view, program: analysis.program(&context.db)?, places, name }))
    }

    /// The compiled line that is at `line` or nearest above it.
    fn line_near(&self, line: u32) -> u32 {
        const FARTHEST: usize = 10_000;
        let file = self.places.file(&self.name);
        (1..=line.saturating_add(1))
            .rev()
            .take(FARTHEST)
            .find_map(|it| file.map.compiled(it))
            .unwrap_or(1)
    }

    fn definition_at(
        &self,
        context: &Context,
        line: u32,
    ) -> Result<Option<(&'a Definition, Function)>> {
        let found = definition_around(&context.db, self.program, &self.name, self.line_near(line))?;
        Ok(found.and_then(|it| Some((it, *it.instances.first().or(it.inlined_into.first())?))))
    }

    /// Each with its line in the editor.
    fn summaries(
        &self,
        context: &Context,
        first: u32,
        last: u32,
    ) -> Result<Vec<(lsp::Range, String)>> {
        let lines = self.line_near(first)..=self.line_near(last);
        let note = if self.view.staleness.is_some() { " (stale)" } else { "" };
        let placed = |it: Summary| {
            let range = self.places.place(&self.name, it.location.line, 0, None)?.range;
            (first..=last).contains(&range.start.line).then(|| (range, one_line(&it.label) + note))
        };
        Ok(summaries(&context.db, self.program, &self.name, lines)?
            .into_iter()
            .filter_map(placed)
            .collect())
    }
}

pub fn hover(context: &Context, params: Place) -> Outcome<Option<lsp::Hover>> {
    let Some(Subject { view, program, places, name }) = Subject::of(context)? else {
        return Ok(None);
    };
    let file = places.file(&name);
    let Some(cursor) = places.cursor(&name, &file, params.position) else { return Ok(None) };
    let Some(mut hover) = attrium_ide::source::hover(&context.db, program, cursor)? else {
        return Ok(None);
    };
    if let Some(reason) = &view.staleness {
        hover
            .markup
            .paragraphs
            .push(Paragraph::Text(vec![Span::Text(format!("This is stale: {reason}."))]));
    }
    let link = |span: &Span| match span {
        Span::SourceLink(location) => Ok(places.location(location)),
        _ => Ok(None),
    };
    let contents = lsp::Contents::MarkupContent(markdown::render(
        context,
        &view.document.uri,
        &hover.markup,
        link,
    )?);
    Ok(Some(lsp::Hover {
        contents,
        range: Some(places.range(&file, params.position.line, hover.range)),
    }))
}

pub fn inlay_hints(context: &Context, params: lsp::InlayHintParams) -> Outcome<Vec<Value>> {
    if context.settings.summary != SummaryStyle::Hint {
        return Ok(Vec::new());
    }
    let Some(subject) = Subject::of(context)? else { return Ok(Vec::new()) };
    let hint = |(line, label): (lsp::Range, _)| json!({ "position": line.end, "label": label, "paddingLeft": true });
    Ok(subject
        .summaries(context, params.range.start.line, params.range.end.line)?
        .into_iter()
        .map(hint)
        .collect())
}

pub fn code_lenses(context: &Context, params: lsp::CodeLensParams) -> Outcome<Vec<Value>> {
    if context.settings.summary != SummaryStyle::Lens {
        return Ok(Vec::new());
    }
    let Some(subject) = Subject::of(context)? else { return Ok(Vec::new()) };
    let lens = |(range, title): (lsp::Range, String)| json!({ "range": range, "command": ir_command(&title, &params.text_document.uri, range.start) });
    Ok(subject.summaries(context, 0, subject.view.line_count())?.into_iter().map(lens).collect())
}

fn ir_command(title: &str, uri: &lsp::Uri, position: lsp::Position) -> Value {
    json!({ "title": title, "command": IR_COMMAND, "arguments": [{ "textDocument": { "uri": uri }, "position": position }] })
}

/// Its kind keeps it out of the light bulb, which belongs to the language's own server.
pub fn code_actions(context: &Context, params: lsp::CodeActionParams) -> Outcome<Vec<Value>> {
    if !is_wanted(&params.context, IR_KIND) {
        return Ok(Vec::new());
    }
    let Some(subject) = Subject::of(context)? else { return Ok(Vec::new()) };
    let Some((definition, _)) = subject.definition_at(context, params.range.start.line)? else {
        return Ok(Vec::new());
    };
    let title = format!("Show the IR of {}", one_line(&definition.name));
    let command = ir_command(&title, &params.text_document.uri, params.range.start);
    Ok(vec![match context.support.takes_action_literals {
        true => json!({ "title": title, "kind": IR_KIND, "command": command }),
        false => command,
    }])
}

/// Writes the IR of the function's unit to a file, and gives the place of the function there.
pub fn open_ir(context: &Context, params: lsp::ExecuteCommandParams) -> Outcome<lsp::Location> {
    let argument = params.arguments.iter().flatten().next().unwrap_or(&Value::Null);
    let place =
        Place::deserialize(argument).map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
    let missing = || refusal(ErrorCode::RequestFailed, "the build has no code for a function here");
    let subject = Subject::of(context)?.ok_or_else(missing)?;
    let (_, function) = subject.definition_at(context, place.position.line)?.ok_or_else(missing)?;
    let (db, module) = (&context.db, function.module());
    let path = subject.view.ir_files.write(db.module_name(module)?, &db.text(module)?);
    let path = path.map_err(|error| {
        refusal(ErrorCode::RequestFailed, format!("cannot write the IR: {error}"))
    })?;
    let range = context.range(module, &db.function_name_range(function)?)?;
    Ok(lsp::Location { uri: uri_of(&path).ok_or_else(missing)?, range })
}

/// Of the first instance.
pub fn control_flow(context: &Context, params: Place) -> Outcome<Option<Value>> {
    let Some(subject) = Subject::of(context)? else { return Ok(None) };
    let Some((_, function)) = subject.definition_at(context, params.position.line)? else {
        return Ok(None);
    };
    let (db, line) = (&context.db, subject.line_near(params.position.line));
    let Some(dot) = subject.program.control_flow_dot(db, function)? else { return Ok(None) };
    let (mut blocks, mut current) = (Vec::new(), Vec::new());
    for (index, block) in db.blocks(function)?.into_iter().enumerate() {
        let mut places = Vec::new();
        for instruction in db.block_instructions(block)? {
            places.extend(subject.program.location(db, instruction)?);
        }
        current.extend(
            places.iter().any(|it| *it.file == subject.name && it.line == line).then_some(index),
        );
        blocks.push(places.first().and_then(|it| subject.places.location(it)));
    }
    Ok(Some(
        json!({ "dot": dot, "blocks": blocks, "current": current, "isStale": subject.view.staleness.is_some() }),
    ))
}
