import type { Bytes } from "../system/byte-paths.ts";

// What a file's name says about it.

const BUILD_FOLDER = /^(dist|build|_build|out|target|obj|coverage|htmlcov|logs?|\.cache|\.gradle|test-results)$/;
const BUILD_FILE = /\.(o|a|so|d|map|class|pyc|log|pid|swp|tsbuildinfo|eslintcache|coverage|DS_Store)$/;
const KEY_FILE =
  /^(\.env(\.(?!example$|sample$|template$).*)?|\.envrc|\.(npm|pypi|net)rc|\.pgpass|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|(credentials|secrets?)(\.(json|ya?ml|toml))?|service[-_]?account.*\.json)$|\.(env|pem|key|p8|p12|pfx|jks|keystore|tfvars|tfstate)$/i;
const NOTES_OR_DATA = /\.(md|org|ipynb|db|sqlite3?|duckdb|sql|csv|parquet|xlsx?|docx?|ckpt|pt|safetensors)$/i;
/** Of the engines that keep a database in one file, and DuckDB's journal. SQLite's files are known by their content. */
const DATABASE_FILE = /\.(db|duckdb(\.wal)?|mdb|realm|bolt)$/;
/** A file that only the data folder of a database server has. */
const DATA_FOLDER_MARK = /^(PG_VERSION|ibdata1|mysql\.ibd|aria_log_control|WiredTiger|MANIFEST-\d+|.*\.aof\.manifest)$/;

/** Only for a folder that git ignores as a whole. A source folder may have such a name too. */
export const isBuildFolder = (name: Bytes): boolean => BUILD_FOLDER.test(name);

export const isBuildFile = (name: Bytes): boolean => BUILD_FILE.test(name);

export const isKeyFile = (name: Bytes): boolean => KEY_FILE.test(name);

/** No build makes these anew, in whatever folder they lie. */
export const isLikelyWork = (name: Bytes): boolean => isKeyFile(name) || NOTES_OR_DATA.test(name);

export const isDatabaseFile = (name: Bytes): boolean => DATABASE_FILE.test(name);

export const marksDataFolder = (name: Bytes): boolean => DATA_FOLDER_MARK.test(name);
