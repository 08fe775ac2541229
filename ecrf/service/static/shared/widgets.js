// The parts that several views use: messages, progress, dialogs, menus and the ways to give files.
import { button, fill, h } from "./dom.js";

const LEVELS = { error: "Error", warning: "Note", success: "Done", info: "" };
const PROGRESS_DELAY = 150; // milliseconds, so that quick work shows no bar at all

// Shows one message in `place`, in place of what was there, and returns it. `details` are listed below it.
export function showMessage(place, level, content, details = []) {
  const dismiss = () => {
    place.closest("section")?.focus({ preventScroll: true });
    place.replaceChildren();
  };
  const message = h(
    "div",
    { class: `message ${level}`, role: level === "error" ? "alert" : "status" },
    LEVELS[level] && h("b", {}, LEVELS[level]),
    h("div", {}, content, details.length > 0 && h("ul", {}, details.map((detail) => h("li", {}, detail)))),
    button("×", dismiss, { class: "quiet", "aria-label": "Dismiss" }),
  );
  fill(place, message);
  return message;
}

// Awaits `work(onProgress)`, with a bar in `place` meanwhile. If it fails, shows the error there and returns undefined.
export async function runInPlace(place, label, work) {
  const bar = h("progress", { "aria-label": label });
  const text = h("span", {}, `${label}…`);
  const row = h("div", { class: "progress" }, bar, text);
  const timer = setTimeout(() => fill(place, row), PROGRESS_DELAY);
  place.replaceChildren();
  try {
    return await work(({ stage, done, total }) => {
      if (total) Object.assign(bar, { max: total, value: done });
      else bar.removeAttribute("value");
      const numbers = [done, total].filter((number) => number != null).map((number) => number.toLocaleString("en"));
      text.textContent = `${label}: ${stage}, ${numbers.join(" of ")}`;
    });
  } catch (error) {
    if (error.name !== "AbortError") showMessage(place, "error", error.message);
  } finally {
    clearTimeout(timer);
    row.remove();
  }
}

// Opens a modal dialog, and resolves to whether it was confirmed. Enter in a field confirms it, and Esc cancels.
export function openDialog(title, content, { confirm = "OK", cancel = "Cancel", danger = false } = {}) {
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h("h2", {}, title),
    content,
    h(
      "footer",
      {},
      cancel && button(cancel, () => dialog.close()),
      button(confirm, () => dialog.close("confirmed"), { class: danger ? "danger" : "primary" }),
    ),
  );
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    dialog.close("confirmed");
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    });
  });
}

// A button that opens a menu. `listItems` is called each time, and returns [{label, hint, run}].
export function makeMenu(label, listItems, attributes = {}) {
  const list = h("div", { role: "menu", hidden: true });
  const roles = { "aria-haspopup": "menu", "aria-expanded": false };
  const opener = button(label, () => show(list.hidden), { ...roles, ...attributes });
  const menu = h("div", { class: "menu" }, opener, list);

  function show(isOpen) {
    list.hidden = !isOpen;
    opener.ariaExpanded = isOpen;
    if (!isOpen) return;
    const choose = (item) => () => (show(false), opener.focus(), item.run());
    const makeItem = (item) =>
      button([item.label, item.hint && h("span", {}, item.hint)], choose(item), { role: "menuitem", tabindex: -1 });
    fill(list, listItems().map(makeItem)).classList.remove("from-left");
    list.classList.toggle("from-left", list.getBoundingClientRect().left < 0);
    list.firstChild?.focus();
  }

  list.addEventListener("keydown", (event) => {
    const items = [...list.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    event.stopPropagation();
    if (step) items.at((items.indexOf(event.target) + step) % items.length).focus();
    else if (event.key === "Escape") (show(false), opener.focus());
    else return;
    event.preventDefault();
  });
  menu.addEventListener("mousedown", (event) => list.hidden || event.preventDefault()); // Safari would drop the focus.
  menu.addEventListener("focusout", (event) => menu.contains(event.relatedTarget) || show(false));
  return menu;
}

export const FORMATS = {
  bibtex: { label: "BibTeX", extension: ".bib" },
  ris: { label: "RIS", extension: ".ris" },
  csl: { label: "CSL-JSON", extension: ".json" },
  csv: { label: "Spreadsheet", extension: ".csv" },
  tei: { label: "TEI", extension: ".tei.xml" },
  vcard: { label: "vCard", extension: ".vcf" },
  jsonl: { label: "JSON Lines", extension: ".jsonl" },
  xml: { label: "Tagged XML", extension: ".xml" },
  html: { label: "Web page", extension: ".html" },
  text: { label: "Text", extension: ".txt" },
};

// The items of a menu of downloads, for these names of formats. `run` is given a format and its extension.
export function listFormats(formats, run) {
  return Object.entries(FORMATS)
    .filter(([format]) => formats.includes(format))
    .map(([format, { label, extension }]) => ({ label, hint: extension, run: () => run(format, extension) }));
}

// Hands `onFiles` the files that are dropped on an element. A folder stands for the files in it.
export function acceptDrops(element, onFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  element.addEventListener("dragover", (event) => hasFiles(event) && element.classList.add("dropping"));
  element.addEventListener("dragleave", (event) => {
    if (!element.contains(event.relatedTarget)) element.classList.remove("dropping");
  });
  element.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    element.classList.remove("dropping");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const open = (item, entry) => (entry?.isDirectory ? listFolder(entry) : item.getAsFile());
    const files = (await Promise.all(items.map((item) => open(item, item.webkitGetAsEntry())))).flat();
    if (files.length > 0) onFiles(files);
  });
}

async function listFolder(folder) {
  const reader = folder.createReader();
  const entries = [];
  const readBatch = () => new Promise((...ends) => reader.readEntries(...ends));
  for (let batch; (batch = await readBatch()).length > 0; ) entries.push(...batch);
  const shown = entries.filter((entry) => !entry.name.startsWith(".")).sort((a, b) => a.name.localeCompare(b.name));
  const open = (entry) => (entry.isDirectory ? listFolder(entry) : new Promise((...ends) => entry.file(...ends)));
  return (await Promise.all(shown.map(open))).flat();
}

// A button that opens the browser's chooser of files, beside the hidden input that it needs.
export function makeFileButton(label, onFiles, attributes = {}) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length > 0) onFiles(files);
  });
  return h("span", {}, button(label, () => input.click(), attributes), input);
}

// What a view of the library shows if the server has none.
export function explainNoLibrary() {
  return h(
    "div",
    { class: "empty" },
    h("h1", {}, "This server has no library"),
    h("p", {}, "Stop it, and start it again with the name of a file. The file is made if it is new."),
    h("p", {}, h("code", {}, "ecrf serve --db library.db")),
  );
}
