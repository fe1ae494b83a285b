// Files that are dropped on the page or chosen, and the two downloads.

import { send } from "./chat.js";
import { byId, make, request } from "./common.js";

const chooser = /** @type {HTMLInputElement} */ (byId("file"));

/** @param {FileList | null | undefined} files */
function sendAll(files) {
  for (const file of Array.from(files ?? [])) send(file, `📎 ${file.name}`);
}

/** @param {string} path @param {string} extension */
async function download(path, extension) {
  const content = await request(path);
  if (!content) return;
  const day = new Date().toLocaleDateString("sv");
  make("a", { href: URL.createObjectURL(content), download: `mishu-${day}.${extension}` }).click();
}

byId("attach").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  sendAll(chooser.files);
  chooser.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  sendAll(event.dataTransfer.files);
});
byId("export").addEventListener("click", () => download("export", "csv"));
byId("backup").addEventListener("click", () => download("backup", "db"));
