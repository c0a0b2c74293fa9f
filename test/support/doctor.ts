/** `rtk doctor --json`, with its status, each agent by name, and the errors and warnings as "problem fix". */
export function doctor(box, options, ...args) {
  const { stdout, status } = box.rtk(["doctor", "--json", ...args], options);
  const report = JSON.parse(stdout);
  const findings = [report, ...report.agents].flatMap((part) => part.findings);
  const at = (wanted) => findings.flatMap(({ level, problem, fix }) => (level === wanted ? `${problem} ${fix}` : []));
  const agents = Object.fromEntries(report.agents.map((agent) => [agent.name, agent]));
  return { ...report, ...agents, status, errors: at("error"), warnings: at("warning") };
}
