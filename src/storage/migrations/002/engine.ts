export const engineUpgrades = `
CREATE TABLE large_values (
  instance TEXT NOT NULL, hash TEXT NOT NULL, content TEXT NOT NULL,
  PRIMARY KEY (instance, hash)
);

ALTER TABLE instances ADD COLUMN parent TEXT;
CREATE INDEX instances_by_parent ON instances (parent, id) WHERE parent IS NOT NULL;

CREATE TABLE children (
  parent TEXT NOT NULL, batch TEXT NOT NULL, place BIGINT NOT NULL, request TEXT, child TEXT, result TEXT,
  due BIGINT NOT NULL,
  PRIMARY KEY (parent, batch, place)
);
CREATE INDEX children_due ON children (parent, batch, place) WHERE due = 1;
CREATE INDEX children_open ON children (parent, batch) WHERE result IS NULL;

CREATE TABLE staged_parts (
  id TEXT PRIMARY KEY, change TEXT NOT NULL, target TEXT NOT NULL, at BIGINT NOT NULL, content TEXT NOT NULL
);
CREATE INDEX touched_topics_by_revision ON touched_topics (revision);

CREATE TABLE counters (id TEXT PRIMARY KEY, last BIGINT NOT NULL);
CREATE TABLE schedules (id TEXT PRIMARY KEY, done_at BIGINT NOT NULL, done_up_to TEXT NOT NULL);
CREATE TABLE balances (id TEXT PRIMARY KEY, amount TEXT NOT NULL, held TEXT NOT NULL, spent TEXT NOT NULL);
`;
