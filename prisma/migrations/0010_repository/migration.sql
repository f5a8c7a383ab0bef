ALTER TABLE "InventoryRevision"
  ADD COLUMN "meaning" TEXT,
  ADD COLUMN "settings" TEXT,
  ADD COLUMN "lastOutcome" INTEGER,
  ADD COLUMN "commit" TEXT;

ALTER TABLE "PlanRevision"
  ADD COLUMN "startMeaning" TEXT,
  ADD COLUMN "endMeaning" TEXT,
  ADD COLUMN "endSettings" TEXT;

CREATE TABLE "LastPush" (
  "clusterId" TEXT PRIMARY KEY REFERENCES "Cluster" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
  "revision" INTEGER NOT NULL,
  "commit" JSONB
);
-- The newest import is the last that was seen of each repository.
INSERT INTO "LastPush" ("clusterId", "revision")
SELECT "clusterId", max("number") FROM "InventoryRevision" WHERE "changeId" IS NULL GROUP BY "clusterId";

CREATE TABLE "HeldPush" (
  "clusterId" TEXT PRIMARY KEY REFERENCES "Cluster" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
  "content" BYTEA NOT NULL,
  "commit" TEXT,
  "pushedById" TEXT NOT NULL REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
  "refusal" TEXT,
  "at" TIMESTAMPTZ(3) NOT NULL
);

CREATE TABLE "ChangeTarget" (
  "changeId" TEXT PRIMARY KEY REFERENCES "Change" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
  "baseRevisionId" TEXT NOT NULL REFERENCES "InventoryRevision" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
  "content" BYTEA NOT NULL,
  "title" TEXT NOT NULL,
  "pullRequest" TEXT,
  "commit" TEXT
);
CREATE INDEX "ChangeTarget_pullRequest_idx" ON "ChangeTarget" ("pullRequest");
