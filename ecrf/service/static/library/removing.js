// Removes records or a source, once the user has confirmed what will go.
import { request } from "../shared/client.js";
import { count, h } from "../shared/dom.js";
import { nameSource } from "../shared/records.js";
import { openDialog, runInPlace } from "../shared/widgets.js";
import { summarise } from "./wording.js";

const LISTED_TITLES = 8;

// Resolves to the numbers removed, to undefined if that failed, or to null if the user declined.
// The server refuses if the objects have gained or lost entries since they were fetched.
export function removeObjects(place, objects) {
  const mentions = objects.reduce((sum, object) => sum + object.mentions.length, 0);
  const titles = objects.slice(0, LISTED_TITLES).map((object) => summarise(object).title);
  if (objects.length > LISTED_TITLES) titles.push(`and ${count(objects.length - LISTED_TITLES, "other")}`);
  const [question, listing, subject] =
    objects.length === 1
      ? ["Remove this record?", h("p", {}, h("b", {}, titles)), "It goes with its"]
      : [`Remove ${count(objects.length, "record")}?`, listTitles(titles), "They go with their"];
  const loss = `${subject} ${count(mentions, "entry", "entries")}, edits and links.`;
  const ids = objects.map(({ object }) => object);
  return askAndRemove(place, question, [listing, h("p", {}, loss)], { ids, mentions });
}

// Resolves as `removeObjects` does. `records` is the number that the source mentions, if it is known.
export function removeSource(place, source, records) {
  const size = records ? `It has entries in ${count(records, "record")}. ` : "";
  const content = h("p", {}, size, "Records that other files mention too will stay.");
  return askAndRemove(place, `Remove all that came from ${nameSource(source)}?`, content, { sources: [source] });
}

function listTitles(titles) {
  return h("ul", {}, titles.map((title) => h("li", {}, title)));
}

async function askAndRemove(place, question, content, json) {
  const warning = h("p", {}, "This cannot be undone, and the counts for PRISMA will not include what is removed.");
  if (!(await openDialog(question, [content, warning], { confirm: "Remove", danger: true }))) return null;
  return runInPlace(place, "Removing", () => request("POST", "v1/library/remove", { json }));
}
