const DISCARDED = /^\/dev\/(null|stdout|stderr)$/;
const IN_SCRATCH_FOLDER = /^(\/tmp|\/var\/tmp|\/var\/backups|\/backups?)(\/|$)/;
/** Deeper down a home folder there are checkouts and keys. */
const ATOP_HOME = /^(\/root|~|\/home\/[\w.-]+)(\/[^/]*)?\/?$/;
/** Nothing reads such a file, in whichever folder it lands. */
const RECORD = /^[\w/][^]*\.(log|out|txt)$|^(\.\/)?\w[^/]*\.(db|log|out|txt)$/;
const MAY_BE_READ =
  /(^|\/)\.(?!\/)|hosts|inventory|_vars|\.ini$|\.cfg$|requirements|kubespray[^/]*\/.*(?<!\.log)$|^\/tmp\/releases|^\/(etc|proc|sys|dev)\//;

/** Writing there changes nothing that the cluster or Ansible reads. */
export function isScratchPath(path: string): boolean {
  if (DISCARDED.test(path)) return true;
  const isAside = IN_SCRATCH_FOLDER.test(path) || ATOP_HOME.test(path) || RECORD.test(path);
  return isAside && !MAY_BE_READ.test(path);
}

const NAMED_AS_SNAPSHOT = /(snap|backup)[^/]*$|\.(db|bak)$|\0$/;
const IN_USE = /^\/(etc|dev|proc|sys|usr|var\/lib\/(etcd|kubelet))\/|\.(ini|ya?ml)$/;

/** Saving etcd's snapshot there overwrites nothing that is in use. */
export function isPlaceForSnapshot(path: string): boolean {
  return isScratchPath(path) || (NAMED_AS_SNAPSHOT.test(path) && !IN_USE.test(path));
}

export const isDiscarded = (path: string): boolean => DISCARDED.test(path);
