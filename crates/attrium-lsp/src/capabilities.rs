//! What the editor can do.

use attrium::ColumnUnit;
use serde_json::Value;

/// The client capabilities that change what the server sends.
#[derive(Clone, Copy, Debug)]
pub struct ClientSupport {
    pub unit: ColumnUnit,
    pub encoding_name: &'static str,
    pub reads_markdown: bool,
    pub takes_label_offsets: bool,
    pub nests_symbols: bool,
    pub prepares_renames: bool,
    pub versions_edits: bool,
    /// Without this, a code action can only be a command.
    pub takes_action_literals: bool,
    pub applies_edits: bool,
    pub resolves_edits: bool,
    pub takes_diagnostic_tags: bool,
    pub takes_related_information: bool,
    pub shows_progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub shows_documents: bool,
    pub shows_status: bool,
    pub answers_configuration: bool,
    pub registers_configuration: bool,
    pub watches_files: bool,
}

impl ClientSupport {
    pub fn new(capabilities: &Value) -> Self {
        let at = |path| capabilities.pointer(path).unwrap_or(&Value::Null);
        let is_set = |path| at(path) == true;
        let list = |path| at(path).as_array().into_iter().flatten();
        let encoding = list("/general/positionEncodings").find_map(|name| match name.as_str()? {
            "utf-8" => Some((ColumnUnit::Utf8, "utf-8")),
            "utf-16" => Some((ColumnUnit::Utf16, "utf-16")),
            "utf-32" => Some((ColumnUnit::Char, "utf-32")),
            _ => None,
        });
        let (unit, encoding_name) = encoding.unwrap_or((ColumnUnit::Utf16, "utf-16"));
        Self {
            unit,
            encoding_name,
            reads_markdown: list("/textDocument/hover/contentFormat")
                .find(|&format| format == "markdown" || format == "plaintext")
                .is_some_and(|preferred| preferred == "markdown"),
            takes_label_offsets: is_set(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            nests_symbols: is_set("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            prepares_renames: is_set("/textDocument/rename/prepareSupport"),
            versions_edits: is_set("/workspace/workspaceEdit/documentChanges"),
            takes_action_literals: at("/textDocument/codeAction/codeActionLiteralSupport")
                .is_object(),
            applies_edits: is_set("/workspace/applyEdit"),
            resolves_edits: is_set("/textDocument/codeAction/dataSupport")
                && list("/textDocument/codeAction/resolveSupport/properties")
                    .any(|name| name == "edit"),
            // An editor that takes any tag must bear with those that it does not know.
            takes_diagnostic_tags: list("/textDocument/publishDiagnostics/tagSupport/valueSet")
                .next()
                .is_some(),
            takes_related_information: is_set(
                "/textDocument/publishDiagnostics/relatedInformation",
            ),
            shows_progress: is_set("/window/workDoneProgress"),
            refreshes_hints: is_set("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: is_set("/workspace/codeLens/refreshSupport"),
            shows_documents: is_set("/window/showDocument/support"),
            shows_status: is_set("/experimental/attriumStatus"),
            answers_configuration: is_set("/workspace/configuration"),
            registers_configuration: is_set(
                "/workspace/didChangeConfiguration/dynamicRegistration",
            ),
            watches_files: is_set("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}
