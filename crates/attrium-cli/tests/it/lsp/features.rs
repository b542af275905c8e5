//! What each request looks like on the wire. `attrium-ide` tests what the answers say.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, URI, brief, document, place, range, with};

const MODULE: &str = "define void @leaf(ptr %p) {
  ret void
}
define void @_Z6callerPi(ptr %q) {
entry:
  call void @leaf(ptr %q)
  ret void
}
";

fn store_in_leaf(client: &mut Client) {
    client.change(URI, json!([{ "range": range((1, 0), (1, 0)), "text": "  store ptr %p, ptr inttoptr (i64 64 to ptr)" }]));
}

fn hints(client: &mut Client, lines: std::ops::Range<u32>) -> Value {
    client.request(
        "textDocument/inlayHint",
        with(document(URI), "range", range((lines.start, 0), (lines.end, 0))),
    )
}

#[test]
fn hints_in_a_caller_refresh_when_its_callee_changes() {
    let mut client =
        Client::with(json!({ "workspace": { "inlayHint": { "refreshSupport": true } } }), MODULE);
    expect![[r#"
        {label="; nofree norecurse nosync nounwind willreturn memory(none)" paddingLeft=true position=3:34}
        {label="; %q: nofree readnone captures(none)" paddingLeft=true position=3:34}
    "#]].assert_eq(&brief(&hints(&mut client, 3..8)));
    client.incoming("workspace/inlayHint/refresh");
    store_in_leaf(&mut client);
    client.incoming("workspace/inlayHint/refresh");
    expect![[r#"
        {label="; nofree norecurse nosync nounwind willreturn memory(write, inaccessiblemem: none)" paddingLeft=true position=3:34}
        {label="; %q: nofree writeonly" paddingLeft=true position=3:34}
    "#]].assert_eq(&brief(&hints(&mut client, 3..8)));
}

#[test]
fn hints_refresh_when_their_settings_change() {
    let mut client =
        Client::with(json!({ "workspace": { "inlayHint": { "refreshSupport": true } } }), MODULE);
    client.incoming("workspace/inlayHint/refresh");
    let settings = json!({ "attrium": { "hints": { "attributes": false } } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    client.incoming("workspace/inlayHint/refresh");
    assert_eq!(hints(&mut client, 3..8), json!([]));
}

#[test]
fn a_hover_is_markdown_with_links_or_plain_text() {
    let markdown = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut hovers = Vec::new();
    for capabilities in [markdown, json!({})] {
        let mut client = Client::with(capabilities, MODULE);
        store_in_leaf(&mut client);
        hovers.push(client.hover(URI, 3, 30));
    }
    expect![[r#"
        ```llvm
        ptr %q
        ```

        - attributes: `nofree writeonly`

        Not deduced:

        - `captures(none) readonly`: it is passed to @leaf ([line 6](untitled:a.ll#L6))
          - in `@leaf`, it is stored in memory that other code can read ([line 2](untitled:a.ll#L2))
        ======
        ptr %q

        - attributes: nofree writeonly

        Not deduced:

        - captures(none) readonly: it is passed to @leaf (line 6)
          - in @leaf, it is stored in memory that other code can read (line 2)"#]]
    .assert_eq(&hovers.join("\n======\n"));
}

#[test]
fn names_cannot_inject_markdown() {
    let name = "@\"```\n# [a](b) <i> *c* https://d \u{1b}\"";
    let text = format!(
        "define void @f(ptr %\"`x\") {{ call void {name}(ptr %\"`x\") ret void }}\ndeclare void {name}(ptr)"
    );
    let mut client = Client::with(
        json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } }),
        &text,
    );
    let hover = client.hover(URI, 0, 20);
    expect![[r#"@"\`\`\`\\0A# \[a\](b) \<i> \*c\* https\://d \\1B" ([line 1](untitled:a.ll#L1))"#]]
        .assert_eq(hover.lines().find_map(|line| Some(line.split_once("passed to ")?.1)).unwrap());
    expect![[r#"
        ````llvm
        declare @"```
        # [a](b) <i> *c* https://d �"
        ````"#]]
    .assert_eq(client.hover(URI, 2, 14).split("\n\n").next().unwrap());
}

#[test]
fn diagnostics_follow_the_text_and_go_when_it_is_closed() {
    let text = "define void @f(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
dead:
  ret void
}
@g = global ptr @missing";
    let plain = brief(&Client::with(json!({}), text).diagnostics());
    assert!(plain.lines().count() == 3 && !plain.contains("tags") && !plain.contains("related"));
    let support = json!({ "relatedInformation": true, "tagSupport": { "valueSet": [1] } });
    let mut client =
        Client::with(json!({ "textDocument": { "publishDiagnostics": support } }), text);
    expect![[r#"
        {message="`@missing` is not defined" range=6:16-6:24 severity=1 source="attrium"}
        {code="contradiction" message="parameter 1 is marked `readonly`, but memory is written through it" range=1:2-1:20 relatedInformation=[{location={range=0:19-0:27 uri="untitled:a.ll"} message="the promise is made here"}] severity=2 source="attrium"}
        {code="unreachable-block" message="`%dead` is never reached" range=3:0-4:10 severity=4 source="attrium" tags=[1]}
    "#]].assert_eq(&brief(&client.diagnostics()));
    client.change(URI, json!([{ "text": MODULE }]));
    assert_eq!(client.diagnostics(), json!([]));
    client.notify("textDocument/didClose", document(URI));
    assert_eq!(
        client.incoming("textDocument/publishDiagnostics")["params"],
        json!({ "uri": URI, "diagnostics": [] })
    );
    assert_eq!(client.hover(URI, 0, 13), "nothing");
}

#[test]
fn code_actions_come_with_their_edits_or_resolve_to_them() {
    let params = |only: Value| {
        let params = with(document(URI), "range", range((1, 2), (1, 2)));
        with(params, "context", json!({ "diagnostics": [], "only": only }))
    };
    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let mut eager = Client::with(json!({ "textDocument": { "codeAction": literals } }), MODULE);
    let resolving = with(literals, "resolveSupport", json!({ "properties": ["edit"] }));
    let actions = eager.request("textDocument/codeAction", params(Value::Null));
    expect![[r#"
        {edit={changes={untitled:a.ll=[{newText=" nofree readnone captures(none)" range=0:21-0:21}, {newText=" nofree norecurse nosync nounwind willreturn memory(none)" range=0:25-0:25}]}} kind="refactor.rewrite" title="Write the deduced attributes on @leaf"}
        {edit={changes={untitled:a.ll=[{newText=" nofree readnone captures(none)" range=0:21-0:21}, {newText=" nofree norecurse nosync nounwind willreturn memory(none)" range=0:25-0:25}, {newText=" nofree readnone captures(none)" range=3:28-3:28}, {newText=" nofree norecurse nosync nounwind willreturn memory(none)" range=3:32-3:32}]}} kind="source.attrium" title="Write the deduced attributes on every function"}
    "#]].assert_eq(&brief(&actions));

    let mut lazy = Client::with(
        json!({
            "textDocument": { "codeAction": with(resolving, "dataSupport", json!(true)) },
            "workspace": { "workspaceEdit": { "documentChanges": true } },
        }),
        MODULE,
    );
    for (kind, action) in ["refactor", "source"].into_iter().zip(actions.as_array().unwrap()) {
        let offered = lazy.request("textDocument/codeAction", params(json!([kind])));
        assert_eq!((offered.as_array().unwrap().len(), offered[0].get("edit")), (1, None));
        let resolved = lazy.request("codeAction/resolve", offered[0].clone());
        let edits = &action["edit"]["changes"][URI];
        let expected = json!([{ "textDocument": { "uri": URI, "version": 0 }, "edits": edits }]);
        assert_eq!(resolved["edit"]["documentChanges"], expected);
    }

    eager.notify("workspace/didChangeConfiguration", json!({ "settings": { "asWritten": true } }));
    assert_eq!(eager.request("textDocument/codeAction", params(Value::Null)), json!([]));
}

#[test]
fn navigation() {
    let nesting = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut client = Client::with(nesting, MODULE);
    let leaf = place(URI, 5, 13);
    let item = client.request("textDocument/prepareCallHierarchy", leaf.clone())[0].take();
    let mut transcript = String::new();
    for (method, params) in [
        ("textDocument/definition", leaf.clone()),
        (
            "textDocument/references",
            with(leaf.clone(), "context", json!({ "includeDeclaration": false })),
        ),
        ("textDocument/documentHighlight", leaf.clone()),
        ("textDocument/prepareRename", leaf.clone()),
        ("textDocument/rename", with(leaf.clone(), "newName", json!("twig"))),
        ("textDocument/completion", place(URI, 5, 15)),
        ("textDocument/documentSymbol", document(URI)),
        ("workspace/symbol", json!({ "query": "caller(" })),
        ("textDocument/foldingRange", document(URI)),
        ("callHierarchy/incomingCalls", json!({ "item": item })),
        ("callHierarchy/outgoingCalls", json!({ "item": item })),
    ] {
        transcript +=
            &format!("# {method}\n{}\n", brief(&client.request(method, params)).trim_end());
    }
    expect![[r##"
        # textDocument/definition
        {range=0:12-0:17 uri="untitled:a.ll"}
        # textDocument/references
        {range=5:12-5:17 uri="untitled:a.ll"}
        # textDocument/documentHighlight
        {kind=3 range=0:12-0:17}
        {kind=2 range=5:12-5:17}
        # textDocument/prepareRename
        5:13-5:17
        # textDocument/rename
        {changes={untitled:a.ll=[{newText="twig" range=0:13-0:17}, {newText="twig" range=5:13-5:17}]}}
        # textDocument/completion
        {isIncomplete=false items=[{kind=3 label="@leaf" textEdit={newText="@leaf" range=5:12-5:15}}, {detail="caller(int*)" kind=3 label="@_Z6callerPi" textEdit={newText="@_Z6callerPi" range=5:12-5:15}}]}
        # textDocument/documentSymbol
        {kind=12 name="@leaf" range=0:0-2:1 selectionRange=0:12-0:17}
        {children=[{kind=3 name="%entry" range=4:0-6:10 selectionRange=4:0-4:5}] detail="@_Z6callerPi" kind=12 name="caller(int*)" range=3:0-7:1 selectionRange=3:12-3:24}
        # workspace/symbol
        {kind=12 location={range=3:0-7:1 uri="untitled:a.ll"} name="caller(int*)"}
        # textDocument/foldingRange
        {endLine=2 startLine=0}
        {endLine=7 startLine=3}
        {endLine=6 startLine=4}
        # callHierarchy/incomingCalls
        {from={data="@_Z6callerPi" detail="@_Z6callerPi" kind=12 name="caller(int*)" range=3:0-7:1 selectionRange=3:12-3:24 uri="untitled:a.ll"} fromRanges=[5:12-5:17]}
        # callHierarchy/outgoingCalls

    "##]].assert_eq(&transcript);
    assert_eq!(
        client.error_code("textDocument/rename", with(leaf, "newName", json!("_Z6callerPi"))),
        -32803
    );
}

#[test]
fn semantic_tokens_never_span_lines() {
    let text = "@\"😀\" = constant [4 x i8] c\"a\r\nb\" ; é\r\n\r\ndeclare void @f() nounwind";
    let mut client = Client::spawn(&[]);
    let result = client.initialize(json!({ "capabilities": {} }));
    let types = &result["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    client.open(URI, text);
    let decode = |tokens: Value| {
        let data: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
        let (mut line, mut column, mut decoded) = (0, 0, Vec::new());
        for token in data.chunks(5) {
            (line, column) =
                (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
            let units: Vec<u16> = text.lines().nth(line).unwrap().encode_utf16().collect();
            let spelling = String::from_utf16(&units[column..column + token[2]]).unwrap();
            decoded.push(format!("{spelling}/{}", types[token[3]].as_str().unwrap()));
        }
        decoded.join(" ")
    };
    expect![[r#"@"😀"/variable constant/keyword 4/number x/keyword i8/type c/keyword "a/string b"/string ; é/comment declare/keyword void/type @f/function nounwind/modifier"#]]
        .assert_eq(&decode(client.request("textDocument/semanticTokens/full", document(URI))));
    let part = with(document(URI), "range", range((3, 9), (3, 15)));
    expect!["void/type @f/function"]
        .assert_eq(&decode(client.request("textDocument/semanticTokens/range", part)));
}

#[test]
fn settings_are_pushed_or_pulled_and_bad_ones_are_reported() {
    let mut client = Client::with(json!({ "workspace": { "configuration": true } }), MODULE);
    let asked = client.incoming("workspace/configuration");
    client.send(json!({ "id": asked["id"], "result": [{ "hints": { "attributes": false } }] }));
    assert_eq!(hints(&mut client, 0..9), json!([]));

    let mut push = |settings| {
        client.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "attrium": settings } }),
        )
    };
    push(json!({ "hints": { "maxLength": 4 } }));
    push(json!({ "hints": { "range": false } }));
    for foreign in [json!({}), json!({ "python": {} })] {
        client.notify("workspace/didChangeConfiguration", json!({ "settings": foreign }));
        client.incoming("workspace/configuration");
    }
    assert_eq!(hints(&mut client, 0..9)[0]["label"], "; nof…");
    expect!["attrium's settings were ignored: unknown field `range`, expected one of `attributes`, `ranges`, `equivalences`, `obvious`, `maxLength`"]
        .assert_eq(client.incoming("window/showMessage")["params"]["message"].as_str().unwrap());
}

#[test]
fn an_editor_without_action_literals_gets_commands_or_nothing() {
    let params = with(document(URI), "range", range((1, 2), (1, 2)));
    let params = with(params, "context", json!({ "diagnostics": [] }));
    let mut bare = Client::with(json!({}), MODULE);
    assert_eq!(bare.request("textDocument/codeAction", params.clone()), json!([]));

    let mut client = Client::spawn(&[]);
    let result =
        client.initialize(json!({ "capabilities": { "workspace": { "applyEdit": true } } }));
    assert_eq!(result["capabilities"]["codeActionProvider"], true);
    client.open(URI, MODULE);
    let command = client.request("textDocument/codeAction", params)[0].take();
    expect![[r#"{arguments=[{function="@leaf" uri="untitled:a.ll"}] command="attrium.annotate" title="Write the deduced attributes on @leaf"}"#]]
        .assert_eq(&brief(&command));
    assert_eq!(result["capabilities"]["executeCommandProvider"]["commands"][0], command["command"]);
    assert_eq!(client.request("workspace/executeCommand", command), Value::Null);
    let edits = &client.incoming("workspace/applyEdit")["params"]["edit"]["changes"][URI];
    assert_eq!(edits[0]["newText"], " nofree readnone captures(none)");
    assert_eq!(
        client.error_code("workspace/executeCommand", json!({ "command": "other" })),
        -32602
    );
}

#[test]
fn the_server_registers_for_changes_of_configuration() {
    let workspace = json!({ "didChangeConfiguration": { "dynamicRegistration": true } });
    let mut client = Client::with(json!({ "workspace": workspace }), MODULE);
    let registration = &client.incoming("client/registerCapability")["params"]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeConfiguration");

    let mut bare = Client::with(json!({}), MODULE);
    bare.request("shutdown", Value::Null);
    assert!(bare.exit().1.iter().all(|it| it["method"] != "client/registerCapability"));
}

#[test]
fn a_call_has_signature_help_and_a_quick_fix_and_a_function_a_graph() {
    let text = "declare void @\"é\"(i8, ptr)
define i8 @f(i1 %c) {
  call void @\"é\"(i8 0, ptr null)
  br label %next
next:
  %r = call i8 @llvm.ctpop.i8(i8 1)
  ret i8 %r
}";
    let offsets = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    let features =
        json!({ "signatureHelp": offsets, "codeAction": { "codeActionLiteralSupport": {} } });
    let mut client = Client::with(json!({ "textDocument": features }), text);
    let help = client.request("textDocument/signatureHelp", place(URI, 2, 24));
    let wanted = with(document(URI), "context", json!({ "diagnostics": [], "only": ["quickfix"] }));
    let fixes =
        client.request("textDocument/codeAction", with(wanted, "range", range((5, 0), (5, 0))));
    let graph = client.request("attrium/controlFlow", place(URI, 5, 0));
    assert!(graph["dot"].as_str().unwrap().contains("b0 -> b1"));
    expect![[r#"
        {activeParameter=1 activeSignature=0 signatures=[{documentation="" label="void @\"é\"(i8, ptr)" parameters=[{documentation="" label=[10, 12]}, {documentation="" label=[14, 17]}]}]}
        [{edit={changes={untitled:a.ll=[{newText="\n\ndeclare i8 @llvm.ctpop.i8(i8)" range=7:1-7:1}]}} kind="quickfix" title="Declare @llvm.ctpop.i8"}]
        [{range=2:2-3:16 uri="untitled:a.ll"}, {range=4:0-6:11 uri="untitled:a.ll"}]
        [1]
    "#]].assert_eq(&brief(&json!([help, fixes, graph["blocks"], graph["current"]])));
}
