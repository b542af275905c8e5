import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { GraphPanel } from "./graph.ts";
import type { ControlFlow } from "./protocol.ts";
import { Server } from "./server.ts";
import { program, settings } from "./settings.ts";
import { StatusItem } from "./status.ts";

let servers: Server[] = [];

function serverOf(document: vscode.TextDocument): Server | undefined {
  return servers.find((server) => server.serves(document));
}

function cursor(client: LanguageClient, editor: vscode.TextEditor): object {
  return client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Attrium", { log: true });
  const status = new StatusItem();
  const graph = new GraphPanel(vscode.Uri.joinPath(context.extensionUri, "dist"), async (editor, token) => {
    const client = await serverOf(editor.document)?.client();
    return client?.sendRequest<ControlFlow | null>("attrium/controlFlow", cursor(client, editor), token);
  });
  const update = (): void => {
    const active = vscode.window.activeTextEditor;
    const editor = active && serverOf(active.document) ? active : undefined;
    status.show(editor?.document);
    graph.follow(editor);
  };
  const start = (): void => {
    for (const document of vscode.workspace.textDocuments) void serverOf(document)?.client();
    update();
  };
  let started = program();
  const restart = async (): Promise<void> => {
    started = program();
    await deactivate();
    status.setFailure(undefined);
    start();
  };
  const sendSettings = (): Promise<unknown> => Promise.all(servers.map((server) => server.sendSettings()));
  servers = (["ir", "source"] as const).map(
    (kind) =>
      new Server(kind, log, {
        status: (news) => {
          status.set(news);
          update();
        },
        missing: (message) => {
          if (status.setFailure(message)) void offerSettings(message);
          update();
        },
      }),
  );

  context.subscriptions.push(
    log,
    status,
    graph,
    vscode.workspace.onDidOpenTextDocument(start),
    vscode.workspace.onDidCloseTextDocument((document) => {
      status.forget(document);
    }),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (serverOf(document)) update();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(sendSettings),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (program() !== started) await restart();
      else if (change.affectsConfiguration("attrium")) await sendSettings();
    }),
    vscode.commands.registerCommand("attrium.restart", restart),
    vscode.commands.registerCommand("attrium.showIr", showIr),
    vscode.commands.registerCommand("attrium.markSites", markSites),
    vscode.commands.registerCommand("attrium.showLog", () => {
      log.show(true);
    }),
    vscode.commands.registerCommand("attrium.showControlFlow", () => {
      graph.open();
    }),
  );
  start();
}

export async function deactivate(): Promise<void> {
  await Promise.all(servers.map((server) => server.stop()));
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "attrium.path");
  }
}

async function showIr(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const client = editor && (await serverOf(editor.document)?.client());
  if (client) {
    await client.sendRequest("workspace/executeCommand", {
      command: "attrium.openIr",
      arguments: [cursor(client, editor)],
    });
  }
}

async function markSites(): Promise<void> {
  const key = (effect: string): string => `diagnostics.${effect}`;
  const effects = ["allocates", "blocks", "panics"].map((label) => ({
    label,
    picked: settings().get(key(label), false),
  }));
  const chosen = await vscode.window.showQuickPick(effects, { canPickMany: true, title: "Mark each place that" });
  for (const effect of effects) {
    if (chosen && chosen.includes(effect) !== effect.picked) {
      // The project's own settings file is left alone.
      await settings().update(key(effect.label), !effect.picked, vscode.ConfigurationTarget.Global);
    }
  }
}
