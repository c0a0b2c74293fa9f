// Draws a prompt as Claude Code does. It logs each line that it is sent, and runs one that starts with "run ".
import { spawn } from "node:child_process";
import fs from "node:fs";

let typed = "";
const draw = () => process.stdout.write(`\x1b[2J\x1b[H────\r\n❯ ${typed}\x1b7\r\n────\x1b8`);

process.stdin.setRawMode(true).setEncoding("utf8");
process.stdin.on("data", (keys) => {
  for (const key of keys) {
    if (key === "\x04") process.exit();
    if (key === "\r" && typed.startsWith("run "))
      spawn("sh", ["-c", typed.slice(4)], { detached: true, stdio: "ignore" });
    else if (key === "\r") fs.appendFileSync("lines", `${typed}\n`);
    typed = key === "\r" ? "" : typed + key;
  }
  draw();
});
draw();
