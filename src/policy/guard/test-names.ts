const word = (names: string): RegExp => new RegExp(`(^|[^a-z])(${names})(?![a-z])`, "i");

const TEST = word("tests?|testing|testdb|unittest|pytest|e2e|ci|tmp|temp|scratch|throwaway");
const LIVE = word("prod|production|live|staging");

/** Whether a name says that its data is thrown away: `shop_test`, but not `latest` or `prod_test_results`. */
export const isTestName = (name: string | undefined): boolean =>
  name !== undefined && TEST.test(name) && !isLiveName(name);

export const isLiveName = (name: string): boolean => LIVE.test(name);
