// Adds the exports of a search to the library, and says what became of them.
import { request } from "../shared/client.js";
import { count } from "../shared/dom.js";
import { runInPlace, showMessage } from "../shared/widgets.js";

export async function importFiles(place, files) {
  const send = (onProgress) => request("POST", "v1/library/files", { form: { files }, onProgress });
  const answer = await runInPlace(place, "Importing", send);
  if (!answer) return;
  const sum = (key) => answer.files.reduce((total, file) => total + file[key], 0);
  const namesakes = answer.files
    .filter((file) => file.namesakes.length > 0)
    .map(({ name }) => `Another file called ${name} is counted too. If this replaces it, remove that in the library.`);
  const faults = [...answer.files.flatMap((file) => file.errors), ...namesakes, ...answer.warnings];
  const sentences = [
    `Read ${count(sum("entries"), "record")} from ${count(files.length, "file")}.`,
    sum("known") > 0 && `The library had ${sum("known").toLocaleString("en")} of them from an earlier import.`,
    sum("failed") > 0 && `There ${sum("failed") === 1 ? "was" : "were"} ${count(sum("failed"), "error")}.`,
  ];
  const level = sum("failed") > 0 ? "error" : faults.length > 0 ? "warning" : "success";
  showMessage(place, level, sentences.filter(Boolean).join(" "), faults);
}
