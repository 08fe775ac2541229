// An object's fields: each value, the entries that give it or disagree, and a form to edit it in place.
import { request } from "../shared/client.js";
import { announce, button, fill, h } from "../shared/dom.js";
import { nameField, nameSource, printName, printValue } from "../shared/records.js";
import { once } from "./turns.js";
import { nameType } from "./wording.js";

const FIRST_KEYS = ["title", "author", "editor", "issued", "container-title", "volume", "issue", "page", "publisher"];
const USUAL_KEYS = [...FIRST_KEYS, "DOI", "URL", "ISBN", "abstract", "keyword", "note", "citation-key"];
const NAME_KEYS = ["author", "editor", "translator"];
const PRODUCT_KEYS = ["name", "brand", "mpn"]; // The rest is what its pages state.
const NEW_FIELD = "+"; // in place of a key
const MAX_NUMBERS = 4;
const MAX_RIVALS = 5;

export function nameMention({ source, id, parsed }) {
  return `${nameSource(source)}, ${parsed ? "no." : "entry"} ${id}`;
}

// `onEdited` is given the object after each change.
export function makeFields(onEdited) {
  const element = h("div", { class: "fields" });
  const drafts = new Map(); // what has been typed and not saved, by object and key, so that no redrawing loses it
  let object = null;
  let usualKeys = []; // to suggest for a new field

  // `columns` are the attributes of the object's kind. A paper has none.
  function draw(shown, columns) {
    object = shown;
    usualKeys = shown.kind === "product" ? PRODUCT_KEYS : columns.length > 0 ? columns : USUAL_KEYS;
    const isPaper = object.kind === "paper";
    const expand = ([key, value]) => (isPaper && key === "custom" ? Object.keys(value).map((k) => `custom.${k}`) : key);
    const keys = new Set([...Object.entries(object.record).flatMap(expand), ...Object.keys(object.edits)]);
    const ordered = isPaper ? [...keys].sort((a, b) => rankKey(a) - rankKey(b)) : [...keys];
    return fill(element, [...ordered.filter((key) => key !== "custom.et-al"), NEW_FIELD].map(makeRow));
  }

  function makeRow(key) {
    const [shown, draftKey] = [object, `${object.object} ${key}`];
    const row = h("div", { class: "field", "data-key": key });
    const fault = h("p", { class: "fault small", role: "alert", id: `library-fault-${encodeURIComponent(key)}` });
    const label = key === NEW_FIELD ? "" : nameField(key);
    const value = readValue(shown.record, key);
    const written = printValue(shown.kind === "product" ? value?.[0] : value);

    // Sends a change. If it is refused, the reason stands beside the field, and what was typed stays.
    const send = once(async (method, path, options) => {
      row.ariaBusy = true;
      fault.textContent = "";
      try {
        const answer = await request(method, `v1/library/objects/${shown.object}${path}`, options);
        drafts.delete(draftKey);
        onEdited(answer.object);
        announce(`${label || "Field"} ${method === "PATCH" ? "saved" : "restored"}.`);
      } catch (error) {
        fault.textContent = error.message;
        row.querySelector("textarea")?.setAttribute("aria-invalid", error.status === 400);
      }
      row.ariaBusy = false;
    });

    function showValue() {
      if (key === NEW_FIELD) return fill(row, h("span"), button("Add a field", edit, { class: "quiet add" }));
      const isEdited = Object.hasOwn(shown.edits, key);
      const restore = () => send("DELETE", "/edits", { query: { field: key } });
      const restoring = { class: "quiet restore", "aria-label": `Restore the sources' ${label}` };
      const { givers, rivals } = sortMentions(shown, key);
      const canEdit = shown.kind !== "product" || PRODUCT_KEYS.includes(key);
      return fill(
        row,
        h("span", { class: "name" }, label),
        h(
          "div",
          { class: "value" },
          value == null ? h("i", { class: "faint" }, "empty") : showText(key, value),
          " ",
          isEdited && [h("span", { class: "badge" }, "edited"), button("Restore", restore, restoring)],
          [...rivals].slice(0, MAX_RIVALS).map(([text, numbers]) => showRival(printKnown(key, text), numbers)),
          fault,
        ),
        showNumbers(shown.mentions.length > 1 ? givers : [], "from"), // With one entry, that goes without saying.
        canEdit && button("Edit", edit, { class: "quiet edit", "aria-label": `Edit ${label}` }),
      );
    }

    function edit() {
      drafts.set(draftKey, { name: "", text: written });
      const input = showForm().querySelector("input, textarea");
      input.focus();
      input.setSelectionRange(input.value.length, input.value.length);
    }

    function cancel() {
      drafts.delete(draftKey);
      fault.textContent = "";
      showValue().querySelector(".edit, .add").focus();
    }

    function save() {
      const { name, text } = drafts.get(draftKey);
      if (text === written && !name) return cancel();
      const json = { fields: { [key === NEW_FIELD ? name : key]: keepNames(key, text, value) } };
      return send("PATCH", "", { json });
    }

    function showForm() {
      const draft = drafts.get(draftKey);
      const text = h("textarea", { rows: 1, "aria-label": label || "Value", "aria-describedby": fault.id }, draft.text);
      text.addEventListener("input", () => (draft.text = text.value));
      const onkeydown = (event) => {
        const enter = { TEXTAREA: save, INPUT: () => text.focus() }[event.target.tagName];
        const act = { Enter: enter, Escape: cancel }[event.key];
        if (!act || event.isComposing) return;
        event.preventDefault();
        if (!event.repeat) act();
      };
      const actions = h(
        "div",
        { class: "toolbar" },
        button("Save", save, { class: "primary", key: "Enter" }),
        button("Cancel", cancel, { key: "Esc", "aria-keyshortcuts": "Escape" }),
        h("span", { class: "faint small" }, describeFormat(shown.kind, key)),
      );
      const name = key === NEW_FIELD ? makeNameInput(usualKeys, shown.record, draft) : label;
      return fill(
        row,
        h("span", { class: "name", onkeydown }, name),
        h("div", { class: "form", onkeydown }, text, fault, actions),
      );
    }

    return drafts.has(draftKey) ? showForm() : showValue();
  }

  function showNumbers(numbers, preposition) {
    const showNumber = (number) => {
      const origin = nameMention(object.mentions[number - 1]);
      const label = `${preposition} ${origin}`;
      return h("span", { class: "number", title: origin, role: "img", "aria-label": label }, number);
    };
    const more = numbers.length - MAX_NUMBERS;
    if (numbers.length > 2 && numbers.length === object.mentions.length) {
      return h("span", { class: "numbers", title: "Every entry has this value" }, `all ${numbers.length}`);
    }
    return h("span", { class: "numbers" }, numbers.slice(0, MAX_NUMBERS).map(showNumber), more > 0 && ` +${more}`);
  }

  function showRival(text, numbers) {
    const verb = numbers.length > 1 ? " have " : " has ";
    return h("div", { class: "rival" }, showNumbers(numbers, "in"), verb, h("q", {}, text));
  }

  // Focuses a field's control, or else the first. Returns whether there was one.
  function focus(key) {
    const row = [...element.children].find((each) => each.dataset.key === key) ?? element;
    const control = row.querySelector("textarea, .edit, .add");
    control?.focus();
    return Boolean(control);
  }

  return { draw, focus };
}

// Finds the numbers of the entries that give a key's value, and of those that give each other value.
// Letter case makes no disagreement, unless it is what the user has changed.
function sortMentions({ record, mentions, provenance, edits }, key) {
  const isEdited = Object.hasOwn(edits, key);
  const blur = (text) => (isEdited ? text : text.toLowerCase());
  const chosen = blur(printValue(readValue(record, key)));
  const [givers, rivals] = [[], new Map()];
  for (const [index, mention] of mentions.entries()) {
    const text = printValue(readValue(mention.record, key));
    if ((text && blur(text) === chosen) || (!isEdited && provenance[key]?.includes(index + 1))) givers.push(index + 1);
    else if (text) rivals.set(text, [...(rivals.get(text) ?? []), index + 1]);
  }
  return { givers, rivals };
}

// What identifies a work comes first, and long or unusual values last.
function rankKey(key) {
  if (FIRST_KEYS.includes(key)) return FIRST_KEYS.indexOf(key);
  return FIRST_KEYS.length + (key.startsWith("custom.") ? 2 : key === "abstract" ? 1 : 0);
}

function readValue(record, key) {
  const [holder, name] = key.startsWith("custom.") ? [record.custom ?? {}, key.slice("custom.".length)] : [record, key];
  return Object.hasOwn(holder, name) ? holder[name] : undefined;
}

function printKnown(key, text) {
  return key === "type" ? nameType(text) : text;
}

function showText(key, value) {
  const text = printValue(value);
  const address = key === "DOI" ? `https://doi.org/${encodeURIComponent(text).replaceAll("%2F", "/")}` : text;
  const isLink = /^https?:\/\/\S+$/i.test(address);
  return isLink ? h("a", { href: address, target: "_blank", rel: "noreferrer" }, text) : printKnown(key, text);
}

// Sends the names that were left alone as they are stored, so that an organisation's is not taken for a person's.
function keepNames(key, text, names) {
  if (!NAME_KEYS.includes(key) || typeof names?.[0] !== "object") return text;
  const parts = text.split(";").map((part) => part.trim()).filter(Boolean);
  return parts.map((part) => names.find((name) => printName(name) === part) ?? part);
}

function describeFormat(kind, key) {
  if (kind !== "paper") return kind === "product" ? "" : "Put semicolons between values.";
  if (NAME_KEYS.includes(key)) return "Such as Reed, Ann; Lind, Bo";
  return key === "issued" ? "Such as 2019 or 2019-05-31" : "";
}

function makeNameInput(keys, record, draft) {
  const options = keys.filter((key) => !(key in record)).map((key) => h("option", { value: key }, nameField(key)));
  const attributes = { list: "library-keys", placeholder: "Field", "aria-label": "Field", value: draft.name };
  const input = h("input", { ...attributes, oninput: () => (draft.name = input.value) });
  return [input, h("datalist", { id: "library-keys" }, options)];
}
