// The Learn button's work, and the menu that shows what has been learnt.
import { request } from "../shared/client.js";
import { button, count, fill, h } from "../shared/dom.js";
import { makeMenu, runInPlace, showMessage } from "../shared/widgets.js";
import { findChanges, isTouched, nameEntry } from "./entries.js";
import * as lessons from "./lessons.js";

// Trains on the corrections, and reads the untouched entries again, as one step of the list's history.
// The user may go on correcting meanwhile. Resolves to the number of entries that changed.
export async function learn(list, messages) {
  return runInPlace(messages, "Learning", async (onProgress) => {
    await list.flush();
    const { kind } = list;
    const examples = await lessons.gatherExamples(list);
    if (examples.length === 0) {
      showMessage(messages, "info", `There is nothing to learn yet. Relabel or confirm a ${nameEntry(kind)} first.`);
      return undefined;
    }
    const old = lessons.getLesson(kind);
    const lesson = { ...old, examples, key: await lessons.train(kind, examples, onProgress) };
    const asked = list.entries.filter((entry) => !isTouched(entry)).map((entry) => entry.draft);
    onProgress({ stage: "reading again", done: asked.length });
    const send = (learnt) => request("POST", "workbench/reread", { json: { kind, learnt, drafts: asked } });
    const answer = await lessons.withModel(lesson, send, onProgress);
    const fresh = new Map(asked.map((draft, index) => [draft, answer.entries[index]]));
    return list.enqueue(async () => {
      const entries = list.entries.map((entry) => renew(entry, fresh.get(entry.draft)));
      const [onUndo, onRedo] = [() => lessons.swapLesson(lesson, old), () => lessons.swapLesson(old, lesson)];
      await lessons.setLesson(lesson);
      if (list.isClosed) return undefined;
      list.commit("learning", { entries }, { onUndo, onRedo });
      const changed = entries.filter((entry) => entry.before).length;
      const rest = count(asked.length, `other ${nameEntry(kind)}`);
      const outcome = changed ? `${changed.toLocaleString("en")} of ${rest} changed.` : "Nothing else changed.";
      const text = `Learnt from ${count(examples.length, "correction")}. ${asked.length > 0 ? outcome : ""}`;
      showMessage(messages, "success", `${text} New lists in this browser will use it.`);
      return changed;
    });
  });
}

function renew(entry, answer) {
  if (!answer) return entry.before ? { ...entry, before: undefined } : entry;
  const fresh = { ...entry, ...answer, mended: undefined };
  const before = findChanges(fresh, entry.draft.spans).length > 0 ? entry.draft : undefined;
  return { ...fresh, before, rank: entry.context?.is_short ? entry.rank : fresh.draft.confidence };
}

// Shows in `place` that a learnt model is in use, if one is, with what can be done with it.
export function showLesson(place, kind, messages) {
  const lesson = lessons.getLesson(kind);
  if (place.lesson === lesson) return;
  place.lesson = lesson;
  if (place.contains(document.activeElement)) place.closest("section").focus({ preventScroll: true });

  async function forget() {
    const none = { kind, key: null, examples: [], since: Date.now() };
    await lessons.setLesson(none);
    const undo = async () => {
      messages.closest("section").focus({ preventScroll: true });
      messages.replaceChildren();
      await lessons.swapLesson(none, lesson);
    };
    const text = "What was learnt is forgotten, and new lists get the server's own model. ";
    showMessage(messages, "success", [text, button("Keep it after all", undo, { class: "quiet" })]);
  }

  const fetchFile = (work) => () => runInPlace(messages, "Preparing the file", work);
  const listItems = () => [
    { label: "Download the model", hint: ".ecrf", run: fetchFile((tell) => lessons.downloadModel(kind, tell)) },
    {
      label: "Download what it learnt from",
      hint: ".xml",
      run: fetchFile(() => lessons.downloadCorrections(kind, lesson.examples)),
    },
    { label: "Forget what was learnt", run: forget },
  ];
  const label = h("span", {}, `Using ${count(lesson.examples.length, "learnt correction")}`);
  fill(place, lesson.key && makeMenu(label, listItems, { class: "quiet learnt" }));
}
