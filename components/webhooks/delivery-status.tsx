import { Clock, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Delivery, Webhook } from '@/lib/contract/webhooks';
import { Badge } from '../ui/status';

export function DeliveryStatus({ delivery }: { delivery: Delivery }): ReactNode {
  if (delivery.status === 'delivered') return <Badge word="Delivered" tone="good" />;
  if (delivery.status === 'failed') return <Badge word="Given up" tone="bad" />;
  if (delivery.lastResult) return <Badge word="Retrying" tone="warn" icon={RotateCw} />;
  return <Badge word="Waiting" tone="neutral" icon={Clock} />;
}

export function QueueStatus({ webhook }: { webhook: Webhook }): ReactNode {
  const { waiting, lastDelivery } = webhook;
  if (waiting > 1) return <Badge word={`${waiting} waiting`} tone="warn" icon={Clock} />;
  return lastDelivery ? <DeliveryStatus delivery={lastDelivery} /> : 'None yet';
}
