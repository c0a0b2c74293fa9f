import { expect, test } from "vitest";
import { maskCredentials } from "../../src/system/credentials.ts";
import { quote } from "../../src/system/quote.ts";

// Made up, and put together here so that no scanner takes them for real ones.
const TAIL = "Ab3".repeat(12);

/** The secret stands between « and ». */
const LINES = [
  "git clone https://ann:«hunter2»@example.com/a.git",
  "psql postgres://app:«p@ss»@db:5432/shop -c 'select 1'",
  "redis-cli -u redis://:«hunter2»@cache",
  `git push https://«${TAIL}»@example.com/a.git main`,
  "GITHUB_TOKEN=«abc» PGPASSWORD='«a b»' MYSQL_PWD=«x» npm publish",
  'export AWS_SECRET_ACCESS_KEY="«a/b+c»"; STRIPE_KEY=«k» ./deploy',
  "deploy --password «hunter2» --api-key=«abc» --client-secret '«a b»' --force",
  "mvn -Ddb.password=«hunter2» test",
  "curl -H 'Authorization: Bearer «abc.def»' -H \"X-Api-Key: «abc»\" https://example.com",
  "curl -H 'Cookie: «a=1; b=2»' -H 'PRIVATE-TOKEN: «abc»' example.com",
  "curl -fsSu ann:«hunter2» 'https://example.com/?access_token=«abc»&page=2&key=«k»'",
  `curl -d '{"user":"ann","password": "«a b»"}' example.com`,
  'curl -d "{\\"token\\":\\"«abc»\\"}" example.com',
  "mysql -u root -p«hunter2» shop",
  "sshpass -p «hunter2» ssh -p 22 host",
  "docker login -u ann -p «hunter2» example.com",
  "redis-cli -h cache -a «hunter2» ping",
  "aws configure set aws_secret_access_key «abc»",
  "npm config set //example.com/:_authToken «abc»",
  "psql -c \"alter user ann password '«hunter2»'\"",
  `echo ghp_«${TAIL}» sk-«ant-${TAIL}» AKIA«${"AB12".repeat(4)}» eyJ«${TAIL}.${TAIL}.${TAIL}» > keys`,
  `echo '-----BEGIN PRIVATE KEY-----«\n${TAIL}\n»-----END PRIVATE KEY-----' > key.pem`,
];

test.each(LINES)("%s", (marked) => {
  const masked = marked.replace(/«[^»]*»/g, "***");
  expect(maskCredentials(marked.replace(/[«»]/g, ""))).toBe(masked);
  expect(maskCredentials(masked)).toBe(masked);
});

test.each([
  "sort --key 2 -k1 file && mkdir -p out && ssh -p 22 git@example.com",
  "curl http://localhost:3000/users/@me -u ann",
  "git clone ssh://git@example.com:22/a.git",
  "docker run -p 80:80 -u 1000:1000 mysql",
  "mysql -u root -p shop",
  "docker login --password-stdin example.com < token.txt",
  'TOKEN=$(cat token) curl -H "Authorization: Bearer $TOKEN" --token "$TOKEN" example.com',
  "grep -rn password src/token.ts && rm secret notes",
  "pytest tests/test_token.py::test_secret --max-tokens 5",
  "git checkout sk-rename-all-the-old-modules 3f786850e387550fdab836ed7e6dc881de23001b",
])("nothing is secret in: %s", (line) => {
  expect(maskCredentials(line)).toBe(line);
});

test("a line that rtk has quoted itself is masked too", () => {
  const argv = ["env", "TOKEN=hunter2", "curl", "-u", "ann:hunter2", "https://a:hunter2@b/?key=hunter2&x=1"];
  expect(maskCredentials([...argv, "-H", "Authorization: token hunter2"].map(quote).join(" "))).not.toContain("hunter");
});
