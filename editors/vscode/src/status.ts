import * as vscode from "vscode";
import type { Status } from "./protocol.ts";

const LABELS: Record<Status["state"], string> = {
  loading: "$(sync~spin) Attrium: loading",
  ready: "$(check) Attrium",
  incomplete: "$(warning) Attrium: incomplete",
  stale: "$(history) Attrium: stale",
  untrusted: "$(shield) Attrium: Cargo is off",
  failed: "$(error) Attrium: failed",
};

/** The item in the status bar, which is about the active document's project. */
export class StatusItem implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  readonly #statuses = new Map<string, Status>();
  #failure: string | undefined;

  constructor() {
    this.#item.name = "Attrium";
  }

  set(status: Status): void {
    this.#statuses.set(vscode.Uri.parse(status.uri).toString(), status);
  }

  forget(document: vscode.TextDocument): void {
    this.#statuses.delete(document.uri.toString());
  }

  /** Why there is no server, until the next start. Returns whether that is news. */
  setFailure(message: string | undefined): boolean {
    const isNew = this.#failure !== message;
    this.#failure = message;
    return isNew;
  }

  /** Without a document, it hides. */
  show(document: vscode.TextDocument | undefined): void {
    if (!document) {
      this.#item.hide();
      return;
    }
    const known = this.#statuses.get(document.uri.toString());
    const state = this.#failure ? "failed" : (known?.state ?? (document.languageId === "llvm" ? "ready" : "loading"));
    this.#item.text = LABELS[state];
    this.#item.tooltip = this.#failure ?? known?.message;
    this.#item.command =
      state === "untrusted" && !vscode.workspace.isTrusted ? "workbench.trust.manage" : "attrium.showLog";
    this.#item.show();
  }

  dispose(): void {
    this.#item.dispose();
  }
}
