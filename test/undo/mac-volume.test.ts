import { describe, expect, test } from "vitest";
import { call, ends, expectTakenBack, script } from "../support/losses.ts";
import { canMountMacVolume, macProject } from "../support/mac-volume.ts";

const [COMPOSED, DECOMPOSED] = ["NFC", "NFD"].map((form) => "café.md".normalize(form));
const SETUP = `repository .; mkdir Lib; echo code | tee Button.js Clean.js Lib/a.js; commit; echo work >> Button.js
echo notes | tee Notes.md ${COMPOSED}; test -e button.js
mkdir -p ~/vendor; echo x > ~/vendor/lib.js; touch -t 202001010000 ~/vendor/lib.js ~/vendor; tar -cf ~/v.tar -C ~ vendor`;

describe.runIf(canMountMacVolume)("on a volume like macOS's", () => {
  const onMac = (options) => macProject(SETUP, options);

  test.each([
    "git mv Button.js button.js; echo bad > app.js",
    "mv Button.js button.js; mv Notes.md NOTES.md; echo bad > app.js",
    `mv ${COMPOSED} ${DECOMPOSED}; echo bad > app.js`,
    "rm Notes.md; echo other > notes.md",
    "rm -r Lib; mkdir lib; echo other > lib/A.js",
    "tar -xf ~/v.tar; cp -p ~/vendor/lib.js copy.js; echo bad > app.js",
  ])("a script is taken back: %s", async (lines) => {
    const box = await onMac();
    expectTakenBack(box, () => script(box, lines));
  });

  test.each(["rm NOTES.MD", "echo over > button.js", "mv Clean.js clean.js; rm app.js", `rm -r lib ${DECOMPOSED}`])(
    "a file that the line spells in another way gets its own name back: %s",
    async (line) => {
      const box = await onMac();
      expectTakenBack(box, () => call(box, line));
    },
  );

  test("a file that is too large to save gets its old name back", async () => {
    const box = await onMac({ settings: { max_file_megabytes: 0.000001 } });
    expectTakenBack(box, () => script(box, "mv Notes.md notes.md; rm app.js"));
  });

  test("a file that was moved in stays", async () => {
    const box = await onMac();
    script(box, "mv ~/vendor/lib.js .; echo bad > app.js");
    expect(ends(1, box, "undo")).toContain("lib.js");
    expect(box.read("lib.js")).toBe("x\n");
  });
});
