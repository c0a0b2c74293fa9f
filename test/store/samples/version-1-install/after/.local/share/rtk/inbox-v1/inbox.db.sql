BEGIN TRANSACTION;
CREATE TABLE conversations (
  key TEXT PRIMARY KEY, agent TEXT, sessionId TEXT, folder TEXT, project TEXT, process TEXT, transcript TEXT,
  mode TEXT, narrowedBy TEXT, seenAt INTEGER, wokenFor INTEGER DEFAULT 0, rounds INTEGER DEFAULT 0, said TEXT);
INSERT INTO "conversations" VALUES('claude:s1','claude','s1','@ROOT@/project','@ROOT@/project','11339@cfcbddbb-50854',NULL,NULL,NULL,1798372588921,0,0,NULL);
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, owner TEXT, argv TEXT, process TEXT, at INTEGER,
  stopped TEXT, outcome TEXT);
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, target TEXT, kind TEXT, title TEXT, text TEXT, eventId TEXT,
  at INTEGER, state TEXT DEFAULT 'waiting', taker TEXT, holder TEXT, tag TEXT, attempts INTEGER DEFAULT 0);
INSERT INTO "messages" VALUES(1,'@ROOT@/project',NULL,'agent','From the shell of a claude conversation (rtk send):','staging is back up',NULL,1798372588948,'waiting',NULL,NULL,NULL,0);
CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT);
CREATE TABLE wakes (at INTEGER);
CREATE TABLE workers (name TEXT PRIMARY KEY, process TEXT, folder TEXT, agent TEXT);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',1);
COMMIT;
