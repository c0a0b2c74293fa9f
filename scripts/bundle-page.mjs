// Run by Bun: bundles the page of `rtk review` into dist/page, from where the executable embeds it.
import path from "node:path";

const ROOT = path.resolve(import.meta.dirname, "..");

/** The diff view can also highlight with Shiki, whose grammars and themes would take 10 MB. The page never asks for it. */
const withoutShiki = {
  name: "without-shiki",
  setup(build) {
    const filter = /^shiki(\/|$)|\/backends\/shiki\.js$|^@pierre\/(theming\/themes|highlights\/themes\/loader)$/;
    build.onResolve({ filter }, ({ path }) => ({ path, external: true }));
  },
};

const { outputs } = await Bun.build({
  entrypoints: ["main.tsx", "page.css"].map((file) => path.join(ROOT, "src/review/page", file)),
  minify: true,
  define: { "process.env.NODE_ENV": '"production"' },
  loader: { ".svg": "text" },
  plugins: [withoutShiki],
});
for (const output of outputs) {
  const file = path.join(ROOT, `dist/page/page${path.extname(output.path)}.gz`);
  await Bun.write(file, Bun.gzipSync(await output.arrayBuffer()));
}
