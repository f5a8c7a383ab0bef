import * as z from 'zod';
import { changeDetailSchema } from '@/lib/contract/changes';
import { clusterDetailSchema } from '@/lib/contract/clusters';
import {
  pullRequestReplySchema,
  pullRequestSchema,
  repositoryImportSchema,
  repositoryStatusSchema,
  startingStateSchema,
  targetChangeSchema,
  targetUploadSchema,
} from '@/lib/contract/repository';
import { downloadPatch } from '../../changes/plans';
import { getChange } from '../../changes/queries';
import { getClusterDetail } from '../../clusters/profile';
import { canAuthor, canCreateClusters, canDownloadInventory, canView } from '../../permissions';
import { importRepository } from '../../repository/import';
import { checkPullRequest, submitPullRequest } from '../../repository/pull-requests';
import { getStartingState } from '../../repository/starting-state';
import { downloadLacking, repositoryStatus } from '../../repository/status';
import { changeFromTarget, saveTarget } from '../../repository/targets';
import { route } from '../route';

export const REPOSITORY_ROUTES = [
  route('POST', '/repository-imports', {
    summary: 'Create every cluster of a repository, each with its path, profile and tag.',
    access: canCreateClusters,
    body: repositoryImportSchema,
    large: true,
    reply: z.object({ clusters: z.array(clusterDetailSchema) }),
    status: 201,
    async handle({ user, body }) {
      const ids = await importRepository(user, body);
      return { clusters: await Promise.all(ids.map(getClusterDetail)) };
    },
  }),
  route('GET', '/clusters/{id}/repository', {
    summary: 'The last commit that was pushed, what git still lacks, and any push that is held.',
    access: canView,
    reply: repositoryStatusSchema,
    handle: ({ user, params }) => repositoryStatus(user, params.id),
  }),
  route('GET', '/clusters/{id}/repository/patch', {
    summary: 'What git still lacks, for git apply, with the secrets near it. Audited.',
    access: canDownloadInventory,
    produces: ['text/x-diff'],
    handle: ({ user, params }) => downloadLacking(user, params.id),
  }),
  route('POST', '/clusters/{id}/target-changes', {
    summary: 'Start a change that plans the way to a changed inventory.',
    access: canAuthor,
    body: targetChangeSchema,
    large: true,
    reply: changeDetailSchema,
    status: 201,
    handle: async ({ user, params, body }) =>
      getChange(user, await changeFromTarget(user, params.id, body)),
  }),
  route('PUT', '/changes/{id}/target', {
    summary: 'Give such a draft its changed inventory again.',
    access: canAuthor,
    body: targetUploadSchema,
    large: true,
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await saveTarget(user, params.id, body.upload);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/clusters/{id}/pull-requests', {
    summary: 'Submit a pull request as a change, or bring its change up to date.',
    access: canAuthor,
    body: pullRequestSchema,
    large: true,
    reply: pullRequestReplySchema,
    handle: ({ user, params, body }) => submitPullRequest(user, params.id, body),
  }),
  route('POST', '/clusters/{id}/pull-request-checks', {
    summary: 'Whether exactly these files of a pull request are approved. Nothing is stored.',
    access: canAuthor,
    body: pullRequestSchema,
    large: true,
    reply: pullRequestReplySchema,
    handle: ({ user, params, body }) => checkPullRequest(user, params.id, body),
  }),
  route('GET', '/changes/{id}/starting-state', {
    summary: 'How the inventory in force stands to the plan, and the way back to its first step.',
    access: canView,
    reply: startingStateSchema,
    handle: ({ user, params }) => getStartingState(user, params.id),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/patch', {
    summary: 'change.patch: the net edit, for git apply, with the secrets near it. Audited.',
    access: canDownloadInventory,
    produces: ['text/x-diff'],
    handle: ({ user, params }) => downloadPatch(user, params.id, params.revision),
  }),
];
