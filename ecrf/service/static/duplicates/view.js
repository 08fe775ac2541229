// The Duplicates view: one pair at a time to merge or keep apart, beside the counts for PRISMA.
//
// An answer shows the next pair at once, and is sent meanwhile. It carries the hash of what was shown, so the server
// refuses it if that has changed.
import { announce, button, count, fill, h } from "../shared/dom.js";
import { addKeys } from "../shared/keys.js";
import { acceptDrops, explainNoLibrary, makeFileButton, runInPlace, showMessage } from "../shared/widgets.js";
import { compare, joinText, remarkOn, stateChance } from "./comparison.js";
import { Decisions, describeDecision } from "./decisions.js";
import { importFiles } from "./importing.js";
import { makePrisma } from "./prisma.js";
import { listIds, Queue } from "./queue.js";

const NOTICE_TIME = 600; // milliseconds in which no answer is taken, after a pair was replaced without being asked

export function mount(section, service) {
  if (!service.library) {
    fill(section, explainNoLibrary());
    return { show() {} };
  }
  const lists = {
    doubts: { label: "In doubt", queue: new Queue("v1/library/doubts") },
    people: { label: "People in doubt", queue: new Queue("v1/library/doubts", { kind: "person" }) },
    merged: { label: "Merged automatically", queue: new Queue("v1/library/groups") },
  };
  const decisions = new Decisions();
  const prisma = makePrisma(() => render(), () => decisions.settle());
  let list = "doubts";
  let shown; // the entry in sight, if it can be answered
  let showsAll = false;
  let undone = null; // the decision that was just taken back
  let answersFrom = 0;
  let undosInHand = 0;
  let importing = Promise.resolve();
  const getQueue = () => lists[list].queue;

  // The second click of a double click would answer the next pair.
  const control = (label, key, run, attributes) =>
    button(h("span", {}, label), (event) => event.detail > 1 || run(), { key, ...attributes });
  const same = control("Merge", "M", () => decide(true), { class: "primary" });
  const different = control("Keep apart", "K", () => decide(false), { class: "primary" });
  const skip = button("Skip", () => move(1), { key: "S" });
  const back = button("Back", () => move(-1), { key: "B", class: "quiet" });
  const undoButton = control("Undo", "U", undo);
  const more = button(h("span"), toggleAll, { key: "E", class: "quiet" });
  const tabs = Object.keys(lists).map((name) => h("a", { href: `#/duplicates?list=${name}`, "data-list": name }));
  const [place, last, messages, progress, imports] = ["span", "p", "div", "div", "div"].map((tag) => h(tag));
  const answers = h("div", { class: "toolbar answers" }, same, different, skip, back, place);
  const recent = h("div", { class: "history" }, undoButton, last);
  const stage = h("div", { class: "stage" });
  const addButton = makeFileButton("Add files", add, { class: "quiet" });
  const top = h("div", { class: "lists" }, h("div", { role: "navigation", "aria-label": "Lists" }, tabs), addButton);
  const controls = h("div", { class: "controls" }, answers, recent, messages);
  fill(section, h("div", { class: "review" }, top, imports, controls, progress, stage), prisma.element);
  section.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  acceptDrops(section, add);
  addEventListener("focus", () => section.hidden || refresh()); // The command or another tab may have made changes.
  addKeys(section, [
    { key: "m", help: "Merge the two, or keep them merged", run: () => decide(true) },
    { key: "k", help: "Keep the two apart, or part them", run: () => decide(false) },
    { key: ["s", "ArrowRight"], help: "Skip to the next pair", run: () => move(1) },
    { key: ["b", "ArrowLeft"], help: "Go back to the pair before", run: () => move(-1) },
    { key: ["u", "Ctrl+z"], help: "Undo the last answer", run: () => undo() },
    { key: "e", help: "Expand or fold long values and further fields", run: toggleAll },
    { key: "c", help: "Copy the counts", run: () => prisma.copy() },
  ]);

  async function decide(isSame) {
    if (!shown || undosInHand > 0 || performance.now() < answersFrom) return;
    const queue = getQueue();
    const entry = queue.take();
    undone = null;
    messages.replaceChildren();
    const sent = decisions.decide(entry, isSame);
    turnPage();
    try {
      await sent;
      render();
      announce(`${last.textContent} ${describeShown()}`);
    } catch (error) {
      queue.putBack(entry);
      const lead = error.status === 409 ? "" : "Your answer was not saved. ";
      showMessage(messages, "error", lead + error.message);
      render({ isUnasked: true });
    }
    await refresh();
  }

  async function undo() {
    if (!(decisions.latest || decisions.pending)) return;
    undosInHand++;
    undone = await runInPlace(messages, "Undoing", () => decisions.undo());
    undosInHand--;
    if (undone && undone.action !== "settle") {
      list = undone.objects.length === 1 ? "merged" : undone.kind === "person" ? "people" : "doubts";
      if (!section.hidden) history.replaceState(null, "", `#/duplicates?list=${list}`);
      getQueue().seek(undone.objects);
    }
    render();
    await refresh();
    if (undone) announce(`${last.textContent} ${describeShown()}`);
  }

  function move(step) {
    if (!getQueue().total) return;
    getQueue().move(step);
    undone = null;
    turnPage();
    announce(describeShown());
    if (getQueue().needsMore) loadEntries();
  }

  function turnPage() {
    render();
    if (stage.getBoundingClientRect().top < controls.getBoundingClientRect().bottom) scrollTo(0, 0);
  }

  function toggleAll() {
    showsAll = !showsAll;
    render();
  }

  function add(files) {
    importing = importing.then(() => importFiles(imports, files)).then(refresh);
  }

  // Fetches all that is in sight, once the server has every answer so far.
  async function refresh() {
    await decisions.settle();
    const others = [lists.doubts.queue, lists.people.queue].filter((queue) => queue !== getQueue());
    if (list !== "merged") lists.merged.queue.forget(); // Counting it takes long.
    prisma.refresh().catch(complain);
    const rest = Promise.all([decisions.load(), ...others.map((queue) => queue.count())]).catch(complain);
    await Promise.all([loadEntries(), rest]);
    render();
  }

  async function loadEntries() {
    await decisions.settle();
    const queue = getQueue();
    const load = (onProgress) => queue.load(onProgress).catch(complain);
    const isFresh = await (queue.current ? load() : runInPlace(progress, "Loading", load));
    if (isFresh) render({ isUnasked: true });
    else if (isFresh === false && queue === getQueue() && queue.needsMore) await loadEntries();
  }

  function complain(error) {
    if (!messages.querySelector(".error")) showMessage(messages, "error", error.message);
  }

  function describeShown() {
    return shown ? `${place.textContent}: ${stateChance(shown)}. ${joinText(shown.rows[0]?.values[0] ?? [])}` : "";
  }

  function render({ isUnasked = false } = {}) {
    const { current, total, position } = getQueue();
    const focused = section.contains(document.activeElement) && document.activeElement;
    if (isUnasked && shown && current && shown.seen !== current.seen) answersFrom = performance.now() + NOTICE_TIME;
    shown = current;
    for (const tab of tabs) {
      const { label, queue } = lists[tab.dataset.list];
      fill(tab, label, " ", queue.total != null && h("span", { class: "badge" }, queue.total.toLocaleString("en")));
      tab.ariaCurrent = queue === getQueue() ? "true" : null;
      tab.hidden = queue === lists.people.queue && !queue.total && list !== "people";
    }
    fill(same.firstChild, list === "merged" ? "Keep merged" : "Merge");
    fill(different.firstChild, list === "merged" ? "Part" : "Keep apart");
    fill(place, total > 0 && `Pair ${(position + 1).toLocaleString("en")} of ${total.toLocaleString("en")}`);
    answers.hidden = !total;
    skip.ariaDisabled = back.ariaDisabled = total < 2;
    renderHistory();
    renderStage(total);
    if (focused && !(focused.isConnected && focused.checkVisibility())) section.focus({ preventScroll: true });
  }

  function renderHistory() {
    const { latest } = decisions;
    const decision = undone ?? latest;
    undoButton.ariaDisabled = !latest;
    recent.hidden = !decision && answers.hidden;
    const said = decision ? [undone && h("b", {}, "Undone: "), describeDecision(decision)] : "No answers yet.";
    replaceIfChanged(last, h("span", { class: decision ? null : "faint" }, said));
  }

  function renderStage(total) {
    stage.ariaBusy = !shown && total !== 0;
    if (total === 0) return replaceIfChanged(stage, explainEmpty());
    if (!shown) return;
    const key = [shown.seen, shown.probability, shown.mentions, showsAll, prisma.getCounts()?.sources.length].join();
    if (stage.firstChild?.dataset.key === key) return;
    const wasFocused = document.activeElement === more;
    fill(more.firstChild, showsAll ? "Show less" : "Show all");
    const remark = h("p", { class: "faint small" }, remarkOn(shown));
    const heading = h("header", {}, h("h2", {}, stateChance(shown)), remark, more);
    const attributes = { class: "card", "data-key": key, "data-ids": listIds(shown).join(" ") };
    fill(stage, h("article", attributes, heading, compare(shown, showsAll)));
    if (wasFocused) more.focus({ preventScroll: true });
  }

  function explainEmpty() {
    const counts = prisma.getCounts();
    const explain = (title, ...rest) => h("div", { class: "empty" }, h("h2", {}, title), rest);
    if (!counts || decisions.pending > 0) return h("div");
    if (counts.records + counts.parsed === 0 && !decisions.latest) {
      const how = "Drop the export of each database here: RIS, PubMed, EndNote, Web of Science, BibTeX, CSV or Excel.";
      const next = "Sure duplicates are merged, and you are asked about the rest.";
      const choose = makeFileButton("Choose files", add, { class: "primary" });
      return explain("Add the results of your searches", h("p", {}, how), h("p", {}, next), choose);
    }
    const left = `${count(counts.left, "record")} can be exported for screening.`;
    const link = h("a", { href: "#/duplicates?list=merged" }, "Check what was merged automatically");
    return explain(
      list === "merged" ? "No merge is left to check" : "No pair is in doubt",
      counts.left > 0 && counts.doubts === 0 && h("p", {}, left),
      lists.merged.queue.total !== 0 && h("p", {}, link),
    );
  }

  return {
    async show(parameters) {
      list = Object.hasOwn(lists, parameters.get("list")) ? parameters.get("list") : "doubts";
      const ids = parameters.getAll("id").filter((id) => /^\d{1,15}$/.test(id));
      if (ids.length > 0) getQueue().seek(ids);
      render();
      await refresh();
    },
  };
}

// Leaves the focus and the selection where they are, if there is nothing new to show.
function replaceIfChanged(parent, child) {
  if (!parent.firstChild?.isEqualNode(child)) fill(parent, child);
}
