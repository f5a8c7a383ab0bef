import type { Route } from '../route';

export const EVIDENCE_ROUTES: Route[] = [];
