// Downloads a list, or saves it to the library. The server completes the records afresh, in the documents' order.
import { request, saveFile } from "../shared/client.js";
import { count, h } from "../shared/dom.js";
import { runInPlace, showMessage } from "../shared/widgets.js";
import { nameEntry } from "./entries.js";

async function describe(list) {
  await list.flush();
  const listDrafts = (source) => list.listEntries(source.saved_as).map((entry) => entry.draft);
  return { kind: list.kind, sources: list.sources.map((source) => ({ ...source, drafts: listDrafts(source) })) };
}

export function downloadList(list, format, extension, messages) {
  return runInPlace(messages, "Writing the file", async () => {
    const json = { ...(await describe(list)), format };
    const { text, warnings } = await request("POST", "workbench/write", { json });
    const [{ name }, other] = list.sources;
    const stem = name && !other ? name.replace(/\.\w+$/, "") : `${nameEntry(list.kind)}s`;
    saveFile(new Blob([text]), stem + extension);
    if (warnings.length > 0) showMessage(messages, "warning", `Downloaded ${stem + extension}.`, warnings);
  });
}

export function saveList(list, messages, hasLibrary) {
  if (!hasLibrary) {
    const command = h("code", {}, "ecrf serve --db library.db");
    return showMessage(messages, "info", ["This server has no library. Start it with ", command, ". Your list stays."]);
  }
  return runInPlace(messages, "Saving", async (onProgress) => {
    const { objects, warnings } = await request("POST", "workbench/save", { json: await describe(list), onProgress });
    const text = `The library has ${count(objects, "record")} from this list. Saving again replaces them. `;
    showMessage(messages, "success", [text, h("a", { href: "#/library" }, "Open the library")], warnings);
  });
}
