import { dropping, formatOf } from "../parts/steps.ts";

export const prisma = formatOf("prisma", [/^(?:Prisma schema loaded from |✔ Generated Prisma Client )/], () => [
  dropping(/^(?:Tip: |Start by importing your Prisma Client ).{0,200}https:\/\/pris\.ly\/\S{1,80}$/),
]);
