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
    const json = await describe(list);
    const saved = json.sources.flatMap((source) => source.drafts);
    const { objects, warnings } = await request("POST", "workbench/save", { json, onProgress });
    const reason = objects < saved.length ? `, since some ${nameEntry(list.kind)}s are of one work` : "";
    const text = `The library has ${count(objects, "record")} from this list${reason}. Saving again replaces them. `;
    const link = h("a", { href: "#/library" }, "Open the library");
    withdrawOnChange(showMessage(messages, "success", [text, link], warnings), list, saved);
  });
}

// The message that a list is saved gives way to a reminder once the list differs from the `saved` drafts.
function withdrawOnChange(message, list, saved) {
  function check() {
    if (!message.isConnected) return list.removeEventListener("change", check);
    const { entries } = list;
    if (entries.length === saved.length && entries.every((entry, index) => entry.draft === saved[index])) return;
    showMessage(message.parentElement, "info", "The list has changed since it was saved, so save it again when done.");
  }
  list.addEventListener("change", check);
  check();
}
