// Downloads records of the library.
import { download } from "../shared/client.js";
import { announce } from "../shared/dom.js";
import { runInPlace, showMessage } from "../shared/widgets.js";

// Saves what `json` asks the server for as the file `name`. Its progress, warnings or error show in `place`.
export function exportRecords(place, name, json) {
  return runInPlace(place, "Exporting", async () => {
    const warnings = await download("POST", "v1/library/export", name, { json });
    if (warnings.length > 0) showMessage(place, "warning", `Exported ${name}, with remarks.`, warnings);
    else announce(`Exported ${name}.`);
  });
}
