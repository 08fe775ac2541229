// The dialog that mends the names and the type of a record.
import { button, h } from "../shared/dom.js";
import { nameField } from "../shared/records.js";
import { openDialog } from "../shared/widgets.js";
import { getRecord } from "./entries.js";

const ROLES = ["author", "editor", "translator"];
const TYPE_NAMES = {
  "article-journal": "Journal article",
  "article-magazine": "Magazine article",
  "article-newspaper": "Newspaper article",
  "paper-conference": "Conference paper",
  "entry-dictionary": "Dictionary entry",
  "entry-encyclopedia": "Encyclopedia entry",
  "post-weblog": "Blog post",
  "review-book": "Book review",
  article: "Article or preprint",
  webpage: "Web page",
};

export function nameType(type) {
  return Object.hasOwn(TYPE_NAMES, type) ? TYPE_NAMES[type] : nameField(type);
}

// Resolves to the values that the user has changed, with null for a list that was emptied, or else to null.
export async function askForEdits(entry, types) {
  const record = getRecord(entry);
  const sorted = types.toSorted((a, b) => nameType(a).localeCompare(nameType(b)));
  const option = (type) => h("option", { value: type, selected: type === (record.type ?? "document") }, nameType(type));
  const type = h("select", {}, sorted.map(option));
  const groups = ROLES.map((role) => makeGroup(role, record[role] ?? []));
  const content = h(
    "div",
    { class: "names" },
    h("p", { class: "faint small quoted" }, entry.draft.text),
    h("label", {}, "Type ", type),
    groups.map((group) => group.element),
  );
  const first = content.querySelector("input");
  (first ?? type).autofocus = true;
  first?.select();
  if (!(await openDialog("Mend the names and the type", content, { confirm: "Apply" }))) return null;
  const values = [["type", type.value], ...groups.map(({ role, read }) => [role, read()])];
  const print = (value) => JSON.stringify(value ?? null, (_, each) => sortKeys(each));
  const changed = values.filter(([key, value]) => print(value) !== print(record[key]));
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

function sortKeys(value) {
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
}

function makeGroup(role, names) {
  const rows = h("div");
  const article = role === "translator" ? "a" : "an";
  const add = button(`+ Add ${article} ${role}`, () => addRow({}).focus(), { class: "quiet" });

  function addRow(name) {
    const row = rows.appendChild(makeRow(name, () => (row.remove(), add.focus())));
    return row.querySelector("input");
  }

  names.forEach(addRow);
  const read = () => {
    const given = [...rows.children].map((row) => row.read()).filter(Boolean);
    return given.length > 0 ? given : null;
  };
  const columns = h("span", { class: "faint small" }, " (family name, then given names)");
  const legend = h("legend", {}, nameField(role), columns);
  return { role, read, element: h("fieldset", {}, legend, rows, add) };
}

function makeRow({ family = "", given = "", suffix = "", literal, ...details }, remove) {
  const field = (name, value) => h("input", { value, placeholder: name, "aria-label": name, autocomplete: "off" });
  const first = field("Family name", literal ?? family);
  const [second, third] = [field("Given names", given), field("Jr.", suffix)];
  const isBody = h("input", { type: "checkbox", checked: literal !== undefined });
  const swap = () => ([first.value, second.value] = [second.value, first.value]);
  const swapper = button("⇄", swap, { class: "quiet", "aria-label": "Swap the names", title: "Swap the names" });
  const up = () => row.previousSibling && row.after(row.previousSibling);
  third.ariaLabel = "Suffix";

  function showForm() {
    second.hidden = third.hidden = swapper.hidden = isBody.checked;
    first.placeholder = first.ariaLabel = isBody.checked ? "Name of the organisation" : "Family name";
  }

  isBody.addEventListener("change", () => {
    // Words that were taken for given names came first in the text.
    if (isBody.checked) first.value = [second, first, third].map((input) => input.value.trim()).join(" ").trim();
    second.value = third.value = "";
    showForm();
  });
  showForm();
  const row = h(
    "div",
    { class: "name" },
    h("div", {}, first, swapper, second, third),
    h("label", { class: "small" }, isBody, "Organisation"),
    button("↑", up, { class: "quiet", "aria-label": "Move up", title: "Move up" }),
    button("×", remove, { class: "quiet", "aria-label": "Remove the name", title: "Remove the name" }),
  );
  row.read = () => {
    const [one, two, three] = [first, second, third].map((input) => input.value.trim());
    const parts = isBody.checked ? { literal: one } : { family: one || two, given: one && two, suffix: three };
    return one || two ? { ...Object.fromEntries(Object.entries(parts).filter(([, text]) => text)), ...details } : null;
  };
  return row;
}
