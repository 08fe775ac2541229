// Takes the user's steps in the order of their keys, however fast those come, and waits for a server that has stopped.
import { runInPlace, showMessage } from "../shared/widgets.js";
import { askWithModel } from "./lessons.js";

const RETRY_MILLISECONDS = 1000;
const WAITING = "The server does not answer. Your corrections will be made once “ecrf serve” runs again.";

// Returns `takeStep(label, id, work)`, which calls `work(entry, ask)` in its turn, with the entry as it then is.
// A slow step shows a bar in `progress`. An error stays in `trouble` until it is dismissed, since keys may follow fast.
export function makeSteps(list, { progress, trouble }) {
  let lastTurn = 0;
  const voidUpTo = new Map(); // for an entry whose step failed, the last turn that counted on that step

  async function askPatiently(...question) {
    let notice = null;
    try {
      for (;;) {
        try {
          return await askWithModel(list.kind, ...question);
        } catch (error) {
          if (error.status !== 0) throw error;
        }
        notice ??= showMessage(trouble, "error", WAITING);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    } finally {
      notice?.remove();
    }
  }

  async function take(label, id, work, onProgress) {
    const ask = (path, entries, more) =>
      askPatiently(path, { drafts: entries.map((entry) => entry.draft), ...more }, onProgress);
    const entry = list.find(id);
    try {
      if (!entry) throw new Error("It had been joined to another, or dropped.");
      await work(entry, ask);
    } catch (error) {
      voidUpTo.set(id, lastTurn);
      const row = entry ? `“${entry.draft.text.slice(0, 36)}…”` : "a row";
      showMessage(trouble, "error", `${label} ${row} failed. ${error.message}`);
    }
  }

  return (label, id, work) => {
    const turn = ++lastTurn;
    return list.enqueue(() => {
      if (turn <= voidUpTo.get(id)) return undefined;
      return runInPlace(progress, label, (onProgress) => take(label, id, work, onProgress));
    });
  };
}
