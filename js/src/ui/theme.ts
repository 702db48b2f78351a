import { useEffect, useState } from "preact/hooks";

/** How each host marks `html` or `body` in a dark theme. */
const DARK = [
  '[data-jp-theme-light="false"]', // JupyterLab and Notebook
  ".theme-dark", // Voila
  ".dark-theme", // marimo
  '[theme="dark"]', // Colab
  ".vscode-dark",
  ".vscode-high-contrast:not(.vscode-high-contrast-light)",
].join();

const isDark = () => document.body.closest(DARK) !== null;

/** Call `changed` whenever the host may have changed its theme, until the result is called. */
export function watchTheme(changed: () => void): () => void {
  const observer = new MutationObserver(changed);
  for (const element of [document.documentElement, document.body]) {
    observer.observe(element, { attributes: true });
  }
  return () => observer.disconnect();
}

/** A style sheet in a shadow root cannot see the host's marks, so they are read here. */
export function useDark(): boolean {
  const [dark, setDark] = useState(isDark);
  useEffect(() => watchTheme(() => setDark(isDark())), []);
  return dark;
}
