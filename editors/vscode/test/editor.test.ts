// Drives the packaged extension in code-server, as a user would. Screenshots go to `screenshots/`.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Host, type Workbench, write } from "./workbench.ts";

const MIXER = `#include "voice.h"

float loudest(struct voice *left, struct voice *right) {
  float a = peak(left), b = peak(right);
  return a > b ? a : b;
}

void prepare(struct voice *voice, unsigned note) {
  unsigned degree = note % 12;
  if (voice->length < 64) resize(voice, 64 + degree);
  remember(voice);
}
`;
const VOICE = `#include <stdlib.h>
#include "voice.h"
static struct voice *last;
float peak(const struct voice *voice) { return voice->samples[0]; }
void remember(struct voice *voice) { last = voice; }
void resize(struct voice *voice, size_t length) { voice->samples = realloc(voice->samples, length); }
`;
const HEADER = `#include <stddef.h>
struct voice { float *samples; size_t length; };
float peak(const struct voice *voice);
void remember(struct voice *voice);
void resize(struct voice *voice, size_t length);
`;
const LIBRARY = `#![no_std]

pub fn table(entries: &[u8; 16], hash: usize) -> u8 {
    let slot = hash & 15;
    entries[slot]
}
`;

const host = new Host();
before(() => host.start());
after(() => host.stop());

function project(name: string, files: Record<string, string>): string {
  const folder = join(host.folder, name);
  for (const [file, text] of Object.entries(files)) write(join(folder, file), text);
  return folder;
}

function contract(name: string, effect: string): string {
  return `version = 1\n\n[[require]]\nfunctions = ["${name}"]\nnever = ["${effect}"]\n`;
}

async function within(folder: string, file: string, steps: (editor: Workbench) => Promise<void>): Promise<void> {
  const editor = await host.open(folder, file);
  try {
    await steps(editor);
  } catch (error) {
    await editor.screenshot(`failure-${file}`);
    throw error;
  } finally {
    await editor.page.close();
  }
}

void test("C follows typing, in a workspace that is not trusted", async () => {
  const entries = ["mixer.c", "voice.c"].map((file) => ({ directory: ".", file, arguments: ["cc", file] }));
  const folder = project("mixer", {
    "mixer.c": MIXER,
    "voice.c": VOICE,
    "voice.h": HEADER,
    "compile_commands.json": JSON.stringify(entries),
    // Without trust, a folder does not choose what runs.
    ".vscode/settings.json": JSON.stringify({ "attrium.path": "/no/attrium", "attrium.clang.path": "/no/clang" }),
    "attrium.toml": contract("loudest", "allocates"),
  });
  await within(folder, "mixer.c", async (editor) => {
    const { keyboard } = editor.page;
    await editor.line(/loudest.*pure$/).waitFor();
    await editor.status("Restricted Mode").waitFor();
    await editor.goTo(8, 7);
    const hover = await editor.hover("may keep voice");
    assert.match(await hover.innerText(), /may allocate.*resize.*realloc/);
    assert.ok((await hover.locator("a", { hasText: "voice.c:5" }).count()) > 0);
    await editor.screenshot("c");

    await editor.goTo(5, 3);
    await keyboard.type("resize(left,8);");
    await editor.errors.waitFor();
    await editor.line(/loudest.*may\sallocate$/).waitFor();
    await editor.goTo(5, 4);
    assert.match(await (await editor.hover("must never allocate")).innerText(), /voice\.c.*realloc/s);
    await editor.screenshot("c-contract");
    await keyboard.press("Escape");
    await keyboard.press("Control+Z");
    await editor.errors.waitFor({ state: "detached" });
    await editor.line(/loudest.*pure$/).waitFor();
    assert.equal(readFileSync(join(folder, "mixer.c"), "utf8"), MIXER);

    await editor.command("Attrium: Show the Control-Flow Graph");
    const graph = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await graph.locator(".node.current", { hasText: "return a > b" }).first().waitFor();
    await editor.goTo(11, 3);
    await graph.locator(".node.current", { hasText: "remember(voice)" }).waitFor();
    await editor.screenshot("graph");
    await graph.locator(".node", { hasText: "resize(voice" }).last().click();
    await editor.status("Ln 10,").waitFor();

    await editor.command("Attrium: Show the IR of This Function");
    await editor.line(/define.*@prepare/).waitFor();
    await editor.status("LLVM IR").waitFor();
    await editor.hover("Not deduced");
    await editor.screenshot("ir");
  });
});

void test("Rust waits for trust, and follows saves", async () => {
  const marker = join(host.folder, "script-ran");
  const folder = project("kernels", {
    "Cargo.toml": '[package]\nname = "kernels"\nedition = "2024"\n[workspace]\n',
    "build.rs": `fn main() { std::fs::write(${JSON.stringify(marker)}, "").unwrap(); }`,
    "src/lib.rs": LIBRARY,
    "attrium.toml": contract("kernels::table", "panics"),
  });
  await within(folder, "lib.rs", async (editor) => {
    const { keyboard } = editor.page;
    await editor.status("Attrium: Cargo is off").waitFor();
    assert.ok(!existsSync(marker));
    await editor.status("Attrium: Cargo is off").click();
    await editor.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await editor.status("Restricted Mode").waitFor({ state: "detached" });
    await editor.openFile("lib.rs");
    await editor.line(/table.*pure$/).waitFor();
    assert.ok(existsSync(marker));
    await editor.goTo(5, 14);
    await editor.hover("slot in 0..=15");

    await editor.goTo(4, 25);
    await keyboard.type("0");
    await editor.status("Attrium: stale").waitFor();
    await keyboard.press("Control+S");
    await editor.errors.waitFor();
    await editor.goTo(5, 6);
    await editor.hover("must never panic");
    await editor.screenshot("rust");
    await keyboard.press("Escape");
    await keyboard.press("Control+Z");
    await keyboard.press("Control+S");
    await editor.errors.waitFor({ state: "detached" });
    await editor.line(/table.*pure$/).waitFor();
  });
});

void test("a missing program is explained, and IR is still highlighted", async () => {
  host.setProgram(join(host.folder, "no-such-attrium"));
  await within(project("ir", { "a.ll": "define i8 @f() {\n  ret i8 0 ; zero\n}\n" }), "a.ll", async (editor) => {
    await editor.page.locator(".notification-list-item", { hasText: "attrium program was not found" }).waitFor();
    await editor.status("Attrium: failed").waitFor();
    await editor.line("zero").locator("span:not(.mtk1) >> text=/^ret$/").waitFor();
    await editor.screenshot("missing");
  });
});
