// The screen on which a list is corrected: its toolbar, its rows, its panel and its keys.
import { button, count, fill, h } from "../shared/dom.js";
import { addKeys } from "../shared/keys.js";
import { listFormats, makeMenu, runInPlace, showMessage } from "../shared/widgets.js";
import { addSources, makeForm } from "./adding.js";
import { makeCorrections } from "./corrections.js";
import { Cursor } from "./cursor.js";
import { isChecked, isDoubtful, isTouched, nameEntry, quoteWords } from "./entries.js";
import { downloadList, saveList } from "./keeping.js";
import { describeLabels } from "./labels.js";
import { learn, showLesson } from "./learning.js";
import { downloadCorrections, gatherExamples, lessonEvents } from "./lessons.js";
import { Panel } from "./panel.js";
import { Rows } from "./rows.js";
import { makeSteps } from "./steps.js";

// `about` is the server's description of the list's kind. `onLeave` is called to go back to the start.
export function openEditor(place, list, about, { messages, hasLibrary, onLeave }) {
  const labels = describeLabels(about.labels);
  const noun = nameEntry(list.kind);
  const rows = new Rows(list, labels);
  const panel = new Panel();
  const cursor = new Cursor(rows, showCursor);
  const trouble = h("div", { class: "messages" });
  const takeStep = makeSteps(list, { progress: panel.progress, trouble });
  const act = makeCorrections(list, cursor, takeStep, (text) => panel.tell(text));
  const closing = new AbortController();
  const { signal } = closing;
  let order = localStorage.getItem("parse-order") ?? "doubtful";

  const focus = () => rows.element.focus({ preventScroll: true });
  // The second click of a double click does nothing, and the keys go on working after any click.
  const once = (run) => (event) => event.detail > 1 || (event.detail && focus(), run());
  const alone = (work) => {
    let isBusy = false;
    return async (...values) => {
      if (isBusy) return;
      isBusy = true;
      await Promise.resolve(work(...values)).finally(() => (isBusy = false));
    };
  };

  function showCursor() {
    const { entry } = cursor;
    const showsNeighbours = entry && order !== "document";
    const [previous, next] = showsNeighbours ? [-1, 1].map((step) => list.findNeighbour(entry, step)) : [];
    const [repeated, source] = [rows.getNumber(entry?.context?.repeats), entry && list.nameSource(entry)];
    panel.update(entry, cursor.selection, { repeated, source, previous, next });
    sessionStorage.setItem("parse-entry", cursor.id);
  }

  function setOrder(name) {
    order = name;
    if (name !== "changed") localStorage.setItem("parse-order", name);
    update();
    rows.element.scrollTop = 0;
    if (name === "document") cursor.go(cursor.place);
    else cursor.goToRow(0);
  }

  function update() {
    const wasFocused = document.activeElement;
    const [checked, doubtful, changed] = [isChecked, isDoubtful, (entry) => entry.before].map(
      (test) => list.entries.filter(test).length,
    );
    const hasLeftChanges = order === "changed" && changed === 0;
    if (hasLeftChanges) order = localStorage.getItem("parse-order") ?? "doubtful";
    rows.update(order);
    cursor.go(cursor.place, { scroll: hasLeftChanges });
    title.textContent = title.title = list.title;
    const tally = [count(list.entries.length, noun), count(doubtful, "doubtful", "doubtful")];
    counts.textContent = [...tally, count(checked, "checked", "checked")].join(" · ");
    for (const [name, element] of Object.entries(orders)) element.ariaPressed = name === order;
    orders.changed.hidden = changed === 0;
    orders.changed.textContent = `Changed (${changed.toLocaleString("en")})`;
    [undo.ariaDisabled, redo.ariaDisabled] = [list.past.length === 0, list.future.length === 0];
    empty.hidden = list.entries.length > 0;
    sessionStorage.setItem("parse-list", list.id);
    if (wasFocused.hidden) focus();
  }

  async function travel(isBack) {
    const step = await act.travel(isBack);
    if (["learning", "adding"].includes(step?.name)) messages.replaceChildren();
  }

  function showAdding(isShown) {
    adding.hidden = !isShown;
    add.ariaExpanded = isShown;
    if (isShown) form.text.focus();
    else focus();
  }

  const form = makeForm(
    async (given) => {
      const added = await addSources(list, given, messages, about.max_drafts);
      if (!added) return false;
      if (order === "changed") setOrder("doubtful");
      showAdding(false);
      cursor.go({ id: rows.shown.find((entry) => entry.source === added[0].source).id });
      return true;
    },
    button("Close", () => showAdding(false), { class: "quiet", key: "Esc" }),
  );
  form.text.rows = 5;
  form.text.placeholder = "Paste more here, or drop files anywhere.";
  const adding = h("div", { hidden: true }, form.element);

  const startLearning = alone(async () => {
    if (await learn(list, messages)) setOrder("changed");
  });
  const save = alone(() => saveList(list, messages, hasLibrary));
  const write = alone((format, extension) => downloadList(list, format, extension, messages));
  const writeCorrections = () =>
    runInPlace(messages, "Writing the file", async () => {
      await list.flush();
      await downloadCorrections(list.kind, await gatherExamples(list));
    });
  const listDownloads = () => [
    ...listFormats(about.formats, write),
    list.entries.some(isChecked) && { label: "Corrections to train on", hint: ".xml", run: writeCorrections },
  ].filter(Boolean);

  const actions = [
    { label: "Confirm", key: "Enter", run: act.confirm, help: "Confirm the labels, and go to the next unchecked row" },
    about.types.length > 0 && {
      label: "Names and type", key: "=", keys: ["=", "F2"], run: () => act.edit(about.types),
      help: "Mend the names or the type of the record",
    },
    { label: "Split", key: "/", run: act.split, help: "Split before the selected word" },
    { label: "Drop", key: "Del", keys: ["Delete", "Backspace"], run: act.drop, help: `Drop the ${noun}` },
    { label: "Join previous", key: "<", run: () => act.join(-1), help: "Join it to the one before in the document" },
    { label: "Join next", key: ">", run: () => act.join(1), help: "Join it to the next in the document" },
    {
      label: "Confirm the old", key: ",", run: act.confirmOld, help: "Confirm the labels from before the learning",
      shows: (entry) => order === "changed" && entry.before && !isTouched(entry),
    },
    { label: "Reset", key: "-", run: act.reset, shows: isTouched, help: "Take back all corrections of the row" },
    {
      label: "Not a short form", key: "!", run: act.toggleTie, help: "Say that a short form is a work of its own",
      shows: (entry) => entry.context?.is_short && !entry.draft.stands_alone,
    },
    { label: "Tie it again", key: "!", run: act.toggleTie, shows: (entry) => entry.draft.stands_alone },
  ].filter(Boolean);
  panel.build(labels, act.relabel, actions, once);

  const title = h("h1");
  const counts = h("span", { class: "counts faint small" });
  const lesson = h("span");
  const orderButton = (label, name) => button(label, once(() => setOrder(name)));
  const orders = {
    doubtful: orderButton("Doubtful first", "doubtful"),
    document: orderButton("Document order", "document"),
    changed: orderButton("Changed", "changed"),
  };
  const undo = button("Undo", once(() => travel(true)), { class: "quiet", title: "Ctrl+Z" });
  const redo = button("Redo", once(() => travel(false)), { class: "quiet", title: "Ctrl+Shift+Z" });
  const add = button("Add", (event) => event.detail > 1 || showAdding(adding.hidden), { "aria-expanded": false });
  const empty = h("p", { class: "empty" }, `Every ${noun} has been dropped. Undo brings them back.`);
  rows.element.ariaLabel = `The ${noun}s`;
  const element = h(
    "div",
    { class: "editor" },
    h(
      "div",
      { class: "toolbar" },
      h("div", { class: "heading" }, title, counts),
      button("New list", onLeave, { title: "Start another list, or open an earlier one. This one is kept." }),
      add,
      button("Learn", once(startLearning), { title: "Train on your corrections, and read the rest again" }),
      makeMenu("Download", listDownloads),
      about.can_save && button("Save to library", once(save), { class: hasLibrary && "primary" }),
    ),
    adding,
    messages,
    trouble,
    h(
      "div",
      { class: "toolbar small" },
      h("div", { class: "orders", role: "group", "aria-label": "Order" }, Object.values(orders)),
      undo,
      redo,
      h("span", { class: "spacer" }),
      lesson,
    ),
    h("div", { class: "columns" }, h("div", { class: "sheet" }, empty, rows.element), panel.element),
  );
  fill(place, element);

  const when = act.takesKeys;
  const onRow = (binding) => ({ when, ...binding, run: () => void (focus(), binding.run()) });
  const removeKeys = addKeys(element, [
    { key: "Escape", inFields: true, when: () => !adding.hidden, run: () => showAdding(false) },
    ...cursor.listKeys().map((each) => ({ ...each, when, run: (event) => void (focus(), each.run(event)) })),
    // Shift may still be down from selecting.
    ...[...labels.values()].map(({ key, label }) =>
      onRow({ key: [key, `Shift+${key}`], run: () => act.relabel(label) }),
    ),
    ...actions.map(({ key, keys = key, run, help, shows = when }) =>
      onRow({ key: keys, run, help, when: () => when() && shows(cursor.entry) }),
    ),
    { key: "*", help: "Learn from the corrections", run: () => void startLearning() },
    { key: "Ctrl+s", help: "Save to the library", when: () => about.can_save, run: () => void save() },
    { key: "Ctrl+z", help: "Undo", run: () => void travel(true) },
    { key: ["Ctrl+Shift+z", "Ctrl+y"], help: "Redo", run: () => void travel(false) },
  ]);

  document.addEventListener("copy", (event) => {
    const { entry, selection } = cursor;
    if (document.activeElement !== rows.element || !entry || !getSelection().isCollapsed) return;
    const text = selection ? quoteWords(entry, selection.first, selection.last) : entry.draft.text;
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }, { signal });
  list.addEventListener("change", update, { signal });
  list.addEventListener("notice", ({ detail }) => showMessage(messages, detail.level, detail.text), { signal });
  lessonEvents.addEventListener("change", () => showLesson(lesson, list.kind, messages), { signal });

  showLesson(lesson, list.kind, messages);
  const remembered = Number(sessionStorage.getItem("parse-entry"));
  update();
  cursor.go({ id: remembered });
  return { focus, focusField: () => showAdding(true), give: form.give, close: () => (closing.abort(), removeKeys()) };
}
