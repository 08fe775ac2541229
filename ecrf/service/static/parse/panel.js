// The panel beside the list: the labels with their keys, what can be done to the row in hand, and its record.
import { announce, button, fill, h } from "../shared/dom.js";
import { nameField, printValue } from "../shared/records.js";
import { getRecord, listLabels } from "./entries.js";
import { colour } from "./labels.js";
import { nameType } from "./names.js";

const FIRST_KEYS = ["type", "author", "title", "editor", "container-title", "issued", "volume", "issue", "page"];
const MAX_LISTED = 12; // of names, lest hundreds push the rest of a record out of sight
const kbd = (text) => h("kbd", {}, text);

export class Panel {
  element = h("aside", { class: "panel", "aria-label": "Correct the row in hand" });
  progress = h("div", { class: "small" });
  #note = h("p", { class: "note small" });
  #record = h("div", { class: "record" });
  #labelButtons = new Map();
  #actions = [];
  #shown = [];

  // Tells the user what has just happened.
  tell(text) {
    fill(this.#note, text).classList.add("told");
    announce(text);
  }

  // Each action is {label, key, run, shows}. `once` turns a function into a handler of clicks.
  build(labels, relabel, actions, once) {
    for (const each of labels.values()) {
      const attributes = { tabindex: each.key && -1, "aria-keyshortcuts": each.key, title: each.hint };
      const element = button([kbd(each.key ?? " "), each.name], once(() => relabel(each.label)), attributes);
      this.#labelButtons.set(each.label, colour(element, each));
    }
    this.#actions = actions.map((action) => {
      const element = button(action.label, once(action.run), { key: action.key });
      return { ...action, element };
    });
    fill(
      this.element,
      h("div", { class: "palette", role: "group", "aria-label": "Labels" }, [...this.#labelButtons.values()]),
      h("div", { class: "actions" }, this.#actions.map((action) => action.element)),
      this.progress,
      this.#note,
      this.#record,
    );
  }

  // `repeated` is the number of a short form's full citation. `previous` and `next` are its neighbours, to show.
  update(entry, selection, { repeated, source, previous, next }) {
    const labels = new Set(selection ? listLabels(entry).slice(selection.first, selection.last + 1) : []);
    for (const [label, element] of this.#labelButtons) element.ariaPressed = labels.size === 1 && labels.has(label);
    for (const { element, shows } of this.#actions) element.hidden = Boolean(shows) && !(entry && shows(entry));
    if (entry?.id !== this.#shown[0]?.id) this.#showHint();
    const state = [entry, repeated, source, previous, next];
    if (state.every((value, index) => value === this.#shown[index])) return;
    this.#shown = state;
    fill(this.#record, entry && [drawRecord(entry, repeated), drawNeighbours(source, previous, next)]);
  }

  #showHint() {
    const keys = [kbd("→"), " next word ", kbd("Shift+→"), " more ", kbd("Space"), " field"];
    fill(this.#note, "Select words, and press a label’s key or button.", h("br"), keys);
    this.#note.classList.remove("told");
  }
}

function drawNeighbours(source, previous, next) {
  const texts = Object.entries({ From: source, Previous: previous?.draft.text, Next: next?.draft.text });
  const draw = ([name, text]) => [h("dt", {}, name), h("dd", { class: "brief", dir: "auto" }, text)];
  const rows = texts.filter(([, text]) => text).map(draw);
  return rows.length > 0 && [h("h2", {}, "In the document"), h("dl", {}, rows)];
}

function printBriefly(value) {
  if (!Array.isArray(value) || value.length <= MAX_LISTED + 1) return printValue(value);
  return `${printValue(value.slice(0, MAX_LISTED))}; and ${value.length - MAX_LISTED} more`;
}

function drawRecord(entry, repeated) {
  const { draft, context } = entry;
  const record = getRecord(entry);
  const keys = new Set([...FIRST_KEYS.filter((key) => key in record), ...Object.keys(record)]);
  keys.delete("citation-number");
  const drawValue = (key) => [
    h("dt", {}, nameField(key)),
    h(
      "dd",
      { "data-key": key, dir: "auto" },
      key === "type" ? nameType(record.type) : printBriefly(record[key]),
      key in (draft.edits ?? {}) && h("span", { class: "yours" }, " ✎ yours"),
    ),
  ];
  const remark =
    (draft.stated === true && "The document itself states this record, so labels do not change it.") ||
    (repeated && `This is a short form, and has the record of number ${repeated}.`) ||
    (context?.is_tied && "This is a short form of a work that you dropped, so it keeps that work in the list.") ||
    (context?.is_short && "This is a short form whose full citation was not found.") ||
    (context?.record && "It takes some values from the one before it.");
  return [
    h("h2", {}, "Record"),
    remark && h("p", { class: "faint small" }, remark),
    keys.size > 0 ? h("dl", {}, [...keys].map(drawValue)) : h("p", { class: "faint small" }, "It is empty."),
  ].filter(Boolean);
}
