// What the user can do to the entry under the cursor. Each is one step of the list's history.
import { announce } from "../shared/dom.js";
import { findChanges, isChecked, isTouched, makeId, quoteWords } from "./entries.js";
import { nameLabel } from "./labels.js";
import { askForEdits } from "./names.js";

const MAX_TOLD = 3; // of the changes that the model made

// `takeStep` is that of steps.js, and `tell(text)` says what has happened.
export function makeCorrections(list, cursor, takeStep, tell) {
  const dropping = new Set(); // the ids of the entries whose turn to be dropped has not come
  let isAwaitingDialog = false; // A name that is typed before its dialog opens must not be taken for labels.

  // The row and the words are those at the time of the key. Its turn may come later, after other corrections.
  function enqueue(label, work) {
    const { place, selection, entry: seen } = cursor;
    if (!seen) return Promise.resolve();
    return takeStep(label, place.id, (entry, ask) => {
      const findSelection = () => {
        const quoteUpToIt = (each) => selection.last < each.begins.length && quoteWords(each, 0, selection.last);
        if (quoteUpToIt(entry) !== quoteUpToIt(seen)) throw new Error("Its words had moved, so select them again.");
        return selection;
      };
      return work({ entry, place, findSelection, ask });
    });
  }

  const revise = (entry, changes) => ({ ...entry, mended: undefined, at: Date.now(), ...changes });
  const change = (entry, values) => revise(entry, { draft: { ...entry.draft, ...values } });
  const recut = (entry, answer, more) => revise(entry, { ...answer, before: undefined, context: undefined, ...more });

  function relabel(label) {
    if (!cursor.selection) return tell("Select some words first, with → or by clicking and dragging.");
    enqueue("Relabelling", async ({ entry, place, findSelection, ask }) => {
      const { first, last } = findSelection();
      const answer = await ask("relabel", [entry], { label, start: entry.begins[first], end: entry.ends[last] });
      const fresh = revise(entry, answer.entries[0]);
      fresh.mended = findChanges(fresh, entry.draft.spans, (index) => first <= index && index <= last);
      list.replace("relabelling", [entry], [fresh], place);
      const done = `${quote(entry, first, last)} is now ${label ? nameLabel(label) : "in no field"}.`;
      tell(done + describeMending(fresh) + describeLostEdits([entry], fresh));
    });
  }

  function confirm() {
    enqueue("Confirming", ({ entry, place }) => {
      if (!entry.draft.confirmed) list.replace("confirming", [entry], [change(entry, { confirmed: true })], place);
      if (list.entries.every(isChecked)) tell("Confirmed. The whole list is checked, and ready to download or save.");
      else announce(`Confirmed ${quote(entry)}.`);
    });
    cursor.goToUnchecked();
  }

  // Confirms the labels that it had before the last learning.
  function confirmOld() {
    enqueue("Confirming", ({ entry, place }) => {
      if (!entry.before || isTouched(entry)) return;
      const { dropped_before, stands_alone } = entry.draft; // These may have changed since.
      const draft = { ...entry.before, dropped_before, stands_alone, confirmed: true };
      list.replace("confirming", [entry], [revise(entry, { draft, before: undefined })], place);
      tell(`Confirmed the old labels of ${quote(entry)}.`);
    });
    cursor.goToUnchecked();
  }

  function split() {
    if (!cursor.selection?.first) return tell("Select the word with which the second one starts, then split.");
    enqueue("Splitting", async ({ entry, place, findSelection, ask }) => {
      const offset = entry.begins[findSelection().first];
      const { entries: [first, second] } = await ask("split", [entry], { offset });
      const halves = [recut(entry, first), recut(entry, second, { id: makeId() })];
      list.replace("splitting", [entry], halves, place);
      if (cursor.id === entry.id) cursor.go({ id: entry.id });
      tell(`Split in two, and both were read again.${describeLostEdits([entry], first)}`);
    });
  }

  // Joins it to the entry after it in its document (1), or to the one before (-1). It keeps its row.
  function join(step) {
    enqueue("Joining", async ({ entry, place, ask }) => {
      const other = list.findNeighbour(entry, step);
      if (!other) return tell(`Nothing comes ${step > 0 ? "after" : "before"} this in its document.`);
      const pair = step > 0 ? [entry, other] : [other, entry];
      const { entries: [joined] } = await ask("join", pair);
      list.replace("joining", pair, [recut(entry, joined)], place);
      if (cursor.id === entry.id) cursor.go({ id: entry.id });
      tell(`Joined to ${quote(other)}, and read again.${describeLostEdits(pair, joined)}`);
    });
  }

  // The cursor goes on at once, so that the next key is for the next row.
  function drop() {
    const { id } = cursor;
    if (dropping.has(id)) return;
    dropping.add(id);
    enqueue("Dropping", async ({ entry, place, ask }) => {
      const next = list.findNeighbour(entry, 1); // It remembers the dropped one, which a dash may still stand for.
      const answer = next && (await ask("drop", [entry, next], { is_short: Boolean(entry.context?.is_tied) }));
      list.replace("dropping", next ? [entry, next] : [entry], next ? [{ ...next, ...answer.entries[0] }] : [], place);
      tell(`Dropped ${quote(entry)}. Undo brings it back.`);
    }).then(() => dropping.delete(id));
    cursor.goToNearest((entry) => !dropping.has(entry.id));
  }

  async function edit(types) {
    if (isAwaitingDialog) return;
    const { place } = cursor;
    isAwaitingDialog = true;
    await list.flush(); // The dialog shows the names that the earlier steps leave.
    isAwaitingDialog = false;
    const values = list.find(place.id) && (await askForEdits(list.find(place.id), types));
    if (!values) return;
    takeStep("Mending", place.id, (entry) => {
      list.replace("mending", [entry], [change(entry, { edits: { ...entry.draft.edits, ...values } })], place);
      tell("The record is mended.");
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
      tell("Your corrections of this one are gone, and the model has read it again.");
    });
  }

  function travel(isBack) {
    return list.enqueue(async () => {
      const step = await list.travel(isBack);
      if (step?.place) cursor.go(step.place);
      if (step) tell(`${isBack ? "Undid" : "Redid"} the ${step.name}.`);
      return step;
    });
  }

  const takesKeys = () => Boolean(cursor.entry) && !isAwaitingDialog;
  return { relabel, confirm, confirmOld, split, join, drop, edit, toggleTie, reset, travel, takesKeys };
}

function describeMending(entry) {
  const told = entry.mended.slice(0, MAX_TOLD).map(({ first, last, from, to }) => {
    return `${quote(entry, first, last)} from ${nameLabel(from)} to ${nameLabel(to)}`;
  });
  if (entry.mended.length > MAX_TOLD) told.push(`and ${entry.mended.length - MAX_TOLD} more`);
  return told.length > 0 ? ` The model also mended ${told.join("; ")}.` : "";
}

function describeLostEdits(old, fresh) {
  const countEdits = ({ draft }) => Object.keys(draft.edits ?? {}).length;
  const isLost = old.reduce((sum, entry) => sum + countEdits(entry), 0) > countEdits(fresh);
  return isLost ? " What you had mended in the record was read afresh, so check it." : "";
}

function quote(entry, first = 0, last = entry.begins.length - 1) {
  const words = Array.from(quoteWords(entry, first, last));
  return `“${words.length > 36 ? `${words.slice(0, 34).join("")}…` : words.join("")}”`;
}
