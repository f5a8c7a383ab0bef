// The routes themselves, each with its permission and schemas, are in lib/server/api/routes.
import { dispatch } from '@/lib/server/api/dispatch';

export const dynamic = 'force-dynamic';

export {
  dispatch as GET,
  dispatch as POST,
  dispatch as PUT,
  dispatch as PATCH,
  dispatch as DELETE,
};
