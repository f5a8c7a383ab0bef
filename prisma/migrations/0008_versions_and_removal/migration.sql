ALTER TABLE "User" ADD COLUMN "version" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "InventoryRevision" ADD COLUMN "ignored" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "ClusterStatus"
  ADD COLUMN "healthSeenAt" TIMESTAMPTZ(3),
  ADD COLUMN "driftSeenAt" TIMESTAMPTZ(3);
-- The one age so far was the oldest, so nothing comes to look fresher than it is.
UPDATE "ClusterStatus" SET
  "healthSeenAt" = "seenAt",
  "driftSeenAt" = CASE WHEN "driftCount" IS NOT NULL THEN "seenAt" END;

ALTER TABLE "Cluster"
  ADD COLUMN "version" INTEGER NOT NULL DEFAULT 1,
  ADD COLUMN "policyVersion" INTEGER NOT NULL DEFAULT 1,
  ADD COLUMN "removedAt" TIMESTAMPTZ(3),
  ADD COLUMN "erased" BOOLEAN NOT NULL DEFAULT false,
  ADD CONSTRAINT "Cluster_erased_is_removed" CHECK (NOT "erased" OR "removedAt" IS NOT NULL);
DROP INDEX "Cluster_name_key", "Cluster_name_any_case";
CREATE UNIQUE INDEX "Cluster_name_in_fleet" ON "Cluster" (lower("name")) WHERE "removedAt" IS NULL;

-- An inventory stays append-only, except that of an erased cluster, which never had a change.
CREATE FUNCTION refuse_unless_erased() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (
    SELECT FROM "InventoryRevision" revision JOIN "Cluster" cluster ON cluster."id" = revision."clusterId"
    WHERE revision."id" = to_jsonb(OLD) ->> TG_ARGV[0] AND cluster."erased"
      AND NOT EXISTS (SELECT FROM "Change" WHERE "clusterId" = cluster."id")
  ) THEN
    RETURN OLD;
  END IF;
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';
END $$;

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY ARRAY['InventoryRevision', 'InventoryFile', 'Host', 'GroupMembership'] LOOP
    EXECUTE format('DROP TRIGGER append_only ON %I', name);
    EXECUTE format(
      'CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_rewrite()',
      name
    );
    EXECUTE format(
      'CREATE TRIGGER kept_unless_erased BEFORE DELETE ON %I FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased(%L)',
      name,
      CASE name WHEN 'InventoryRevision' THEN 'id' ELSE 'revisionId' END
    );
  END LOOP;
END $$;
