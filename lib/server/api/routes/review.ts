import type { Route } from '../route';

export const REVIEW_ROUTES: Route[] = [];
