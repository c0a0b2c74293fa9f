import type { CommandRule } from "./rule.ts";

export const BUILD_RULES: readonly CommandRule[] = [
  { id: "build.make", programs: ["make", "gmake"], formats: async () => [(await import("../builds/make.ts")).make] },
  { id: "build.cmake", programs: ["cmake", "ninja"], when: ({ args }) => !args.includes("-E") && !args.includes("-t") },
  {
    id: "build.cc",
    programs: ["cc", "c++", "gcc", "g++", "clang", "clang++"],
    when: ({ args }) => !args.some((arg) => /^-(E|MM?)?$/.test(arg)),
  },
  {
    id: "build.cargo",
    programs: ["cargo"],
    when: ({ args }) =>
      /^(b|build|c|check|clippy|t|test|doc|fetch|install)$/.test(args.find((arg) => !/^[-+]/.test(arg)) ?? ""),
  },
  { id: "build.rustc", programs: ["rustc"], when: ({ args }) => args.some((arg) => arg.endsWith(".rs")) },
  {
    id: "build.go",
    programs: ["go"],
    when: ({ args }) =>
      /^(test|build|vet|install|get|mod (tidy|download))\b/.test(args.join(" ")) && !args.includes("-json"),
  },
  { id: "build.golangci-lint", programs: ["golangci-lint"], when: ({ args }) => args[0] === "run" },
  {
    id: "build.just",
    programs: ["just"],
    when: ({ args }) =>
      !/^-(?:[lsne]$|-(?:list|show|dump|evaluate|summary|dry-run|edit|choose|fmt))/m.test(args.join("\n")),
  },
  { id: "build.mise", programs: ["mise"], when: ({ args: [action, task] }) => /^r(un)?$/.test(action ?? "") && !!task },
  { id: "build.maven", programs: ["mvn", "mvnw"] },
  {
    id: "build.gradle",
    programs: ["gradle", "gradlew"],
    formats: async () => [(await import("../builds/gradle.ts")).gradle],
  },
  { id: "build.dotnet", programs: ["dotnet"], when: ({ args }) => /^(build|test|publish)$/.test(args[0] ?? "") },
  { id: "build.js", programs: ["tsc", "eslint", "biome", "next", "vite", "markdownlint", "markdownlint-cli2"] },
  {
    id: "build.turbo",
    programs: ["turbo"],
    when: ({ args }) => !args.some((arg) => /^(--(dry|graph)|gen|login|link)/.test(arg)),
  },
  { id: "build.hooks", programs: ["lint-staged", "pre-commit"] },
  { id: "build.prisma", programs: ["prisma"], when: ({ args }) => args[0] === "generate" },
  { id: "build.prettier", programs: ["prettier"], when: ({ args }) => args.includes("--write") || args.includes("-w") },
  // Otherwise it prints the formatted file, or a short list of names.
  { id: "build.prettier-print", programs: ["prettier"], exact: true },
];
