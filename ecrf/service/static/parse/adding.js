// Reads a pasted text or some files into a list.
import { request, reword } from "../shared/client.js";
import { button, count, h } from "../shared/dom.js";
import { makeFileButton, runInPlace, showMessage } from "../shared/widgets.js";
import { addContexts, getConfidence, makeId, nameEntry } from "./entries.js";
import { getLesson, withModel } from "./lessons.js";
import { readHeads } from "./storage.js";

// The fields for a text or files. `onGive` gets {text, files, one_per_line}, and resolves to whether it was read.
export function makeForm(onGive, ...more) {
  const text = h("textarea", { rows: 11, "aria-label": "Text to parse", spellcheck: "false" });
  const onePerLine = h("input", { type: "checkbox" });
  let isBusy = false;

  async function give(what) {
    if (isBusy) return;
    isBusy = true;
    const wasRead = await onGive({ ...what, one_per_line: onePerLine.checked }).finally(() => (isBusy = false));
    if (wasRead && what.text === text.value) text.value = "";
  }

  const parse = () => give({ text: text.value });
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && parse());
  const element = h(
    "div",
    { class: "form" },
    text,
    h(
      "div",
      { class: "toolbar" },
      button("Parse", parse, { class: "primary", key: "Ctrl+Enter" }),
      makeFileButton("Choose files…", (files) => give({ files })),
      h("span", { class: "spacer" }),
      h("label", { class: "faint" }, onePerLine, " One per line"),
      more,
    ),
  );
  return { element, text, give };
}

// Adds what is given to a list, and resolves to the new entries, if there are any. `messages` gets the rest.
export function addSources(list, given, messages, limit) {
  return runInPlace(messages, "Parsing", async (onProgress) => {
    const { kind } = list;
    const send = (learnt) => request("POST", "workbench/read", { form: { ...given, kind, learnt }, onProgress });
    const { sources, errors, warnings } = await withModel(getLesson(kind), send, onProgress);
    const others = (await readHeads().catch(() => [])).filter((head) => head.id !== list.id && head.kind === kind);
    return list.enqueue(() => {
      const [added, entries] = [[], []];
      for (const { entries: found, contexts, ...source } of sources) {
        const name = source.name ?? "This text";
        if (hasTwin([...list.sources, ...added], source)) {
          errors.push(`${name} is in the list already.`);
        } else if (list.entries.length + entries.length + found.length > limit) {
          errors.push(`${name} would take the list past ${count(limit, nameEntry(kind))}: start a new list for it.`);
        } else {
          const fresh = found.map((each) => ({ ...each, id: makeId(), source: source.saved_as }));
          added.push(source);
          warnings.push(...listCautions(source, name, others));
          entries.push(...addContexts(fresh, contexts).map((entry) => ({ ...entry, rank: getConfidence(entry) })));
        }
      }
      const outcome = `${list.sources.length > 0 ? "Added" : "Found"} ${count(entries.length, nameEntry(kind))}.`;
      const problems = [...errors, ...warnings].map(reword);
      if (entries.length === 0) return void showMessage(messages, "error", "Nothing was added.", problems);
      if (errors.length > 0) showMessage(messages, "error", `Some of this was left out. ${outcome}`, problems);
      else if (warnings.length > 0) showMessage(messages, "warning", outcome, problems);
      else if (list.sources.length > 0) showMessage(messages, "success", outcome);
      list.commit("adding", { sources: [...list.sources, ...added], entries: [...list.entries, ...entries] });
      return entries;
    });
  });
}

// Whether some source has the same content, of which the start of `saved_as` is a digest.
function hasTwin(sources, source) {
  return sources.some(({ saved_as }) => saved_as.split("/")[0] === source.saved_as.split("/")[0]);
}

// What the user should know of a source that was read. `others` are the heads of the browser's other lists.
function listCautions(source, name, others) {
  const earlier = others.find((head) => head.touched > 0 && hasTwin(head.sources, source));
  return [
    earlier &&
      `${name} is also in “${earlier.title}”, which has your corrections: “New list” shows it. ` +
        "The library keeps whichever of the two you save last.",
    /\.[ct]sv$/i.test(name) && `${name} was read as lines of text. If it has columns, the Library view reads those.`,
  ].filter(Boolean);
}
