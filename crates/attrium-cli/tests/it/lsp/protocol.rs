//! The lifecycle, malformed messages, positions, cancellation and progress.

use serde_json::{Value, json};

use super::client::{Client, URI, brief, document, place, range, with};

const LEAF: &str = "define void @f(ptr %p) {\n  ret void\n}\n";

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let mut client = Client::spawn(&[]);
    client.open(URI, LEAF);
    assert_eq!(client.error_code("textDocument/hover", place(URI, 0, 13)), -32002);
    assert_eq!(client.initialize(json!({ "capabilities": {} }))["serverInfo"]["name"], "attrium");
    assert_eq!(client.hover(URI, 0, 13), "nothing", "the early notification is dropped");
    assert_eq!(client.error_code("initialize", json!({})), -32600);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(client.error_code("textDocument/hover", place(URI, 0, 13)), -32600);
    assert_eq!(client.exit(), (Some(0), vec![]));
}

#[test]
fn exit_without_shutdown_fails() {
    assert_eq!(Client::with(json!({}), LEAF).exit().0, Some(1));
    assert_eq!(Client::spawn(&[]).exit().0, Some(1));
}

#[test]
fn a_malformed_message_costs_only_itself() {
    let mut client = Client::with(json!({}), LEAF);
    for (body, id, code) in [
        (&b"{ not json"[..], json!(null), -32700),
        (b"\xFF", json!(null), -32700),
        (b"[]", json!(null), -32600),
        (br#"{"id": "x"}"#, json!("x"), -32600),
        (br#"{"id": 1.5, "method": "shutdown"}"#, json!(null), -32600),
    ] {
        client.send_bytes(body);
        assert_eq!(client.response(&id)["error"]["code"], code);
    }
    assert_eq!(client.error_code("textDocument/unheardOf", json!({})), -32601);
    assert_eq!(client.error_code("$/unheardOf", json!({})), -32601);
    assert_eq!(client.error_code("textDocument/hover", document(URI)), -32602);
    client.notify("$/unheardOf", json!({}));
    client.notify("textDocument/didChange", json!(7));
    client.change(URI, json!([{ "range": "all", "text": "" }]));
    client.change("untitled:other", json!([{ "text": "" }]));
    client.send(json!({ "id": 99, "result": null }));
    assert!(client.hover(URI, 0, 13).contains("memory(none)"));
}

#[test]
fn an_edit_with_a_stray_byte_or_a_lone_surrogate_is_made() {
    for stray in [&b"\xE9"[..], br"\ud83d", br"\uDE00"] {
        let mut client = Client::with(json!({}), LEAF);
        let change = json!({ "range": range((1, 0), (1, 0)), "text": r"/*\ud83d<pair><stray>*/" });
        let params =
            json!({ "textDocument": { "uri": URI, "version": 0 }, "contentChanges": [change] });
        let message = json!({ "method": "textDocument/didChange", "params": params });
        let message = message.to_string().replace("<pair>", r"\ud83d\ude00");
        let (before, after) = message.split_once("<stray>").unwrap();
        client.send_bytes(&[before.as_bytes(), stray, after.as_bytes()].concat());

        let store = json!({ "range": range((1, 13), (1, 13)), "text": "store i8 0, ptr %p" });
        client.change(URI, json!([store]));
        assert_eq!(client.diagnostics(), json!([]));
        let uses = client.request("textDocument/documentHighlight", place(URI, 0, 20));
        assert_eq!(uses[1]["range"], range((1, 29), (1, 31)));
    }
}

#[test]
fn a_byte_order_mark_is_no_error_and_source_code_is_one() {
    for start in ["\u{FEFF}", "\u{FEFF}; comment\n"] {
        let mut client = Client::with(json!({}), &format!("{start}{LEAF}"));
        assert_eq!(client.diagnostics(), json!([]));
        assert!(client.hover(URI, start.matches('\n').count() as u32, 14).contains("memory(none)"));
    }
    let mut client = Client::with(json!({}), "#include <stdio.h>\nint main() { return 0; }\n");
    let diagnostics = client.diagnostics();
    let [only] = &diagnostics.as_array().unwrap()[..] else { panic!("{diagnostics}") };
    assert!(only["message"].as_str().unwrap().contains("looks like C or C++ source"));
}

#[test]
fn nothing_that_is_shown_holds_a_terminal_escape_or_reorders_its_line() {
    let text = "define i8 @'f'(i8 %'x') {\n'b':\n  %'y' = and i8 %'x', 1\n  %z = and i8 %'x', 1\n  \
                ret i8 %z\n}\n@g = global ptr @'gone'\n";
    let text = text.replace(" @'", " @\"\x1B").replace("%'", "%\"\u{202E}");
    let text = text.replace("\n'", "\n\"\u{9B}").replace('\'', "\"");
    let mut client = Client::with(json!({}), &text);
    let everything = with(document(URI), "range", range((0, 0), (9, 0)));
    let mut completions = client.request("textDocument/completion", place(URI, 4, 10));
    for item in completions["items"].as_array_mut().unwrap() {
        item["textEdit"].take();
    }
    for shown in [
        client.diagnostics(),
        client.request("textDocument/inlayHint", everything),
        client.request("textDocument/documentSymbol", document(URI)),
        client.request("textDocument/hover", place(URI, 3, 3)),
        completions,
    ] {
        let shown = shown.to_string();
        assert!(shown.contains(['\u{FFFD}', '\\']), "{shown}");
        assert!(!shown.contains(['\u{202E}', '\u{9B}']) && !shown.contains("\\u001b"), "{shown}");
    }
}

#[test]
fn positions_count_in_the_agreed_unit() {
    let text = "define i8 @\"é😀\"(i8 %x) { ret i8 %x }";
    for (offered, agreed, column) in [
        (json!(null), "utf-16", 20),
        (json!(["utf-7", "utf-8", "utf-16"]), "utf-8", 23),
        (json!(["utf-32"]), "utf-32", 19),
    ] {
        let mut client = Client::spawn(&[]);
        let result = client
            .initialize(json!({ "capabilities": { "general": { "positionEncodings": offered } } }));
        assert_eq!(result["capabilities"]["positionEncoding"], agreed);
        client.open(URI, text);
        client.change(
            URI,
            json!([{ "range": range((0, column + 2), (0, column + 2)), "text": ", i8" }]),
        );
        let found = client.request("textDocument/definition", place(URI, 0, column + 17));
        assert_eq!(found[0]["range"], range((0, column), (0, column + 2)), "{agreed}");
        assert_eq!(client.diagnostics(), json!([]));
    }
}

#[test]
fn every_line_ending_counts_and_positions_out_of_range_mean_the_end() {
    let mut client = Client::with(json!({}), "; a\r; b\r\ndeclare void @f()\r\n");
    client.change(
        URI,
        json!([
            { "range": range((2, 900), (2, 901)), "text": " nounwind" },
            { "range": range((900, 0), (900, 0)), "text": "declare void @g()" },
        ]),
    );
    assert!(client.hover(URI, 2, 14).contains("function: nounwind"));
    assert!(client.hover(URI, 3, 14).starts_with("declare @g"));
    assert_eq!(client.hover(URI, u32::MAX >> 1, 0), "nothing");
    assert_eq!(client.diagnostics(), json!([]));

    client.change(URI, json!([{ "text": LEAF }]));
    assert!(client.hover(URI, 0, 13).starts_with("define @f"));
}

fn long_module(functions: usize) -> String {
    let function =
        |n: usize| format!("define void @f{n}() {{\n  call void @f{}()\n  ret void\n}}\n", n + 1);
    (0..functions)
        .map(function)
        .chain([format!("declare void @f{functions}() nounwind\n")])
        .collect()
}

#[test]
fn each_request_is_answered_once_whatever_overtakes_it() {
    let mut client = Client::with(json!({}), &long_module(1000));
    let hints = with(document(URI), "range", range((0, 0), (9999, 0)));
    let mut allowed = Vec::new();
    for round in 0..3 {
        let cancelled = client.start("textDocument/inlayHint", hints.clone());
        client.notify("$/cancelRequest", json!({ "id": cancelled }));
        let outdated = client.start("textDocument/inlayHint", hints.clone());
        client.change(
            URI,
            json!([{ "range": range((1, 0), (1, 0)), "text": format!("; {round}\n") }]),
        );
        allowed.extend([(cancelled, -32800), (outdated, -32801)]);
    }
    // A change to another document interrupts this one, which is then tried again.
    let unaffected = client.start("textDocument/inlayHint", hints);
    client.open("untitled:other", LEAF);
    client.request("shutdown", Value::Null);

    assert_eq!(client.response(&unaffected)["result"].as_array().unwrap().len(), 1000);
    for (id, code) in allowed {
        let response = client.response(&id);
        assert!(response["error"]["code"] == code || response["result"].is_array(), "{response}");
    }
    assert!(client.exit().1.iter().all(|message| message.get("method").is_some()));
}

#[test]
fn a_large_file_shows_progress_and_its_errors_first() {
    let text =
        format!("define void @f() {{ ret i8 }}\n; {}\n{}", "-".repeat(1 << 20), long_module(40));
    let mut client = Client::with(json!({ "window": { "workDoneProgress": true } }), LEAF);
    client.open("untitled:dir/big.ll", &text);
    let create = client.incoming("window/workDoneProgress/create");
    client.send(json!({ "id": create["id"], "result": null }));

    let mut values = Vec::new();
    while values.last().is_none_or(|last: &Value| last["kind"] != "end") {
        let mut params = client.incoming("$/progress")["params"].take();
        assert_eq!(params["token"], create["params"]["token"]);
        values.push(params["value"].take());
    }
    assert_eq!(brief(&values[0]), r#"{kind="begin" percentage=0 title="Analysing big.ll"}"#);
    assert!(values[..values.len() - 1].is_sorted_by_key(|value| value["percentage"].as_u64()));
    for _ in ["the errors", "everything"] {
        let published = client.wait_for(|it| it["params"]["uri"] == "untitled:dir/big.ll");
        assert_eq!(published["params"]["diagnostics"][0]["severity"], 1);
    }
}
