// The data comes in parts, each read when it is first needed: from an element of the single file,
// or from a site's folder. A part in the folder is a script, which also loads from a local disk.

import { byId, el } from "./dom.js";

export const report = JSON.parse(byId("data").textContent);
const loadedParts = new Map();

function fetchPart(name) {
  return new Promise((resolve, reject) => {
    const script = el("script", {
      src: report.partAddress.replace("*", name),
      onload: () => (script.content ? resolve(script.content) : script.onerror()),
    });
    script.onerror = () => {
      loadedParts.delete(name); // so that the next need tries again
      dispatchEvent(new Event("partmissing"));
      reject(new Error(`${script.src} could not be loaded`));
    };
    document.head.append(script);
  });
}

export async function loadPart(name) {
  if (!loadedParts.has(name)) {
    const inline = byId(`part-${name}`);
    loadedParts.set(name, inline ? JSON.parse(inline.textContent) : fetchPart(name));
  }
  return loadedParts.get(name);
}

addEventListener("partmissing", () => {
  byId("problem").textContent =
    "Some of this page's data could not be loaded. Check your connection and reload the page.";
});
