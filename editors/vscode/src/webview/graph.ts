// Runs in the panel: draws the server's DOT, and marks the blocks at the cursor.

import { instance } from "@viz-js/viz";
import type { GraphEvent, GraphUpdate } from "../protocol.ts";

const host = acquireVsCodeApi();
const graphviz = instance();
let drawn: string | undefined;

function send(event: GraphEvent): void {
  host.postMessage(event);
}

function draw(picture: SVGSVGElement): void {
  for (const node of picture.querySelectorAll<SVGGElement>(".node")) {
    const block = Number(node.querySelector("title")?.textContent.slice(1));
    node.dataset.block = String(block);
    node.addEventListener("click", () => {
      send({ clicked: block });
    });
  }
  // They would show as tooltips.
  for (const title of picture.querySelectorAll("title")) title.remove();
  document.body.replaceChildren(picture);
}

async function show(update: GraphUpdate): Promise<void> {
  const renderer = await graphviz;
  if (typeof update === "string") {
    document.body.textContent = update;
    drawn = undefined;
    return;
  }
  if (update.dot !== drawn) {
    const font = { fontsize: 9 };
    // This build of Graphviz knows the widths of only a few fonts.
    const dot = update.dot.replace(/^(\s*(?:graph|node|edge) \[.*)fontname=monospace/gm, "$1fontname=Courier");
    draw(renderer.renderSVGElement(dot, { graphAttributes: font, nodeAttributes: font, edgeAttributes: font }));
    drawn = update.dot;
  }
  for (const node of document.querySelectorAll<SVGGElement>(".node")) {
    node.classList.toggle("current", update.current.includes(Number(node.dataset.block)));
  }
  document.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

window.addEventListener("message", (event: MessageEvent<GraphUpdate>) => {
  show(event.data).catch((error: unknown) => show(`The graph cannot be drawn: ${String(error)}`));
});
send("ready");
