-- AlterTable
ALTER TABLE "WebhookDelivery" ADD COLUMN     "sendingUntil" TIMESTAMPTZ(3),
ADD COLUMN     "tryNow" BOOLEAN NOT NULL DEFAULT true;
