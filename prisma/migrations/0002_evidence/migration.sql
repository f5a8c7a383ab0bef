-- CreateTable
CREATE TABLE "Evidence" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "clusterId" TEXT NOT NULL,
    "source" TEXT,
    "summary" JSONB NOT NULL,
    "addedById" TEXT NOT NULL,
    "addedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Evidence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Observation" (
    "id" TEXT NOT NULL,
    "evidenceId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "clusterId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "Observation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ClusterStatus" (
    "clusterId" TEXT NOT NULL,
    "etcdClusterId" TEXT,
    "eventsClusterId" TEXT,
    "etcdState" TEXT NOT NULL,
    "headline" TEXT NOT NULL,
    "tolerated" INTEGER,
    "driftCount" INTEGER,
    "seenAt" TIMESTAMPTZ(3),

    CONSTRAINT "ClusterStatus_pkey" PRIMARY KEY ("clusterId")
);

-- CreateTable
CREATE TABLE "ObservedMember" (
    "id" TEXT NOT NULL,
    "clusterId" TEXT NOT NULL,
    "etcd" TEXT NOT NULL,
    "memberId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "peerUrl" TEXT,
    "host" TEXT,
    "condition" TEXT,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "goneAt" TIMESTAMPTZ(3),

    CONSTRAINT "ObservedMember_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MemberEvent" (
    "id" SERIAL NOT NULL,
    "memberId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemberEvent_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Evidence_number_key" ON "Evidence"("number");

-- CreateIndex
CREATE INDEX "Evidence_clusterId_number_idx" ON "Evidence"("clusterId", "number");

-- CreateIndex
CREATE INDEX "Observation_clusterId_idx" ON "Observation"("clusterId");

-- CreateIndex
CREATE UNIQUE INDEX "ObservedMember_clusterId_etcd_memberId_key" ON "ObservedMember"("clusterId", "etcd", "memberId");

-- CreateIndex
CREATE INDEX "MemberEvent_memberId_id_idx" ON "MemberEvent"("memberId", "id");

-- AddForeignKey
ALTER TABLE "Evidence" ADD CONSTRAINT "Evidence_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Evidence" ADD CONSTRAINT "Evidence_addedById_fkey" FOREIGN KEY ("addedById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_evidenceId_fkey" FOREIGN KEY ("evidenceId") REFERENCES "Evidence"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ClusterStatus" ADD CONSTRAINT "ClusterStatus_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ObservedMember" ADD CONSTRAINT "ObservedMember_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MemberEvent" ADD CONSTRAINT "MemberEvent_memberId_fkey" FOREIGN KEY ("memberId") REFERENCES "ObservedMember"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Written by hand: what Prisma's schema cannot say.

ALTER TABLE "ObservedMember" ADD CONSTRAINT "ObservedMember_id_is_hex" CHECK ("memberId" ~ '^[0-9a-f]{1,16}$');
ALTER TABLE "ObservedMember" ADD CONSTRAINT "ObservedMember_known_etcd" CHECK ("etcd" IN ('main', 'events'));

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "Evidence" EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "MemberEvent" EXECUTE FUNCTION refuse_rewrite();
