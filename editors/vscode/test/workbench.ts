// VS Code in a browser, with the packaged extension installed. Every step waits for what a user would wait for.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Browser, type Locator, type Page, chromium, errors } from "playwright-core";

/** Only a hang takes this long. */
const PATIENCE = 120_000;
/** A key may arrive before the editor listens, so some steps are tried again after this. */
const ATTEMPT = 3_000;

const EXTENSION = resolve(import.meta.dirname, "..");
const ATTRIUM = resolve(process.env.ATTRIUM ?? join(EXTENSION, "../../target/debug/attrium"));

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.lightbulb.enabled": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function onPath(program: string): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  if (!found) throw new Error(`the test needs ${program} on the PATH`);
  return found;
}

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** One code-server on the loopback interface, and one Chromium. */
export class Host {
  readonly folder = mkdtempSync(join(tmpdir(), "attrium-editor-"));
  #server: ChildProcess | undefined;
  #browser: Browser | undefined;
  #address = "";

  async start(): Promise<void> {
    write(join(this.folder, "data/User/settings.json"), JSON.stringify(SETTINGS));
    this.setProgram(ATTRIUM);
    write(join(this.folder, "config.yaml"), "auth: none\n");
    const env = {
      ...process.env,
      ATTRIUM_CACHE_DIR: join(this.folder, "cache"),
      EXTENSIONS_GALLERY: "{}",
      XDG_DATA_HOME: this.folder,
    };
    const own = ["--config", join(this.folder, "config.yaml"), "--user-data-dir", join(this.folder, "data")];
    own.push("--extensions-dir", join(this.folder, "extensions"));
    execFileSync(onPath("code-server"), [...own, "--install-extension", join(EXTENSION, "attrium.vsix")], { env });
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--bind-addr", "127.0.0.1:0"];
    const server = (this.#server = spawn(onPath("code-server"), [...own, ...quiet], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    }));
    const listening = new Promise<string>((found, failed) => {
      server.stdout.on("data", (data: Buffer) => {
        const address = /listening on (http:\S+)/.exec(data.toString())?.[1];
        if (address) found(address);
      });
      server.on("exit", () => {
        failed(new Error("code-server has ended"));
      });
    });
    this.#browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: OFFLINE,
    });
    this.#address = await listening;
  }

  setProgram(path: string): void {
    write(join(this.folder, "data/Machine/settings.json"), JSON.stringify({ "attrium.path": path }));
  }

  /** A window on a folder that is not trusted yet, with one of its files open. */
  async open(folder: string, file: string): Promise<Workbench> {
    if (!this.#browser) throw new Error("the browser has not started");
    const page = await this.#browser.newPage({ viewport: { width: 1000, height: 560 } });
    page.setDefaultTimeout(PATIENCE);
    await page.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    await page.goto(`${this.#address}?folder=${encodeURIComponent(folder)}`);
    const workbench = new Workbench(page);
    await page.locator(".explorer-folders-view").waitFor();
    await workbench.openFile(file);
    await page.keyboard.press("Control+B");
    return workbench;
  }

  async stop(): Promise<void> {
    await this.#browser?.close();
    if (this.#server?.pid && this.#server.exitCode === null) {
      process.kill(-this.#server.pid);
      await once(this.#server, "exit");
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Does `act` until `result` shows. */
  async #until(result: Locator, act: () => Promise<void>): Promise<void> {
    for (const start = Date.now(); ;) {
      await act();
      try {
        await result.first().waitFor({ timeout: ATTEMPT });
        return;
      } catch (error) {
        if (!(error instanceof errors.TimeoutError) || Date.now() - start > PATIENCE) throw error;
      }
    }
  }

  /** Types into Quick Open, and takes the entry that shows `entry`. */
  async #pick(typed: string, entry: string): Promise<void> {
    const box = this.page.locator(".quick-input-widget");
    const row = box.locator(".monaco-list-row.focused", { hasText: entry });
    await this.#until(row, async () => {
      await this.page.keyboard.press("Escape");
      await this.#until(box.locator("input:focus"), () => this.page.keyboard.press("F1"));
      await box.locator("input:focus").fill(typed);
    });
    await this.page.keyboard.press("Enter");
  }

  command(title: string): Promise<void> {
    return this.#pick(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.#pick(name, name);
    await this.#editor(name).waitFor();
  }

  #editor(name = ""): Locator {
    return this.page.locator(`.editor-instance .monaco-editor.focused${name && `[data-uri$="${name}"]`}`);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.#pick(`:${String(line)}:${String(column)}`, `line ${String(line)}`);
    await this.#editor().waitFor();
    await this.status(`Ln ${String(line)}, Col ${String(column)}`).waitFor();
  }

  /** The hover at the cursor, once it has `text` and is not stale. */
  async hover(text: string): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text, hasNotText: "stale" });
    await this.#until(hover, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
    });
    return hover.first();
  }

  status(text: string | RegExp): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** A line of an editor, with its inlay hints. */
  line(text: string | RegExp): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  get errors(): Locator {
    return this.page.locator(".editor-instance .squiggly-error").first();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(EXTENSION, "screenshots", `${name}.png`) });
  }
}
