import { expect, test } from "vitest";
import { has, sandbox } from "../support/sandbox.ts";

test("bash completes subcommands and their flags", () => {
  const complete = (...words) =>
    sandbox().bash(
      `eval "$(rtk completions bash)"; COMP_WORDS=(rtk ${words.join(" ")}); COMP_CWORD=${words.length}; _rtk; echo "\${COMPREPLY[@]}"`,
    ).stdout;
  expect([complete("rec"), complete("init", "--unin")]).toEqual(["recall\n", "--uninstall\n"]);
});

test.skipIf(!has("fish"))("so does fish", () => {
  const script =
    "rtk completions fish | source; complete -C 'rtk rec'; complete -C 'rtk init --unin'; complete -C 'rtk completions zs'";
  expect(sandbox().run("fish", ["-c", script]).stdout).toMatch(/^recall\t.*\n--uninstall\nzsh\n/m);
});

test.skipIf(!has("zsh"))("and zsh, at a real prompt", () => {
  const script = `
    zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell 'autoload -U compinit; compinit -u -D; eval "$(rtk completions zsh)"; rtk() { echo "got:$* end" }; echo rea""dy'
    zpty -r shell seen '*ready*'
    zpty -w shell $'rtk rec\\t--gr\\t'
    zpty -r shell seen '*got:*end*'; print -r -- "$seen"`;
  expect(sandbox({ TERM: "xterm" }).run("zsh", ["-fc", script]).stdout).toContain("got:recall --grep end");
});
