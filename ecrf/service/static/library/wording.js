// How the view speaks of kinds, types, objects and the faults of files.
import { reword } from "../shared/client.js";
import { count } from "../shared/dom.js";
import { nameField, printDate, printName, printValue } from "../shared/records.js";

const NOUNS = new Map([
  ["paper", ["work", "works"]],
  ["person", ["person", "people"]],
  ["product", ["product", "products"]],
]);
const TYPES = new Map([
  ["article-journal", "Journal article"],
  ["article-magazine", "Magazine article"],
  ["article-newspaper", "Newspaper article"],
  ["paper-conference", "Conference paper"],
  ["post-weblog", "Blog post"],
  ["webpage", "Web page"],
]);
const SHOWN_NAMES = 3;

export function countKind(number, kind) {
  return count(number, ...(NOUNS.get(kind) ?? ["record"]));
}

export function nameKind(kind) {
  return nameField(NOUNS.get(kind)?.[1] ?? kind);
}

export function nameType(type) {
  return TYPES.get(type) ?? nameField(type);
}

// The errors and warnings of an import.
export function listFaults({ files, warnings }) {
  const listErrors = ({ name, failed, errors }) =>
    failed > errors.length ? [...errors, `${name}: ${count(failed - errors.length, "more error")}`] : errors;
  return [...files.flatMap(listErrors), ...warnings].map(reword);
}

// The two lines by which an object, or a link to one, is listed.
export function summarise({ kind, record }) {
  if (kind !== "paper") {
    const key = ["name", "title"].find((each) => record[each]) ?? Object.keys(record)[0];
    const others = Object.keys(record).filter((each) => each !== key);
    const first = (each) => printValue([record[each]].flat()[0]);
    return { title: first(key) || "No name", byline: others.slice(0, 3).map(first).join(" · ") };
  }
  const printSurname = (name) => printName(name.family ? { ...name, given: "", suffix: "" } : name);
  const names = (record.author ?? record.editor ?? []).map(printSurname);
  const people = names.slice(0, SHOWN_NAMES).join(", ") + (names.length > SHOWN_NAMES ? " and others" : "");
  const year = record.issued && (record.issued["date-parts"]?.[0]?.[0] ?? printDate(record.issued));
  const byline = [people, year, record["container-title"] ?? record.publisher].filter(Boolean).join(" · ");
  return { title: printValue(record.title) || "No title", byline };
}
