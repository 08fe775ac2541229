// A place in one of the server's lists, with the next few entries at hand so that each appears at once.
import { request } from "../shared/client.js";

const PAGE = 12;
const FEW = 4; // entries left at hand, at which more are fetched

// The ids of the objects in a pair or a group.
export function listIds(entry) {
  return (entry.objects ?? [entry.object]).map((each) => each.object);
}

export class Queue {
  position = 0;
  total = null; // until it is known
  #offset = 0;
  #entries = [];
  #wanted = null; // the ids of the objects whose entry the next load starts at
  #loads = 0; // under way
  #version = 0; // It rises with each change, so that an answer which was asked for before one is dropped.

  constructor(path, query = {}) {
    this.path = path;
    this.query = query;
  }

  // The entry at the position, if it is at hand.
  get current() {
    return this.#entries[this.position - this.#offset];
  }

  // Whether entries should be fetched, and none are on their way.
  get needsMore() {
    if (this.#loads > 0) return false;
    const end = this.#offset + this.#entries.length;
    return this.total !== 0 && (!this.current || (end < this.total && end - this.position < FEW));
  }

  // Moves on or back, and from the end to the start.
  move(step) {
    this.#version++;
    this.#wanted = null;
    this.position = this.total ? (this.position + step + this.total) % this.total : 0;
  }

  // Goes to the entry that has these objects, once it is loaded.
  seek(ids) {
    this.#version++;
    this.#wanted = ids.slice(0, 2);
    this.#entries = [];
  }

  // Drops what is at hand, since it may be out of date. The position stays.
  forget() {
    this.#version++;
    this.#entries = [];
    this.total = null;
  }

  // Takes out the current entry. A later one about the same objects may change, so the entries at hand end before it.
  take() {
    const [taken] = this.#entries.splice(this.position - this.#offset, 1);
    const isAffected = (entry) => listIds(entry).some((id) => listIds(taken).includes(id));
    this.#entries = this.#entries.slice(this.position - this.#offset);
    this.#offset = this.position;
    if (this.#entries.some(isAffected)) this.#entries.length = this.#entries.findIndex(isAffected);
    this.total--;
    this.move(0);
    return taken;
  }

  // Makes an entry that was taken the current one again.
  putBack(entry) {
    this.#version++;
    this.#entries = [entry];
    this.#offset = this.position;
    this.total++;
  }

  // Fetches entries from the current one, wherever that now stands. Returns false if a change has overtaken it.
  async load(onProgress) {
    const at = this.#wanted ?? (this.current ? listIds(this.current) : []);
    const version = ++this.#version;
    const query = { ...this.query, offset: this.position, limit: PAGE, at };
    this.#loads++;
    const page = await request("GET", this.path, { query, onProgress }).finally(() => this.#loads--);
    if (version !== this.#version) return false;
    this.#wanted = null;
    this.total = page.total;
    this.#entries = page.entries;
    this.position = this.#offset = page.offset;
    if (page.entries.length > 0 || page.offset === 0) return true;
    this.position = 0;
    return this.load(onProgress);
  }

  async count() {
    const version = this.#version;
    const { total } = await request("GET", this.path, { query: { ...this.query, limit: 0 } });
    if (version === this.#version) this.total = total;
  }
}
