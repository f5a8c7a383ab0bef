-- CreateTable
CREATE TABLE "StandingAcknowledgement" (
    "id" TEXT NOT NULL,
    "decisionId" TEXT NOT NULL,
    "findingId" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "files" TEXT[],
    "fingerprint" TEXT NOT NULL,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "StandingAcknowledgement_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "StandingAcknowledgement_decisionId_findingId_key" ON "StandingAcknowledgement"("decisionId", "findingId");

-- AddForeignKey
ALTER TABLE "StandingAcknowledgement" ADD CONSTRAINT "StandingAcknowledgement_decisionId_findingId_fkey" FOREIGN KEY ("decisionId", "findingId") REFERENCES "Acknowledgement"("decisionId", "findingId") ON DELETE CASCADE ON UPDATE CASCADE;

-- Written by hand from here on.
-- A deactivated person's approval no longer counts, so what they approved waits for review again.
UPDATE "Change" change SET "status" = 'in_review'
WHERE "status" = 'approved' AND EXISTS (
  SELECT FROM "PlanRevision" plan
  JOIN "Decision" decision ON decision."planRevisionId" = plan."id"
  JOIN "User" person ON person."id" = decision."userId"
  WHERE plan."changeId" = change."id" AND plan."number" = change."revision"
    AND decision."kind" = 'approve' AND person."deactivatedAt" IS NOT NULL
);
