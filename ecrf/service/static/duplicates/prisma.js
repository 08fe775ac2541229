// The counts for a PRISMA flow diagram, with the ways to copy them and to export the records that are left.
import { exportRecords } from "../library/exporting.js";
import { once } from "../library/turns.js";
import { request } from "../shared/client.js";
import { button, count, fill, h } from "../shared/dom.js";
import { nameSource, numberSources } from "../shared/records.js";
import { listFormats, makeMenu, showMessage } from "../shared/widgets.js";

const EXPORTED = ["ris", "bibtex", "csv", "csl", "jsonl"];

// `onCounts` is called whenever they have been fetched. `settle` resolves once the server has every answer so far.
export function makePrisma(onCounts, settle) {
  const found = h("dl", { class: "found" }); // Many sources scroll, and leave the other totals in sight.
  const rest = h("dl");
  const note = h("p", { class: "faint small" });
  const messages = h("div");
  const copyButton = button("Copy", copy, { key: "C" });
  const menu = makeMenu("Export", () => listFormats(EXPORTED, save), { title: "Export the unique records" });
  const tools = h("div", { class: "toolbar" }, copyButton, menu);
  const element = h(
    "aside",
    { class: "card", "aria-label": "Counts for PRISMA" },
    [h("h2", {}, "Counts for PRISMA"), found, rest, note, tools, messages],
  );
  let counts = null;
  let loading = null;
  let isOutdated = false;

  // One request runs at a time, and a last one follows it if anything has changed meanwhile.
  function refresh() {
    isOutdated = true;
    return (loading ??= load().finally(() => (loading = null)));
  }

  async function load() {
    while (isOutdated) {
      isOutdated = false;
      const former = JSON.stringify(counts);
      counts = await request("GET", "v1/library/prisma");
      if (JSON.stringify(counts) !== former) messages.querySelector(".success")?.remove();
      numberSources(counts.sources.map(({ source }) => source));
      render();
      onCounts();
    }
  }

  function render() {
    const showLine = ([label, number, rank]) =>
      h("div", { class: rank }, h("dt", {}, label), h("dd", {}, number.toLocaleString("en")));
    const lines = listLines(counts).map(showLine);
    fill(found, lines.splice(0, 1 + counts.sources.length));
    fill(rest, lines);
    fill(note, counts.parsed > 0 && `Not counted: ${count(counts.parsed, "parsed reference")}.`);
    tools.hidden = counts.records === 0;
  }

  // Resolves to whether the counts are now those after the user's last answer.
  async function catchUp() {
    try {
      await settle();
      await refresh();
      return true;
    } catch (error) {
      showMessage(messages, "error", error.message);
      return false;
    }
  }

  async function copy() {
    if (!(await catchUp())) return;
    const printLine = ([label, number, rank]) => `${rank === "part" ? "  " : ""}${label} (n = ${number})`;
    const text = listLines(counts).map(printLine).join("\n");
    try {
      await navigator.clipboard.writeText(text);
      showMessage(messages, "success", "Copied.");
    } catch {
      // A browser has no clipboard for a page that came from another machine without TLS.
      const field = h("textarea", { readonly: true, rows: 8, "aria-label": "The counts" }, text);
      showMessage(messages, "info", ["Press Ctrl+C to copy.", field]);
      field.focus();
      field.select();
    }
  }

  const save = once(async (format, extension) => {
    if (!(await catchUp())) return;
    const only = counts.parsed > 0 ? "imported" : ""; // A filter would have a large library indexed first.
    await exportRecords(messages, `unique${extension}`, { kind: "paper", format, only });
  });

  return { element, refresh, copy, getCounts: () => counts };
}

// Returns [label, number, rank] for each line.
function listLines(counts) {
  return [
    ["Records identified", counts.records, "total"],
    ...counts.sources.map(({ source, records }) => [nameSource(source), records, "part"]),
    ["Duplicates removed", counts.duplicates, "total"],
    ["automatically", counts.duplicates - counts.by_user, "part"],
    ["by a person", counts.by_user, "part"],
    ["Records left to screen", counts.left, "total"],
    ["pairs still in doubt", counts.doubts, "part"],
    ...(counts.versions > 0 ? [["pairs kept as versions", counts.versions, "part"]] : []),
  ];
}
