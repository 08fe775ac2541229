// Sends the user's decisions one after another, and remembers the latest, which is the one that Undo takes back.
import { request } from "../shared/client.js";
import { h } from "../shared/dom.js";
import { linkTo } from "./comparison.js";
import { listIds } from "./queue.js";

const REMEMBERED = 20;

export class Decisions {
  pending = 0;
  #last = Promise.resolve();
  #known = []; // the latest first
  #refused = new Set(); // the numbers of those that could not be undone, and are passed over

  get latest() {
    return this.#known.find(({ number }) => !this.#refused.has(number));
  }

  // Resolves once all that was sent has been answered.
  async settle() {
    while (this.pending > 0) await this.#last;
  }

  async load() {
    const last = this.#last;
    const { decisions } = await request("GET", "v1/library/decisions", { query: { limit: REMEMBERED } });
    if (last !== this.#last) return;
    this.#known = decisions;
    for (const { number, can_undo } of decisions) if (can_undo) this.#refused.delete(number);
  }

  // Answers whether a pair, or the two parts of a group, are the same work.
  decide(entry, isSame) {
    const [first, second = first] = listIds(entry);
    const [path, json] =
      entry.parts && !isSame
        ? [`objects/${first}/split`, { mentions: entry.parts[1] }]
        : [isSame ? "merge" : "keep-apart", { first, second }];
    return this.#enqueue(async () => {
      const { decision } = await request("POST", `v1/library/${path}`, { json: { ...json, seen: entry.seen } });
      this.#known.unshift(decision);
      return decision;
    });
  }

  // Resolves to the decision that was undone, or to undefined if there is none.
  undo() {
    return this.#enqueue(async () => {
      const decision = this.latest;
      if (!decision) return undefined;
      try {
        await request("POST", "v1/library/undo", { json: { decision: decision.number } });
      } catch (error) {
        if ([404, 409].includes(error.status)) this.#refused.add(decision.number);
        if (error.status !== 409) throw error;
        error.message = "That cannot be undone, because its records have changed since. Mend them in the library.";
        throw error;
      }
      this.#known = this.#known.filter((each) => each !== decision);
      return decision;
    });
  }

  #enqueue(send) {
    this.pending++;
    const result = this.#last.then(send).finally(() => this.pending--);
    this.#last = result.catch(() => {});
    return result;
  }
}

// Says what a decision did, including what followed from it.
export function describeDecision({ action, objects, regrouped, title }) {
  const link = (ids) => ids.map((id, index) => [index > 0 && (index < ids.length - 1 ? ", " : " and "), linkTo(id)]);
  const others = regrouped.filter((id) => !objects.includes(id));
  if (action === "settle") return ["Applied a table of answers."];
  const words = {
    merge:
      objects.length === 1
        ? ["Confirmed ", link(objects), "."]
        : ["Merged ", link(objects), others.length > 0 && [", and with them ", link(others)], "."],
    "keep apart": [
      ["Kept ", link(objects), " apart."],
      objects.length > 1 && regrouped.length > 0 && [" That left ", link(regrouped), " to merge by themselves."],
    ],
    split: ["Parted ", link(others), " from ", link(objects), "."],
  }[action];
  return [words, " ", h("span", { class: "faint" }, title)];
}
