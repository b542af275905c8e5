import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import type { Status } from "./protocol.ts";
import { program, serverSettings } from "./settings.ts";

const SELECTORS = {
  ir: [{ language: "llvm" }],
  source: ["c", "cpp", "rust"].map((language) => ({ scheme: "file", language })),
};

interface Listener {
  status(status: Status): void;
  missing(message: string): void;
}

/**
 * One `attrium lsp`, started when it is first needed. IR and source have one each, so that the second
 * announces no navigation or completion, and clangd and rust-analyzer keep those to themselves.
 */
export class Server {
  readonly #kind: keyof typeof SELECTORS;
  readonly #log: vscode.LogOutputChannel;
  readonly #listener: Listener;
  #client: Promise<LanguageClient | undefined> | undefined;

  constructor(kind: keyof typeof SELECTORS, log: vscode.LogOutputChannel, listener: Listener) {
    this.#kind = kind;
    this.#log = log;
    this.#listener = listener;
  }

  serves(document: vscode.TextDocument): boolean {
    return vscode.languages.match(SELECTORS[this.#kind], document) > 0;
  }

  /** Undefined if the program cannot be run. */
  client(): Promise<LanguageClient | undefined> {
    return (this.#client ??= this.#start());
  }

  async sendSettings(): Promise<void> {
    const starting = this.#client;
    const client = await starting;
    // A restart has them already.
    if (starting !== this.#client || !client?.isRunning()) return;
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { attrium: serverSettings() } });
  }

  async stop(): Promise<void> {
    const starting = this.#client;
    this.#client = undefined;
    await (await starting)?.dispose().catch((error: unknown) => {
      this.#log.warn(String(error));
    });
  }

  async #start(): Promise<LanguageClient | undefined> {
    const command = program();
    // Windows looks for a program in the current folder first, so that is never the workspace.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ["lsp", "--only", this.#kind, "--help"], options);
    } catch (error) {
      this.#log.error(String(error));
      const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
      this.#listener.missing(
        `${isMissing ? "The attrium program was not found" : "The attrium program failed, or is too old"}. ` +
          `Install it with "cargo install --path crates/attrium-cli" in its repository, or name it in the setting attrium.path.`,
      );
      return undefined;
    }
    const client = new LanguageClient(
      `attrium-${this.#kind}`,
      "Attrium",
      { command, args: ["lsp", "--only", this.#kind], options },
      {
        documentSelector: SELECTORS[this.#kind],
        outputChannel: this.#log,
        initializationOptions: serverSettings,
        middleware: { workspace: { configuration: () => [serverSettings()] } },
      },
    );
    client.registerFeature({
      fillClientCapabilities: (capabilities) => {
        capabilities.experimental = { attriumStatus: true };
      },
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    });
    client.onNotification("attrium/status", (status: Status) => {
      this.#listener.status(status);
    });
    await client.start();
    return client;
  }
}
