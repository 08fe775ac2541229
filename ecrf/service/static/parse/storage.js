// Keeps lists and what was learnt in IndexedDB. Each entry is a row of its own, so that a correction writes little.
//
//   lists    {id, kind, revision, changed, title, checked, touched, sources, ids}, with its entries' ids in order
//   entries  {list, id, entry, teaches}, where `teaches` is the kind if the user has checked the entry
//   lessons  {kind, key, examples, since}, as lessons.js describes them
import { isChecked } from "./entries.js";

let opening = null;

function open() {
  const request = indexedDB.open("ecrf-parse", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("lists", { keyPath: "id" });
    request.result.createObjectStore("entries", { keyPath: ["list", "id"] }).createIndex("teaches", "teaches");
    request.result.createObjectStore("lessons", { keyPath: "kind" });
  };
  return settle(request);
}

function settle(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

// Runs `work({lists, entries, lessons})` in one transaction, and resolves to its value once that is committed.
async function transact(mode, work) {
  const names = ["lists", "entries", "lessons"];
  const transaction = (await (opening ??= open())).transaction(names, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("The browser did not store it."));
  });
  const stores = Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)]));
  return (await Promise.all([work(stores), committed]))[0];
}

const rowsOf = (id) => IDBKeyRange.bound([id], [id, []]);

// Resolves to all lists without their entries, the last changed first.
export async function readHeads() {
  const heads = await transact("readonly", ({ lists }) => settle(lists.getAll()));
  return heads.sort((a, b) => b.changed - a.changed);
}

// Resolves to {head, entries}, or to null if there is no such list.
export function readList(id) {
  return transact("readonly", async ({ lists, entries }) => {
    const [head, rows] = await Promise.all([settle(lists.get(id)), settle(entries.getAll(rowsOf(id)))]);
    const byId = new Map(rows.map((row) => [row.id, row.entry]));
    return head ? { head, entries: head.ids.map((entryId) => byId.get(entryId)) } : null;
  });
}

// Writes the next revision of a list, given the entries of the one before.
// Resolves to false, and writes nothing, if another tab has changed or deleted the list since.
export function writeList(head, current, previous) {
  return transact("readwrite", async ({ lists, entries }) => {
    if (((await settle(lists.get(head.id)))?.revision ?? 0) !== head.revision - 1) return false;
    const gone = new Map(previous.map((entry) => [entry.id, entry]));
    for (const entry of current) {
      const teaches = isChecked(entry) ? head.kind : undefined;
      if (gone.get(entry.id) !== entry) entries.put({ list: head.id, id: entry.id, entry, teaches });
      gone.delete(entry.id);
    }
    for (const id of gone.keys()) entries.delete([head.id, id]);
    lists.put({ ...head, ids: current.map((entry) => entry.id) });
    return true;
  });
}

export function deleteList(id) {
  return transact("readwrite", ({ lists, entries }) => void (lists.delete(id), entries.delete(rowsOf(id))));
}

// Resolves to the rows of the checked entries of a kind, in all lists.
export function readChecked(kind) {
  return transact("readonly", ({ entries }) => settle(entries.index("teaches").getAll(kind)));
}

export function readLessons() {
  return transact("readonly", ({ lessons }) => settle(lessons.getAll()));
}

export function writeLesson(lesson) {
  return transact("readwrite", ({ lessons }) => void lessons.put(lesson));
}
