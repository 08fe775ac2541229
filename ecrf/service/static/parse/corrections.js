// What the user can do to the entry under the cursor. Each is one step of the list's history.
import { findChanges, makeId, quoteWords } from "./entries.js";
import { nameLabel } from "./labels.js";
import { askWithModel } from "./lessons.js";
import { askForEdits } from "./names.js";

const MAX_TOLD = 3; // of the changes that the model made

// `report` has `tell(text)`, and `run(label, work)`, which shows the progress or the error of some work.
export function makeCorrections(list, cursor, report) {
  // The entry and the words are those at the time of the key. Its turn may come later, after other corrections.
  function enqueue(label, work) {
    const { place, selection } = cursor;
    return list.enqueue(() =>
      report.run(label, (onProgress) => {
        const ask = (path, entries, more) =>
          askWithModel(list.kind, path, { drafts: entries.map((entry) => entry.draft), ...more }, onProgress);
        const entry = list.find(place.id);
        return entry && work({ entry, place, selection, ask });
      }),
    );
  }

  const revise = (entry, changes) => ({ ...entry, mended: undefined, at: Date.now(), ...changes });
  const change = (entry, values) => revise(entry, { draft: { ...entry.draft, ...values } });
  const recut = (entry, answer, more) => revise(entry, { ...answer, before: undefined, context: undefined, ...more });

  function relabel(label) {
    if (!cursor.selection) return report.tell("Select some words first, with → or by clicking and dragging.");
    enqueue("Relabelling", async ({ entry, place, selection: { first, last }, ask }) => {
      const answer = await ask("relabel", [entry], { label, start: entry.begins[first], end: entry.ends[last] });
      const fresh = revise(entry, answer.entries[0]);
      fresh.mended = findChanges(fresh, entry.draft.spans, (index) => first <= index && index <= last);
      list.replace("relabelling", [entry], [fresh], place);
      report.tell(describeRelabelling(entry, fresh, `${quote(entry, first, last)} is ${describeLabel(label)}.`));
    });
  }

  function confirm() {
    enqueue("Confirming", ({ entry, place }) => {
      if (!entry.draft.confirmed) list.replace("confirming", [entry], [change(entry, { confirmed: true })], place);
    });
    cursor.goToUnchecked();
  }

  function split() {
    if (!cursor.selection?.first) return report.tell("Select the word with which the second one starts, then split.");
    enqueue("Splitting", async ({ entry, place, selection, ask }) => {
      const { entries: [first, second] } = await ask("split", [entry], { offset: entry.begins[selection.first] });
      const halves = [recut(entry, first), recut(entry, second, { id: makeId() })];
      list.replace("splitting", [entry], halves, place);
      if (cursor.id === entry.id) cursor.go({ id: entry.id });
      report.tell("Split in two, and both were read again.");
    });
  }

  // Joins it to the entry after it in its document (1), or to the one before (-1). It keeps its row.
  function join(step) {
    enqueue("Joining", async ({ entry, place, ask }) => {
      const other = list.findNeighbour(entry, step);
      if (!other) return report.tell(`Nothing comes ${step > 0 ? "after" : "before"} this in its document.`);
      const pair = step > 0 ? [entry, other] : [other, entry];
      const answer = await ask("join", pair);
      list.replace("joining", pair, [recut(entry, answer.entries[0])], place);
      if (cursor.id === entry.id) cursor.go({ id: entry.id });
      report.tell(`Joined to ${quote(other, 0, other.begins.length - 1)}, and read again.`);
    });
  }

  function drop() {
    enqueue("Dropping", async ({ entry, place, ask }) => {
      const next = list.findNeighbour(entry, 1); // It remembers the dropped one, which a dash may still stand for.
      const answer = next && (await ask("drop", [entry, next], { is_short: Boolean(entry.context?.is_tied) }));
      list.replace("dropping", next ? [entry, next] : [entry], next ? [{ ...next, ...answer.entries[0] }] : [], place);
      report.tell(`Dropped ${quote(entry, 0, entry.begins.length - 1)}. Undo brings it back.`);
    });
  }

  async function edit(types) {
    await list.flush();
    const values = cursor.entry && (await askForEdits(cursor.entry, types));
    if (!values) return;
    enqueue("Mending", ({ entry, place }) => {
      list.replace("mending", [entry], [change(entry, { edits: { ...entry.draft.edits, ...values } })], place);
      report.tell("The record is mended.");
    });
  }

  // Says that it is, or after all is not, a work of its own and no short form of an earlier one.
  function toggleTie() {
    enqueue("Untying", ({ entry, place }) => {
      list.replace("untying", [entry], [change(entry, { stands_alone: !entry.draft.stands_alone })], place);
    });
  }

  // Takes back all corrections of one entry, even those from before a reload.
  function reset() {
    enqueue("Resetting", async ({ entry, place, ask }) => {
      const { marks, confirmed, edits, ...draft } = entry.draft;
      list.replace("resetting", [entry], [revise(entry, (await ask("reread", [{ draft }])).entries[0])], place);
      report.tell("Your corrections of this one are gone, and the model has read it again.");
    });
  }

  function travel(isBack) {
    return list.enqueue(async () => {
      const step = await report.run("Undoing", () => list.travel(isBack));
      if (step?.place) cursor.go(step.place);
      if (step) report.tell(`${isBack ? "Undid" : "Redid"} the ${step.name}.`);
      return step;
    });
  }

  return { relabel, confirm, split, join, drop, edit, toggleTie, reset, travel };
}

function describeLabel(label) {
  return label ? `now ${nameLabel(label)}` : "now in no field";
}

function describeRelabelling(old, entry, done) {
  const told = entry.mended.slice(0, MAX_TOLD).map(({ first, last, from, to }) => {
    return `${quote(entry, first, last)} from ${nameLabel(from)} to ${nameLabel(to)}`;
  });
  if (entry.mended.length > MAX_TOLD) told.push(`and ${entry.mended.length - MAX_TOLD} more`);
  const lostEdits = Object.keys(old.draft.edits ?? {}).length > Object.keys(entry.draft.edits ?? {}).length;
  return [
    done,
    told.length > 0 && `The model also mended ${told.join("; ")}.`,
    lostEdits && "The names that you had mended were read afresh from their new words.",
  ].filter(Boolean).join(" ");
}

function quote(entry, first, last) {
  const words = Array.from(quoteWords(entry, first, last));
  return `“${words.length > 36 ? `${words.slice(0, 34).join("")}…` : words.join("")}”`;
}
