// Has a large library indexed. That would migrate one of an older format, so there it is only offered.
import { request } from "../shared/client.js";
import { button, h } from "../shared/dom.js";
import { openDialog, runInPlace, showMessage } from "../shared/widgets.js";

// `onIndexed` is called when the index is whole.
export function makeIndexing(onIndexed) {
  const element = h("div");
  let building = null; // the promise of the index, once it has been asked for
  let isOffered = false;

  async function build() {
    const work = (onProgress) => request("POST", "v1/library/index", { onProgress });
    if (await runInPlace(element, "Indexing the library, once, for quick searches", work)) onIndexed();
  }

  async function ask() {
    const content = [
      h("p", {}, "The index goes into the library's file, which then has the newer format, as after any change."),
      h("p", {}, "ecrf 0.1 cannot open that. If you still use it, copy the file first."),
    ];
    if (!(await openDialog("Update and index this library?", content, { confirm: "Update and index" }))) return;
    element.closest("section").focus({ preventScroll: true });
    building = build();
  }

  return {
    element,
    getBuilding: () => building,
    // Builds or offers the index, if the library's overview calls for it.
    consider({ needs_index: isNeeded, has_older_format: isOlder }) {
      if (!isNeeded || building) return;
      if (!isOlder) building = build();
      else if (!isOffered) {
        const reason = "This library has an older format and no index, so searches may be slow. ";
        showMessage(element, "info", [reason, button("Index it…", ask)]);
        isOffered = true;
      }
    },
  };
}
