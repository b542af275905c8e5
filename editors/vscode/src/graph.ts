import * as vscode from "vscode";
import type { ControlFlow, GraphEvent, GraphUpdate } from "./protocol.ts";

const TITLE = "Control Flow";
const PAUSE_MILLISECONDS = 100;
/** Graphviz takes many seconds for more. */
const MOST_BLOCKS = 400;

type Ask = (editor: vscode.TextEditor, token: vscode.CancellationToken) => Promise<ControlFlow | null | undefined>;

/** The panel with the control-flow graph of the function at the cursor. */
export class GraphPanel implements vscode.Disposable {
  readonly #assets: vscode.Uri;
  readonly #ask: Ask;
  #panel: vscode.WebviewPanel | undefined;
  #editor: vscode.TextEditor | undefined;
  #shown: ControlFlow | undefined;
  #timer: NodeJS.Timeout | undefined;
  #request = new vscode.CancellationTokenSource();

  constructor(assets: vscode.Uri, ask: Ask) {
    this.#assets = assets;
    this.#ask = ask;
  }

  open(): void {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.#panel) {
      this.#panel.reveal(undefined, true);
      return;
    }
    const options = { enableScripts: true, localResourceRoots: [this.#assets] };
    const panel = (this.#panel = vscode.window.createWebviewPanel("attrium.controlFlow", TITLE, place, options));
    panel.onDidDispose(() => (this.#panel = this.#shown = undefined));
    panel.webview.onDidReceiveMessage((event: GraphEvent) => {
      if (event === "ready") this.follow();
      else this.#reveal(event.clicked);
    });
    const asset = (name: string): string =>
      panel.webview.asWebviewUri(vscode.Uri.joinPath(this.#assets, name)).toString();
    const source = panel.webview.cspSource;
    panel.webview.html = `<!DOCTYPE html>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${source}; script-src ${source} 'wasm-unsafe-eval'">
      <link rel="stylesheet" href="${asset("graph.css")}">
      <body><script src="${asset("graph.js")}"></script></body>`;
  }

  /** Shows the function at the cursor of `editor`, or of the last one, once the cursor rests. */
  follow(editor = this.#editor): void {
    this.#editor = editor;
    clearTimeout(this.#timer);
    this.#request.cancel();
    if (!editor || !this.#panel?.visible) return;
    const { token } = (this.#request = new vscode.CancellationTokenSource());
    // An edit may refuse the request, and is followed by another.
    this.#timer = setTimeout(() => void this.#update(editor, token).catch(() => undefined), PAUSE_MILLISECONDS);
  }

  async #update(editor: vscode.TextEditor, token: vscode.CancellationToken): Promise<void> {
    const flow = await this.#ask(editor, token);
    if (token.isCancellationRequested) return;
    this.#shown = flow ?? undefined;
    let update: GraphUpdate = "Put the cursor in a function that compiles.";
    if (flow && flow.blocks.length > MOST_BLOCKS) {
      update = `This function has ${String(flow.blocks.length)} blocks, and the panel draws at most ${String(MOST_BLOCKS)}.`;
    } else if (flow) {
      update = { dot: flow.dot, current: flow.current };
    }
    if (this.#panel) this.#panel.title = flow?.isStale ? `${TITLE} (stale)` : TITLE;
    await this.#panel?.webview.postMessage(update);
  }

  #reveal(block: number): void {
    const place = this.#shown?.blocks[block];
    if (!place) return;
    const { line, character } = place.range.start;
    const selection = new vscode.Range(line, character, line, character);
    void vscode.window.showTextDocument(vscode.Uri.parse(place.uri), {
      selection,
      viewColumn: this.#editor?.viewColumn,
    });
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#panel?.dispose();
  }
}
