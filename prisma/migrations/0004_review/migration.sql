-- AlterEnum
ALTER TYPE "ChangeStatus" ADD VALUE 'running';
ALTER TYPE "ChangeStatus" ADD VALUE 'abandoned';

-- AlterTable
ALTER TABLE "Decision" ADD COLUMN     "own" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "PlanRevision" ADD COLUMN     "hosts" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "timeZone" TEXT;

-- CreateTable
CREATE TABLE "ClusterPolicy" (
    "clusterId" TEXT NOT NULL,
    "approvers" INTEGER NOT NULL,
    "controlPlaneApprovers" INTEGER NOT NULL,
    "selfApproval" BOOLEAN NOT NULL,
    "maxEvidenceAgeMinutes" INTEGER NOT NULL,
    "requireEvidence" BOOLEAN NOT NULL,
    "secondPersonAtPointOfNoReturn" BOOLEAN NOT NULL,
    "breakGlassRole" TEXT,

    CONSTRAINT "ClusterPolicy_pkey" PRIMARY KEY ("clusterId")
);

-- CreateTable
CREATE TABLE "Freeze" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "clusterId" TEXT,
    "reason" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "end" TIMESTAMPTZ(3) NOT NULL,
    "timeZone" TEXT NOT NULL,
    "createdById" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "liftedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Freeze_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Comment" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "changeId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "stepId" TEXT,
    "stepTitle" TEXT,
    "text" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Comment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RevisionRead" (
    "changeId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "RevisionRead_pkey" PRIMARY KEY ("changeId","userId","revision")
);

-- CreateTable
CREATE TABLE "RaisedFinding" (
    "planRevisionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "cause" TEXT NOT NULL,

    CONSTRAINT "RaisedFinding_pkey" PRIMARY KEY ("planRevisionId","position")
);

-- CreateTable
CREATE TABLE "BreakGlass" (
    "changeId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "waived" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "BreakGlass_pkey" PRIMARY KEY ("changeId")
);

-- CreateTable
CREATE TABLE "BreakGlassReview" (
    "changeId" TEXT NOT NULL,
    "commentId" TEXT NOT NULL,
    "justified" BOOLEAN NOT NULL,

    CONSTRAINT "BreakGlassReview_pkey" PRIMARY KEY ("changeId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Freeze_number_key" ON "Freeze"("number");

-- CreateIndex
CREATE INDEX "Freeze_end_idx" ON "Freeze"("end");

-- CreateIndex
CREATE UNIQUE INDEX "Comment_number_key" ON "Comment"("number");

-- CreateIndex
CREATE INDEX "Comment_changeId_number_idx" ON "Comment"("changeId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "BreakGlassReview_commentId_key" ON "BreakGlassReview"("commentId");

-- CreateIndex
CREATE INDEX "PlanRevision_windowEnd_idx" ON "PlanRevision"("windowEnd");

-- AddForeignKey
ALTER TABLE "ClusterPolicy" ADD CONSTRAINT "ClusterPolicy_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Freeze" ADD CONSTRAINT "Freeze_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Freeze" ADD CONSTRAINT "Freeze_createdById_fkey" FOREIGN KEY ("createdById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RevisionRead" ADD CONSTRAINT "RevisionRead_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RevisionRead" ADD CONSTRAINT "RevisionRead_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RaisedFinding" ADD CONSTRAINT "RaisedFinding_planRevisionId_fkey" FOREIGN KEY ("planRevisionId") REFERENCES "PlanRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BreakGlass" ADD CONSTRAINT "BreakGlass_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BreakGlass" ADD CONSTRAINT "BreakGlass_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BreakGlassReview" ADD CONSTRAINT "BreakGlassReview_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "BreakGlass"("changeId") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BreakGlassReview" ADD CONSTRAINT "BreakGlassReview_commentId_fkey" FOREIGN KEY ("commentId") REFERENCES "Comment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Written by hand from here on.
ALTER TABLE "ClusterPolicy" ADD CONSTRAINT "ClusterPolicy_needs_an_approver" CHECK ("approvers" >= 1 AND "controlPlaneApprovers" >= "approvers");
ALTER TABLE "Freeze" ADD CONSTRAINT "Freeze_runs_forward" CHECK ("end" > "start");
ALTER TABLE "BreakGlass" ADD CONSTRAINT "BreakGlass_has_a_reason" CHECK ("reason" ~ '\S');

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY ARRAY['Comment', 'BreakGlass', 'BreakGlassReview'] LOOP
    EXECUTE format(
      'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_rewrite()',
      name
    );
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION check_approval() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  plan "PlanRevision";
BEGIN
  SELECT * INTO plan FROM "PlanRevision" WHERE "id" = NEW."planRevisionId";
  IF plan."verdict" = 'blocked' THEN
    RAISE EXCEPTION 'a blocked plan cannot be approved' USING ERRCODE = 'check_violation';
  END IF;
  NEW."own" := EXISTS (SELECT FROM "ChangeEditor" WHERE "changeId" = plan."changeId" AND "userId" = NEW."userId");
  IF NEW."own" AND NOT EXISTS (
    SELECT FROM "Change" JOIN "ClusterPolicy" USING ("clusterId") WHERE "id" = plan."changeId" AND "selfApproval"
  ) THEN
    RAISE EXCEPTION 'an author cannot approve their own change' USING ERRCODE = 'check_violation';
  END IF;
  RETURN NEW;
END $$;

CREATE FUNCTION check_break_glass() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (
    SELECT FROM "PlanRevision" WHERE "changeId" = NEW."changeId" AND "number" = NEW."revision" AND "verdict" <> 'blocked'
  ) THEN
    RAISE EXCEPTION 'break-glass does not pass a blocked plan' USING ERRCODE = 'check_violation';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER check_break_glass BEFORE INSERT ON "BreakGlass"
  FOR EACH ROW EXECUTE FUNCTION check_break_glass();

-- As text, because an enum's new value cannot be used in the transaction that adds it.
DROP TRIGGER closed_stays_closed ON "Change";
CREATE TRIGGER closed_stays_closed BEFORE UPDATE ON "Change"
  FOR EACH ROW WHEN (OLD."status"::text IN ('done', 'abandoned', 'cancelled')) EXECUTE FUNCTION refuse_rewrite();
