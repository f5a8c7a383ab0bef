-- CreateEnum
CREATE TYPE "RunSource" AS ENUM ('browser', 'runner', 'journal');

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "clusterId" TEXT NOT NULL,
    "changeId" TEXT NOT NULL,
    "planRevisionId" TEXT NOT NULL,
    "startedById" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunEvent" (
    "runId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "eventId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "stepId" TEXT,
    "body" TEXT NOT NULL,
    "formatVersion" INTEGER NOT NULL DEFAULT 1,
    "output" BYTEA,
    "source" "RunSource" NOT NULL,
    "actorId" TEXT NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "RunEvent_pkey" PRIMARY KEY ("runId","sequence")
);

-- CreateTable
CREATE TABLE "RunLease" (
    "runId" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "userName" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RunLease_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "StepDuration" (
    "runId" TEXT NOT NULL,
    "stepId" TEXT NOT NULL,
    "work" TEXT NOT NULL,
    "seconds" INTEGER NOT NULL,
    "hosts" INTEGER NOT NULL,

    CONSTRAINT "StepDuration_pkey" PRIMARY KEY ("runId","stepId")
);

-- CreateIndex
CREATE INDEX "Run_clusterId_startedAt_idx" ON "Run"("clusterId", "startedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Run_changeId_key" ON "Run"("changeId");

-- CreateIndex
CREATE UNIQUE INDEX "RunEvent_runId_eventId_key" ON "RunEvent"("runId", "eventId");

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_planRevisionId_fkey" FOREIGN KEY ("planRevisionId") REFERENCES "PlanRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_startedById_fkey" FOREIGN KEY ("startedById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunEvent" ADD CONSTRAINT "RunEvent_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunEvent" ADD CONSTRAINT "RunEvent_actorId_fkey" FOREIGN KEY ("actorId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunLease" ADD CONSTRAINT "RunLease_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StepDuration" ADD CONSTRAINT "StepDuration_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Written by hand: what Prisma's schema cannot say.

CREATE UNIQUE INDEX "Run_one_open_per_cluster" ON "Run" ("clusterId") WHERE "endedAt" IS NULL;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "RunEvent"
  EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER ended_stays_ended BEFORE UPDATE ON "Run"
  FOR EACH ROW WHEN (OLD."endedAt" IS NOT NULL) EXECUTE FUNCTION refuse_rewrite();
