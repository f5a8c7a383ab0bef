export { isPublicServer } from '../variables/mirrors';
export {
  checkoutVariables,
  DOWNLOAD_ROLES,
  type KubesprayVariables,
  type RoleFile,
} from './checkout';
export {
  blobPath,
  CONTENTS_FILE,
  decodedPath,
  digestSchema,
  filePath,
  fileRoutes,
  imageNames,
  layoutFiles,
  readMirrorContents,
  refuseClashes,
  storedPath,
  type Blob,
  type MirrorContents,
  type StoredFile,
  type StoredImage,
  type StoredManifest,
} from './contents';
export { architectureFacts, gatheredFacts, systemFacts } from './facts';
export { withoutLogin } from './files';
export { parseImageName, referenceOf, type ImageName } from './image-name';
export { listDownloads, type DownloadingRun } from './list';
export {
  readJsonAs,
  readMirrorList,
  type Gap,
  type ListedFile,
  type ListedImage,
  type MirrorList,
} from './list-format';
export { pointingVariables } from './pointing';
export { ARCHITECTURE, MACHINE, probesOf, type HostProbes, type ServerProbe } from './probes';
export { MANIFEST_TYPES, OCI_INDEX, OCI_MANIFEST, OCI_TYPES } from './media-types';
