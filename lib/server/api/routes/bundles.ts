import type { Route } from '../route';

export const BUNDLE_ROUTES: Route[] = [];
