import fs from "node:fs";
import path from "node:path";
import { MANIFEST, ROOT } from "./compile.mjs";
import { write } from "./files.mjs";

const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

/** Writes the licences of the libraries that the source imports, and of theirs, since a binary holds copies of them. */
export function writeNotices(folder) {
  const source = ["src", "init", "protocols"]
    .flatMap((top) => fs.readdirSync(path.join(ROOT, top), { recursive: true }).map((file) => path.join(top, file)))
    .flatMap((file) => (/\.tsx?$/.test(file) ? read(ROOT, file) : []))
    .join("\n");
  const isImported = (name) => new RegExp(`(from |import\\()"${name}["/]`).test(source);
  const names = new Set(Object.keys(MANIFEST.devDependencies).filter(isImported));
  const notices = ["The binary holds the Bun runtime: see https://github.com/oven-sh/bun/blob/main/LICENSE.md\n"];
  for (const name of names) {
    const library = path.join(ROOT, "node_modules", name);
    const { version, license, dependencies = {} } = JSON.parse(read(library, "package.json"));
    for (const needed of Object.keys(dependencies)) names.add(needed);
    const texts = fs
      .readdirSync(library)
      .flatMap((file) => (/^(licen[cs]e|notice)/i.test(file) ? read(library, file) : []));
    notices.push([`# ${name} ${version} (${license})`, ...texts].join("\n\n"));
  }
  write(path.join(folder, "THIRD-PARTY-NOTICES"), notices.join("\n"));
}
