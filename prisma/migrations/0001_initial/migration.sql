-- CreateEnum
CREATE TYPE "UserRole" AS ENUM ('viewer', 'author', 'reviewer', 'admin');

-- CreateEnum
CREATE TYPE "ChangeStatus" AS ENUM ('draft', 'in_review', 'changes_requested', 'approved', 'done', 'cancelled');

-- CreateEnum
CREATE TYPE "DecisionKind" AS ENUM ('approve', 'request_changes');

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" "UserRole" NOT NULL DEFAULT 'viewer',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "scope" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInAttempt" (
    "id" BIGSERIAL NOT NULL,
    "email" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SignInAttempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Cluster" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "tag" TEXT NOT NULL,
    "treatAs" TEXT,
    "inventoryPath" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Cluster_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "InventoryRevision" (
    "id" TEXT NOT NULL,
    "clusterId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "hostsFile" TEXT NOT NULL,
    "checksum" TEXT NOT NULL,
    "hostCount" INTEGER NOT NULL,
    "changeId" TEXT,
    "createdById" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "InventoryRevision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "InventoryFile" (
    "revisionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "encoding" TEXT NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "InventoryFile_pkey" PRIMARY KEY ("revisionId","path")
);

-- CreateTable
CREATE TABLE "Host" (
    "revisionId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "roles" TEXT[],
    "address" TEXT,

    CONSTRAINT "Host_pkey" PRIMARY KEY ("revisionId","name")
);

-- CreateTable
CREATE TABLE "GroupMembership" (
    "revisionId" TEXT NOT NULL,
    "groupName" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "hostName" TEXT NOT NULL,

    CONSTRAINT "GroupMembership_pkey" PRIMARY KEY ("revisionId","groupName","position")
);

-- CreateTable
CREATE TABLE "EtcdMember" (
    "id" TEXT NOT NULL,
    "clusterId" TEXT NOT NULL,
    "host" TEXT,
    "memberId" TEXT,
    "name" TEXT,
    "peerUrl" TEXT,
    "joinedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "joinedRevisionId" TEXT NOT NULL,
    "leftAt" TIMESTAMPTZ(3),
    "leftRevisionId" TEXT,

    CONSTRAINT "EtcdMember_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Change" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "clusterId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "status" "ChangeStatus" NOT NULL DEFAULT 'draft',
    "authorId" TEXT NOT NULL,
    "draft" BYTEA NOT NULL,
    "draftVersion" INTEGER NOT NULL DEFAULT 1,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Change_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChangeEditor" (
    "changeId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "ChangeEditor_pkey" PRIMARY KEY ("changeId","userId")
);

-- CreateTable
CREATE TABLE "PlanRevision" (
    "id" TEXT NOT NULL,
    "changeId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "windowStart" TIMESTAMPTZ(3),
    "windowEnd" TIMESTAMPTZ(3),
    "tag" TEXT NOT NULL,
    "treatAs" TEXT,
    "inventoryPath" TEXT NOT NULL,
    "baseRevisionId" TEXT NOT NULL,
    "draft" BYTEA NOT NULL,
    "finalInventory" BYTEA NOT NULL,
    "submittedById" TEXT NOT NULL,
    "submittedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PlanRevision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StepInventory" (
    "planRevisionId" TEXT NOT NULL,
    "stepId" TEXT NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "StepInventory_pkey" PRIMARY KEY ("planRevisionId","stepId")
);

-- CreateTable
CREATE TABLE "Decision" (
    "id" TEXT NOT NULL,
    "planRevisionId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "kind" "DecisionKind" NOT NULL,
    "comment" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Decision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Acknowledgement" (
    "decisionId" TEXT NOT NULL,
    "findingId" TEXT NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "Acknowledgement_pkey" PRIMARY KEY ("decisionId","findingId")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actorId" TEXT,
    "action" TEXT NOT NULL,
    "clusterId" TEXT,
    "changeId" TEXT,
    "detail" JSONB NOT NULL,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Account_providerId_accountId_key" ON "Account"("providerId", "accountId");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- CreateIndex
CREATE INDEX "SignInAttempt_email_at_idx" ON "SignInAttempt"("email", "at");

-- CreateIndex
CREATE UNIQUE INDEX "Cluster_name_key" ON "Cluster"("name");

-- CreateIndex
CREATE UNIQUE INDEX "InventoryRevision_changeId_key" ON "InventoryRevision"("changeId");

-- CreateIndex
CREATE UNIQUE INDEX "InventoryRevision_clusterId_number_key" ON "InventoryRevision"("clusterId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "GroupMembership_revisionId_hostName_groupName_key" ON "GroupMembership"("revisionId", "hostName", "groupName");

-- CreateIndex
CREATE INDEX "EtcdMember_clusterId_joinedAt_idx" ON "EtcdMember"("clusterId", "joinedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Change_number_key" ON "Change"("number");

-- CreateIndex
CREATE INDEX "Change_clusterId_status_idx" ON "Change"("clusterId", "status");

-- CreateIndex
CREATE INDEX "Change_status_number_idx" ON "Change"("status", "number");

-- CreateIndex
CREATE UNIQUE INDEX "PlanRevision_changeId_number_key" ON "PlanRevision"("changeId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "PlanRevision_id_digest_key" ON "PlanRevision"("id", "digest");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_planRevisionId_userId_kind_key" ON "Decision"("planRevisionId", "userId", "kind");

-- CreateIndex
CREATE INDEX "AuditEvent_clusterId_id_idx" ON "AuditEvent"("clusterId", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_changeId_id_idx" ON "AuditEvent"("changeId", "id");

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InventoryRevision" ADD CONSTRAINT "InventoryRevision_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InventoryRevision" ADD CONSTRAINT "InventoryRevision_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InventoryRevision" ADD CONSTRAINT "InventoryRevision_createdById_fkey" FOREIGN KEY ("createdById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InventoryFile" ADD CONSTRAINT "InventoryFile_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "InventoryRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Host" ADD CONSTRAINT "Host_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "InventoryRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GroupMembership" ADD CONSTRAINT "GroupMembership_revisionId_hostName_fkey" FOREIGN KEY ("revisionId", "hostName") REFERENCES "Host"("revisionId", "name") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdMember" ADD CONSTRAINT "EtcdMember_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdMember" ADD CONSTRAINT "EtcdMember_joinedRevisionId_fkey" FOREIGN KEY ("joinedRevisionId") REFERENCES "InventoryRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdMember" ADD CONSTRAINT "EtcdMember_leftRevisionId_fkey" FOREIGN KEY ("leftRevisionId") REFERENCES "InventoryRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Change" ADD CONSTRAINT "Change_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Change" ADD CONSTRAINT "Change_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ChangeEditor" ADD CONSTRAINT "ChangeEditor_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ChangeEditor" ADD CONSTRAINT "ChangeEditor_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PlanRevision" ADD CONSTRAINT "PlanRevision_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PlanRevision" ADD CONSTRAINT "PlanRevision_baseRevisionId_fkey" FOREIGN KEY ("baseRevisionId") REFERENCES "InventoryRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PlanRevision" ADD CONSTRAINT "PlanRevision_submittedById_fkey" FOREIGN KEY ("submittedById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StepInventory" ADD CONSTRAINT "StepInventory_planRevisionId_fkey" FOREIGN KEY ("planRevisionId") REFERENCES "PlanRevision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_planRevisionId_digest_fkey" FOREIGN KEY ("planRevisionId", "digest") REFERENCES "PlanRevision"("id", "digest") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Acknowledgement" ADD CONSTRAINT "Acknowledgement_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEvent" ADD CONSTRAINT "AuditEvent_actorId_fkey" FOREIGN KEY ("actorId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEvent" ADD CONSTRAINT "AuditEvent_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEvent" ADD CONSTRAINT "AuditEvent_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Written by hand: what Prisma's schema cannot say.

CREATE UNIQUE INDEX "Cluster_name_any_case" ON "Cluster" (lower("name"));
CREATE UNIQUE INDEX "EtcdMember_one_stay_per_host" ON "EtcdMember" ("clusterId", "host") WHERE "leftAt" IS NULL;

ALTER TABLE "EtcdMember" ADD CONSTRAINT "EtcdMember_id_is_hex" CHECK ("memberId" ~ '^[0-9a-f]{1,16}$');
ALTER TABLE "PlanRevision" ADD CONSTRAINT "PlanRevision_known_verdict" CHECK ("verdict" IN ('ready', 'needs-acknowledgement', 'blocked'));
ALTER TABLE "PlanRevision" ADD CONSTRAINT "PlanRevision_window_runs_forward" CHECK ("windowEnd" > "windowStart");
ALTER TABLE "Change" ADD CONSTRAINT "Change_review_needs_a_revision" CHECK ("revision" > 0 OR "status" IN ('draft', 'cancelled'));
ALTER TABLE "Acknowledgement" ADD CONSTRAINT "Acknowledgement_has_a_reason" CHECK ("reason" ~ '\S');

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';
END $$;

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY ARRAY[
    'InventoryRevision', 'InventoryFile', 'Host', 'GroupMembership', 'ChangeEditor',
    'PlanRevision', 'StepInventory', 'Decision', 'Acknowledgement', 'AuditEvent'
  ] LOOP
    EXECUTE format(
      'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_rewrite()',
      name
    );
  END LOOP;
END $$;

CREATE FUNCTION check_approval() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  plan "PlanRevision";
BEGIN
  SELECT * INTO plan FROM "PlanRevision" WHERE "id" = NEW."planRevisionId";
  IF plan."verdict" = 'blocked' THEN
    RAISE EXCEPTION 'a blocked plan cannot be approved' USING ERRCODE = 'check_violation';
  END IF;
  IF EXISTS (SELECT FROM "ChangeEditor" WHERE "changeId" = plan."changeId" AND "userId" = NEW."userId") THEN
    RAISE EXCEPTION 'an author cannot approve their own change' USING ERRCODE = 'check_violation';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER check_approval BEFORE INSERT ON "Decision"
  FOR EACH ROW WHEN (NEW."kind" = 'approve') EXECUTE FUNCTION check_approval();

CREATE TRIGGER closed_stays_closed BEFORE UPDATE ON "Change"
  FOR EACH ROW WHEN (OLD."status" IN ('done', 'cancelled')) EXECUTE FUNCTION refuse_rewrite();
