-- AlterTable
ALTER TABLE "ClusterStatus" ADD COLUMN     "certsExpireAt" TIMESTAMPTZ(3);
