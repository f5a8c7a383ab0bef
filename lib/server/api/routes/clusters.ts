import * as z from 'zod';
import {
  clusterDetailSchema,
  clusterQuerySchema,
  clusterSchema,
  clusterSummarySchema,
  etcdStaySchema,
  importPreviewSchema,
  inventoryRevisionSchema,
  newClusterSchema,
  previewRequestSchema,
  pushReplySchema,
  reimportSchema,
  removalSchema,
  reportSchema,
  revisionDetailSchema,
  settingsSaveSchema,
} from '@/lib/contract/clusters';
import { pageOf, pageQuerySchema } from '@/lib/contract/common';
import { draftFixesSchema } from '@/lib/contract/draft';
import { variableQuerySchema, variableSchema } from '@/lib/contract/variables';
import { createCluster, updateCluster } from '../../clusters/commands';
import { downloadRevision } from '../../clusters/download';
import { listClusters } from '../../clusters/fleet';
import { etcdHistory, getRevision, listRevisions } from '../../clusters/history';
import { loadCluster } from '../../clusters/inventories';
import { getClusterDetail } from '../../clusters/profile';
import { getCluster, getReport } from '../../clusters/queries';
import { removeCluster, restoreCluster } from '../../clusters/removal';
import { previewImport } from '../../clusters/uploads';
import { getVariables } from '../../clusters/variables';
import { draftFixes } from '../../drafts/fixes';
import { concealedHostsFile } from '../../drafts/saving';
import {
  audienceOf,
  canAuthor,
  canCreateClusters,
  canDownloadInventory,
  canManageClusters,
  canRemoveClusters,
  canView,
} from '../../permissions';
import { pushInventory } from '../../repository/pushes';
import { demand } from '../authorise';
import { route } from '../route';

const INVENTORY_ROUTES = [
  route('POST', '/import-previews', {
    summary: 'Read and check an upload without storing it.',
    access: canManageClusters,
    body: previewRequestSchema,
    large: true,
    reply: importPreviewSchema,
    handle({ user, body }) {
      demand(canManageClusters, user, body.cluster);
      return previewImport(body);
    },
  }),
  route('GET', '/clusters/{id}/revisions', {
    summary: "List a cluster's inventory revisions, newest first.",
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(inventoryRevisionSchema),
    handle: ({ params, query }) => listRevisions(params.id, query),
  }),
  route('POST', '/clusters/{id}/revisions', {
    summary:
      'Import the inventory again, as a new revision unless no file differs. During a run it is held.',
    access: canManageClusters,
    body: reimportSchema,
    large: true,
    reply: pushReplySchema,
    async handle({ user, params, body }) {
      const { revision, heldFor } = await pushInventory(user, params.id, body);
      return { ...(await getRevision(user, params.id, revision)), heldFor };
    },
  }),
  route('GET', '/clusters/{id}/revisions/{revision}', {
    summary: 'An inventory revision, and how it differs from the one before.',
    access: canView,
    reply: revisionDetailSchema,
    handle: ({ user, params }) => getRevision(user, params.id, params.revision),
  }),
  route('GET', '/clusters/{id}/revisions/{revision}/files', {
    summary: "A revision's files, with their secrets. Audited.",
    access: canDownloadInventory,
    produces: ['application/zip'],
    handle: ({ user, params }) => downloadRevision(user, params.id, params.revision),
  }),
  route('GET', '/clusters/{id}/hosts-file', {
    summary:
      "The hosts file in force, with tokens for its secrets that this cluster's drafts accept.",
    access: canAuthor,
    reply: z.object({ text: z.string(), revision: z.number() }),
    async handle({ user, params }) {
      const cluster = await loadCluster(params.id);
      const { text } = await concealedHostsFile(cluster, audienceOf(user, cluster.id));
      return { text, revision: cluster.revision };
    },
  }),
];

export const CLUSTER_ROUTES = [
  route('GET', '/clusters', {
    summary: "List clusters by name, with each one's health, drift and next window.",
    access: canView,
    query: clusterQuerySchema,
    reply: pageOf(clusterSummarySchema),
    handle: ({ user, query }) => listClusters(user, query),
  }),
  route('POST', '/clusters', {
    summary: 'Create a cluster from its inventory.',
    access: canCreateClusters,
    body: newClusterSchema,
    large: true,
    reply: clusterDetailSchema,
    status: 201,
    handle: async ({ user, body }) => getClusterDetail(await createCluster(user, body)),
  }),
  route('GET', '/clusters/{id}', {
    summary: "A cluster's settings.",
    access: canView,
    reply: clusterDetailSchema,
    handle: ({ params }) => getClusterDetail(params.id),
  }),
  route('PUT', '/clusters/{id}', {
    summary: "Change a cluster's name, Kubespray tag, inventory path or run profile.",
    access: canManageClusters,
    body: settingsSaveSchema,
    reply: clusterDetailSchema,
    async handle({ user, params, body }) {
      await updateCluster(user, params.id, body);
      return getClusterDetail(params.id);
    },
  }),
  route('DELETE', '/clusters/{id}', {
    summary:
      'Take a cluster out of the fleet. One with history is archived, and its open changes are cancelled.',
    access: canRemoveClusters,
    reply: removalSchema,
    handle: ({ user, params }) => removeCluster(user, params.id),
  }),
  route('POST', '/clusters/{id}/restore', {
    summary: 'Bring an archived cluster back into the fleet.',
    access: canRemoveClusters,
    whenArchived: true,
    reply: clusterSchema,
    async handle({ user, params }) {
      await restoreCluster(user, params.id);
      return getCluster(params.id);
    },
  }),
  route('GET', '/clusters/{id}/report', {
    summary: 'The inventory in force beside the evidence: hosts, etcd, Nodes, drift and findings.',
    access: canView,
    reply: reportSchema,
    handle: ({ user, params }) => getReport(params.id, audienceOf(user, params.id)),
  }),
  route('GET', '/clusters/{id}/etcd-members', {
    summary: "A cluster's etcd members, present and past.",
    access: canView,
    reply: z.object({ members: z.array(etcdStaySchema) }),
    handle: async ({ params }) => ({ members: await etcdHistory(params.id) }),
  }),
  route('GET', '/clusters/{id}/variables', {
    summary: 'What value a host gets, from which file and line, and what that overrode.',
    access: canView,
    query: variableQuerySchema,
    reply: z.object({ variables: z.array(variableSchema) }),
    handle: async ({ user, params, query }) => ({
      variables: await getVariables(user, params.id, query),
    }),
  }),
  route('GET', '/changes/{id}/draft/fixes', {
    summary: 'An edit to the draft for each of its findings that has a mechanical fix.',
    access: canAuthor,
    reply: draftFixesSchema,
    handle: ({ user, params }) => draftFixes(user, params.id),
  }),
  ...INVENTORY_ROUTES,
];
