import { homedir } from "node:os";
import * as vscode from "vscode";

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("attrium");
}

export function program(): string {
  return (
    settings()
      .get("path", "")
      .replace(/^~(?=[/\\])/, homedir) || "attrium"
  );
}

/** The section `attrium` as the server takes it. */
export function serverSettings(): object {
  const all = JSON.parse(JSON.stringify(settings())) as { path?: string; cargo: { enable: boolean } };
  delete all.path;
  all.cargo.enable &&= vscode.workspace.isTrusted;
  return all;
}
