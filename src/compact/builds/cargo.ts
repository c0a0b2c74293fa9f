import { formatOf, omitting } from "../parts/steps.ts";

const DEPENDENCY = /^(?: {3}Compiling| {4}Checking| {2}Downloaded) [\w-]+ v\d\S*(?: \((?:registry |https?:)[^)]+\))?$/;

/** Cargo's progress through dependencies. The project's own crates stay, and so does what it locks, adds or installs. */
export const cargo = formatOf("cargo", [DEPENDENCY], () => [omitting(DEPENDENCY)]);
