import {
  getFiletypeFromFileName,
  getSharedHighlighter,
  preloadHighlighter,
  registerCustomTheme,
  type ThemedToken,
} from "@pierre/diffs";
import dark from "@pierre/highlights/themes/github-dark-default";
import light from "@pierre/highlights/themes/github-light-default";

export const THEMES = { light: "review-light", dark: "review-dark" };

/** One small WebAssembly module holds the lexers of all languages. */
const HIGHLIGHTER = { preferredHighlighter: "highlights" as const, themes: Object.values(THEMES), langs: [] };

export function loadHighlighter(): Promise<void> {
  registerCustomTheme(THEMES.light, async () => light, "zed");
  registerCustomTheme(THEMES.dark, async () => dark, "zed");
  return preloadHighlighter(HIGHLIGHTER);
}

/** A file's tokens, line by line. Each has its colours in the properties `--light` and `--dark`. */
export async function tokensOf(name: string, text: string): Promise<ThemedToken[][]> {
  const highlighter = await getSharedHighlighter(HIGHLIGHTER);
  const lang = getFiletypeFromFileName(name);
  return highlighter.codeToTokens(text, {
    lang,
    themes: THEMES,
    defaultColor: false,
    cssVariablePrefix: "--",
    tokenizeMaxLineLength: 1000,
  }).tokens;
}
