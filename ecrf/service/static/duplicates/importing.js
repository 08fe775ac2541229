// Adds the exports of a search to the library, and says what became of them.
import { listFaults } from "../library/wording.js";
import { request } from "../shared/client.js";
import { count } from "../shared/dom.js";
import { runInPlace, showMessage } from "../shared/widgets.js";

export async function importFiles(place, files) {
  const send = (onProgress) => request("POST", "v1/library/files", { form: { files }, onProgress });
  const answer = await runInPlace(place, "Importing", send);
  if (!answer) return;
  const sum = (key, accounts = answer.files) => accounts.reduce((total, file) => total + file[key], 0);
  const exports = answer.files.filter((file) => file.format && file.entries > 0);
  const remarks = [...listFaults(answer), ...answer.files.flatMap((file) => remarkOnFile(file, answer.files))];
  const sentences = [
    `Read ${count(sum("entries", exports), "record")} from ${count(exports.length, "export")}.`,
    sum("known", exports) > 0 && `The library had ${sum("known", exports).toLocaleString("en")} of them already.`,
    sum("failed") > 0 && `There ${sum("failed") === 1 ? "was" : "were"} ${count(sum("failed"), "error")}.`,
  ];
  const level = sum("failed") > 0 ? "error" : remarks.length > 0 ? "warning" : "success";
  showMessage(place, level, sentences.filter(Boolean).join(" "), remarks);
}

// Lists what the user might not expect the counts to do with one of the `files`.
function remarkOnFile({ name, format, entries, namesakes }, files) {
  if (entries === 0) return [];
  if (!format) return [`${name} is no export. Its ${count(entries, "reference")} went to the library, uncounted.`];
  if (namesakes.every((source) => files.some((file) => file.source === source))) return [];
  return [`An earlier file called ${name} is counted too. If this replaces it, remove that source in the library.`];
}
