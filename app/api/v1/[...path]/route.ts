// The routes themselves, each with its permission and schemas, are in lib/server/api/routes.
import { respond } from '@/lib/server/worker/requests';

export const dynamic = 'force-dynamic';

export { respond as GET, respond as POST, respond as PUT, respond as PATCH, respond as DELETE };
