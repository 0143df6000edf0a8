import { byId } from "./dom.js";

const THEME_KEY = "bandkin-theme";

/** Some browsers refuse storage to a local file, or to every page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** The theme that the visitor chose last, or else the system's. */
function startTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const apply = () => {
    dataset.theme = chosen ?? (prefersDark.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  apply();
  prefersDark.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    chosen = dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, chosen));
    apply();
  });
}

startTheme();
