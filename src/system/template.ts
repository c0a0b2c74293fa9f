/** The shell code in a template file, without its comments, and with each `@NAME@` replaced by shell code. */
export function filled(template: string, values: Record<string, string> = {}): string {
  const code = template.replace(/^ *#( .*)?\n/gm, "").trim();
  return code.replace(/@([A-Z]+)@/g, (_, name: string) => values[name] ?? "");
}
