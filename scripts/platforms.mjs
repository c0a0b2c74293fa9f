/** What a release is built for, in Node's and npm's words. */
export const PLATFORMS = [
  { os: "linux", cpu: "x64", libc: "glibc" },
  { os: "linux", cpu: "arm64", libc: "glibc" },
  { os: "linux", cpu: "x64", libc: "musl" },
  { os: "linux", cpu: "arm64", libc: "musl" },
  { os: "darwin", cpu: "x64" },
  { os: "darwin", cpu: "arm64" },
  { os: "win32", cpu: "x64" },
].map(({ os, cpu, libc }) => {
  const name = `${os}-${cpu}${libc === "musl" ? "-musl" : ""}`;
  return { os, cpu, libc, name, bunName: name.replace("win32", "windows"), suffix: os === "win32" ? ".exe" : "" };
});

const ownLibc = process.report.getReport().header.glibcVersionRuntime ? "glibc" : "musl";

export const HOST = PLATFORMS.find(
  ({ os, cpu, libc = ownLibc }) => os === process.platform && cpu === process.arch && libc === ownLibc,
);
