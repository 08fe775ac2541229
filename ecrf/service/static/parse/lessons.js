// What this browser has learnt for each kind, and the requests that use it.
//
// A lesson is {kind, key, examples, since}. Its examples are {list, draft, at}, and `key` names the model that the
// server trained on them. Corrections of other lists from before `since`, when the user last forgot, do not count.
import { download, request } from "../shared/client.js";
import { isChecked } from "./entries.js";
import { readChecked, readHeads, readLessons, writeLesson } from "./storage.js";

const lessons = new Map();
const channel = new BroadcastChannel("ecrf-parse-lessons");
export const lessonEvents = new EventTarget(); // sends "change"
channel.addEventListener("message", loadLessons);

export async function loadLessons() {
  for (const lesson of await readLessons()) lessons.set(lesson.kind, lesson);
  lessonEvents.dispatchEvent(new Event("change"));
}

export function getLesson(kind) {
  return lessons.get(kind) ?? { kind, key: null, examples: [], since: 0 };
}

export async function setLesson(lesson) {
  lessons.set(lesson.kind, lesson);
  lessonEvents.dispatchEvent(new Event("change"));
  await writeLesson(lesson).catch(() => {}); // The list reports a storage that fails.
  channel.postMessage(null);
}

// Puts one lesson in place of another, unless a third has come since, as from another tab.
export async function swapLesson(old, lesson) {
  if (getLesson(old.kind).key === old.key) await setLesson(lesson);
}

// All the corrections that count: those of this list, of the other lists, and those learnt from lists since deleted.
export async function gatherExamples(list) {
  const lesson = getLesson(list.kind);
  const [heads, rows] = await Promise.all([readHeads(), readChecked(list.kind)]).catch(() => [[], []]);
  const kept = new Set([list.id, ...heads.map((head) => head.id)]);
  const learnt = new Set(lesson.examples.map((example) => example.list));
  const describe = (id, { draft, at = 0 }) => ({ list: id, draft, at });
  const counts = (row) => row.list !== list.id && (learnt.has(row.list) || (row.entry.at ?? 0) >= lesson.since);
  const examples = [
    ...lesson.examples.filter((example) => !kept.has(example.list)),
    ...rows.filter(counts).map((row) => describe(row.list, row.entry)),
    ...list.entries.filter(isChecked).map((entry) => describe(list.id, entry)),
  ].sort((a, b) => a.at - b.at);
  return [...new Map(examples.map((example) => [example.draft.text, example])).values()]; // The latest stands.
}

// Has the server train on some examples, and resolves to the key of the model.
export async function train(kind, examples, onProgress) {
  const json = { kind, drafts: examples.map((example) => example.draft) };
  return (await request("POST", "workbench/learn", { json, onProgress })).learnt;
}

// Calls `send(key)` with the key of a lesson's model. If the server has lost that, it is trained again first.
export async function withModel(lesson, send, onProgress) {
  try {
    return await send(lesson.key);
  } catch (error) {
    if (error.status !== 404 || !lesson.key) throw error;
    const tell = (step) => onProgress({ ...step, stage: "learning your corrections again" });
    const key = await train(lesson.kind, lesson.examples, tell);
    if (key !== lesson.key) await swapLesson(lesson, { ...lesson, key });
    return send(key);
  }
}

export function askWithModel(kind, path, values, onProgress) {
  const send = (learnt) => request("POST", `workbench/${path}`, { json: { kind, learnt, ...values } });
  return withModel(getLesson(kind), send, onProgress);
}

export function downloadModel(kind, onProgress) {
  const send = (learnt) => download("POST", "workbench/model", `${kind}.ecrf`, { json: { kind, learnt, drafts: [] } });
  return withModel(getLesson(kind), send, onProgress);
}

export function downloadCorrections(kind, examples) {
  const json = { kind, drafts: examples.map((example) => example.draft) };
  return download("POST", "workbench/corrections", "corrections.xml", { json });
}
