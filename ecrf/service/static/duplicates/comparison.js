// Shows two records side by side, field by field, with the words that differ and the reasons beside their fields.
import { nameType } from "../library/wording.js";
import { count, h } from "../shared/dom.js";
import { nameField, nameSource } from "../shared/records.js";

const SHORT = 40; // characters, which about fit one line of a column
const LONG = 300; // characters, from which a value is folded
const CONTEXT = 60; // characters that are kept on each side of a fold
const MOST_SOURCES = 4;
const STRONG = 3; // log-odds
const REMARKS = {
  overruled: "They match, but one also fits another work, or has a duplicate that disagrees.",
  versions: "They seem to be two versions of one work, such as a preprint and its article.",
  cites: "One cites the other.",
};

// `entry` is a pair or a group. Unless `showsAll` is set, long values are folded and minor fields left out.
export function compare(entry, showsAll) {
  const rows = entry.rows.filter((row) => showsAll || (row.is_main && !(row.key === "type" && areEqual(row))));
  const sides = listSides(entry);
  return h(
    "table",
    { class: "comparison" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("th", { scope: "col" }, h("span", { class: "unseen" }, "Field")),
        sides.map((side) => showSide(side, showsAll)),
        h("th", { scope: "col", class: "reasons" }, "Reasons"),
      ),
    ),
    h("tbody", {}, rows.map((row) => showRow(row, showsAll ? row.values : fold(row.values)))),
  );
}

export function stateChance({ probability }) {
  const percent = probability >= 0.995 ? "Over 99" : probability <= 0.005 ? "Under 1" : Math.round(probability * 100);
  return `${percent}% likely the same`;
}

export function remarkOn(entry) {
  if (!entry.parts) return REMARKS[entry.verdict] ?? "";
  const size = entry.object.mentions.length;
  return size > 2 ? `These two are the weakest match among ${size} records that were merged.` : "";
}

export function linkTo(id, label = `#${id}`) {
  return h("a", { href: `#/library?id=${id}`, title: "Open in the library" }, label);
}

// Each side has an object's id and its mentions, of which the one that the reasons speak of is first.
function listSides(entry) {
  return [0, 1].map((side) => {
    const { object: id, mentions } = entry.objects?.[side] ?? entry.object;
    const compared = entry.mentions[side];
    const numbers = entry.parts?.[side] ?? mentions.map((_, index) => index + 1);
    const ordered = [compared, ...numbers.filter((number) => number !== compared)];
    return { id, letter: "AB"[side], mentions: ordered.map((number) => mentions[number - 1]) };
  });
}

function showSide({ id, letter, mentions }, showsAll) {
  const sources = showsAll ? mentions.map(showMention) : summariseSources(mentions);
  return h("th", { scope: "col" }, `Record ${letter} `, linkTo(id), h("div", { class: "sources" }, sources));
}

function showMention({ source, id }, index, mentions) {
  return h("div", {}, `${nameSource(source)}: ${id}`, index === 0 && mentions.length > 1 && " (compared)");
}

// "pubmed.nbib ×2, embase.ris"
function summariseSources(mentions) {
  const counts = new Map();
  for (const { source } of mentions) counts.set(source, (counts.get(source) ?? 0) + 1);
  const names = [...counts].map(([source, number]) => nameSource(source) + (number > 1 ? ` ×${number}` : ""));
  const rest = names.splice(MOST_SOURCES);
  return names.join(", ") + (rest.length > 0 ? ` and ${count(rest.length, "other source")}` : "");
}

// A long value that both have is shown once, which leaves the eye to the differences.
function showRow(row, values) {
  const showStretch = ({ text, differs }) => (differs ? h("mark", {}, text) : text);
  const gap = !areEqual(row) && h("i", { class: "faint" }, "none"); // A row without values only holds a reason.
  const isDisputed = values.flat().some(({ differs }) => differs);
  const showType = (stretches) => showStretch({ text: nameType(joinText(stretches)), differs: isDisputed });
  const showText = row.key === "type" ? showType : (stretches) => stretches.map(showStretch);
  const showValue = (stretches) => h("td", { dir: "auto" }, stretches.length > 0 ? showText(stretches) : gap);
  const cells =
    areEqual(row) && joinText(row.values[0]).length > SHORT
      ? h("td", { colspan: 2 }, h("span", { class: "badge" }, "Both"), " ", h("bdi", {}, joinText(values[0])))
      : values.map(showValue);
  const reasons = h("td", { class: "reasons" }, row.reasons.map(showReason));
  return h("tr", { "data-key": row.key }, h("th", { scope: "row" }, nameField(row.key)), cells, reasons);
}

function areEqual({ values }) {
  return joinText(values[0]) === joinText(values[1]);
}

export function joinText(stretches) {
  return stretches.map(({ text }) => text).join("");
}

function showReason({ finding, weight }) {
  const side = weight > 0 ? "for" : "against";
  const label = Math.abs(weight) >= STRONG ? `Strongly ${side}` : weight > 0 ? "For" : "Against";
  return h("p", { class: side, title: `Weight: ${weight}` }, h("b", {}, `${label}: `), finding);
}

// Shortens two values if one is long. What they share goes first, so that a late difference is still in sight.
function fold(values) {
  if (values.every((stretches) => joinText(stretches).length <= LONG)) return values;
  const hasDifference = values.flat().some(({ differs }) => differs);
  return values.map((stretches) => shorten(stretches, hasDifference));
}

function shorten(stretches, cutsShared) {
  const folded = [];
  let room = LONG;
  for (const { text, differs } of stretches) {
    const isCut = cutsShared && !differs && text.length > 2.5 * CONTEXT;
    const kept = isCut ? `${takeStart(text, CONTEXT)} … ${takeEnd(text, CONTEXT)}` : text;
    if (kept.length > room) return [...folded, { text: takeStart(kept, room), differs }, { text: " …" }];
    folded.push({ text: kept, differs });
    room -= kept.length;
  }
  return folded;
}

// These two cut between words, unless the script has no spaces, and never within a character.
function takeStart(text, length) {
  return text.slice(0, length).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "");
}

function takeEnd(text, length) {
  return text.slice(-length).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, "");
}
