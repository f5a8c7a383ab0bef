import type { Route } from '../route';

export const RUN_ROUTES: Route[] = [];
