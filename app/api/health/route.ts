import { healthReply } from '@/lib/server/api/replies';

export const dynamic = 'force-dynamic';

export const GET = healthReply;
